#define _GNU_SOURCE

#include "deskhand.h"

#include <errno.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define METHOD_CHARACTERS "abcdefghijklmnopqrstuvwxyz.-_ "
#define SUCCESS "{\"jsonrpc\":\"2.0\",\"id\":1,\"result\":"

struct deskhand {
    pid_t server;
    /* A socket, since a write to a closed pipe would raise SIGPIPE in the caller's program. */
    FILE *stream;
};

static int start(pid_t *server, int end, const char *session, int flags) {
    const char *program = getenv("DESKHAND");
    int is_virtual = flags & DESKHAND_VIRTUAL;
    const char *argv[] = {program && *program ? program : "deskhand",
                          "serve",
                          "--stdio",
                          "--json=false",
                          is_virtual ? "--virtual" : "--private",
                          /* An empty name keeps $DESKHAND_SESSION from being made virtual. */
                          session || is_virtual ? "--session" : NULL,
                          session ? session : "",
                          NULL};
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (error) return error;
    if (!(error = posix_spawn_file_actions_adddup2(&actions, end, STDIN_FILENO)) &&
        !(error = posix_spawn_file_actions_adddup2(&actions, end, STDOUT_FILENO)))
        error = posix_spawnp(server, argv[0], &actions, NULL, (char *const *)argv, environ);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

deskhand *deskhand_open(const char *session, int flags) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends)) return NULL;
    deskhand *hand = malloc(sizeof *hand);
    FILE *stream = hand ? fdopen(ends[0], "r") : NULL;
    int error = stream ? start(&hand->server, ends[1], session, flags) : ENOMEM;
    close(ends[1]);
    if (!error) {
        hand->stream = stream;
        return hand;
    }
    if (stream) fclose(stream);
    else close(ends[0]);
    free(hand);
    errno = error;
    return NULL;
}

static int send_request(deskhand *hand, const char *method, const char *params) {
    char *line;
    int length = asprintf(&line, "{\"jsonrpc\":\"2.0\",\"method\":\"%s\",\"params\":%s,\"id\":1}\n",
                          method, params ? params : "{}");
    if (length < 0) return -1;
    /* A request is one line. A return is space to JSON as a newline is, and as wrong in a string. */
    for (int at = 0; at < length - 1; at++)
        if (line[at] == '\n') line[at] = '\r';
    ssize_t done = 0;
    while (done < length) {
        ssize_t sent = send(fileno(hand->stream), line + done, (size_t)(length - done), MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR) break;
        if (sent > 0) done += sent;
    }
    free(line);
    return done == length ? 0 : -1;
}

static char *read_line(FILE *stream) {
    char *line = NULL;
    size_t size;
    FILE *out = open_memstream(&line, &size);
    if (!out) return NULL;
    int byte;
    while ((byte = getc(stream)) != '\n') {
        if (byte == EOF && !feof(stream) && errno == EINTR) clearerr(stream);
        else if (byte == EOF || putc(byte, out) == EOF) break;
    }
    int error = feof(stream) ? EPIPE : errno;
    if (!fclose(out) && byte == '\n') return line;
    free(line);
    errno = error;
    return NULL;
}

deskhand_status deskhand_call(deskhand *hand, const char *method, const char *params,
                              char **response) {
    if (response) *response = NULL;
    if (!hand || !method || method[strspn(method, METHOD_CHARACTERS)]) {
        errno = EINVAL;
        return DESKHAND_BROKEN;
    }
    char *line = send_request(hand, method, params) ? NULL : read_line(hand->stream);
    if (!line) {
        /* No later call may take this one's response for its own. */
        shutdown(fileno(hand->stream), SHUT_RDWR);
        return DESKHAND_BROKEN;
    }
    deskhand_status status = strncmp(line, SUCCESS, strlen(SUCCESS)) ? DESKHAND_FAILED : DESKHAND_OK;
    if (response) *response = line;
    else free(line);
    return status;
}

void deskhand_free(char *response) { free(response); }

void deskhand_close(deskhand *hand) {
    if (!hand) return;
    /* A forked child may hold the socket too, so closing it would not end the server's input. */
    shutdown(fileno(hand->stream), SHUT_RDWR);
    fclose(hand->stream);
    while (waitpid(hand->server, NULL, 0) < 0 && errno == EINTR) {}
    free(hand);
}
