// The numbers that a window shows.
#include "viewer/window/session.h"

#include <inttypes.h>

static void add_vector(panel *table, const char *label, real3 vector) {
    panel_add(table, label, "%.5g   %.5g   %.5g", vector.x, vector.y, vector.z);
}

panel session_status(const session *self) {
    const viewer *shown = self->shown;
    const model *contents = shown->setting;
    const snapshot_frame *frame = &shown->source.frame;
    panel status = {.place = TOP_LEFT};
    panel_add(&status, "spheres", "%" PRIu64, shown->summary.count);
    if (shown->played) {
        timeline_describe(shown->played, &status);
        panel_add(&status, "pace", "%.3g frames / s%s", session_frame_rate(self),
                  shown->view.is_paused ? ", paused" : "");
    }
    if (viewer_can_step(shown)) {
        panel_add(&status, "time", "%.5g, step %" PRIu64, viewer_time(shown), contents->steps);
        panel_add(&status, "kinetic energy", "%.5g",
                  shown->summary.energy * frame->mass * frame->length * frame->length);
        if (shown->view.is_paused)
            panel_add(&status, "steps / s", "paused");
        else
            panel_add(&status, "steps / s", "%.0f, up to %.3g a frame", self->steps.rate, shown->view.steps_per_frame);
        if (length3(subtract3(contents->gravity, world_model(&self->start.world)->gravity)) >
            1e-9 * length3(contents->gravity))
            add_vector(&status, "gravity", contents->gravity);
    }
    panel_add(&status, "frames / s", "%.1f", self->frames.rate);
    panel_add(&status, "drawn by", "%s", viewer_way(shown));
    panel_add(&status, "keys", "?");
    return status;
}

panel session_chosen(const session *self) {
    const viewer *shown = self->shown;
    const sphere_reading *sphere = &shown->summary.chosen;
    const snapshot_frame *frame = &shown->source.frame;
    panel state = {.place = BOTTOM_LEFT};
    if (!sphere->id)
        return state;
    panel_add(&state, "sphere", "%u, %s", sphere->id, shown->setting->materials.items[sphere->material].name);
    add_vector(&state, "position", viewer_chosen_position(shown));
    add_vector(&state, "velocity", scale3(from_floats(sphere->velocity), frame->length));
    add_vector(&state, "spin", from_floats(sphere->spin));
    panel_add(&state, "radius", "%.5g", sphere->radius * frame->length);
    if (sphere->mass > 0)
        panel_add(&state, "mass", "%.5g", sphere->mass * frame->mass);
    else
        panel_add(&state, "mass", "fixed");
    panel_add(&state, "contacts", "%u, with a force of %.5g in all", sphere->contacts,
              sphere->force * frame->mass * frame->length);
    return state;
}
