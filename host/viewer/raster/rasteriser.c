#include "viewer/raster/rasteriser.h"

#include "opencl/runtime/compiling.h"
#include "opencl/runtime/program.h"
#include "opencl/snapshot.h"

#include <stdlib.h>

enum {
    WIDEST_LANES = 16,
    LAUNCH_MULTIPLE = 256,         // lets a GPU's driver choose a good size of work-group
    SHARERS_PER_UNIT = 1024,       // work-items that share the large spheres, for each compute unit of a GPU
    BANDS_PER_UNIT = 8,            // of a CPU, so that its threads finish together
    FEWEST_ROWS = 4,               // in a band; with fewer, most spheres would be in several
    MOST_SAMPLES_IN_BAND = 1 << 16 // whose depths and winners take 512 kB of a core's cache
};

static const char *const kernel_names[] = {
    [OUTLINE_SPHERES] = "outline_spheres",       [DRAW_BANDS] = "draw_bands",
    [LIGHT_PICTURE] = "light_picture",           [DRAW_BACKDROPS] = "draw_backdrops",
    [DRAW_SMALL_SPHERES] = "draw_small_spheres", [DRAW_LARGE_SPHERES] = "draw_large_spheres"};

static bool has_lanes(const rasteriser *self) {
    return self->owner->info.lanes > 1;
}

prill_status rasteriser_open(rasteriser *self, const packer *source, const char *choice, uint32_t lanes,
                             prill_error *error) {
    device *home = packer_device(source);
    self->owner = home ? home : &self->own;
    self->records = home ? device_packer_records(source->packs) : &self->held.records;
    if (!home)
        TRY(device_open(choice, lanes, &self->own, error));
    TRY(program_build(self->owner, "programs/raster.cl", "", &self->program, error));
    for (raster_kernel kernel = 0; kernel < RASTER_KERNELS; kernel++)
        if (has_lanes(self) ? kernel <= LIGHT_PICTURE : kernel >= LIGHT_PICTURE)
            TRY(program_kernel(self->program, kernel_names[kernel], &self->kernels[kernel], error));
    return PRILL_OK;
}

void rasteriser_close(rasteriser *self) {
    if (!self->owner)
        return;
#define RELEASE(type, name) buffer_release(self->owner, &self->held.name);
    RASTER_BUFFERS(RELEASE)
#undef RELEASE
    for (raster_kernel kernel = 0; kernel < RASTER_KERNELS; kernel++)
        if (self->kernels[kernel])
            clReleaseKernel(self->kernels[kernel]);
    if (self->program)
        clReleaseProgram(self->program);
    device_close(&self->own);
    free(self->faces.items);
    *self = (rasteriser){0};
}

prill_status rasteriser_fill(rasteriser *self, packer *source, uint32_t chosen_id, snapshot_summary *summary,
                             prill_error *error) {
    TRY(packer_prepare(source, &self->sphere_count, error));
    if (packer_device(source))
        return packer_pack(source, chosen_id, NULL, summary, error);
    buffer *records = &self->held.records;
    TRY(buffer_reserve(self->owner, records, self->sphere_count * sizeof(drawn_sphere), error));
    TRY(buffer_map(self->owner, records, CL_MAP_WRITE_INVALIDATE_REGION, true, NULL, error));
    TRY(packer_pack(source, chosen_id, records->mapped, summary, error));
    return buffer_unmap(self->owner, records, error);
}

static picture_size size_in_pixels(const frame_block *frame) {
    return (picture_size){(int)frame->camera.width / frame->samples, (int)frame->camera.height / frame->samples};
}

static int whole_lanes(int count) {
    return (int)round_up((size_t)count, WIDEST_LANES);
}

static int picture_pitch(const frame_block *frame) {
    return whole_lanes(size_in_pixels(frame).width);
}

static size_t sample_count(const lens_block *lens) {
    return (size_t)lens->pitch * (size_t)lens->height;
}

// Each row has room for a set of lanes that starts at its last sample.
static prill_status make_room(rasteriser *self, prill_error *error) {
    frame_block *frame = &self->frame;
    frame->camera.pitch = picture_pitch(frame) * frame->samples + WIDEST_LANES;
    frame->light.pitch = whole_lanes((int)frame->light.width) + WIDEST_LANES;
    if (greatest(frame->camera.width, frame->camera.height) > GREATEST_RASTER_SIDE)
        return FAIL(error, PRILL_BAD_INPUT, "OpenCL draws at most %d samples each way", GREATEST_RASTER_SIDE);
    const size_t pixels = (size_t)picture_pitch(frame) * (size_t)size_in_pixels(frame).height;
    // A GPU's queues have a word for each sphere, and two lengths.
    const size_t outlines = (has_lanes(self) ? OUTLINE_WORDS : 1) * round_up(self->sphere_count + 2, OUTLINE_CHUNK);
    const struct {
        buffer *held;
        size_t words;
    } needs[] = {{&self->held.depths, sample_count(&frame->camera)},
                 {&self->held.winners, sample_count(&frame->camera)},
                 {&self->held.shadows, frame->has_shadows ? sample_count(&frame->light) : 0},
                 {&self->held.outlines, outlines},
                 {&self->held.picture, pixels},
                 {&self->held.ids, pixels}};
    for (size_t i = 0; i < COUNT_OF(needs); i++)
        TRY(buffer_reserve(self->owner, needs[i].held, needs[i].words * sizeof(uint32_t), error));
    return PRILL_OK;
}

static prill_status send(rasteriser *self, buffer *held, const void *from, size_t bytes, prill_error *error) {
    TRY(buffer_reserve(self->owner, held, bytes, error));
    return buffer_write(self->owner, held, from, bytes, error);
}

static prill_status launch(rasteriser *self, raster_kernel which, const frame_block *frame, const raster_pass *pass,
                           size_t items, prill_error *error) {
    if (!items)
        return PRILL_OK;
#define AS_MEMORY(type, name) self->held.name.memory,
    cl_mem buffers[] = {RASTER_BUFFERS(AS_MEMORY)};
#undef AS_MEMORY
    buffers[0] = self->records->memory;
    cl_kernel kernel = self->kernels[which];
    const char *doing = "binding the rasteriser's arguments";
    TRY_CL(clSetKernelArg(kernel, 0, sizeof *frame, frame), doing, error);
    TRY_CL(clSetKernelArg(kernel, 1, sizeof *pass, pass), doing, error);
    for (cl_uint b = 0; b < COUNT_OF(buffers); b++)
        TRY_CL(clSetKernelArg(kernel, 2 + b, sizeof(cl_mem), &buffers[b]), doing, error);
    const launch_size size =
        has_lanes(self) ? (launch_size){items, 1} : (launch_size){round_up(items, LAUNCH_MULTIPLE), 0};
    return queue_launch(self->owner, kernel, size, &self->has_run[which], error);
}

static prill_status draw_in_bands(rasteriser *self, const frame_block *frame, raster_pass pass, prill_error *error) {
    const lens_block *lens = &frame->camera;
    const double even_share = lens->height / (BANDS_PER_UNIT * greatest(self->owner->info.compute_units, 1));
    pass.band_rows = (int)greatest(least(even_share, (double)MOST_SAMPLES_IN_BAND / lens->pitch), FEWEST_ROWS);
    TRY(launch(self, OUTLINE_SPHERES, frame, &pass, count_pieces(self->sphere_count, OUTLINE_CHUNK), error));
    return launch(self, DRAW_BANDS, frame, &pass, count_pieces((size_t)lens->height, (size_t)pass.band_rows), error);
}

static prill_status draw_with_atomics(rasteriser *self, const frame_block *frame, raster_pass pass,
                                      prill_error *error) {
    const size_t sharers = SHARERS_PER_UNIT * (size_t)greatest(self->owner->info.compute_units, 1);
    TRY(launch(self, DRAW_BACKDROPS, frame, &pass, sample_count(&frame->camera), error));
    for (; pass.names_winners <= !pass.is_from_light; pass.names_winners++) {
        TRY(launch(self, DRAW_SMALL_SPHERES, frame, &pass, self->sphere_count, error));
        TRY(launch(self, DRAW_LARGE_SPHERES, frame, &pass, sharers, error));
    }
    return PRILL_OK;
}

static prill_status find_nearest(rasteriser *self, const frame_block *frame, raster_pass pass, prill_error *error) {
    return (has_lanes(self) ? draw_in_bands : draw_with_atomics)(self, frame, pass, error);
}

prill_status rasteriser_draw(rasteriser *self, const frame_block *frame, const colour palette[PALETTE_COLOURS],
                             const wall_vertex_array *planes, prill_error *error) {
    self->frame = *frame;
    frame = &self->frame;
    TRY(make_room(self, error));
    TRY(faces_towards(&frame->camera, planes, &self->faces, error));
    TRY(send(self, &self->held.faces, self->faces.items, self->faces.count * sizeof(wall_face), error));
    TRY(send(self, &self->held.palette, palette, PALETTE_COLOURS * sizeof *palette, error));
    const int spheres = (int)self->sphere_count;
    if (frame->has_shadows) {
        frame_block from_light = *frame;
        from_light.camera = frame->light;
        TRY(find_nearest(self, &from_light, (raster_pass){.sphere_count = spheres, .is_from_light = true}, error));
    }
    const raster_pass pass = {spheres, (int)self->faces.count, .picture_pitch = picture_pitch(frame)};
    TRY(find_nearest(self, frame, pass, error));
    const size_t width = (size_t)pass.picture_pitch, height = (size_t)size_in_pixels(frame).height;
    const size_t tiles = count_pieces(width, TILE_WIDTH) * count_pieces(height, TILE_HEIGHT);
    return launch(self, LIGHT_PICTURE, frame, &pass, has_lanes(self) ? tiles : width * height, error);
}

// Only the part in use is mapped, since a window's full pictures make the buffers larger than its drafts need.
static prill_status hand_over(rasteriser *self, const buffer *held, texture_unit unit, GLenum format, picture_size size,
                              int pitch, prill_error *error) {
    buffer used = {held->memory, (size_t)pitch * (size_t)size.height * sizeof(uint32_t), NULL};
    TRY(buffer_map(self->owner, &used, CL_MAP_READ, true, NULL, error));
    graphics_replace_texels(unit, format, size, pitch, used.mapped);
    return buffer_unmap(self->owner, &used, error);
}

prill_status rasteriser_hand_over(rasteriser *self, bool with_depths, prill_error *error) {
    const frame_block *frame = &self->frame;
    const picture_size samples = {(int)frame->camera.width, (int)frame->camera.height};
    if (with_depths)
        TRY(hand_over(self, &self->held.depths, UNIT_DEPTHS, GL_R32F, samples, frame->camera.pitch, error));
    return hand_over(self, &self->held.picture, UNIT_PICTURE, GL_RGBA8, size_in_pixels(frame), picture_pitch(frame),
                     error);
}

static prill_status read_word(const rasteriser *self, const buffer *held, int column, int row, int pitch, void *to,
                              prill_error *error) {
    const size_t offset = ((size_t)row * (size_t)pitch + (size_t)column) * sizeof(uint32_t);
    TRY_CL(clEnqueueReadBuffer(self->owner->queue, held->memory, CL_TRUE, offset, sizeof(uint32_t), to, 0, NULL, NULL),
           "finding what is under the pointer", error);
    return PRILL_OK;
}

prill_status rasteriser_probe(const rasteriser *self, int x, int y, uint32_t *id, float *depth, prill_error *error) {
    if (!self->owner) // it has failed since its last picture
        return PRILL_OK;
    const frame_block *frame = &self->frame;
    const int samples = frame->samples, middle = samples / 2;
    TRY(read_word(self, &self->held.depths, x * samples + middle, y * samples + middle, frame->camera.pitch, depth,
                  error));
    return *depth < 1 ? read_word(self, &self->held.ids, x, y, picture_pitch(frame), id, error) : PRILL_OK;
}
