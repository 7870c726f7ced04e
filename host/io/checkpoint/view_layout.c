// The viewer's settings in a checkpoint.
#include "io/checkpoint/parts.h"
#include "model/drawing/view.h"

// clang-format off
static const char *const colour_words[] = {
    [BY_SPEED] = "speed", [BY_RADIUS] = "radius", [BY_MATERIAL] = "material", [BY_CONTACTS] = "contacts",
    [BY_FORCE] = "force", [BY_LAYER] = "layer", [COLOURINGS] = "auto", NULL};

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
// clang-format on

void lay_out_view(archive *store, view_settings *view) {
    archive_record(store, "/view", view_columns, view);
}

bool view_needs_machines(const view_settings *view) {
    (void)view;
    return false;
}
