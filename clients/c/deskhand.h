/* Use desktop apps from C. This runs the `deskhand` command, and speaks JSON-RPC to it. */

#ifndef DESKHAND_H
#define DESKHAND_H

#ifdef __cplusplus
extern "C" {
#endif

/* A session. Use each from one thread at a time. */
typedef struct deskhand deskhand;

enum { DESKHAND_VIRTUAL = 1 };

typedef enum {
    /* The response has a "result". */
    DESKHAND_OK = 0,
    /* The response has an "error", whose "data" has the code, hint and details. */
    DESKHAND_FAILED = 1,
    /* There is no response, and errno says why. With EINVAL nothing was sent. */
    DESKHAND_BROKEN = -1
} deskhand_status;

/* Opens the named session, or with NULL one of its own. `flags` is 0 or DESKHAND_VIRTUAL.
 * The command is $DESKHAND, or `deskhand` on PATH. Returns NULL and sets errno if it cannot be
 * started. That there is no desktop is told by the first call. */
deskhand *deskhand_open(const char *session, int flags);

/* Runs a command, such as "window.move". `params` is a JSON object in UTF-8, or NULL.
 * Unless `response` is NULL, it gets the JSON-RPC response, to be given to deskhand_free. */
deskhand_status deskhand_call(deskhand *hand, const char *method, const char *params,
                              char **response);

void deskhand_free(char *response);

/* Ends a session of its own, with its virtual desktop. NULL is ignored. */
void deskhand_close(deskhand *hand);

#ifdef __cplusplus
}
#endif

#endif
