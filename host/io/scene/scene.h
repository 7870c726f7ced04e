// Makes a world from a scene file, a built-in scene, a lone particle file or a checkpoint.
#ifndef PRILL_IO_SCENE_SCENE_H
#define PRILL_IO_SCENE_SCENE_H

#include "base/ranks.h"
#include "io/checkpoint/run_state.h"

typedef struct scene_request {
    const char *source;          // a path, "-" for standard input, or the name of a built-in scene
    const char *text;            // the scene itself, which `source` then only names; may be null
    bool is_checkpoint;          // the source must be one
    bool is_built_in;            // a file of the same name does not take its place
    const char *const *settings; // each PATH=VALUE
    size_t setting_count;
    const char *format;         // for particle files whose entry names none; may be null
    const char *frame;          // likewise
    double radius;              // likewise; may be zero
    const char *columns;        // likewise, as --columns gives them; may be null
    bool is_viewed;             // so a scene that has only templates shows them
    const char *shown_template; // in place of the scene; may be null
    prill_world_def world;      // gives what a scene does not: the back end, the device and the lanes
    communicator *ranks;        // among which the world is to be distributed; may be null
} scene_request;

// Release the scene whether or not it loads.
prill_status scene_load(const scene_request *request, scene *loaded, prill_error *error);

#endif
