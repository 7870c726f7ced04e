// What the mouse does.
#include "prill/column.h"
#include "viewer/window/session.h"

#include <stdlib.h>

#define CLICK_PIXELS 4    // a pointer that moves less has clicked
#define ORBIT_DEGREES 180 // for a drag as long as the picture is high
#define ZOOM_PER_NOTCH 0.88
#define BRUSH_SIZE 0.07    // the radius of a push, in heights of the picture
#define GREATEST_PUSH 0.25 // typical radii a step
#define ZOOM_RANGE 1e6

static prill_status press(session *self, const event *happened, prill_error *error) {
    drag *pointer = &self->pointer;
    const bool pans = !happened->is_main_button || happened->has_shift;
    *pointer = (drag){.kind = pans ? DRAG_PAN : DRAG_CLICK, .x = happened->x, .y = happened->y};
    if (pans || !happened->has_control || !viewer_can_step(self->shown))
        return PRILL_OK;
    uint32_t id;
    TRY(viewer_pick(self->shown, (int)happened->x, (int)happened->y, &id, &pointer->depth, error));
    pointer->kind = DRAG_PUSH;
    pointer->pushed_to = viewer_point(self->shown, pointer->x, pointer->y, pointer->depth);
    return PRILL_OK;
}

static prill_status release(session *self, prill_error *error) {
    viewer *shown = self->shown;
    TRY(session_push(self, error));
    const drag ended = self->pointer;
    self->pointer.kind = DRAG_NONE;
    if (ended.kind != DRAG_CLICK)
        return PRILL_OK;
    double depth;
    shown->is_packed = false;
    return viewer_pick(shown, (int)ended.x, (int)ended.y, &shown->chosen_id, &depth, error);
}

static void move(session *self, const event *happened) {
    drag *pointer = &self->pointer;
    viewer *shown = self->shown;
    const double right = happened->x - pointer->x, down = happened->y - pointer->y, height = shown->size.height;
    if (pointer->kind == DRAG_CLICK && hypot(right, down) < CLICK_PIXELS)
        return;
    if (pointer->kind == DRAG_CLICK)
        pointer->kind = shown->setting->dimensions == 2 ? DRAG_PAN : DRAG_ORBIT;
    if (pointer->kind == DRAG_ORBIT)
        camera_orbit(&shown->view.camera, -ORBIT_DEGREES * right / height, ORBIT_DEGREES * down / height);
    if (pointer->kind == DRAG_PAN)
        camera_pan(&shown->view.camera, right / height, -down / height);
    pointer->x = happened->x;
    pointer->y = happened->y;
}

static void zoom(viewer *shown, double notches) {
    double *distance = &shown->view.camera.distance;
    const double size = box_radius(shown->walls.stage);
    *distance = clamped(*distance * pow(ZOOM_PER_NOTCH, notches), size / ZOOM_RANGE, size * ZOOM_RANGE);
}

prill_status session_use_pointer(session *self, const event *happened, prill_error *error) {
    if (self->shown->played && session_scrub(self, happened))
        return PRILL_OK;
    if (happened->kind == EVENT_MOVE)
        move(self, happened);
    if (happened->kind == EVENT_SCROLL)
        zoom(self->shown, happened->notches);
    if (happened->kind == EVENT_PRESS)
        return press(self, happened, error);
    return happened->kind == EVENT_RELEASE ? release(self, error) : PRILL_OK;
}

typedef struct brush {
    real3 centre, velocity;
    double radius;
    real3 *positions; // of all the spheres
    ARRAY(uint32_t) ids;
    ARRAY(real3) velocities;
} brush;

// Only positions come from the device, since the host knows the ids and the radii.
static prill_status sweep(prill_world *world, brush *stroke, prill_error *error) {
    size_t count;
    TRY(prill_world_count(world, &count, error));
    TRY(ALLOCATE(stroke->positions, count, error));
    TRY(prill_world_get_column(world, "position", NULL, count, (double *)stroke->positions, error));
    for (size_t i = 0; i < count; i++) {
        const prill_sphere *sphere = &world_model(world)->spheres.items[i];
        if (length3(subtract3(stroke->positions[i], stroke->centre)) > stroke->radius + sphere->radius)
            continue;
        TRY(ARRAY_PUSH(stroke->ids, sphere->id, error));
        TRY(ARRAY_PUSH(stroke->velocities, stroke->velocity, error));
    }
    if (!stroke->ids.count)
        return PRILL_OK;
    return prill_world_set_velocities(world, stroke->ids.items, stroke->velocities.items, stroke->ids.count, error);
}

// The spheres round the pointer take the velocity that would carry them with it through the next frame.
prill_status session_push(session *self, prill_error *error) {
    drag *pointer = &self->pointer;
    viewer *shown = self->shown;
    if (pointer->kind != DRAG_PUSH)
        return PRILL_OK;
    const model *contents = shown->setting;
    const real3 from = pointer->pushed_to, to = viewer_point(shown, pointer->x, pointer->y, pointer->depth);
    const real3 rim = viewer_point(shown, pointer->x, pointer->y + BRUSH_SIZE * shown->size.height, pointer->depth);
    real3 travel = divide3(subtract3(to, from), shown->view.steps_per_frame);
    travel.z *= contents->dimensions == 3;
    pointer->pushed_to = to;
    if (length3(travel) == 0)
        return PRILL_OK;
    brush stroke = {.centre = from,
                    .velocity = divide3(capped3(travel, GREATEST_PUSH * shown->source.frame.length), contents->dt),
                    .radius = length3(subtract3(rim, to))};
    const prill_status status = sweep(shown->world, &stroke, error);
    free(stroke.positions);
    free(stroke.ids.items);
    free(stroke.velocities.items);
    shown->is_packed = false;
    return status;
}
