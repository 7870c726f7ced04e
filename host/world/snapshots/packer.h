// Packing spheres for drawing, wherever they are: on a device, in a model or in a recorded frame. Nothing here changes
// a result.
#ifndef PRILL_WORLD_SNAPSHOTS_PACKER_H
#define PRILL_WORLD_SNAPSHOTS_PACKER_H

#include "model/drawing/snapshot.h"
#include "opencl/runtime/sharing.h"
#include "world/snapshots/values.h"

enum { STARTING_LAYERS = 8 };

typedef enum sharing_choice { SHARING_AUTO, SHARING_ON, SHARING_OFF } sharing_choice;

typedef struct packer {
    prill_world *world;             // null for a recording
    const recorded_frame *recorded; // null for a world
    const model *setting;
    bool has_one_size; // of sphere, at first
    snapshot_frame frame;
    bool is_shared, must_share;
    prill_error obstacle; // to sharing
    mark_array marks;
    backend_packer *packs;

    // What packer_review has made of the view.
    enum colouring colouring;
    double sphere_size;
    value_array values;
    value_traits traits;
} packer;

// Takes a world that has not started, and starts it if something sets a time scale. Layers are counted along
// the axis `up`. Close the packer whether or not it opens, and before the world is destroyed.
prill_status packer_open(packer *self, prill_world *world, int up, sharing_choice sharing,
                         const graphics_context *graphics, prill_error *error);
void packer_close(packer *self);

// The same for a recording, in a setting that has no spheres of its own. The frame that `recorded` holds now gives the
// units and the layers; whatever it holds later is packed.
prill_status packer_open_recording(packer *self, const model *setting, const recorded_frame *recorded, int up,
                                   prill_error *error);

// The device that the spheres are on, or null if they are on the host.
struct device *packer_device(const packer *self);

// Gives every sphere its first orientation again.
prill_status packer_reset_marks(packer *self, prill_error *error);

// Call it after each step, for as long as spin is to be seen.
prill_status packer_turn(packer *self, prill_error *error);

// Brings the back end up to date, and says how many records the next snapshot has.
prill_status packer_prepare(packer *self, size_t *records, prill_error *error);

// Where buffers are shared: takes up an OpenGL buffer to write into, or with zero lets it go.
prill_status packer_share_buffer(packer *self, unsigned name, prill_error *error);

// After sharing has failed with `status`, for the reason in `obstacle`: turns to copying, unless sharing was demanded.
prill_status packer_stop_sharing(packer *self, prill_status status, prill_error *error);

value_source packer_source(const packer *self);

// Takes up what the view asks of the next snapshots. Call it again once the spheres have changed.
prill_status packer_review(packer *self, const view_settings *view, prill_error *error);

// `drawn` is not used where buffers are shared. Spheres that are on a device stay there if it is null.
prill_status packer_pack(packer *self, uint32_t chosen_id, drawn_sphere *drawn, snapshot_summary *summary,
                         prill_error *error);

#endif
