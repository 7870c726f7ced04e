// Draws a picture in four passes: the light's depths, the surfaces, their lighting, and what goes over that. The
// first three are OpenGL's, or else the rasteriser's.
#ifndef PRILL_VIEWER_DRAWING_RENDERER_H
#define PRILL_VIEWER_DRAWING_RENDERER_H

#include "viewer/drawing/camera.h"
#include "viewer/drawing/palette.h"
#include "viewer/drawing/scenery.h"
#include "viewer/drawing/sphere_buffer.h"
#include "viewer/loads/chains.h"
#include "viewer/loads/wall_paint.h"
#include "viewer/raster/rasteriser.h"

typedef struct renderer {
    GLuint shadow_program, sphere_program, wall_program, light_program, glass_program, line_program;
    GLuint shadow_target, surface_target, picture_target;
    GLuint textures[TEXTURE_UNITS];
    GLuint uniforms, no_vertices;
    picture_size size; // these four are of the last picture
    int samples, shadow_size;
    rasteriser *opencl;
} renderer;

// What to draw. Lengths are in the user's units.
typedef struct shot {
    picture_size size;
    const view_settings *view;
    const snapshot_frame *frame;
    const colour_scale *scale;
    rasteriser *opencl; // which has the spheres; if it is null, `spheres` does
    const sphere_buffer *spheres;
    const scenery *walls;
    wall_paint *paint; // these two are null unless they are shown
    chains *chains, *bonds;
    bool is_flat;
    lens lens;
    box3 sphere_bounds;
    uint32_t chosen_id;
} shot;

prill_status renderer_create(renderer *self, prill_error *error);

// Leaves the picture bound, with blending on, for an overlay.
prill_status renderer_draw(renderer *self, const shot *wanted, prill_error *error);

// The sphere at a pixel of the last picture, counted from the top left, or zero; and its depth over the far distance.
prill_status renderer_probe(const renderer *self, int x, int y, uint32_t *id, float *depth, prill_error *error);

// Three bytes a pixel, from the top row down.
prill_status renderer_read(const renderer *self, unsigned char *pixels, prill_error *error);

// Copies the picture to the window.
prill_status renderer_present(const renderer *self, prill_error *error);

#endif
