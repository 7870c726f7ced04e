#include "viewer/viewer.h"

#include "model/walls/outline.h"
#include "viewer/drawing/legend.h"

#include <stdio.h>

static enum colouring telling_colouring(const viewer *self) {
    const range radii = radius_range(&self->world->model);
    return viewer_can_step(self) ? BY_SPEED : radii.greatest > radii.least ? BY_RADIUS : BY_LAYER;
}

static prill_status set_up(viewer *self, sharing_choice sharing, prill_error *error) {
    prill_world *world = self->world;
    const bool is_flat = world->model.dimensions == 2;
    camera *own = &self->view.camera;
    if (own->up == ANY_AXIS)
        own->up = is_flat ? 2 : longest_axis(world->model.gravity);
    if (isnan(own->azimuth)) {
        own->azimuth = is_flat ? -90 : -58;
        own->elevation = is_flat ? 90 : 24;
    }
    TRY(renderer_create(&self->painter, error));
    TRY(overlay_create(&self->text, error));
    TRY(sphere_buffer_create(&self->spheres, error));
    const graphics_context graphics = graphics_current();
    TRY(packer_open(&self->source, world, is_flat ? 1 : own->up, !self->played, sharing, &graphics, error));
    if (self->view.colouring == COLOURINGS)
        self->view.colouring = telling_colouring(self);
    return PRILL_OK;
}

prill_status viewer_open(viewer *self, prill_world *world, const view_settings *view, picture_size size,
                         sharing_choice sharing, prill_error *error) {
    *self = (viewer){.world = world, .view = *view, .size = size};
    return set_up(self, sharing, error);
}

prill_status viewer_open_recording(viewer *self, prill_world *world, const view_settings *view, picture_size size,
                                   const timeline *played, prill_error *error) {
    *self = (viewer){.world = world, .view = *view, .size = size, .played = played};
    return set_up(self, SHARING_AUTO, error);
}

prill_status viewer_seek(viewer *self, size_t frame, prill_error *error) {
    if (frame == self->played->index)
        return PRILL_OK;
    self->is_packed = false;
    return self->played->load(self->played->source, frame, error);
}

void viewer_close(viewer *self) {
    packer_close(&self->source);
    overlay_release(&self->text);
    scenery_release(&self->walls);
}

bool viewer_can_step(const viewer *self) {
    return self->world->backend != NULL;
}

double viewer_time(const viewer *self) {
    if (self->played)
        return isnan(self->played->time) ? 0 : self->played->time;
    return (double)self->world->model.steps * self->world->model.dt;
}

// The simulation keeps no orientations, so while spin is shown the viewer follows it step by step.
prill_status viewer_step(viewer *self, uint64_t steps, prill_error *error) {
    self->is_packed = false;
    if (!self->view.shows_spin)
        return prill_world_step(self->world, steps, error);
    for (; steps; steps--) {
        TRY(prill_world_step(self->world, 1, error));
        TRY(packer_turn(&self->source, error));
    }
    return PRILL_OK;
}

box3 viewer_sphere_bounds(const viewer *self) {
    const snapshot_frame *frame = &self->source.frame;
    const model *contents = &self->world->model;
    const box3 bounds = self->summary.bounds;
    box3 all = self->summary.count ? (box3){out_of_frame(frame, bounds.low), out_of_frame(frame, bounds.high)}
                                   : bounds_without_spheres(contents, viewer_time(self));
    for (size_t i = 0; i < contents->emitters.count; i++) {
        const box3 source = contents->emitters.items[i].makes.where.bounds;
        all = i || self->summary.count ? including(including(all, source.low), source.high) : source;
    }
    return all;
}

real3 viewer_chosen_position(const viewer *self) {
    return out_of_frame(&self->source.frame, from_floats(self->summary.chosen.position));
}

static box3 with_spheres(const viewer *self, box3 box) {
    const box3 spheres = viewer_sphere_bounds(self);
    return self->summary.count || self->world->model.emitters.count
               ? including(including(box, spheres.low), spheres.high)
               : box;
}

static double aspect_of(const viewer *self) {
    return (double)self->size.width / self->size.height;
}

static void complete_camera(viewer *self) {
    const box3 shown = self->view.shows_walls ? with_spheres(self, self->walls.stage) : viewer_sphere_bounds(self);
    camera_frame(&self->view.camera, aspect_of(self), shown);
}

void viewer_frame_all(viewer *self) {
    self->view.camera.target.x = self->view.camera.distance = NAN;
    complete_camera(self);
}

// What depends on where the spheres are when they are first seen.
static prill_status set_stage(viewer *self, prill_error *error) {
    TRY(scenery_create(&self->walls, &self->world->model, &self->source.frame, viewer_sphere_bounds(self),
                       viewer_time(self), error));
    complete_camera(self);
    self->view.camera.distance /= self->view.zoom;
    if (isnan(self->view.cut_point.x))
        self->view.cut_point = box_middle(viewer_sphere_bounds(self));
    return PRILL_OK;
}

prill_status viewer_pack(viewer *self, prill_error *error) {
    if (self->is_packed)
        return PRILL_OK;
    const uint32_t followed = self->summary.chosen.id;
    const real3 was_at = viewer_chosen_position(self);
    TRY(sphere_buffer_fill(&self->spheres, &self->source, self->view.colouring, self->chosen_id, &self->summary,
                           error));
    self->chosen_id = self->summary.chosen.id;
    if (followed && followed == self->chosen_id)
        self->view.camera.target = add3(self->view.camera.target, subtract3(viewer_chosen_position(self), was_at));
    self->scale = choose_scale(&self->view, &self->summary, &self->source.frame, self->world->model.materials.count,
                               self->keeps_scale ? &self->scale : NULL);
    self->is_packed = self->keeps_scale = true;
    return self->walls.planes.array ? PRILL_OK : set_stage(self, error);
}

static prill_status draw_text(viewer *self, const panel *panels, size_t panel_count, prill_error *error) {
    const theme *colours = theme_for(&self->view);
    TRY(overlay_begin(&self->text, self->size, error));
    picture_size room = self->size;
    if (self->played && self->played->is_drawn) {
        TRY(timeline_draw(self->played, &self->text, self->size, colours, error));
        room.height -= timeline_height(&self->text);
    }
    TRY(legend_draw(&self->scale, &self->world->model, &self->text, room, colours, error));
    for (size_t i = 0; i < panel_count; i++)
        TRY(panel_draw(&panels[i], &self->text, room, colours, error));
    return overlay_draw(&self->text, error);
}

prill_status viewer_draw(viewer *self, bool is_draft, const panel *panels, size_t panel_count, prill_error *error) {
    TRY(viewer_pack(self, error));
    TRY(scenery_place(&self->walls, &self->world->model, &self->source.frame, viewer_time(self), error));
    view_settings view = self->view;
    view.samples = is_draft ? 1 : view.samples;
    view.has_shadows &= !is_draft;
    self->lens = camera_lens(&view.camera, aspect_of(self), with_spheres(self, self->walls.bounds));
    const shot wanted = {.size = self->size,
                         .view = &view,
                         .frame = &self->source.frame,
                         .scale = &self->scale,
                         .spheres = &self->spheres,
                         .walls = &self->walls,
                         .lens = self->lens,
                         .sphere_bounds = viewer_sphere_bounds(self),
                         .chosen_id = self->chosen_id};
    TRY(renderer_draw(&self->painter, &wanted, error));
    return view.shows_text ? draw_text(self, panels, panel_count, error) : PRILL_OK;
}

prill_status viewer_capture(viewer *self, unsigned char *pixels, prill_error *error) {
    panel clock = {.place = TOP_LEFT};
    if (viewer_can_step(self))
        panel_add(&clock, "time", "%.4g", viewer_time(self));
    if (self->played)
        timeline_describe(self->played, &clock);
    TRY(viewer_draw(self, false, &clock, 1, error));
    return renderer_read(&self->painter, pixels, error);
}

prill_status viewer_pick(const viewer *self, int x, int y, uint32_t *id, double *depth, prill_error *error) {
    float share;
    TRY(renderer_probe(&self->painter, x, y, id, &share, error));
    *depth =
        share < 1 ? share * self->lens.far : dot3(subtract3(self->lens.eye, self->view.camera.target), self->lens.back);
    return PRILL_OK;
}

real3 viewer_point(const viewer *self, double x, double y, double depth) {
    return lens_point(&self->lens, 2 * x / self->size.width - 1, 1 - 2 * y / self->size.height, depth);
}

static const char *flag_word(bool flag) {
    return flag ? "true" : "false";
}

view_text viewer_describe(const viewer *self) {
    const view_settings *view = &self->view;
    const camera *own = &view->camera;
    const double inset = self->scale.bands ? 0.5 : 0;
    const range values = {self->scale.values.least + inset, self->scale.values.greatest - inset};
    char cut[256] = "", ends[96] = "";
    if (view->is_cut)
        snprintf(cut, sizeof cut, ", cut: {normal: [%.15g, %.15g, %.15g], point: [%.15g, %.15g, %.15g]}",
                 view->cut_normal.x, view->cut_normal.y, view->cut_normal.z, view->cut_point.x, view->cut_point.y,
                 view->cut_point.z);
    if (values.least < values.greatest)
        snprintf(ends, sizeof ends, ", range: [%.15g, %.15g]", values.least, values.greatest);
    view_text made;
    snprintf(
        made.text, sizeof made.text,
        "{camera: {degrees: [%.15g, %.15g], target: [%.15g, %.15g, %.15g], distance: %.15g, field_degrees: %.15g, "
        "parallel: %s, up: %s}, colour: %s%s%s, spin: %s, walls: %s, text: %s, shadows: %s, dark: %s, samples: %d}",
        own->azimuth, own->elevation, own->target.x, own->target.y, own->target.z, own->distance, own->field,
        flag_word(own->is_parallel), axis_words[own->up], colouring_words[view->colouring], ends, cut,
        flag_word(view->shows_spin), flag_word(view->shows_walls), flag_word(view->shows_text),
        flag_word(view->has_shadows), flag_word(view->is_dark), view->samples);
    return made;
}
