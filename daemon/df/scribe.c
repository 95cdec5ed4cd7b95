#include "daemon/df/scribe.h"

#include <pthread.h>
#include <semaphore.h>

#include "daemon/log.h"
#include "daemon/monitor/vitals.h"

struct muster_scribe {
    muster_df_file *file;
    muster_outbox *outbox;
    pthread_t thread;
    /* Between them, what follows belongs to the thread. */
    sem_t asked, done;
    const muster_df_changes *changes; /* NULL to stop. */
    muster_status status;
    muster_error error;
};

static void await(sem_t *signal)
{
    while (sem_wait(signal) != 0)
        ; /* Interrupted. */
}

static muster_status store(muster_df_file *file, const muster_df_changes *changes,
                           muster_error *error)
{
    MUSTER_TRY(muster_df_file_begin(file, error));
    for (size_t i = 0; i < changes->count; i++) {
        const muster_df_change *change = &changes->items[i];
        muster_df_file_put_row(file, &change->row);
        if (change->answer.taken_ms)
            muster_df_file_put_answer(file, &change->answer);
    }
    return muster_df_file_commit(file, error);
}

static void *keep_writing(void *context)
{
    muster_scribe *scribe = context;
    bool is_failing = false;
    for (await(&scribe->asked); scribe->changes; await(&scribe->asked)) {
        scribe->status = store(scribe->file, scribe->changes, &scribe->error);
        if (muster_vitals_note_write(&is_failing, scribe->status != MUSTER_OK) && is_failing)
            muster_log_error("the DF takes no changes: %s", scribe->error.message);
        sem_post(&scribe->done);
        muster_outbox_post(scribe->outbox, (muster_parcel){.type = MUSTER_PARCEL_DF_STORED});
    }
    muster_vitals_note_write(&is_failing, false);
    return NULL;
}

static void release(muster_scribe *scribe)
{
    muster_df_file_close(scribe->file);
    sem_destroy(&scribe->asked);
    sem_destroy(&scribe->done);
    free(scribe);
}

muster_status muster_scribe_start(muster_df_file *file, muster_outbox *outbox,
                                  muster_scribe **scribe, muster_error *error)
{
    muster_scribe *started = MUSTER_NEW(muster_scribe, 1);
    *started = (muster_scribe){.file = file, .outbox = outbox};
    sem_init(&started->asked, 0, 0);
    sem_init(&started->done, 0, 0);
    const int failure = pthread_create(&started->thread, NULL, keep_writing, started);
    if (failure) {
        release(started);
        return muster_fail(error, MUSTER_FAILED, "cannot start a thread: %s", strerror(failure));
    }
    *scribe = started;
    return MUSTER_OK;
}

void muster_scribe_stop(muster_scribe *scribe)
{
    muster_scribe_write(scribe, NULL);
    pthread_join(scribe->thread, NULL);
    release(scribe);
}

void muster_scribe_write(muster_scribe *scribe, const muster_df_changes *changes)
{
    scribe->changes = changes;
    sem_post(&scribe->asked);
}

muster_status muster_scribe_collect(muster_scribe *scribe, muster_error *error)
{
    await(&scribe->done);
    *error = scribe->error;
    return scribe->status;
}
