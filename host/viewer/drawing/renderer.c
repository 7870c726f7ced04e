#include "viewer/drawing/renderer.h"

enum { LEAST_SHADOW_SIZE = 256, GREATEST_SHADOW_SIZE = 4096 };

// These two follow the std140 layout of shaders/frame.glsl.
typedef struct lens_block {
    float eye[3], far, right[3], half_width, up[3], half_height, back[3], is_parallel, pixels[2], padding[2];
} lens_block;

typedef struct frame_block {
    lens_block camera, light;
    float cut[4];
    float background[3], least_value, wall_colour[3], inverse_value_span, line_colour[3], line_width;
    uint32_t samples, chosen_id, shows_spin, has_shadows;
    float occlusion_reach, padding[3];
} frame_block;

prill_status renderer_create(renderer *self, prill_error *error) {
    TRY(graphics_program("sphere.vert", "ray.glsl", "shadow.frag", &self->shadow_program, error));
    TRY(graphics_program("sphere.vert", "ray.glsl", "sphere.frag", &self->sphere_program, error));
    TRY(graphics_program("wall.vert", NULL, "wall.frag", &self->wall_program, error));
    TRY(graphics_program("light.vert", NULL, "light.frag", &self->light_program, error));
    TRY(graphics_program("wall.vert", NULL, "glass.frag", &self->glass_program, error));
    TRY(graphics_program("line.vert", NULL, "line.frag", &self->line_program, error));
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

// A picture too large for its samples gets fewer.
static prill_status size_targets(renderer *self, picture_size size, int samples, prill_error *error) {
    static const GLenum outputs[] = {GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1, GL_COLOR_ATTACHMENT2};
    GLint limit = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &limit);
    samples = (int)least(samples, limit / greatest(size.width, size.height));
    if (!samples)
        return FAIL(error, PRILL_BAD_INPUT, "this OpenGL draws at most %d pixels each way", limit);
    if (size.width == self->size.width && size.height == self->size.height && samples == self->samples)
        return PRILL_OK;
    self->size = size;
    self->samples = samples;
    glBindFramebuffer(GL_FRAMEBUFFER, self->surface_target);
    attach(self, GL_DEPTH_ATTACHMENT, UNIT_DEPTHS, GL_DEPTH_COMPONENT32F, sampled_size(self));
    attach(self, outputs[0], UNIT_SURFACES, GL_RGBA8, sampled_size(self));
    attach(self, outputs[1], UNIT_NORMALS, GL_RGB10_A2, sampled_size(self));
    attach(self, outputs[2], UNIT_IDS, GL_R32UI, sampled_size(self));
    glDrawBuffers(COUNT_OF(outputs), outputs);
    glReadBuffer(outputs[2]);
    TRY(check_target(error));
    glBindFramebuffer(GL_FRAMEBUFFER, self->picture_target);
    attach(self, GL_COLOR_ATTACHMENT0, UNIT_PICTURE, GL_RGBA8, size);
    return check_target(error);
}

static prill_status size_shadows(renderer *self, picture_size picture, prill_error *error) {
    const int size =
        (int)clamped(1.25 * greatest(picture.width, picture.height), LEAST_SHADOW_SIZE, GREATEST_SHADOW_SIZE);
    if (size == self->shadow_size)
        return PRILL_OK;
    self->shadow_size = size;
    glBindFramebuffer(GL_FRAMEBUFFER, self->shadow_target);
    attach(self, GL_DEPTH_ATTACHMENT, UNIT_SHADOW_DEPTHS, GL_DEPTH_COMPONENT32F, (picture_size){size, size});
    glDrawBuffer(GL_NONE);
    glReadBuffer(GL_NONE);
    return check_target(error);
}

static lens_block describe_lens(const lens *own, const snapshot_frame *frame, picture_size size) {
    const double unit = own->is_parallel ? frame->length : 1;
    lens_block block = {.far = (float)(own->far / frame->length),
                        .half_width = (float)(own->half_width / unit),
                        .half_height = (float)(own->half_height / unit),
                        .is_parallel = own->is_parallel,
                        .pixels = {(float)size.width, (float)size.height}};
    to_floats(into_frame(frame, own->eye), block.eye);
    to_floats(own->right, block.right);
    to_floats(own->up, block.up);
    to_floats(own->back, block.back);
    return block;
}

static void describe_colours(frame_block *block, const shot *wanted) {
    const theme *colours = theme_for(wanted->view);
    const colour_scale *scale = wanted->scale;
    const double span = scale->values.greatest - scale->values.least;
    to_floats(make3(colours->background.red, colours->background.green, colours->background.blue), block->background);
    to_floats(make3(colours->wall.red, colours->wall.green, colours->wall.blue), block->wall_colour);
    to_floats(make3(colours->line.red, colours->line.green, colours->line.blue), block->line_colour);
    block->least_value = (float)(scale->values.least / scale->unit);
    block->inverse_value_span = span > 0 ? (float)(scale->unit / span) : 0;
}

static frame_block describe_frame(const renderer *self, const shot *wanted) {
    const view_settings *view = wanted->view;
    const lens light = light_lens(&wanted->lens, wanted->sphere_bounds);
    const double breadth = box_radius(wanted->sphere_bounds) / wanted->frame->length;
    frame_block block = {.camera = describe_lens(&wanted->lens, wanted->frame, sampled_size(self)),
                         .light =
                             describe_lens(&light, wanted->frame, (picture_size){self->shadow_size, self->shadow_size}),
                         .cut = {0, 0, 0, FLT_MAX / 4},
                         .line_width = (float)greatest(1, self->size.height / 900.0),
                         .samples = (uint32_t)self->samples,
                         .chosen_id = wanted->chosen_id,
                         .shows_spin = view->shows_spin,
                         .has_shadows = view->has_shadows,
                         .occlusion_reach = (float)clamped(0.2 * breadth, 4, 30)};
    if (view->is_cut) {
        to_floats(view->cut_normal, block.cut);
        block.cut[3] = (float)dot3(view->cut_normal, into_frame(wanted->frame, view->cut_point));
    }
    describe_colours(&block, wanted);
    return block;
}

static void upload_palette(renderer *self, const colour_scale *scale) {
    colour colours[PALETTE_COLOURS];
    for (int i = 0; i < PALETTE_COLOURS; i++)
        colours[i] = scale_colour(scale, (i + 0.5) / PALETTE_COLOURS);
    graphics_texture(&self->textures[UNIT_PALETTE], UNIT_PALETTE, GL_RGBA32F, (picture_size){PALETTE_COLOURS, 1},
                     colours);
}

// Only the depths are cleared: nothing reads a surface where they say that there is none.
static void draw_spheres(GLuint target, GLuint program, const frame_block *block, const sphere_buffer *spheres) {
    glBufferData(GL_UNIFORM_BUFFER, sizeof *block, block, GL_STREAM_DRAW);
    glBindFramebuffer(GL_FRAMEBUFFER, target);
    glViewport(0, 0, (GLsizei)block->camera.pixels[0], (GLsizei)block->camera.pixels[1]);
    glDisable(GL_BLEND);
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

static void draw_glass_and_edges(const renderer *self, const scenery *walls) {
    for (int as_edges = 0; as_edges < 2; as_edges++)
        for (size_t i = 0; i < walls->glasses.count; i++)
            if (walls->glasses.items[i].is_there)
                draw_wall(as_edges ? self->line_program : self->glass_program, &walls->glasses.items[i].drawn,
                          walls->glasses.items[i].placing, as_edges);
    draw_wall(self->line_program, &walls->planes, unmoved, true);
}

prill_status renderer_draw(renderer *self, const shot *wanted, prill_error *error) {
    TRY(size_targets(self, wanted->size, wanted->view->samples, error));
    TRY(size_shadows(self, wanted->size, error));
    upload_palette(self, wanted->scale);
    const scenery *walls = wanted->walls;
    const frame_block block = describe_frame(self, wanted);
    if (block.has_shadows) {
        frame_block from_light = block;
        from_light.camera = block.light;
        draw_spheres(self->shadow_target, self->shadow_program, &from_light, wanted->spheres);
    }
    draw_spheres(self->surface_target, self->sphere_program, &block, wanted->spheres);
    if (wanted->view->shows_walls)
        draw_wall(self->wall_program, &walls->planes, unmoved, false);

    glBindFramebuffer(GL_FRAMEBUFFER, self->picture_target);
    glViewport(0, 0, self->size.width, self->size.height);
    glDisable(GL_DEPTH_TEST);
    draw_triangles(self->light_program, self->no_vertices, 0, 3);
    glEnable(GL_BLEND);
    if (wanted->view->shows_walls)
        draw_glass_and_edges(self, walls);
    return graphics_check("drawing", error);
}

prill_status renderer_probe(const renderer *self, int x, int y, uint32_t *id, float *depth, prill_error *error) {
    *id = 0;
    *depth = 1;
    if (x < 0 || y < 0 || x >= self->size.width || y >= self->size.height)
        return PRILL_OK;
    const int column = x * self->samples + self->samples / 2;
    const int row = (self->size.height - 1 - y) * self->samples + self->samples / 2;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, self->surface_target);
    glReadPixels(column, row, 1, 1, GL_DEPTH_COMPONENT, GL_FLOAT, depth);
    if (*depth < 1)
        glReadPixels(column, row, 1, 1, GL_RED_INTEGER, GL_UNSIGNED_INT, id);
    return graphics_check("finding what is under the pointer", error);
}

prill_status renderer_read(const renderer *self, unsigned char *pixels, prill_error *error) {
    const size_t row_bytes = 3 * (size_t)self->size.width, rows = (size_t)self->size.height;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, self->picture_target);
    glReadPixels(0, 0, self->size.width, self->size.height, GL_RGB, GL_UNSIGNED_BYTE, pixels);
    for (size_t row = 0; row < rows / 2; row++) {
        unsigned char *upper = pixels + row * row_bytes, *lower = pixels + (rows - 1 - row) * row_bytes;
        for (size_t i = 0; i < row_bytes; i++) {
            const unsigned char kept = upper[i];
            upper[i] = lower[i];
            lower[i] = kept;
        }
    }
    return graphics_check("reading the picture", error);
}

prill_status renderer_present(const renderer *self, prill_error *error) {
    const int width = self->size.width, height = self->size.height;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, self->picture_target);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    return graphics_check("showing the picture", error);
}
