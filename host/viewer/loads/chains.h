// Force chains: a line between the centres of each pair that presses, as wide as its normal force is large. OpenGL
// draws them over the lit picture, whichever rasteriser made that. Bonds are drawn in the same way.
#ifndef PRILL_VIEWER_LOADS_CHAINS_H
#define PRILL_VIEWER_LOADS_CHAINS_H

#include "model/drawing/recorded.h"
#include "viewer/drawing/camera.h"
#include "viewer/drawing/graphics.h"
#include "viewer/drawing/palette.h"

// In the user's coordinates. A pair that presses across a periodic face has one for each sphere, as far as the contact.
typedef struct chain_link {
    real3 from, to;
    double force;
} chain_link;

// What the shader takes for each, in the snapshot's frame.
typedef struct drawn_link {
    float from[3], radius, to[3], depth;
    colour paint;
} drawn_link;

// Starts zeroed.
typedef struct chains {
    ARRAY(chain_link) links;
    snapshot_summary forces; // one for each pair
    colour_scale scale;
    bool are_bonds; // which are all alike, and have no scale
    bool is_known;  // false where there are no forces to be had
    ARRAY(drawn_link) drawn;
    GLuint program, array, buffer;
} chains;

void chains_release(chains *self);

// These two replace the links. `pairs` is null if none were recorded.
prill_status chains_of_world(chains *self, prill_world *world, prill_error *error);
prill_status chains_of_recording(chains *self, const model *setting, const recorded_frame *frame,
                                 const recorded_pair_array *pairs, prill_error *error);

// These two make the links those of the intact bonds instead.
prill_status bonds_of_world(chains *self, prill_world *world, prill_error *error);
prill_status bonds_of_recording(chains *self, const model *setting, const recorded_frame *frame, prill_error *error);

void chains_choose_scale(chains *self, const view_settings *view, double noise, bool keeps_scale);

// Over the picture that the renderer has left bound. `bounds` holds the spheres.
prill_status chains_draw(chains *self, const view_settings *view, const lens *seen, const snapshot_frame *frame,
                         box3 bounds, bool is_flat, prill_error *error);

#endif
