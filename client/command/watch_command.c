/* watch: a world's frames as JSON Lines. */
#include <string.h>

#include "client/command/commands.h"
#include "client/command/output.h"
#include "client/results/summary.h"
#include "client/results/text.h"

/* A frame may hold a million agents, which is too many to build as JSON values first. */
static void print_frame(const muster_frame *frame)
{
    printf("{\"time_s\": %.15g, \"floor\": ", frame->time_s);
    json_t *floor = json_string(frame->floor);
    json_dumpf(floor, stdout, JSON_STYLE | JSON_ENCODE_ANY);
    json_decref(floor);
    fputs(", \"agents\": [", stdout);
    const muster_crowd *crowd = frame->crowd;
    for (uint32_t row = 0; row < crowd->count; row++) {
        char text[4 * NUMBER_TEXT_SIZE];
        char *end = text_put_number(stpcpy(text, row ? ", [" : "["), crowd->id[row], 0);
        end = text_put_number(stpcpy(end, ", "), crowd->x[row], 4);
        end = text_put_number(stpcpy(end, ", "), crowd->y[row], 4);
        *end++ = ']';
        fwrite_unlocked(text, 1, (size_t)(end - text), stdout);
    }
    puts("]}");
}

static muster_status print_frames(muster_watch *watch, uint64_t limit, muster_error *error)
{
    for (uint64_t printed = 0; !limit || printed < limit;) {
        const muster_frame *frame = NULL;
        muster_status status = muster_watch_next(watch, MUSTER_FOREVER, &frame, error);
        if (status == MUSTER_NOT_FOUND && printed && !limit) /* The world's end is the watch's. */
            return MUSTER_OK;
        MUSTER_TRY(status);
        print_frame(frame);
        if (frame->more_floors)
            continue;
        printed++;
        MUSTER_TRY(output_flush(error));
        if (ferror(stdout)) /* The reader has had enough. */
            break;
    }
    return MUSTER_OK;
}

muster_status command_watch(invocation *call, muster_error *error)
{
    const arguments *given = &call->given;
    muster_region region = {given->region[0], given->region[1], given->region[2], given->region[3]};
    muster_watch_options options = {.size = sizeof options,
                                    .floor = given->options[OPTION_FLOOR],
                                    .region = given->options[OPTION_REGION] ? &region : NULL,
                                    .fps = given->fps};
    muster_watch *watch = NULL;
    MUSTER_TRY(muster_watch_open(call->client, given->operands[0], &options, &watch, error));
    muster_status status = print_frames(watch, given->frames, error);
    muster_watch_close(watch);
    return status;
}
