/* What is made of a drawing, step by step, and what had to be assumed on the way. */
#ifndef MUSTER_IMPORT_DRAFT_H
#define MUSTER_IMPORT_DRAFT_H

#include "client/command/arguments.h"
#include "client/command/import/drawing.h"

/* Ends this near to each other are meant to meet. */
#define SLOPPY_M 0.05
#define THICKEST_WALL_M 0.8

typedef enum { SITE_EXIT, SITE_DOOR, SITE_PLACE, SITE_START, SITE_TYPE_COUNT } site_type;

typedef struct site site;
struct site {
    site_type type;
    char name[32];
    figure shape;
    figure drawn; /* An exit may have been moved from here. */

    /* Of a start: */
    long count;
    bool count_is_assumed;
    double radius, speed;      /* 0 for the default. */
    MUSTER_ARRAY(size_t) trip; /* Sites, backwards: its goal, and then the places before. */
};

/* Empty when zeroed. Lengths are in metres from units_settle on. */
typedef struct {
    drawing sketch;
    figure outline; /* From --outline, or NULL. */
    const char *unit;
    double thickness;
    figure doors; /* The lines across their openings. */
    figure plan;
    MUSTER_ARRAY(site) sites;
    size_t site_counts[SITE_TYPE_COUNT];
    MUSTER_ARRAY(char *) assumptions;
} draft;

void draft_assume(draft *work, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Names it after its type and number. */
site *draft_add_site(draft *work, site_type type, figure shape);
/* Shapes are often drawn twice, as a line and its hatch are. */
bool draft_has_site(const draft *work, site_type type, figure shape);
void draft_release(draft *work);

/* What the layers of one role hold. */
typedef struct {
    figure areas; /* Polygons, closed lines, and what loose lines enclose; not merged. */
    figure lines; /* The lines that enclose nothing. */
} role_shapes;

role_shapes draft_shapes(const draft *work, layer_role role);
/* All of them of one GEOS type, as drawn. */
figure draft_elements(const draft *work, layer_role role, int type);

/* The steps, in order. */
muster_status layers_assign(draft *work, const word_list *choices, muster_error *error);
muster_status units_settle(draft *work, const char *unit, muster_error *error);
muster_status plan_build(draft *work, muster_error *error);
muster_status sites_add_people(draft *work, muster_error *error);
void journeys_follow(draft *work);

/* Parts of plan_build. */
/* Puts a line across the opening in the place of each door that is drawn by its swing. */
figure swings_shut(draft *work, figure lines);
/* Adds the exits and doors. Sets what they add to the outline, and what they take out of walls. */
void openings_add(draft *work, figure outline, figure walls, figure *porches, figure *gaps);
void openings_check(draft *work);

/* To be freed. */
char *layers_list(const drawing *sketch, layer_role role);
char *scenario_text(const draft *work);
char *picture_text(const draft *work);

#endif
