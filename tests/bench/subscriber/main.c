/* Reads a world's frames until the world is destroyed. It prints one line once it has the first,
 * and at the end, as JSON, how many frames and positions came after that one.
 *
 *     bench-subscriber ENDPOINT WORLD
 */
#include <inttypes.h>
#include <muster/muster.h>
#include <stdio.h>
#include <stdlib.h>

static muster_status read_to_end(muster_watch *watch, muster_error *error)
{
    const muster_frame *frame;
    muster_status status = muster_watch_next(watch, MUSTER_FOREVER, &frame, error);
    if (status != MUSTER_OK)
        return status;
    puts("watching");
    fflush(stdout);

    uint64_t frames = 0, positions = 0;
    while ((status = muster_watch_next(watch, MUSTER_FOREVER, &frame, error)) == MUSTER_OK) {
        frames++;
        positions += frame->crowd->count;
    }
    printf("{\"frames\": %" PRIu64 ", \"positions\": %" PRIu64 "}\n", frames, positions);
    return status == MUSTER_NOT_FOUND ? MUSTER_OK : status;
}

int main(int count, char **words)
{
    if (count != 3) {
        fputs("usage: bench-subscriber ENDPOINT WORLD\n", stderr);
        return EXIT_FAILURE;
    }
    muster_client *client = NULL;
    muster_watch *watch = NULL;
    muster_error error;
    muster_status status = muster_client_create(&client, &error);
    if (status == MUSTER_OK)
        status = muster_connect(client, words[1], &error);
    if (status == MUSTER_OK)
        status = muster_watch_open(client, words[2], NULL, &watch, &error);
    if (status == MUSTER_OK)
        status = read_to_end(watch, &error);
    if (status != MUSTER_OK)
        fprintf(stderr, "bench-subscriber: %s\n", error.message);
    muster_watch_close(watch);
    muster_client_destroy(client);
    return status == MUSTER_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
