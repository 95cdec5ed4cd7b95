/* The small readers. The first line says which, and the rest is the file. */
#include <math.h>
#include <string.h>

#include "client/command/import/drawing.h"
#include "client/command/study/journal.h"
#include "client/results/shapes.h"
#include "proto/certificate.h"
#include "tests/fuzz/fuzz.h"

/* All of a DXF's reading that is ours: the rest is ogr2ogr's. */
static bool read_drawing(const char *bytes, size_t size)
{
    muster_error error;
    char *text;
    if (muster_text_decode((muster_file){"drawing", bytes, size}, &text, &error) != MUSTER_OK)
        return false;
    start_geos();
    drawing sketch = {.path = "drawing"};
    bool accepted;
    if (*text == '{') {
        accepted = drawing_read_geojson(text, &sketch, &error) == MUSTER_OK;
    } else if (*text >= 'A') {
        accepted = drawing_read_wkt(text, &sketch, &error) == MUSTER_OK;
    } else {
        FILE *nowhere = fopen("/dev/null", "we");
        accepted = dxf_sift(text, &sketch, nowhere);
        fclose(nowhere);
    }
    drawing_release(&sketch);
    figures_release();
    free(text);
    return accepted;
}

static bool read_key(const char *bytes, size_t size)
{
    const muster_certificate_type type =
        memmem(bytes, size, "secret", 6) ? MUSTER_SECRET_FILE : MUSTER_PUBLIC_FILE;
    const char *path = fuzz_file("key", bytes, size);
    muster_certificate read, again;
    muster_error error;
    if (muster_certificate_read(path, type, &read, &error) != MUSTER_OK)
        return false;
    EXPECT(remove(path) == 0);
    EXPECT_OK(muster_certificate_write(path, type, &read, &error));
    EXPECT_OK(muster_certificate_read(path, type, &again, &error));
    EXPECT(memcmp(&read, &again, sizeof read) == 0);
    return true;
}

/* Gives the one run of a study whose inputs are 1, and writes that to a new journal. */
static outcome recall(void)
{
    outcome run = outcome_for(0);
    study_case only = {.fingerprint = 1, .runs = &run};
    study work = {.cases = &only, .case_count = 1, .seed_count = 1, .runs = &run, .run_count = 1};
    journal book = {0};
    muster_error error;
    if (journal_open(&book, fuzz_folder(), &work, &error) == MUSTER_OK) {
        fflush(book.file);
        fuzz_file(JOURNAL_FILE, "", 0);
        EXPECT_OK(journal_add(&book, &work, 0, &error));
    } else {
        run = outcome_for(0);
    }
    journal_close(&book);
    return run;
}

static bool read_journal(const char *bytes, size_t size)
{
    fuzz_file(JOURNAL_FILE, bytes, size);
    const outcome read = recall();
    if (!outcome_ran(&read))
        return false;
    const outcome again = recall();
    EXPECT(again.end == read.end && again.state_hash == read.state_hash);
    EXPECT(again.arrived == read.arrived);
    EXPECT(!islessgreater(again.figures[FIGURE_EGRESS], read.figures[FIGURE_EGRESS]));
    return true;
}

bool fuzz_files(const char *bytes, size_t size)
{
    static const struct {
        const char *line;
        fuzz_target *read;
    } readers[] = {{"drawing\n", read_drawing},
                   {"key\n", read_key},
                   {"journal\n", read_journal},
                   {"config\n", fuzz_config}};
    for (size_t i = 0; i < MUSTER_COUNT_OF(readers); i++) {
        const size_t length = strlen(readers[i].line);
        if (size >= length && memcmp(bytes, readers[i].line, length) == 0)
            return readers[i].read(bytes + length, size - length);
    }
    return false;
}
