// What the host and the rasteriser's kernels agree on. Compiled as C and as OpenCL C.
#ifndef PRILL_DRAWING_RASTER_LAYOUT_H
#define PRILL_DRAWING_RASTER_LAYOUT_H

#include "drawing/frame.h"

// Every kernel takes the frame, the pass and then these. Rows run from the bottom of the picture, a pitch apart.
//
// records   the drawn_sphere of each sphere, as two float4
// palette   PALETTE_COLOURS colours
// faces     a wall_face for each triangle of the planes that faces the eye
// depths    of each sample
// winners   what each sample shows: the index of a record, FIRST_FACE plus that of a face, or NO_WINNER
// shadows   the depths as the light sees them
// outlines  on a CPU, the rows and the columns that each sphere covers; on a GPU, the queues of large spheres
// picture   red, green and blue of each pixel, a byte each, and one spare
// ids       of the sphere at each pixel's middle sample, or zero
#define RASTER_BUFFERS(BUFFER)                                                                                         \
    BUFFER(const float4, records)                                                                                      \
    BUFFER(const float4, palette)                                                                                      \
    BUFFER(const float4, faces)                                                                                        \
    BUFFER(uint, depths)                                                                                               \
    BUFFER(uint, winners)                                                                                              \
    BUFFER(uint, shadows)                                                                                              \
    BUFFER(uint, outlines)                                                                                             \
    BUFFER(uint, picture)                                                                                              \
    BUFFER(uint, ids)

#define FIRST_FACE 0x80000000u
#define NO_WINNER 0xffffffffu

enum {
    GREATEST_RASTER_SIDE = 32768, // in samples, so that a row or a column fits in 16 bits
    OUTLINE_CHUNK = 1024,         // spheres that a CPU's work-item outlines
    OUTLINE_WORDS = 3,            // for each sphere
    TILE_WIDTH = 64,              // of the pixels that a CPU's work-item lights
    TILE_HEIGHT = 192,
    TEAM = 32, // work-items of a GPU that share a wide sphere
};

// A triangle in view space. A sample is within it if each edge's dot product with (x, y, 1) is not negative, where x
// and y are those of the sample's point at depth 1.
typedef struct wall_face {
    float edges[3][4];
    float normal[3], offset;
} wall_face;

typedef struct raster_pass {
    int sphere_count, face_count;
    int band_rows;     // that a CPU's work-item draws
    int picture_pitch; // from one row of pixels to the next
    int is_from_light; // only depths are wanted, and they go into `shadows`
    int names_winners; // a GPU's second pass over the spheres
} raster_pass;

#endif
