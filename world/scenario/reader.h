/* What the readers of a scenario's sections share. Each fills in its result as it goes, so the
 * caller releases that result after a failure too. */
#ifndef MUSTER_SCENARIO_READER_H
#define MUSTER_SCENARIO_READER_H

#include "base/yaml/field.h"
#include "world/scenario/scenario.h"

typedef struct {
    const muster_scenario *scenario; /* Its sites are read before groups and events. */
    muster_files files;
    size_t bytes_opened, vertices_read;
    double area_m2; /* Of the boxes round the floors so far. */
    muster_error *error;
    muster_error caution; /* About a shape that is allowed, but may be a slip. */
    bool plan_is_map;
} muster_reader;

extern const muster_range muster_times, muster_speeds, muster_radii, muster_flows,
    muster_coordinates;

/* Decodes the file that the field names. The caller frees `text`; `name` outlasts the read. */
muster_status muster_reader_open(muster_reader *reader, const muster_field *field,
                                 const char **name, char **text);

/* Replaces the plan by what they leave of it. */
muster_status muster_read_obstacles(const muster_field *list, GEOSGeometry **plan,
                                    muster_error *error);

/* Appends the floors under `floors`, or the one under `plan`. */
muster_status muster_read_floors(muster_reader *reader, const muster_field *root,
                                 muster_scenario *scenario);

/* Finds the floor that `owner` names under `floor`. With a single one, it need not. */
muster_status muster_read_floor(const muster_reader *reader, const muster_field *owner,
                                const char *what, uint32_t *floor);

/* Appends a surface with the field's key for a name, and no plan yet. */
muster_status muster_add_surface(const muster_field *field, muster_scenario *scenario,
                                 muster_error *error);

/* Appends each as a stair, a surface and a site. */
muster_status muster_read_stairs(muster_reader *reader, const muster_field *stairs,
                                 muster_scenario *scenario);
muster_status muster_read_stair_speed(const muster_field *field, muster_group *group,
                                      muster_error *error);

/* Appends a site with the field's key for a name, and no shape yet. */
muster_status muster_add_site(const muster_field *field, muster_site_type type,
                              muster_scenario *scenario, muster_error *error);

/* Appends the sites under `exits`, `places` and `doors`. */
muster_status muster_read_sites(muster_reader *reader, const muster_field *root,
                                muster_scenario *scenario);

/* Finds by name an exit, or a site of the `other` type. A stair will do for a door. */
muster_status muster_find_site(const muster_reader *reader, const char *name,
                               muster_site_type other, muster_source source, int *site);

muster_status muster_read_zones(muster_reader *reader, const muster_field *section,
                                muster_scenario *scenario);
muster_status muster_find_zone(const muster_reader *reader, const char *name, muster_source source,
                               int *zone);
/* Rejects an event that would activate a zone that has been active all along. */
muster_status muster_check_zone_events(const muster_scenario *scenario, muster_error *error);

muster_status muster_read_group(muster_reader *reader, const muster_field *field,
                                muster_group *group);
/* A group's `goal`, `goal_area` and `route`. */
muster_status muster_read_goal(muster_reader *reader, const muster_field *field,
                               muster_group *group);
/* A group's `enter` and `party`. Its members must have been read. */
muster_status muster_read_coming(const muster_field *field, muster_group *group,
                                 muster_error *error);
/* A group's `population`. */
muster_status muster_read_population(const muster_field *group, muster_population *population,
                                     muster_error *error);
/* A distribution, or the name of a ready one. */
muster_status muster_read_premovement(const muster_field *field, muster_distribution *time,
                                      muster_error *error);
/* From a list, [x, y]. */
muster_status muster_read_point(const muster_field *field, double *x, double *y,
                                muster_error *error);
/* The group's count must be set. */
muster_status muster_read_via(const muster_reader *reader, const muster_field *via,
                              muster_group *group);
/* The group's goal must be set. */
muster_status muster_read_positions(muster_reader *reader, const muster_field *field,
                                    muster_group *group);
muster_status muster_read_event(const muster_reader *reader, const muster_field *field,
                                muster_event *event);

/* The scenario's groups must have been read. */
muster_status muster_read_tuning(const muster_reader *reader, const muster_field *tune,
                                 muster_tuning *tuning);

/* Without a field, the distribution is the constant `usual`. */
muster_status muster_read_distribution(const muster_field *field, muster_range limits, double usual,
                                       muster_distribution *distribution, muster_error *error);

#endif
