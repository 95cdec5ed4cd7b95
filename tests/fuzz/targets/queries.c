/* The queries of `muster path`. A part of the target `table`, whose other headers clash with these.
 */
#include <math.h>

#include "base/text/text.h"
#include "client/command/paths/inputs.h"
#include "tests/fuzz/fuzz.h"

/* The answers repeat a row's numbers, unquoted, as CSV that can be asked again. */
static void expect_sound_query(const query_row *row, const muster_path_ends *ends)
{
    const double values[] = {ends->from.x, ends->from.y, ends->to.x, ends->to.y};
    for (size_t i = 0; i < MUSTER_COUNT_OF(values); i++) {
        double value = NAN;
        EXPECT_OF(row->numbers[i],
                  !*row->numbers[i] || muster_text_to_number(row->numbers[i], &value));
        EXPECT_OF(row->numbers[i], isnan(values[0]) || value == values[i]);
    }
}

bool fuzz_queries(const char *bytes, size_t size)
{
    query_list queries;
    muster_error error;
    const bool accepted =
        queries_read(fuzz_file("queries.csv", bytes, size), &queries, &error) == MUSTER_OK;
    for (size_t i = 0; accepted && i < queries.rows.count; i++)
        expect_sound_query(&queries.rows.items[i], &queries.ends.items[i]);
    queries_release(&queries);
    return accepted;
}
