#include "viewer/viewer.h"

#include <stdio.h>

enum { USUAL_LOAD_STEPS = 500 }; // over which the walls' loads are averaged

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
    snprintf(self->own_column.text, sizeof self->own_column.text, "%s", self->view.column);
    self->meter.interval = USUAL_LOAD_STEPS;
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
    chains_release(&self->forces);
    chains_release(&self->bonds);
    wall_paint_release(&self->paint);
    load_meter_release(&self->meter);
}

bool viewer_can_step(const viewer *self) {
    return self->world && world_backend(self->world);
}

double viewer_time(const viewer *self) {
    if (self->played)
        return isnan(self->played->time) ? 0 : self->played->time;
    return prill_world_time(self->world);
}

bool viewer_paints_walls(const viewer *self) {
    return self->view.wall_colouring != PLAIN_WALLS && self->view.shows_walls;
}

static prill_status start_meter(viewer *self, prill_error *error) {
    const bool is_needed = self->view.wall_colouring != PLAIN_WALLS && self->world && !self->meter.is_on;
    return is_needed ? load_meter_start(&self->meter, self->world, error) : PRILL_OK;
}

// The simulation keeps no orientations, so while spin is shown the viewer follows it step by step.
prill_status viewer_step(viewer *self, uint64_t steps, prill_error *error) {
    self->is_packed = false;
    TRY(start_meter(self, error));
    do {
        uint64_t batch = self->view.shows_spin && steps ? 1 : steps;
        if (self->view.wall_colouring != PLAIN_WALLS && steps)
            TRY(load_meter_prepare(&self->meter, self->world, &batch, error));
        TRY(prill_world_step(self->world, batch, error));
        if (self->view.shows_spin && steps)
            TRY(packer_turn(&self->source, error));
        steps -= batch;
    } while (steps && !world_has_stopped(self->world));
    return PRILL_OK;
}

static wall_moment present_moment(const viewer *self) {
    return (wall_moment){self->setting, viewer_time(self), self->played ? self->played->placements : NULL};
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

bool viewer_expects_spheres(const viewer *self) {
    return self->summary.count || self->setting->emitters.count;
}

static box3 with_spheres(const viewer *self, box3 box) {
    const box3 spheres = viewer_sphere_bounds(self);
    return viewer_expects_spheres(self) ? including(including(box, spheres.low), spheres.high) : box;
}

static double aspect_of(const viewer *self) {
    return (double)self->size.width / self->size.height;
}

// With no spheres to go by, all that is there is shown.
static box3 subject_of(const viewer *self, bool will_move) {
    const wall_moment moment = present_moment(self);
    if (!self->view.shows_walls)
        return viewer_sphere_bounds(self);
    if (!viewer_expects_spheres(self))
        return self->walls.stage;
    return scenery_subject(&self->walls, &moment, viewer_sphere_bounds(self), will_move || !self->summary.count);
}

void viewer_frame_all(viewer *self) {
    self->view.camera.target.x = self->view.camera.distance = NAN;
    camera_frame(&self->view.camera, aspect_of(self), subject_of(self, false));
}

// What depends on where the spheres are when they are first seen. `also` is null, or more for the camera to show.
static prill_status set_stage(viewer *self, const box3 *also, prill_error *error) {
    const wall_moment moment = present_moment(self);
    TRY(scenery_create(&self->walls, &moment, &self->source.frame, viewer_sphere_bounds(self), error));
    box3 subject = subject_of(self, self->will_move);
    subject = also && self->view.shows_walls ? including(including(subject, also->low), also->high) : subject;
    camera_frame(&self->view.camera, aspect_of(self), subject);
    self->view.camera.distance /= self->view.zoom;
    if (isnan(self->view.cut_point.x))
        self->view.cut_point = box_middle(viewer_sphere_bounds(self));
    return PRILL_OK;
}

static prill_status fill_spheres(viewer *self, prill_error *error) {
    raster_choice *raster = &self->raster;
    const double samples = (double)self->size.width * self->size.height * self->view.samples * self->view.samples;
    TRY(packer_review(&self->source, &self->view, error));
    TRY(raster_choice_review(raster, &self->source, samples, error));
    if (raster->is_opencl) {
        const prill_status status =
            rasteriser_fill(&raster->opencl, &self->source, self->chosen_id, &self->summary, &raster->obstacle);
        if (status == PRILL_OK)
            return PRILL_OK;
        TRY(raster_choice_give_up(raster, status, error));
    }
    return sphere_buffer_fill(&self->spheres, &self->source, self->chosen_id, &self->summary, error);
}

static void suit_scale(viewer *self) {
    self->scale = choose_scale(&self->view, &self->summary, &self->source.traits, self->setting->materials.count,
                               self->keeps_scale ? &self->scale : NULL);
    self->scale.is_pale = self->view.shows_chains && self->setting->dimensions == 2;
}

static prill_status fill_chains(viewer *self, prill_error *error) {
    const timeline *played = self->played;
    const recorded_pair_array *pairs = NULL;
    if (played)
        TRY(played->load_pairs(played->source, &pairs, error));
    TRY(played ? chains_of_recording(&self->forces, self->setting, &played->frame, pairs, error)
               : chains_of_world(&self->forces, self->world, error));
    const value_source source = packer_source(&self->source);
    chains_choose_scale(&self->forces, &self->view, force_noise(&source), self->keeps_scale);
    return PRILL_OK;
}

static prill_status fill_paint(viewer *self, const wall_moment *moment, prill_error *error) {
    const enum wall_colouring kind = self->view.wall_colouring;
    TRY(self->played ? wall_paint_of_recording(&self->paint, kind, self->played->walls, &self->walls, moment, error)
                     : wall_paint_of_world(&self->paint, kind, &self->meter, self->world, &self->walls, moment, error));
    const value_source source = packer_source(&self->source);
    wall_paint_choose_scale(&self->paint, &self->view, force_noise(&source), self->keeps_scale);
    return PRILL_OK;
}

// All that follows from the spheres once they are packed.
static prill_status fill_rest(viewer *self, prill_error *error) {
    const wall_moment moment = present_moment(self);
    if (!self->walls.planes.array)
        TRY(set_stage(self, NULL, error));
    TRY(scenery_place(&self->walls, &moment, &self->source.frame, error));
    if (self->view.shows_bonds)
        TRY(self->played ? bonds_of_recording(&self->bonds, self->setting, &self->played->frame, error)
                         : bonds_of_world(&self->bonds, self->world, error));
    if (self->view.shows_chains)
        TRY(fill_chains(self, error));
    if (self->view.wall_colouring != PLAIN_WALLS)
        TRY(fill_paint(self, &moment, error));
    self->keeps_scale = true;
    return PRILL_OK;
}

prill_status viewer_pack(viewer *self, prill_error *error) {
    if (self->is_packed)
        return PRILL_OK;
    const uint32_t followed = self->summary.chosen.id;
    const real3 was_at = viewer_chosen_position(self);
    TRY(start_meter(self, error));
    TRY(fill_spheres(self, error));
    self->chosen_id = self->summary.chosen.id;
    if (followed && followed == self->chosen_id)
        self->view.camera.target = add3(self->view.camera.target, subtract3(viewer_chosen_position(self), was_at));
    self->is_packed = true;
    suit_scale(self);
    return fill_rest(self, error);
}

prill_status viewer_open_recording(viewer *self, const model *setting, const view_settings *view, picture_size size,
                                   drawing_wishes wishes, const timeline *played, size_t last, bool is_film,
                                   prill_error *error) {
    *self = (viewer){.setting = setting, .view = *view, .size = size, .played = played, .raster.wishes = wishes};
    TRY(set_up(self, error));
    TRY(packer_open_recording(&self->source, setting, &played->frame, layer_axis(self), error));
    choose_colouring(self);
    TRY(fill_spheres(self, error));
    suit_scale(self);
    self->keeps_scale = is_film;
    const snapshot_summary first = self->summary;
    const wall_moment moment = present_moment(self);
    const box3 first_subject = with_shapes(&moment, viewer_sphere_bounds(self));
    const bool moves_on = played->index != last;
    if (moves_on) {
        TRY(viewer_seek(self, last, error));
        TRY(fill_spheres(self, error));
        suit_scale(self);
    }
    const bool shows_first = first.count && (is_film || !self->summary.count);
    if (shows_first && moves_on)
        summary_join(&self->summary, &first);
    TRY(set_stage(self, shows_first ? &first_subject : NULL, error));
    return fill_rest(self, error);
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
                         .paint = viewer_paints_walls(self) ? &self->paint : NULL,
                         .chains = view.shows_chains ? &self->forces : NULL,
                         .bonds = view.shows_bonds ? &self->bonds : NULL,
                         .is_flat = self->setting->dimensions == 2,
                         .lens = self->lens,
                         .sphere_bounds = viewer_sphere_bounds(self),
                         .chosen_id = self->chosen_id};
    TRY(draw_shot(self, wanted, error));
    return view.shows_text ? viewer_draw_captions(self, panels, panel_count, error) : PRILL_OK;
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
    *depth = share < 1 ? share * self->lens.far : viewer_target_depth(self);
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
