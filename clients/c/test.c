/* Writes a note in Mousepad, and saves it as note.txt. Whoever runs this checks that file. */

#define _GNU_SOURCE

#include <assert.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "deskhand.h"

static void check(deskhand *hand, const char *method, const char *params, deskhand_status wanted,
                  const char *part) {
    char *response;
    deskhand_status status = deskhand_call(hand, method, params, &response);
    if (status != wanted || !strstr(response, part)) {
        fprintf(stderr, "%s gave %d: %s\n", method, status, response ? response : strerror(errno));
        exit(1);
    }
    deskhand_free(response);
}

int main(void) {
    deskhand *hand = deskhand_open(NULL, DESKHAND_VIRTUAL);
    assert(hand);
    check(hand, "launch", "{\"program\": \"mousepad\"}", DESKHAND_OK, "textbox");
    check(hand, "fill", "{\n\"target\": \"role=textbox\",\n\"text\": \"h\xc3\xa9llo\\nfrom C\"\n}",
          DESKHAND_OK, "\"verified\":true");

    check(hand, "fill", "{\"target\": \"role=textbox\", \"text\": \"a\nb\"}", DESKHAND_FAILED, "-32700");
    check(hand, "fill", "{\"target\": \"\xff\"", DESKHAND_FAILED, "-32700");
    check(hand, "find", "{\"selector\": \"No such thing\"}", DESKHAND_FAILED, "not_found");
    check(hand, "clik", NULL, DESKHAND_FAILED, "the nearest is click");
    assert(deskhand_call(hand, "a\"b", NULL, NULL) == DESKHAND_BROKEN && errno == EINVAL);
    assert(deskhand_call(NULL, "status", NULL, NULL) == DESKHAND_BROKEN);
    check(hand, "schema", NULL, DESKHAND_OK, "window.move");

    check(hand, "menu", "{\"path\": \"File > Save As\"}", DESKHAND_OK, "dialog");
    assert(deskhand_call(hand, "dialog.file", "{\"path\": \"note.txt\"}", NULL) == DESKHAND_OK);
    check(hand, "wait", "{\"window\": \"title=note.txt\"}", DESKHAND_OK, "note.txt");
    deskhand_close(hand);

    /* A server that ends at once breaks calls, and raises no signal. */
    setenv("DESKHAND", "true", 1);
    assert((hand = deskhand_open("gone", 0)));
    assert(deskhand_call(hand, "status", NULL, NULL) == DESKHAND_BROKEN);
    assert(deskhand_call(hand, "status", NULL, NULL) == DESKHAND_BROKEN && errno == EPIPE);
    deskhand_close(hand);

    setenv("DESKHAND", "./no-such-program", 1);
    assert(!deskhand_open(NULL, 0) && errno == ENOENT);
    deskhand_close(NULL);
    return 0;
}
