// What each key does.
#include "viewer/window/session.h"

#include <stdio.h>

#define TILT_DEGREES 5
#define LEAST_PACE (1.0 / 64)
#define GREATEST_PACE 1e6

static prill_status step_once(session *self, prill_error *error) {
    self->shown->view.is_paused = true;
    return viewer_step(self->shown, 1, error);
}

static prill_status restart(session *self, prill_error *error) {
    viewer *shown = self->shown;
    shown->is_packed = shown->keeps_scale = shown->meter.is_on = false;
    TRY(world_rewind(shown->world, &self->start, error));
    world_stop_with_stages(shown->world, self->stops_with_stages);
    return packer_reset_marks(&shown->source, error);
}

// About the line of sight for left and right, and about the picture's horizontal for up and down.
static prill_status tilt(session *self, bool is_sideways, double degrees, prill_error *error) {
    const model *contents = self->shown->setting;
    const lens *seen = &self->shown->lens;
    if (contents->dimensions == 2 && !is_sideways)
        return PRILL_OK;
    const real3 level = tangential3(seen->back, axis_vector(self->shown->view.camera.up));
    const real3 sight = length3(level) > 1e-6 ? unit3(level) : scale3(seen->up, -1);
    const real3 axis = contents->dimensions == 2 ? make3(0, 0, 1) : is_sideways ? sight : seen->right;
    const real3 across = tangential3(contents->gravity, axis);
    const real3 turned =
        add_scaled3(scale3(cross3(axis, across), sin(radians(degrees))), across, cos(radians(degrees)));
    return prill_world_set_gravity(self->shown->world, add3(subtract3(contents->gravity, across), turned), error);
}

static prill_status change_world(session *self, unsigned key, prill_error *error) {
    switch (key) {
    case '.':
        return step_once(self, error);
    case 'r':
        return restart(self, error);
    case 'g':
        return prill_world_set_gravity(self->shown->world, world_model(&self->start.world)->gravity, error);
    case KEY_LEFT:
    case KEY_RIGHT:
        return tilt(self, true, key == KEY_RIGHT ? TILT_DEGREES : -TILT_DEGREES, error);
    case KEY_UP:
    case KEY_DOWN:
        return tilt(self, false, key == KEY_UP ? TILT_DEGREES : -TILT_DEGREES, error);
    default:
        return PRILL_OK;
    }
}

static void colour_by(viewer *shown, enum colouring by, const char *column) {
    shown->view.colouring = by;
    snprintf(shown->view.column, sizeof shown->view.column, "%s", column);
    shown->view.values = (range){NAN, NAN};
    shown->is_packed = false;
}

// The round includes the column that the view first named, if it named one.
static void next_colouring(viewer *shown) {
    const unsigned next = shown->view.colouring + 1, count = *shown->own_column.text ? COLOURINGS : BY_COLUMN;
    colour_by(shown, next < count ? next : BY_SPEED, shown->own_column.text);
}

static void next_component(viewer *shown) {
    const sphere_quantity now = sphere_quantity_called(shown->view.column);
    const bool goes_on = shown->view.colouring == BY_COLUMN && now.source == ROW_velocity;
    const int axis = goes_on ? (now.axis + 1) % (int)shown->setting->dimensions : 0;
    colour_by(shown, BY_COLUMN, short_name_of((sphere_quantity){ROW_velocity, axis}).text);
}

static void next_wall_colouring(viewer *shown) {
    shown->view.wall_colouring = (shown->view.wall_colouring + 1) % WALL_COLOURINGS;
    shown->view.wall_values = (range){NAN, NAN};
    shown->is_packed = false;
}

// A new cut lies across the axis that is nearest to the line of sight, through the chosen sphere or the middle.
static void toggle_cut(viewer *shown) {
    view_settings *view = &shown->view;
    const real3 back = shown->lens.back;
    const int nearest = longest_axis(back);
    view->is_cut = !view->is_cut;
    view->cut_normal = zero3();
    *component(&view->cut_normal, nearest) = copysign(1, along(back, nearest));
    view->cut_point = shown->chosen_id ? viewer_chosen_position(shown) : box_middle(viewer_sphere_bounds(shown));
}

static void change_view(viewer *shown, unsigned key) {
    view_settings *view = &shown->view;
    if (key == '+' || key == '=' || key == '-')
        view->steps_per_frame = clamped(view->steps_per_frame * (key == '-' ? 0.5 : 2), LEAST_PACE, GREATEST_PACE);
    else if (key == '[' || key == ']')
        view->cut_point = add_scaled3(view->cut_point, view->cut_normal,
                                      (key == '[' ? -1 : 1) * box_radius(viewer_sphere_bounds(shown)) / 64);
    else if (key == 'x')
        toggle_cut(shown);
    else if (key == 'c')
        next_colouring(shown);
    else if (key == 'v')
        next_component(shown);
    else if (key == 'l')
        next_wall_colouring(shown);
    else if (key == 'f')
        viewer_frame_all(shown);
    else if (key == 't' && shown->summary.chosen.id)
        view->camera.target = viewer_chosen_position(shown);
}

prill_status session_press_key(session *self, unsigned key, prill_error *error) {
    view_settings *view = &self->shown->view;
    const struct {
        unsigned key;
        bool *flag;
    } switches[] = {{' ', &view->is_paused},          {'s', &view->shows_spin}, {'w', &view->shows_walls},
                    {'o', &view->camera.is_parallel}, {'b', &view->is_dark},    {'h', &view->shows_text},
                    {'p', &self->wants_description},  {'?', &self->shows_help}, {'a', &view->shows_axes},
                    {'n', &view->shows_chains},       {'k', &view->shows_bonds}};
    for (size_t i = 0; i < COUNT_OF(switches); i++)
        *switches[i].flag ^= key == switches[i].key;
    self->shown->is_packed &= key != 'n' && key != 'k';
    view->shows_text |= key == '?';
    self->is_over |= key == 'q' || key == KEY_ESCAPE;
    change_view(self->shown, key);
    if (self->shown->played)
        session_play_key(self, key);
    return viewer_can_step(self->shown) ? change_world(self, key, error) : PRILL_OK;
}

void session_list_keys(const session *self, panel *help) {
    enum use { ALWAYS, SIMULATING, PLAYING };
    static const struct {
        const char *control, *action;
        enum use when;
    } rows[] = {
        {"drag", "orbit", ALWAYS},
        {"right or shift drag", "pan", ALWAYS},
        {"wheel", "zoom", ALWAYS},
        {"click", "read and follow a sphere", ALWAYS},
        {"ctrl drag", "push spheres", SIMULATING},
        {"f", "frame all", ALWAYS},
        {"t", "centre on the chosen sphere", ALWAYS},
        {"space", "pause", ALWAYS},
        {".", "one step", SIMULATING},
        {"left  right", "one frame", PLAYING},
        {"down  up", "a tenth of the frames", PLAYING},
        {"home  end", "first or last frame", PLAYING},
        {"+  -", "faster, slower", ALWAYS},
        {"r", "restart", ALWAYS},
        {"arrows", "tilt gravity", SIMULATING},
        {"g", "gravity as it was", SIMULATING},
        {"c", "next colouring", ALWAYS},
        {"v", "colour by vx, vy, vz", ALWAYS},
        {"n", "force chains", ALWAYS},
        {"k", "bonds", ALWAYS},
        {"l", "walls' pressure, shear, wear", ALWAYS},
        {"x", "cut", ALWAYS},
        {"[  ]", "move the cut", ALWAYS},
        {"s", "spin", SIMULATING},
        {"w", "walls", ALWAYS},
        {"o", "parallel or perspective", ALWAYS},
        {"b", "dark or light", ALWAYS},
        {"a", "axes", ALWAYS},
        {"h", "text", ALWAYS},
        {"p", "print the view", ALWAYS},
        {"q  escape", "close", ALWAYS},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (rows[i].when != (self->shown->played ? SIMULATING : PLAYING))
            panel_add(help, rows[i].control, "%s", rows[i].action);
}
