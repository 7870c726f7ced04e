#include "viewer/viewer.h"

#include "model/walls/outline.h"
#include "viewer/drawing/legend.h"

#include <stdio.h>

// What the view leaves open follows from the setting.
static prill_status set_up(viewer *self, prill_error *error) {
    const bool is_flat = self->setting->dimensions == 2;
    camera *own = &self->view.camera;
    if (own->up == ANY_AXIS)
        own->up = is_flat ? 2 : longest_axis(self->setting->gravity);
    if (isnan(own->azimuth)) {
        own->azimuth = is_flat ? -90 : -58;
        own->elevation = is_flat ? 90 : 24;
    }
    TRY(renderer_create(&self->painter, error));
    TRY(overlay_create(&self->text, error));
    return sphere_buffer_create(&self->spheres, error);
}

static int layer_axis(const viewer *self) {
    return self->setting->dimensions == 2 ? 1 : self->view.camera.up;
}

static void choose_colouring(viewer *self) {
    if (self->view.colouring == COLOURINGS)
        self->view.colouring = viewer_can_step(self) ? BY_SPEED : self->source.has_one_size ? BY_LAYER : BY_RADIUS;
}

prill_status viewer_open(viewer *self, prill_world *world, const view_settings *view, picture_size size,
                         drawing_wishes wishes, prill_error *error) {
    *self =
        (viewer){.world = world, .setting = world_model(world), .view = *view, .size = size, .raster.wishes = wishes};
    TRY(set_up(self, error));
    const graphics_context graphics = graphics_current();
    const sharing_choice sharing = wishes.rasteriser == RASTERISER_OPENCL ? SHARING_OFF : wishes.sharing;
    TRY(packer_open(&self->source, world, layer_axis(self), sharing, &graphics, error));
    choose_colouring(self);
    return PRILL_OK;
}

prill_status viewer_seek(viewer *self, size_t frame, prill_error *error) {
    if (frame == self->played->index)
        return PRILL_OK;
    self->is_packed = false;
    return self->played->load(self->played->source, frame, error);
}

void viewer_close(viewer *self) {
    rasteriser_close(&self->raster.opencl);
    packer_close(&self->source);
    overlay_release(&self->text);
    scenery_release(&self->walls);
}

bool viewer_can_step(const viewer *self) {
    return self->world && world_backend(self->world);
}

double viewer_time(const viewer *self) {
    if (self->played)
        return isnan(self->played->time) ? 0 : self->played->time;
    return prill_world_time(self->world);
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
    const model *contents = self->setting;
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

static bool expects_spheres(const viewer *self) {
    return self->summary.count || self->setting->emitters.count;
}

static box3 with_spheres(const viewer *self, box3 box) {
    const box3 spheres = viewer_sphere_bounds(self);
    return expects_spheres(self) ? including(including(box, spheres.low), spheres.high) : box;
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
    TRY(scenery_create(&self->walls, self->setting, &self->source.frame, viewer_sphere_bounds(self), viewer_time(self),
                       error));
    complete_camera(self);
    self->view.camera.distance /= self->view.zoom;
    if (isnan(self->view.cut_point.x))
        self->view.cut_point = box_middle(viewer_sphere_bounds(self));
    return PRILL_OK;
}

static prill_status fill_spheres(viewer *self, prill_error *error) {
    raster_choice *raster = &self->raster;
    const double samples = (double)self->size.width * self->size.height * self->view.samples * self->view.samples;
    TRY(raster_choice_review(raster, &self->source, samples, error));
    if (raster->is_opencl) {
        const prill_status status = rasteriser_fill(&raster->opencl, &self->source, self->view.colouring,
                                                    self->chosen_id, &self->summary, &raster->obstacle);
        if (status == PRILL_OK)
            return PRILL_OK;
        TRY(raster_choice_give_up(raster, status, error));
    }
    return sphere_buffer_fill(&self->spheres, &self->source, self->view.colouring, self->chosen_id, &self->summary,
                              error);
}

static prill_status suit_summary(viewer *self, prill_error *error) {
    self->scale = choose_scale(&self->view, &self->summary, &self->source.frame, self->setting->materials.count,
                               self->keeps_scale ? &self->scale : NULL);
    self->keeps_scale = true;
    return self->walls.planes.array ? PRILL_OK : set_stage(self, error);
}

prill_status viewer_pack(viewer *self, prill_error *error) {
    if (self->is_packed)
        return PRILL_OK;
    const uint32_t followed = self->summary.chosen.id;
    const real3 was_at = viewer_chosen_position(self);
    TRY(fill_spheres(self, error));
    self->chosen_id = self->summary.chosen.id;
    if (followed && followed == self->chosen_id)
        self->view.camera.target = add3(self->view.camera.target, subtract3(viewer_chosen_position(self), was_at));
    self->is_packed = true;
    return suit_summary(self, error);
}

prill_status viewer_open_recording(viewer *self, const model *setting, const view_settings *view, picture_size size,
                                   drawing_wishes wishes, const timeline *played, size_t last, prill_error *error) {
    *self = (viewer){.setting = setting, .view = *view, .size = size, .played = played, .raster.wishes = wishes};
    TRY(set_up(self, error));
    TRY(packer_open_recording(&self->source, setting, &played->frame, layer_axis(self), error));
    choose_colouring(self);
    TRY(fill_spheres(self, error));
    if (played->index != last) {
        const snapshot_summary first = self->summary;
        TRY(viewer_seek(self, last, error));
        TRY(fill_spheres(self, error));
        summary_join(&self->summary, &first);
    }
    return suit_summary(self, error);
}

static prill_status draw_text(viewer *self, const panel *panels, size_t panel_count, prill_error *error) {
    const theme *colours = theme_for(&self->view);
    TRY(overlay_begin(&self->text, self->size, error));
    picture_size room = self->size;
    if (self->played && self->played->is_drawn) {
        TRY(timeline_draw(self->played, &self->text, self->size, colours, error));
        room.height -= timeline_height(&self->text);
    }
    if (expects_spheres(self))
        TRY(legend_draw(&self->scale, self->setting, &self->text, room, colours, error));
    for (size_t i = 0; i < panel_count; i++)
        TRY(panel_draw(&panels[i], &self->text, room, colours, error));
    return overlay_draw(&self->text, error);
}

// What OpenCL cannot draw, such as a picture too large for its buffers, OpenGL is given.
static prill_status draw_shot(viewer *self, shot wanted, prill_error *error) {
    raster_choice *raster = &self->raster;
    if (raster->is_opencl) {
        wanted.opencl = &raster->opencl;
        const prill_status status = renderer_draw(&self->painter, &wanted, &raster->obstacle);
        if (status == PRILL_OK)
            return PRILL_OK;
        TRY(raster_choice_give_up(raster, status, error));
        TRY(fill_spheres(self, error));
        wanted.opencl = NULL;
    }
    return renderer_draw(&self->painter, &wanted, error);
}

prill_status viewer_draw(viewer *self, bool is_draft, const panel *panels, size_t panel_count, prill_error *error) {
    TRY(viewer_pack(self, error));
    TRY(scenery_place(&self->walls, self->setting, &self->source.frame, viewer_time(self), error));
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
    TRY(draw_shot(self, wanted, error));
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

const char *viewer_way(const viewer *self) {
    if (self->raster.is_opencl)
        return "OpenCL";
    return self->source.is_shared ? "OpenGL, from a shared buffer" : "OpenGL, from a copied buffer";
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
