// The viewer's settings in a checkpoint.
#include "io/checkpoint/parts.h"
#include "model/drawing/view.h"

// clang-format off
static const char *const colour_words[] = {
    [BY_SPEED] = "speed", [BY_RADIUS] = "radius", [BY_MATERIAL] = "material", [BY_CONTACTS] = "contacts",
    [BY_FORCE] = "force", [BY_LAYER] = "layer", [BY_COLUMN] = "column", [COLOURINGS] = "auto", NULL};

static const archive_column view_columns[] = {
    COLUMN("target", view_settings, camera.target),
    COLUMN("azimuth", view_settings, camera.azimuth),
    COLUMN("elevation", view_settings, camera.elevation),
    COLUMN("distance", view_settings, camera.distance),
    COLUMN("field_degrees", view_settings, camera.field),
    CHOICE("up", view_settings, camera.up, WORDS("x", "y", "z", "auto")),
    COLUMN("parallel", view_settings, camera.is_parallel),
    COLUMN("zoom", view_settings, zoom),
    CHOICE("colour", view_settings, colouring, colour_words),
    COLUMN("range", view_settings, values),
    COLUMN("cut", view_settings, is_cut),
    COLUMN("cut_point", view_settings, cut_point),
    COLUMN("cut_normal", view_settings, cut_normal),
    COLUMN("spin", view_settings, shows_spin),
    COLUMN("walls", view_settings, shows_walls),
    COLUMN("text", view_settings, shows_text),
    COLUMN("shadows", view_settings, has_shadows),
    COLUMN("dark", view_settings, is_dark),
    COLUMN("samples", view_settings, samples),
    COLUMN("steps_per_frame", view_settings, steps_per_frame),
    {0},
};

static const archive_column analysis_columns[] = {
    LABEL("column", view_settings, column),
    COLUMN("axes", view_settings, shows_axes),
    COLUMN("chains", view_settings, shows_chains),
    COLUMN("chain_range", view_settings, chain_forces),
    COLUMN("sphere_size", view_settings, sphere_size),
    CHOICE("wall_colour", view_settings, wall_colouring, wall_colouring_words),
    COLUMN("wall_range", view_settings, wall_values),
    {0},
};

static const archive_column carried_columns[] = {
    COLUMN("id", carried_value, id),
    COLUMN("value", carried_value, value),
    {0},
};
// clang-format on

void lay_out_view(archive *store, view_settings *view) {
    archive_record(store, "/view", view_columns, view);
    if (!store->is_reading && !view_needs_machines(view))
        return;
    archive_record(store, "/view", analysis_columns, view);
    ARCHIVE_ROWS(store, "/view/carried", carried_columns, view->carried);
}

bool view_needs_machines(const view_settings *view) {
    return view->colouring == BY_COLUMN || !view->shows_axes || view->shows_chains ||
           !isnan(view->chain_forces.least) || !isnan(view->sphere_size) || view->wall_colouring != PLAIN_WALLS ||
           !isnan(view->wall_values.least);
}
