// A scene's `view` key.
#include "io/scene/view.h"

#include "base/error.h"
#include "io/scene/keys.h"
#include "world/walls.h"

#include <float.h>
#include <stdlib.h>

static const value_type flag = {VALUE_FLAG, .expected = "true or false"};
static const value_type number = {VALUE_NUMBER, "a finite number", .lowest = -DBL_MAX, .highest = DBL_MAX};
static const value_type positive = {VALUE_NUMBER, "a positive number", .lowest = DBL_MIN, .highest = DBL_MAX};
static const value_type vector = {VALUE_LIST, "a list [x, y, z]", 2, 3, .item = &number, .is_per_axis = true};
static const value_type angles = {VALUE_LIST, "a list [azimuth, elevation]", 2, 2, .item = &number};
static const value_type field = {VALUE_NUMBER, "a number from 1 to 150", .lowest = 1, .highest = 150};
static const value_type axis = {VALUE_WORD, "x, y or z", .words = axis_words};

static const schema_key camera_keys[] = {
    {"degrees", &angles, .description = "The azimuth and the elevation of the eye, seen from the target."},
    {"target", &vector, .description = "The point in the middle of the picture."},
    {"distance", &positive, .description = "From the eye to the target; by default all is in view."},
    {"zoom", &positive, .description = "Divides the distance."},
    {"field_degrees", &field, .description = "The angle from the bottom of the picture to its top."},
    {"parallel", &flag, .description = "Whether to draw without perspective."},
    {"up", &axis, .description = "The axis that points up; by default that of gravity."},
    {0},
};
static const value_type camera_type = {VALUE_RECORD, "[azimuth, elevation], or a map such as {degrees, zoom}",
                                       .keys = camera_keys, .alternative = &angles};

static const schema_key cut_keys[] = {
    {"normal", &vector, .description = "Points to the side that is taken away.", .required = true},
    {"point", &vector, .description = "A point of the plane; by default the middle of the spheres."},
    {0},
};
static const value_type cut = {VALUE_RECORD, "a normal [x, y, z], or a map {normal, point}", .keys = cut_keys,
                               .alternative = &vector};

static const value_type colouring = {VALUE_TEXT, .expected = "a name such as speed, material, force or vx"};
static const value_type wall_colouring = {VALUE_WORD, "none, pressure, shear or wear", .words = wall_colouring_words};
static const value_type share = {VALUE_NUMBER, "a number from 0 to 1", .lowest = 0, .highest = 1};
static const value_type ends = {VALUE_LIST, "a list [least, greatest]", 2, 2, .item = &number};
static const value_type samples = {VALUE_WHOLE, "1, 2, 3 or 4", .lowest = 1, .highest = 4};
static const value_type pace = {VALUE_NUMBER, "a number from 0.01 to 1000000", .lowest = 0.01, .highest = 1e6};

static const schema_key view_keys[] = {
    {"camera", &camera_type, .description = "Where the picture is taken from."},
    {"colour", &colouring,
     .description = "What the spheres' colours show: speed, radius, material, contacts, force, layer, or a column or "
                    "component such as mass, vx or z."},
    {"range", &ends, .description = "The values at the ends of the colour map."},
    {"chains", &flag, .description = "Whether the normal forces between spheres are drawn as lines."},
    {"chain_range", &ends, .description = "The least force that is drawn, and that of the thickest line."},
    {"bonds", &flag, .description = "Whether the intact bonds are drawn as lines."},
    {"sphere_size", &share, .description = "The share of its radius at which a sphere is drawn."},
    {"wall_colour", &wall_colouring, .description = "What the walls' colours show."},
    {"wall_range", &ends, .description = "The values at the ends of the walls' colour map."},
    {"cut", &cut, .description = "A plane that slices the spheres."},
    {"spin", &flag, .description = "Whether spheres carry a pattern that turns with them."},
    {"walls", &flag, .description = "Whether walls and the domain are drawn."},
    {"text", &flag, .description = "Whether the legends, the axes and the time are drawn."},
    {"axes", &flag, .description = "Whether the axes and a scale of length are drawn."},
    {"shadows", &flag, .description = "Whether the main light casts shadows."},
    {"dark", &flag, .description = "Whether the background is dark."},
    {"samples", &samples, .description = "Samples along each side of a pixel."},
    {"paused", &flag, .description = "Whether the window opens paused."},
    {"steps_per_frame", &pace, .description = "The pace in a window."},
    {0},
};
const value_type view_type = {VALUE_RECORD, .expected = "a map such as {camera, colour, cut}", .keys = view_keys};

// A list may stand for a map that has only this key.
static const node *main_value(const node *given, const char *key) {
    return given && given->kind == NODE_LIST ? given : node_child(given, key);
}

static prill_status take_camera(const node *given, view_settings *view, prill_error *error) {
    camera *own = &view->camera;
    const real3 degrees = node_vector(main_value(given, "degrees"), make3(own->azimuth, own->elevation, 0));
    if (fabs(degrees.y) > 90)
        return NODE_FAIL(given, error, "the camera's elevation must be from -90 to 90 degrees, not %g", degrees.y);
    own->azimuth = degrees.x;
    own->elevation = degrees.y;
    own->target = node_vector(node_child(given, "target"), own->target);
    own->distance = node_number(node_child(given, "distance"), own->distance);
    own->field = node_number(node_child(given, "field_degrees"), own->field);
    own->is_parallel = node_flag(node_child(given, "parallel"), own->is_parallel);
    own->up = (int)node_word(node_child(given, "up"), axis_words, (size_t)own->up);
    view->zoom = node_number(node_child(given, "zoom"), view->zoom);
    return PRILL_OK;
}

static prill_status take_cut(const node *given, view_settings *view, prill_error *error) {
    if (!given)
        return PRILL_OK;
    const real3 normal = node_vector(main_value(given, "normal"), zero3());
    if (!isnormal(length3(normal)))
        return NODE_FAIL(given, error, "the cut needs a normal that is not zero");
    view->is_cut = true;
    view->cut_normal = divide3(normal, length3(normal));
    view->cut_point = node_vector(node_child(given, "point"), view->cut_point);
    return PRILL_OK;
}

// A file's range is for the file's colouring, so it does not outlast a setting that names one. `colour` may be null.
static prill_status take_range(const node *colour, const node *values, range *taken, prill_error *error) {
    if (!colour && !values)
        return PRILL_OK;
    if (values && values->line && colour && !colour->line)
        values = NULL;
    const real3 pair = node_vector(values, make3(NAN, NAN, 0));
    if (pair.x >= pair.y)
        return NODE_FAIL(values, error, "the range must rise, not run from %g to %g", pair.x, pair.y);
    *taken = (range){pair.x, pair.y};
    return PRILL_OK;
}

static prill_status take_colours(const node *given, view_settings *view, prill_error *error) {
    const node *colour = node_child(given, "colour"), *wall_colour = node_child(given, "wall_colour");
    TRY(take_range(colour, node_child(given, "range"), &view->values, error));
    TRY(take_range(wall_colour, node_child(given, "wall_range"), &view->wall_values, error));
    TRY(take_range(NULL, node_child(given, "chain_range"), &view->chain_forces, error));
    view->wall_colouring = (enum wall_colouring)node_word(wall_colour, wall_colouring_words, view->wall_colouring);
    return colour ? take_colour(colour, view, error) : PRILL_OK;
}

static prill_status take_keys(const node *given, view_settings *view, prill_error *error) {
    view->shows_axes = node_flag(node_child(given, "axes"), view->shows_axes);
    view->shows_bonds = node_flag(node_child(given, "bonds"), view->shows_bonds);
    view->shows_chains = node_flag(node_child(given, "chains"), view->shows_chains);
    view->sphere_size = node_number(node_child(given, "sphere_size"), view->sphere_size);
    view->shows_spin = node_flag(node_child(given, "spin"), view->shows_spin);
    view->shows_walls = node_flag(node_child(given, "walls"), view->shows_walls);
    view->shows_text = node_flag(node_child(given, "text"), view->shows_text);
    view->has_shadows = node_flag(node_child(given, "shadows"), view->has_shadows);
    view->is_dark = node_flag(node_child(given, "dark"), view->is_dark);
    view->is_paused = node_flag(node_child(given, "paused"), view->is_paused);
    view->samples = (int)node_number(node_child(given, "samples"), view->samples);
    view->steps_per_frame = node_number(node_child(given, "steps_per_frame"), view->steps_per_frame);
    TRY(take_camera(node_child(given, "camera"), view, error));
    TRY(take_cut(node_child(given, "cut"), view, error));
    return take_colours(given, view, error);
}

prill_status adjust_view(const node *given, view_settings *view, prill_error *error) {
    TRY(take_keys(given, view, error));
    return check_colour(node_child(given, "colour"), view, "", error);
}

prill_status take_view(scene_loader *loader, prill_error *error) {
    TRY(ALLOCATE(loader->result->view, 1, error));
    view_settings *view = loader->result->view;
    *view = default_view();
    view->camera.is_parallel = loader->dimensions == 2;
    view->is_paused = loader->is_lone_file;
    return take_keys(node_child(loader->tree.root, "view"), view, error);
}

static int compare_carried(const void *a, const void *b) {
    return compare_words(((const carried_value *)a)->id, ((const carried_value *)b)->id);
}

static prill_status settle_column(scene_loader *loader, prill_error *error) {
    view_settings *view = loader->result->view;
    name_list others = {""};
    for (const sphere_file *file = loader->files.items; file < loader->files.items + loader->files.count; file++) {
        if (file->set.extra.width && !file->set.particles.count)
            return PRILL_OK; // a recording's other frames may have spheres
        if (*file->set.extra.others.text)
            name_list_add(&others, file->set.extra.others.text);
    }
    if (view->carried.count)
        qsort(view->carried.items, view->carried.count, sizeof *view->carried.items, compare_carried);
    return check_colour(node_child(node_child(loader->tree.root, "view"), "colour"), view, others.text, error);
}

static prill_status note_idle_range(const scene_loader *loader, const char *key, const char *needed,
                                    prill_error *error) {
    const node *given = node_child(node_child(loader->tree.root, "view"), key);
    if (!given)
        return PRILL_OK;
    prill_error note;
    error_write(&note, "%s has no effect without %s", key, needed);
    node_locate(given, &note);
    return notes_add(&loader->result->notes, error, "%s", note.message);
}

// The loads on walls are summed from the start, so that a picture of the world's checkpoint has them too.
prill_status settle_view(scene_loader *loader, prill_error *error) {
    const view_settings *view = loader->result->view;
    TRY(settle_column(loader, error));
    if (!view->shows_chains)
        TRY(note_idle_range(loader, "chain_range", "chains: true", error));
    if (view->wall_colouring == PLAIN_WALLS)
        return note_idle_range(loader, "wall_range", "a wall_colour", error);
    world_sum_wall_impulses(loader->result->world);
    return world_sum_patches(loader->result->world, error);
}
