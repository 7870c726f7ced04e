#include "world/snapshots/packer.h"

#include "geometry/box.h"
#include "model/extremes.h"
#include "model/time_step.h"
#include "model/walls/outline.h"
#include "reference/reference.h"
#include "world/running/rule_timing.h"

#include <stdlib.h>

#define SIZE_AMONG_CHAINS 0.15 // of the spheres, which in three dimensions would hide their chains
#define SIZE_AMONG_BONDS 0.45

// The frame's spheres, then those that stand for all that the model has or will emit; in the user's coordinates.
static prill_sphere expected_sphere(const model *setting, const recorded_frame *recorded, size_t index) {
    if (index < recorded->count)
        return recorded->spheres[index];
    prill_sphere sphere = extreme_at(setting, index - recorded->count);
    sphere.position = add3(sphere.position, setting->origin);
    return sphere;
}

// The units are geometric means, so that a few boulders do not set them.
static snapshot_frame choose_frame(const model *setting, const recorded_frame *recorded) {
    const size_t count = recorded->count + extreme_count(setting);
    if (!count) { // there are only walls to draw
        const box3 walls = bounds_without_spheres(setting, 0);
        return (snapshot_frame){box_middle(walls), box_radius(walls), 1};
    }
    const real3 first = expected_sphere(setting, recorded, 0).position;
    box3 bounds = {first, first};
    double log_radius = 0, log_mass = 0;
    for (size_t i = 0; i < count; i++) {
        const prill_sphere sphere = expected_sphere(setting, recorded, i);
        bounds = including(bounds, sphere.position);
        log_radius += log(sphere.radius) / (double)count;
        log_mass += log(sphere.mass) / (double)count;
    }
    return (snapshot_frame){box_middle(bounds), exp(log_radius), exp(log_mass)};
}

static prill_status make_marks(packer *self, const prill_sphere *spheres, size_t count, int up, prill_error *error) {
    double bottom = INFINITY, top = -INFINITY;
    const value_source source = packer_source(self);
    const double noise = traits_of_colouring(&source, BY_RADIUS).noise;
    self->has_one_size = true;
    for (size_t i = 0; i < count; i++) {
        bottom = least(bottom, along(spheres[i].position, up));
        top = greatest(top, along(spheres[i].position, up));
        self->has_one_size &= fabs(spheres[i].radius - spheres[0].radius) <= noise;
    }
    top = top - bottom > noise ? top : INFINITY; // spheres that lie level are one layer
    TRY(ARRAY_RESERVE(self->marks, count, error));
    for (size_t i = 0; i < count; i++) {
        const double below = floor(STARTING_LAYERS * ratio(along(spheres[i].position, up) - bottom, top - bottom));
        self->marks.items[self->marks.count++] =
            (sphere_mark){.layer = (float)least(below + 1, STARTING_LAYERS), .id = spheres[i].id};
    }
    return PRILL_OK;
}

static prill_status share(packer *self, sharing_choice sharing, const graphics_context *graphics) {
    prill_error *obstacle = &self->obstacle;
    if (sharing == SHARING_OFF)
        return FAIL(obstacle, PRILL_BAD_INPUT, "sharing is switched off");
    if (!self->world || !self->world->backend)
        return FAIL(obstacle, PRILL_BAD_INPUT, "nothing moves, so no OpenCL device is used");
    if (!self->world->backend->device)
        return FAIL(obstacle, PRILL_BAD_INPUT, "the reference back end keeps its spheres on the host");
    return device_share_context(self->world->backend->device, graphics, obstacle);
}

prill_status packer_stop_sharing(packer *self, prill_status status, prill_error *error) {
    if (self->must_share)
        return FAIL(error, status, "cannot share buffers with OpenGL: %s", self->obstacle.message);
    (void)packer_share_buffer(self, 0, NULL);
    self->is_shared = false;
    return PRILL_OK;
}

prill_status packer_open(packer *self, prill_world *world, int up, sharing_choice sharing,
                         const graphics_context *graphics, prill_error *error) {
    *self = (packer){.world = world, .setting = &world->model, .must_share = sharing == SHARING_ON};
    self->frame = choose_frame(self->setting, &(recorded_frame){0});
    TRY(make_marks(self, world->model.spheres.items, world->model.spheres.count, up, error));
    double dt = world->model.dt;
    if (dt == 0) {
        TRY(time_rules(world, error));
        TRY(world_advised_dt(world, &dt, error));
    }
    if (dt > 0)
        TRY(world_open_backend(world, error));
    const prill_status shared = share(self, sharing, graphics);
    self->is_shared = shared == PRILL_OK;
    if (!self->is_shared)
        TRY(packer_stop_sharing(self, shared, error));
    if (world->backend)
        TRY(prill_world_start(world, NULL, error));
    TRY(world->backend ? world->backend->create_packer(world->backend, &self->packs, error)
                       : create_host_packer(NULL, &self->packs, error));
    return packer_reset_marks(self, error);
}

prill_status packer_open_recording(packer *self, const model *setting, const recorded_frame *recorded, int up,
                                   prill_error *error) {
    *self = (packer){.recorded = recorded, .setting = setting, .frame = choose_frame(setting, recorded)};
    (void)share(self, SHARING_AUTO, NULL); // only says why not
    TRY(make_marks(self, recorded->spheres, recorded->count, up, error));
    TRY(create_host_packer(recorded, &self->packs, error));
    return packer_reset_marks(self, error);
}

void packer_close(packer *self) {
    backend_packer_destroy(self->packs);
    free(self->marks.items);
    free(self->values.items);
    *self = (packer){0};
}

struct device *packer_device(const packer *self) {
    return self->world && self->world->backend ? self->world->backend->device : NULL;
}

prill_status packer_reset_marks(packer *self, prill_error *error) {
    for (size_t i = 0; i < self->marks.count; i++) {
        sphere_mark *mark = &self->marks.items[i];
        *mark = (sphere_mark){{0, 0, 0, 1}, mark->layer, mark->id};
    }
    return self->packs->set_marks(self->packs, &self->marks, error);
}

prill_status packer_turn(packer *self, prill_error *error) {
    return self->packs->turn_marks(self->packs, self->setting, error);
}

prill_status packer_prepare(packer *self, size_t *records, prill_error *error) {
    if (self->world && self->world->backend)
        TRY(prill_world_start(self->world, NULL, error));
    *records = self->packs->record_count(self->packs, self->setting);
    return PRILL_OK;
}

prill_status packer_share_buffer(packer *self, unsigned name, prill_error *error) {
    return self->is_shared ? self->packs->share_buffer(self->packs, name, error) : PRILL_OK;
}

value_source packer_source(const packer *self) {
    return (value_source){self->world, self->recorded, self->setting, self->frame};
}

prill_status packer_review(packer *self, const view_settings *view, prill_error *error) {
    const value_source source = packer_source(self);
    const double among_lines = view->shows_chains ? SIZE_AMONG_CHAINS : view->shows_bonds ? SIZE_AMONG_BONDS : 1;
    const double usual_size = self->setting->dimensions == 3 ? among_lines : 1;
    self->sphere_size = isnan(view->sphere_size) ? usual_size : view->sphere_size;
    self->colouring = view->colouring;
    self->values.count = 0;
    if (view->colouring == BY_COLUMN)
        return gather_values(&source, view, &self->values, &self->traits, error);
    self->traits = traits_of_colouring(&source, view->colouring);
    return PRILL_OK;
}

prill_status packer_pack(packer *self, uint32_t chosen_id, drawn_sphere *drawn, snapshot_summary *summary,
                         prill_error *error) {
    const snapshot_request request = {self->frame,       self->colouring,    chosen_id,
                                      self->sphere_size, self->values.items, self->values.count};
    return self->packs->pack(self->packs, self->setting, &request, drawn, summary, error);
}
