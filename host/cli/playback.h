// Showing the frames of a recording.
#ifndef PRILL_CLI_PLAYBACK_H
#define PRILL_CLI_PLAYBACK_H

#include "cli/loading.h"
#include "io/particles/set_frame.h"
#include "io/run/companions.h"
#include "io/run/recording.h"
#include "io/text/number.h"
#include "viewer/viewer.h"

// Starts zeroed.
typedef struct playback {
    bool is_wanted; // the options name a recording, and not something to simulate
    recording source;
    size_t chosen;          // the frame that the options name, or else the last
    bool is_chosen;         // they name one
    number_text frame_text; // for loading the scene
    particle_set set;
    set_frame made;      // of the set
    ARRAY(double) extra; // likewise
    companions beside;
    ARRAY(placement) placements; // by wall
    model setting;               // borrowed from the scene, but for its materials and its box, and with no spheres
    bool follows_box;            // the setting takes each frame's
    timeline line;
} playback;

// Sets `setting` to the options of the scene that gives the walls and the view; those are `given` if nothing is to be
// played. Close the playback whether or not it opens.
prill_status playback_open(playback *self, const options *given, options *setting, prill_error *error);
void playback_close(playback *self);

// Opens the viewer in the scene's setting, with frame `last` in view, and for a film the first too.
prill_status playback_show(playback *self, const scene *setting, size_t last, bool is_film, picture_size size,
                           drawing_wishes wishes, viewer *shown, prill_error *error);

// Narrows the choice to the first frame at or past --steps or --time.
prill_status playback_choose(playback *self, const options *given, const scene *setting, prill_error *error);

#endif
