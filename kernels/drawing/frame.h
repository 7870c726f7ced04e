// What the shaders and the rasteriser's kernels are told about a picture. Compiled as C, OpenCL C and GLSL. A triple is
// always followed by one word, and a structure is a multiple of 16 bytes, so that all three lay them out alike.
//
// Lengths are in typical radii. View space has x to the right, y up and z ahead. A depth is kept as z over the far
// distance, which is linear and needs no near plane; 1 means that nothing is there.
#ifndef PRILL_DRAWING_FRAME_H
#define PRILL_DRAWING_FRAME_H

#ifndef IS_GLSL
typedef struct triple {
    float x, y, z;
} triple;
typedef struct lens_block lens_block;
typedef struct frame_block frame_block;
#endif

// The palette's last colour is for spheres with NO_VALUE, and the others run along the scale.
#define PALETTE_COLOURS 256
#define SCALE_COLOURS 255
#define NO_VALUE (-1e30f)

struct lens_block {
    triple eye;
    float far;
    triple right;
    float half_width; // a slope, or with parallel rays a length
    triple up;
    float half_height;
    triple back;
    int is_parallel;
    float width, height; // in samples
    int pitch;           // from one row of samples to the next, in the rasteriser's buffers
    int padding;
};

struct frame_block {
    lens_block camera, light;
    triple cut_normal; // what lies further than the offset along it is taken away
    float cut_offset;
    triple background;
    float least_value;
    triple wall_colour;
    float inverse_value_span;
    triple line_colour;
    float line_width; // in pixels of the finished picture
    int samples;      // along each side of such a pixel
    int chosen_id;
    int is_cut, shows_spin, has_shadows;
    float occlusion_reach;
    int padding, more_padding;
};

#endif
