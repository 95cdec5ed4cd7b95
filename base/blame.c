#include "base/blame.h"

static _Thread_local const char *volatile blamed;

void muster_blame_set(const char *whom)
{
    blamed = whom;
}

const char *muster_blame(void)
{
    return blamed;
}
