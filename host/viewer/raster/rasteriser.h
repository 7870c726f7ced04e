// Draws and lights the spheres and the planes in OpenCL, so that OpenGL has only glass, edges and text left to draw.
#ifndef PRILL_VIEWER_RASTER_RASTERISER_H
#define PRILL_VIEWER_RASTER_RASTERISER_H

#include "opencl/runtime/buffer.h"
#include "viewer/drawing/palette.h"
#include "viewer/raster/faces.h"
#include "world/snapshots/packer.h"

// A CPU has the first three kernels, and a GPU the last four.
typedef enum raster_kernel {
    OUTLINE_SPHERES,
    DRAW_BANDS,
    LIGHT_PICTURE,
    DRAW_BACKDROPS,
    DRAW_SMALL_SPHERES,
    DRAW_LARGE_SPHERES,
    RASTER_KERNELS
} raster_kernel;

#define AS_HELD_BUFFER(type, name) buffer name;

// Starts zeroed.
typedef struct rasteriser {
    device *owner; // the world's device, or else `own`; null while closed
    device own;
    cl_program program;
    cl_kernel kernels[RASTER_KERNELS];
    bool has_run[RASTER_KERNELS];
    struct {
        RASTER_BUFFERS(AS_HELD_BUFFER)
    } held;
    const buffer *records; // the packer's, or else the one that is held
    size_t sphere_count;
    face_array faces;
    frame_block frame; // of the last picture
} rasteriser;

// Takes the device that the packer's spheres are on. If they are on the host, it opens one as device_open does. Close
// the rasteriser whether or not it opens, and before the world is destroyed.
prill_status rasteriser_open(rasteriser *self, const packer *source, const char *choice, uint32_t lanes,
                             prill_error *error);
void rasteriser_close(rasteriser *self);

// Packs the spheres, which if they are on the device stay there.
prill_status rasteriser_fill(rasteriser *self, packer *source, uint32_t chosen_id, snapshot_summary *summary,
                             prill_error *error);

// Queues a picture. `planes` has three vertices for each triangle.
prill_status rasteriser_draw(rasteriser *self, const frame_block *frame, const colour palette[PALETTE_COLOURS],
                             const wall_vertex_array *planes, prill_error *error);

// Copies the last picture into the texture of UNIT_PICTURE, and if they are wanted its depths into that of UNIT_DEPTHS.
prill_status rasteriser_hand_over(rasteriser *self, bool with_depths, prill_error *error);

// As renderer_probe, for a pixel within the last picture that is counted from the bottom left.
prill_status rasteriser_probe(const rasteriser *self, int x, int y, uint32_t *id, float *depth, prill_error *error);

#endif
