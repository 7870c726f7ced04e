// A world or a recording, and the way that it is shown. Needs a current OpenGL context, which must outlive it.
#ifndef PRILL_VIEWER_VIEWER_H
#define PRILL_VIEWER_VIEWER_H

#include "model/drawing/quantity.h"
#include "viewer/drawing/renderer.h"
#include "viewer/raster/choice.h"
#include "viewer/timeline.h"

typedef struct viewer {
    prill_world *world;   // null for a recording
    const model *setting; // the walls, the materials and the rest, but never read for spheres
    view_settings view;   // its camera and cut are settled by the first picture
    picture_size size;
    uint32_t chosen_id;
    const timeline *played;   // null for a world
    bool will_move;           // set it before the first picture of a live film, for the camera to leave room
    quantity_name own_column; // the one that the view first named

    packer source;
    raster_choice raster;
    sphere_buffer spheres; // filled only while OpenGL draws them
    scenery walls;
    chains forces, bonds;
    wall_paint paint;
    load_meter meter; // its interval may be changed before the first step
    renderer painter;
    overlay text;

    bool is_packed;   // clear it after changing the world, what is shown or the chosen sphere
    bool keeps_scale; // clear it to let the range of colours shrink
    snapshot_summary summary;
    colour_scale scale;
    lens lens; // of the last picture
} viewer;

typedef struct view_text {
    char text[1536];
} view_text;

// Takes a world that has not started. Close the viewer whether or not it opens, and before the world is destroyed.
prill_status viewer_open(viewer *self, prill_world *world, const view_settings *view, picture_size size,
                         drawing_wishes wishes, prill_error *error);
void viewer_close(viewer *self);

// The same for a recording, whose setting has no spheres. The frame that is loaded gives the layers. The camera and the
// colours suit frame `last`, and for a film that first one too.
prill_status viewer_open_recording(viewer *self, const model *setting, const view_settings *view, picture_size size,
                                   drawing_wishes wishes, const timeline *played, size_t last, bool is_film,
                                   prill_error *error);
prill_status viewer_seek(viewer *self, size_t frame, prill_error *error);

// False where nothing sets a time scale.
bool viewer_can_step(const viewer *self);
prill_status viewer_step(viewer *self, uint64_t steps, prill_error *error);

// Brings the spheres' buffer, the summary and the scale up to date. The camera moves as the chosen sphere does.
prill_status viewer_pack(viewer *self, prill_error *error);

// A draft has one sample a pixel, and no shadows. The panels go over the picture, with the legend.
prill_status viewer_draw(viewer *self, bool is_draft, const panel *panels, size_t panel_count, prill_error *error);

// Draws the picture with its time, and reads it: three bytes a pixel, from the top row down.
prill_status viewer_capture(viewer *self, unsigned char *pixels, prill_error *error);

// The sphere at a pixel of the last picture, or zero. `depth` is that of what is there, or else of the target.
prill_status viewer_pick(const viewer *self, int x, int y, uint32_t *id, double *depth, prill_error *error);

// The point at a depth behind a pixel of the last picture.
real3 viewer_point(const viewer *self, double x, double y, double depth);

// captions.c. The time line, the legends, the axes and the panels, over the last picture.
prill_status viewer_draw_captions(viewer *self, const panel *panels, size_t panel_count, prill_error *error);
double viewer_target_depth(const viewer *self);

// What the view asks for and the source does not have, as a warning; or null. `index` counts through them.
const char *viewer_lack(const viewer *self, size_t index);

void viewer_frame_all(viewer *self);
box3 viewer_sphere_bounds(const viewer *self);
real3 viewer_chosen_position(const viewer *self);
double viewer_time(const viewer *self);
bool viewer_expects_spheres(const viewer *self); // it has some, or an emitter
bool viewer_paints_walls(const viewer *self);

// Which rasteriser draws the spheres, and how it gets them, in a few words.
const char *viewer_way(const viewer *self);

// describing.c. The value of a scene's `view` key that makes the last picture again.
view_text viewer_describe(const viewer *self);

#endif
