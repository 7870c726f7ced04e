// Packing spheres that are on the host for drawing: those of a model, or of a recorded frame.
#include "model/drawing/snapshot.h"

#include "base/error.h"
#include "reference/reference.h"

#include <stdlib.h>

enum { SPHERES_IN_TALLY = 1024 };

typedef struct host_packer {
    backend_packer base;
    mark_array *marks;
    const recorded_frame *recorded; // null where the spheres are the model's
} host_packer;

static sphere_reading read_motion(const prill_sphere *sphere, real3 origin, const snapshot_frame *frame) {
    sphere_reading reading = {.radius = (float)(sphere->radius / frame->length),
                              .mass = sphere->fixed ? 0 : (float)(sphere->mass / frame->mass),
                              .id = sphere->id,
                              .material = sphere->material};
    to_floats(into_frame(frame, add3(sphere->position, origin)), reading.position);
    to_floats(divide3(sphere->velocity, frame->length), reading.velocity);
    to_floats(sphere->spin, reading.spin);
    return reading;
}

static sphere_reading read_recorded(const recorded_frame *recorded, size_t index, const snapshot_frame *frame) {
    sphere_reading reading = read_motion(&recorded->spheres[index], zero3(), frame);
    reading.force = (float)(recorded->loads[index] / (frame->mass * frame->length));
    reading.contacts = recorded->contact_counts[index];
    return reading;
}

static sphere_reading read_modelled(const model *world, size_t index, const snapshot_frame *frame) {
    const prill_sphere *sphere = &world->spheres.items[index];
    sphere_reading reading = read_motion(sphere, world->origin, frame);
    if (world->solver == PRILL_SOLVER_FORCE) {
        const normal_load pressed = model_normal_load_of(world, sphere->id);
        reading.force = (float)(pressed.normal_force / (frame->mass * frame->length));
        reading.contacts = pressed.touching;
        return reading;
    }
    size_t count;
    const contact_history *history = model_history_of(world, sphere->id, &count);
    for (size_t k = 0; k < count; k++)
        add_contact(&reading, divide3(history[k].force, frame->mass * frame->length));
    return reading;
}

static size_t record_count(const backend_packer *base, const model *world) {
    const recorded_frame *recorded = ((const host_packer *)base)->recorded;
    return recorded ? recorded->count : world->spheres.count;
}

static prill_status pack(backend_packer *base, const model *world, const snapshot_request *request, drawn_sphere *drawn,
                         snapshot_summary *summary, prill_error *error) {
    (void)error;
    const mark_array *marks = ((host_packer *)base)->marks;
    const recorded_frame *recorded = ((host_packer *)base)->recorded;
    const size_t count = record_count(base, world);
    *summary = empty_summary();
    for (size_t first = 0; first < count; first += SPHERES_IN_TALLY) {
        snapshot_tally tally = empty_tally();
        for (size_t i = first; i < count && i < first + SPHERES_IN_TALLY; i++) {
            const sphere_reading sphere =
                recorded ? read_recorded(recorded, i, &request->frame) : read_modelled(world, i, &request->frame);
            const sphere_mark mark = mark_of(marks->items, (uint32_t)marks->count, sphere.id);
            const float given = value_of(request->values, (uint32_t)request->value_count, sphere.id);
            drawn[i] = pack_sphere(&sphere, mark, given, request->colouring, (float)request->sphere_size, &tally);
            if (sphere.id == request->chosen_id)
                summary->chosen = sphere;
        }
        summary_add(summary, &tally);
    }
    return PRILL_OK;
}

static prill_status turn_marks(backend_packer *base, const model *world, prill_error *error) {
    (void)error;
    const mark_array *marks = ((host_packer *)base)->marks;
    for (size_t i = 0; i < world->spheres.count; i++) {
        const prill_sphere *sphere = &world->spheres.items[i];
        turn_mark(marks->items, (uint32_t)marks->count, sphere->id, scale3(sphere->spin, world->dt));
    }
    return PRILL_OK;
}

static prill_status set_marks(backend_packer *base, mark_array *marks, prill_error *error) {
    (void)error;
    ((host_packer *)base)->marks = marks;
    return PRILL_OK;
}

static void destroy(backend_packer *base) {
    free(base);
}

prill_status create_host_packer(const recorded_frame *recorded, backend_packer **created, prill_error *error) {
    host_packer *self;
    TRY(ALLOCATE(self, 1, error));
    self->base = (backend_packer){.set_marks = set_marks,
                                  .turn_marks = turn_marks,
                                  .record_count = record_count,
                                  .pack = pack,
                                  .destroy = destroy};
    self->recorded = recorded;
    *created = &self->base;
    return PRILL_OK;
}

prill_status create_model_packer(backend *base, backend_packer **created, prill_error *error) {
    (void)base;
    return create_host_packer(NULL, created, error);
}
