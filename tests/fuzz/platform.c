/* Apart from scenarios.c, so that targets without worlds link no kinds, and run faster. */
#include "agents/agents.h"
#include "tests/fuzz/scenarios.h"

const muster_platform *fuzz_platform(void)
{
    static muster_platform *platform;
    muster_error error;
    if (!platform)
        EXPECT_OK(muster_platform_open(&(muster_platform_def){"cpu", 1, muster_builtin_kinds},
                                       &platform, &error));
    return platform;
}
