#include "world/paths/atlas.h"

#include <string.h>

#include "world/paths/chart/graphs.h"

/* Of the charts that nobody holds. The last one used is kept whatever it weighs. */
enum { MOST_SPARE_CHARTS = 8, MOST_SPARE_BYTES = 256 << 20 };

struct muster_atlas {
    muster_survey survey;
    MUSTER_ARRAY(muster_chart *) charts; /* The last one used comes last. */
};

muster_atlas *muster_atlas_create(const muster_scenario *scenario, uint32_t surface,
                                  muster_point origin)
{
    muster_atlas *atlas = MUSTER_NEW(muster_atlas, 1);
    atlas->survey = muster_survey_create(scenario, surface, origin);
    return atlas;
}

void muster_atlas_destroy(muster_atlas *atlas)
{
    if (!atlas)
        return;
    for (size_t i = 0; i < atlas->charts.count; i++)
        muster_chart_destroy(atlas->charts.items[i]);
    free(atlas->charts.items);
    muster_survey_release(&atlas->survey);
    free(atlas);
}

static muster_chart *take_out(muster_atlas *atlas, size_t index)
{
    muster_chart **slot = &atlas->charts.items[index], *chart = *slot;
    memmove(slot, slot + 1, (--atlas->charts.count - index) * sizeof(muster_chart *));
    return chart;
}

muster_chart *muster_atlas_take(muster_atlas *atlas, muster_chart_def def)
{
    const muster_survey *survey = &atlas->survey;
    bool *closed = MUSTER_NEW(bool, survey->site_count);
    for (size_t site = 0; def.closed && site < survey->site_count; site++)
        closed[site] = def.closed[site] && survey->doors[site];

    muster_chart *chart = NULL;
    for (size_t i = 0; !chart && i < atlas->charts.count; i++) {
        const muster_chart *kept = atlas->charts.items[i];
        if (kept->radius == def.radius && kept->cell_size == def.cell_size &&
            memcmp(kept->closed, closed, survey->site_count) == 0)
            chart = take_out(atlas, i);
    }
    if (chart)
        free(closed);
    else
        chart = muster_chart_create(survey, def.radius, def.cell_size, closed);
    chart->takers++;
    MUSTER_PUSH(atlas->charts, chart);
    return chart;
}

void muster_atlas_put_back(muster_atlas *atlas, muster_chart *chart)
{
    if (!chart)
        return;
    chart->takers--;
    size_t spares = 0, bytes = 0;
    for (size_t i = atlas->charts.count; i-- > 0;) {
        const muster_chart *kept = atlas->charts.items[i];
        if (kept->takers > 0)
            continue;
        bytes += muster_chart_weight(kept);
        if (!kept->has_room || (spares++ > 0 && bytes > MOST_SPARE_BYTES) ||
            spares > MOST_SPARE_CHARTS)
            muster_chart_destroy(take_out(atlas, i));
    }
}
