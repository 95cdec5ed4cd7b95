/* musterd's config file. A part of the target `files`, whose other headers clash with these. */
#include "base/limit.h"
#include "daemon/options.h"
#include "tests/fuzz/fuzz.h"

bool fuzz_config(const char *bytes, size_t size)
{
    char *words[] = {"musterd", "--config", (char *)fuzz_file("musterd.yaml", bytes, size)};
    muster_options options;
    muster_error error;
    const muster_status status = muster_options_parse(3, words, &options, &error);
    if (status != MUSTER_OK)
        expect_printable(error.message);
    muster_options_release(&options);
    for (muster_limit_id id = 0; id < MUSTER_LIMIT_COUNT; id++) {
        const muster_limit_spec *spec = &muster_limit_specs[id];
        EXPECT(spec->least <= muster_limit(id) && muster_limit(id) <= spec->most);
        muster_limit_set(id, spec->usual);
    }
    return status == MUSTER_OK;
}
