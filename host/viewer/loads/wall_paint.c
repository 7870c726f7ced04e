#include "viewer/loads/wall_paint.h"

#include <stdio.h>
#include <stdlib.h>

#define STRIP_WIDTH 0.02 // in heights of the picture

void wall_paint_release(wall_paint *self) {
    free(self->triangles.items);
    free(self->outline.items);
}

static void clear(wall_paint *self, bool is_known) {
    self->triangles.count = 0;
    self->values = empty_summary();
    self->greatest_area = 0;
    self->is_known = is_known;
    *self->remark = '\0';
}

static double area_of(const model *world, const prill_triangle *triangles, size_t count) {
    double area = 0;
    for (size_t i = 0; i < count; i++)
        area += loaded_area(world, &triangles[i]);
    return area;
}

// Spreads a force or a volume over a patch's triangles.
static prill_status add_patch(wall_paint *self, const model *world, const wall *own, const prill_triangle *triangles,
                              size_t count, double amount, prill_error *error) {
    const double area = area_of(world, triangles, count), value = amount / area;
    if (!(value > 0 && isfinite(value)))
        return PRILL_OK;
    self->greatest_area = greatest(self->greatest_area, area);
    summary_add_size(&self->values, value);
    for (size_t i = 0; i < count; i++)
        TRY(ARRAY_PUSH(self->triangles, ((painted_triangle){triangles[i], value, own->shape == PRILL_SHAPE_PLANE}),
                       error));
    return PRILL_OK;
}

static prill_status outline_wall(wall_paint *self, const scenery *walls, const wall_moment *moment, size_t index,
                                 prill_error *error) {
    self->outline.count = 0;
    return scenery_triangles(walls, moment, index, &self->outline, error);
}

prill_status wall_paint_of_world(wall_paint *self, enum wall_colouring kind, load_meter *meter, prill_world *world,
                                 const scenery *walls, const wall_moment *moment, prill_error *error) {
    const model *contents = moment->world;
    uint64_t since;
    TRY(load_meter_read(meter, world, &since, error));
    clear(self, kind == BY_WEAR || since < contents->steps || !contents->steps);
    if (kind != BY_WEAR && since < contents->steps)
        snprintf(self->remark, sizeof self->remark, "mean since time %.4g", (double)since * contents->dt);
    for (size_t w = 0; w < contents->walls.count; w++) {
        const wall *own = &contents->walls.items[w];
        TRY(outline_wall(self, walls, moment, w, error));
        const size_t each = self->outline.count / wall_patches(own);
        for (size_t patch = 0; each && patch < wall_patches(own); patch++)
            TRY(add_patch(self, moment->world, own, self->outline.items + patch * each, each,
                          load_meter_amount(meter, contents, own, patch, kind), error));
    }
    return PRILL_OK;
}

// The file may cut an endless wall off elsewhere than the picture does, so its load is spread anew.
static prill_status add_recorded(wall_paint *self, const double *values, triangle_array seen, const scenery *walls,
                                 const wall_moment *moment, size_t index, prill_error *error) {
    const wall *own = &moment->world->walls.items[index];
    double total = 0;
    for (size_t i = 0; i < seen.count; i++) {
        const double amount = values[i] * loaded_area(moment->world, &seen.items[i]);
        if (own->shape == PRILL_SHAPE_MESH)
            TRY(add_patch(self, moment->world, own, &seen.items[i], 1, amount, error));
        total += amount;
    }
    if (own->shape == PRILL_SHAPE_MESH)
        return PRILL_OK;
    TRY(outline_wall(self, walls, moment, index, error));
    return add_patch(self, moment->world, own, self->outline.items, self->outline.count, total, error);
}

prill_status wall_paint_of_recording(wall_paint *self, enum wall_colouring kind, const recorded_walls *recorded,
                                     const scenery *walls, const wall_moment *moment, prill_error *error) {
    clear(self, recorded && recorded->loads[kind].count == recorded->triangles.count);
    for (size_t w = 0; self->is_known && w < moment->world->walls.count; w++) {
        const triangle_array seen = recorded_triangles(recorded, w);
        if (seen.count)
            TRY(add_recorded(self, recorded->loads[kind].items + recorded->starts.items[w], seen, walls, moment, w,
                             error));
    }
    return PRILL_OK;
}

void wall_paint_choose_scale(wall_paint *self, const view_settings *view, double noise, bool keeps_scale) {
    static const char *const titles[] = {
        [BY_PRESSURE] = "pressure on walls", [BY_SHEAR] = "shear stress on walls", [BY_WEAR] = "depth of wear"};
    const bool is_stress = view->wall_colouring != BY_WEAR && self->greatest_area > 0;
    self->scale = scale_for_sizes(HEAT_MAP, titles[view->wall_colouring], view->wall_values, &self->values,
                                  is_stress ? noise / self->greatest_area : 0, keeps_scale ? &self->scale : NULL);
}

static bool faces_away(const prill_triangle *own, const lens *seen) {
    return dot3(doubled_area(own), seen->is_parallel ? seen->back : subtract3(seen->eye, own->corners[0])) <= 0;
}

// In two dimensions a wall is seen edge on, so its line is widened to a strip.
static prill_status sketch_strip(sketch *faces, const prill_triangle *own, double width, real3 paint,
                                 prill_error *error) {
    real3 ends[2];
    if (!triangle_section(own, ends) || compare_points(&ends[0], &ends[1]) == 0)
        return PRILL_OK;
    const real3 aside = scale3(unit3(cross3(subtract3(ends[1], ends[0]), axis_vector(2))), width / 2);
    for (int end = 0; end < 2; end++) {
        const prill_triangle half = {
            {add3(ends[end], aside), subtract3(ends[end], aside), add_scaled3(ends[!end], aside, end ? -1 : 1)}};
        TRY(sketch_face(faces, &half, paint, error));
    }
    return PRILL_OK;
}

// A vertex has its colour where that of a plain wall has its normal.
static prill_status sketch_paint(const wall_paint *self, const view_settings *view, const lens *seen, bool is_flat,
                                 sketch *faces, prill_error *error) {
    const double strip = STRIP_WIDTH * 2 * seen->half_height * (seen->is_parallel ? 1 : view->camera.distance);
    for (size_t i = 0; i < self->triangles.count; i++) {
        const painted_triangle *each = &self->triangles.items[i];
        const colour shown = scale_colour(&self->scale, scale_share(&self->scale, each->value), theme_for(view));
        const real3 paint = make3(shown.red, shown.green, shown.blue);
        if (is_flat)
            TRY(sketch_strip(faces, &each->where, strip, paint, error));
        else if (!(each->is_of_plane && faces_away(&each->where, seen)))
            TRY(sketch_face(faces, &each->where, paint, error));
    }
    return PRILL_OK;
}

prill_status wall_paint_draw(wall_paint *self, const view_settings *view, const lens *seen, const snapshot_frame *frame,
                             bool is_flat, prill_error *error) {
    if (!self->program)
        TRY(graphics_program("paint.vert", "paint.frag", &self->program, error));
    sketch faces = {.frame = frame};
    TRY(sketch_finish(&faces, &self->drawn, sketch_paint(self, view, seen, is_flat, &faces, error), error));
    glEnable(GL_DEPTH_TEST);
    glClear(GL_DEPTH_BUFFER_BIT);
    glUseProgram(self->program);
    glBindVertexArray(self->drawn.array);
    glDrawArrays(GL_TRIANGLES, 0, self->drawn.face_vertices);
    glDisable(GL_DEPTH_TEST);
    return graphics_check("colouring the walls", error);
}
