#include "viewer/drawing/renderer.h"

#include <string.h>

enum { LEAST_SHADOW_SIZE = 256, GREATEST_SHADOW_SIZE = 4096 };

prill_status renderer_create(renderer *self, prill_error *error) {
    TRY(graphics_program("sphere.vert", "shadow.frag", &self->shadow_program, error));
    TRY(graphics_program("sphere.vert", "sphere.frag", &self->sphere_program, error));
    TRY(graphics_program("wall.vert", "wall.frag", &self->wall_program, error));
    TRY(graphics_program("light.vert", "light.frag", &self->light_program, error));
    TRY(graphics_program("wall.vert", "glass.frag", &self->glass_program, error));
    TRY(graphics_program("line.vert", "line.frag", &self->line_program, error));
    glGenFramebuffers(1, &self->shadow_target);
    glGenFramebuffers(1, &self->surface_target);
    glGenFramebuffers(1, &self->picture_target);
    glGenVertexArrays(1, &self->no_vertices);
    glGenBuffers(1, &self->uniforms);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, self->uniforms);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    return graphics_check("setting up", error);
}

static void attach(renderer *self, GLenum attachment, texture_unit unit, GLenum format, picture_size size) {
    graphics_texture(&self->textures[unit], unit, format, size, NULL);
    glFramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, self->textures[unit], 0);
}

static prill_status check_target(prill_error *error) {
    TRY(graphics_check("making room for the picture", error));
    const GLenum state = glCheckFramebufferStatus(GL_FRAMEBUFFER);
    if (state != GL_FRAMEBUFFER_COMPLETE)
        return FAIL(error, PRILL_SYSTEM_FAILURE, "OpenGL cannot draw into a picture of this size (0x%x)", state);
    return PRILL_OK;
}

static picture_size sampled_size(const renderer *self) {
    return (picture_size){self->size.width * self->samples, self->size.height * self->samples};
}

// The rasteriser has surfaces of its own, and hands over only their depths.
static prill_status size_surfaces(renderer *self, prill_error *error) {
    static const GLenum outputs[] = {GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1, GL_COLOR_ATTACHMENT2};
    if (self->opencl) {
        graphics_texture(&self->textures[UNIT_DEPTHS], UNIT_DEPTHS, GL_R32F, sampled_size(self), NULL);
        return PRILL_OK;
    }
    glBindFramebuffer(GL_FRAMEBUFFER, self->surface_target);
    attach(self, GL_DEPTH_ATTACHMENT, UNIT_DEPTHS, GL_DEPTH_COMPONENT32F, sampled_size(self));
    attach(self, outputs[0], UNIT_SURFACES, GL_RGBA8, sampled_size(self));
    attach(self, outputs[1], UNIT_NORMALS, GL_RGB10_A2, sampled_size(self));
    attach(self, outputs[2], UNIT_IDS, GL_R32UI, sampled_size(self));
    glDrawBuffers(COUNT_OF(outputs), outputs);
    glReadBuffer(outputs[2]);
    return check_target(error);
}

// A picture too large for its samples gets fewer.
static prill_status size_targets(renderer *self, const shot *wanted, prill_error *error) {
    const picture_size size = wanted->size;
    GLint limit = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &limit);
    const int samples = (int)least(wanted->view->samples, limit / greatest(size.width, size.height));
    if (!samples)
        return FAIL(error, PRILL_BAD_INPUT, "this OpenGL draws at most %d pixels each way", limit);
    if (size.width == self->size.width && size.height == self->size.height && samples == self->samples &&
        wanted->opencl == self->opencl)
        return PRILL_OK;
    self->size = size;
    self->samples = samples;
    self->opencl = wanted->opencl;
    TRY(size_surfaces(self, error));
    glBindFramebuffer(GL_FRAMEBUFFER, self->picture_target);
    attach(self, GL_COLOR_ATTACHMENT0, UNIT_PICTURE, GL_RGBA8, size);
    attach(self, GL_DEPTH_ATTACHMENT, UNIT_PAINT_DEPTHS, GL_DEPTH_COMPONENT32F, size);
    return check_target(error);
}

static prill_status size_shadows(renderer *self, int size, prill_error *error) {
    if (size == self->shadow_size)
        return PRILL_OK;
    self->shadow_size = size;
    glBindFramebuffer(GL_FRAMEBUFFER, self->shadow_target);
    attach(self, GL_DEPTH_ATTACHMENT, UNIT_SHADOW_DEPTHS, GL_DEPTH_COMPONENT32F, (picture_size){size, size});
    glDrawBuffer(GL_NONE);
    glReadBuffer(GL_NONE);
    return check_target(error);
}

static triple to_triple(real3 vector) {
    return (triple){(float)vector.x, (float)vector.y, (float)vector.z};
}

static triple channels_of(colour paint) {
    return (triple){paint.red, paint.green, paint.blue};
}

static lens_block describe_lens(const lens *own, const snapshot_frame *frame, picture_size size) {
    const double unit = own->is_parallel ? frame->length : 1;
    return (lens_block){.eye = to_triple(into_frame(frame, own->eye)),
                        .right = to_triple(own->right),
                        .up = to_triple(own->up),
                        .back = to_triple(own->back),
                        .far = (float)(own->far / frame->length),
                        .half_width = (float)(own->half_width / unit),
                        .half_height = (float)(own->half_height / unit),
                        .is_parallel = own->is_parallel,
                        .width = (float)size.width,
                        .height = (float)size.height};
}

static void describe_colours(frame_block *block, const shot *wanted) {
    const theme *colours = theme_for(wanted->view);
    const colour_scale *scale = wanted->scale;
    const double span = scale->values.greatest - scale->values.least;
    block->background = channels_of(colours->background);
    block->wall_colour = channels_of(colours->wall);
    block->line_colour = channels_of(colours->line);
    block->least_value = (float)((scale->values.least - scale->offset) / scale->unit);
    block->inverse_value_span = span > 0 ? (float)(scale->unit / span) : 0;
}

static frame_block describe_frame(const renderer *self, const shot *wanted) {
    const view_settings *view = wanted->view;
    const lens light = light_lens(&wanted->lens, wanted->sphere_bounds);
    const int shadow_size =
        (int)clamped(1.25 * greatest(self->size.width, self->size.height), LEAST_SHADOW_SIZE, GREATEST_SHADOW_SIZE);
    const double breadth = box_radius(wanted->sphere_bounds) / wanted->frame->length;
    frame_block block = {.camera = describe_lens(&wanted->lens, wanted->frame, sampled_size(self)),
                         .light = describe_lens(&light, wanted->frame, (picture_size){shadow_size, shadow_size}),
                         .cut_offset = FLT_MAX / 4,
                         .line_width = (float)greatest(1, self->size.height / 900.0),
                         .samples = self->samples,
                         .chosen_id = (int)wanted->chosen_id,
                         .is_cut = view->is_cut,
                         .shows_spin = view->shows_spin,
                         .has_shadows = view->has_shadows,
                         .occlusion_reach = (float)clamped(0.2 * breadth, 4, 30)};
    if (view->is_cut) {
        block.cut_normal = to_triple(view->cut_normal);
        block.cut_offset = (float)dot3(view->cut_normal, into_frame(wanted->frame, view->cut_point));
    }
    describe_colours(&block, wanted);
    return block;
}

static void aim_at(GLuint target, const frame_block *block, picture_size size) {
    glBufferData(GL_UNIFORM_BUFFER, sizeof *block, block, GL_STREAM_DRAW);
    glBindFramebuffer(GL_FRAMEBUFFER, target);
    glViewport(0, 0, size.width, size.height);
    glDisable(GL_BLEND);
    glDisable(GL_DEPTH_TEST);
}

// Only the depths are cleared: nothing reads a surface where they say that there is none.
static void draw_spheres(GLuint target, GLuint program, const frame_block *block, const sphere_buffer *spheres) {
    aim_at(target, block, (picture_size){(int)block->camera.width, (int)block->camera.height});
    glEnable(GL_DEPTH_TEST);
    glClear(GL_DEPTH_BUFFER_BIT);
    glUseProgram(program);
    sphere_buffer_draw(spheres);
}

static void draw_triangles(GLuint program, GLuint array, GLint first, GLsizei count) {
    glUseProgram(program);
    glBindVertexArray(array);
    glDrawArrays(GL_TRIANGLES, first, count);
}

static const float unmoved[16] = {[0] = 1, [5] = 1, [10] = 1, [15] = 1};

static void draw_wall(GLuint program, const wall_drawing *drawn, const float placing[16], bool as_edges) {
    glProgramUniformMatrix4fv(program, glGetUniformLocation(program, "placing"), 1, GL_FALSE, placing);
    draw_triangles(program, drawn->array, as_edges ? drawn->face_vertices : 0,
                   as_edges ? drawn->edge_vertices : drawn->face_vertices);
}

static void draw_glasses(GLuint program, const scenery *walls, bool as_edges) {
    for (size_t i = 0; i < walls->glasses.count; i++)
        if (walls->glasses.items[i].is_there)
            draw_wall(program, &walls->glasses.items[i].drawn, walls->glasses.items[i].placing, as_edges);
}

// Paint goes over the glass, which would change its colours.
static prill_status draw_over_walls(const renderer *self, const shot *wanted, prill_error *error) {
    draw_glasses(self->glass_program, wanted->walls, false);
    if (wanted->paint)
        TRY(wall_paint_draw(wanted->paint, wanted->view, &wanted->lens, wanted->frame, wanted->is_flat, error));
    draw_glasses(self->line_program, wanted->walls, true);
    draw_wall(self->line_program, &wanted->walls->planes, unmoved, true);
    return PRILL_OK;
}

static prill_status light_in_opengl(renderer *self, const shot *wanted, const frame_block *block, const colour *palette,
                                    prill_error *error) {
    TRY(size_shadows(self, (int)block->light.width, error));
    graphics_texture(&self->textures[UNIT_PALETTE], UNIT_PALETTE, GL_RGBA32F, (picture_size){PALETTE_COLOURS, 1},
                     palette);
    if (block->has_shadows) {
        frame_block from_light = *block;
        from_light.camera = block->light;
        draw_spheres(self->shadow_target, self->shadow_program, &from_light, wanted->spheres);
    }
    draw_spheres(self->surface_target, self->sphere_program, block, wanted->spheres);
    if (wanted->view->shows_walls)
        draw_wall(self->wall_program, &wanted->walls->planes, unmoved, false);
    aim_at(self->picture_target, block, self->size);
    draw_triangles(self->light_program, self->no_vertices, 0, 3);
    return PRILL_OK;
}

// OpenGL needs the depths only to hide what it draws over the picture.
static prill_status light_in_opencl(renderer *self, const shot *wanted, const frame_block *block, const colour *palette,
                                    prill_error *error) {
    const scenery *walls = wanted->view->shows_walls ? wanted->walls : &(const scenery){0};
    TRY(rasteriser_draw(self->opencl, block, palette, &walls->plane_faces, error));
    const bool needs_depths = walls->glasses.count || walls->planes.edge_vertices || wanted->chains || wanted->bonds;
    TRY(rasteriser_hand_over(self->opencl, needs_depths, error));
    aim_at(self->picture_target, block, self->size);
    return PRILL_OK;
}

prill_status renderer_draw(renderer *self, const shot *wanted, prill_error *error) {
    TRY(size_targets(self, wanted, error));
    colour palette[PALETTE_COLOURS];
    fill_palette(wanted->scale, theme_for(wanted->view), palette);
    const frame_block block = describe_frame(self, wanted);
    TRY((self->opencl ? light_in_opencl : light_in_opengl)(self, wanted, &block, palette, error));
    glEnable(GL_BLEND);
    if (wanted->view->shows_walls)
        TRY(draw_over_walls(self, wanted, error));
    if (wanted->bonds)
        TRY(chains_draw(wanted->bonds, wanted->view, &wanted->lens, wanted->frame, wanted->sphere_bounds,
                        wanted->is_flat, error));
    if (wanted->chains)
        TRY(chains_draw(wanted->chains, wanted->view, &wanted->lens, wanted->frame, wanted->sphere_bounds,
                        wanted->is_flat, error));
    return graphics_check("drawing", error);
}

prill_status renderer_probe(const renderer *self, int x, int y, uint32_t *id, float *depth, prill_error *error) {
    *id = 0;
    *depth = 1;
    if (x < 0 || y < 0 || x >= self->size.width || y >= self->size.height)
        return PRILL_OK;
    if (self->opencl)
        return rasteriser_probe(self->opencl, x, self->size.height - 1 - y, id, depth, error);
    const int column = x * self->samples + self->samples / 2;
    const int row = (self->size.height - 1 - y) * self->samples + self->samples / 2;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, self->surface_target);
    glReadPixels(column, row, 1, 1, GL_DEPTH_COMPONENT, GL_FLOAT, depth);
    if (*depth < 1)
        glReadPixels(column, row, 1, 1, GL_RED_INTEGER, GL_UNSIGNED_INT, id);
    return graphics_check("finding what is under the pointer", error);
}

static void swap_rows(unsigned char *restrict upper, unsigned char *restrict lower, size_t bytes) {
    unsigned char kept[1024];
    for (size_t done = 0; done < bytes; done += sizeof kept) {
        const size_t part = bytes - done < sizeof kept ? bytes - done : sizeof kept;
        memcpy(kept, upper + done, part);
        memcpy(upper + done, lower + done, part);
        memcpy(lower + done, kept, part);
    }
}

prill_status renderer_read(const renderer *self, unsigned char *pixels, prill_error *error) {
    const size_t row_bytes = 3 * (size_t)self->size.width, rows = (size_t)self->size.height;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, self->picture_target);
    glReadPixels(0, 0, self->size.width, self->size.height, GL_RGB, GL_UNSIGNED_BYTE, pixels);
    for (size_t row = 0; row < rows / 2; row++)
        swap_rows(pixels + row * row_bytes, pixels + (rows - 1 - row) * row_bytes, row_bytes);
    return graphics_check("reading the picture", error);
}

prill_status renderer_present(const renderer *self, prill_error *error) {
    const int width = self->size.width, height = self->size.height;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, self->picture_target);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    return graphics_check("showing the picture", error);
}
