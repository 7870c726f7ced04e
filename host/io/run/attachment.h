// What travels with a world through the public functions: all that a checkpoint holds besides the world, such as the
// view and the run's ledger, and the run that is under way.
#ifndef PRILL_IO_RUN_ATTACHMENT_H
#define PRILL_IO_RUN_ATTACHMENT_H

#include "io/run/recorder.h"
#include "world/world.h"

typedef struct attachment {
    world_attachment base; // first, so that the two have one address
    scene contents;
    size_t column_owners;     // the walls and probes that the ledger's rows are of
    recorder *records;        // null unless a run is writing its folder
    struct attachment **held; // a run's pointer to this, which is cleared if the world goes first; null with no run
} attachment;

// Takes the scene over, if it succeeds.
prill_status attachment_make(const scene *contents, prill_error *error);

// A world that was not loaded gets a plain scene.
prill_status attachment_of(prill_world *world, attachment **found, prill_error *error);

// Starts the world, and brings its scene to what a checkpoint is to hold.
prill_status attachment_prepare_writing(attachment *self, prill_error *error);

// Closes the recorder, and frees the world of its run, if it has one.
void attachment_leave_run(attachment *self);

// Makes the scene's notes into warnings of its world.
prill_status scene_pass_on_notes(scene *contents, prill_error *error);

#endif
