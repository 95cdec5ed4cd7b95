#include "tests/unit/world/snapshot/snapshots.h"

void add_tests(TCase *tests)
{
    use_worlds(tests);
    add_course_tests(tests);
    add_damage_tests(tests);
    add_release_tests(tests);
}
