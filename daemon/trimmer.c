#include "daemon/trimmer.h"

#include <malloc.h>
#include <pthread.h>
#include <unistd.h>

enum { TRIM_EVERY_S = 10 };

/* Not on the bus, since a large world's pages take a while. */
static void *keep_trimming(void *unused)
{
    for (;;) {
        sleep(TRIM_EVERY_S);
        malloc_trim(0);
    }
    return unused;
}

void muster_trimmer_start(void)
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, keep_trimming, NULL) == 0)
        pthread_detach(thread);
}
