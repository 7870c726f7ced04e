// Exploring a world in a window, a frame at a time.
#ifndef PRILL_VIEWER_WINDOW_SESSION_H
#define PRILL_VIEWER_WINDOW_SESSION_H

#include "viewer/viewer.h"
#include "viewer/window/window.h"
#include "world/copy.h"

typedef enum drag_kind { DRAG_NONE, DRAG_CLICK, DRAG_ORBIT, DRAG_PAN, DRAG_PUSH, DRAG_SCRUB } drag_kind;

typedef struct drag {
    drag_kind kind;  // a click becomes an orbit once the pointer has moved
    double x, y;     // where the pointer last was
    double depth;    // of a push
    real3 pushed_to; // where the push has been applied up to
} drag;

// Counts events, and gives their rate over about the last half second.
typedef struct rate_meter {
    double since, count, rate;
} rate_meter;

typedef struct session {
    viewer *shown;
    window *screen;
    world_copy start;
    uint64_t last_step;     // where it pauses
    bool stops_with_stages; // or sooner, when they end
    drag pointer;
    bool shows_help;
    bool is_over, wants_description; // for the caller, who clears the second

    size_t wanted_frame; // of a recording
    double frame_due;    // by the clock

    double steps_owed, steps_per_second;
    double fine_seconds; // that the last full picture took
    uint64_t fine_pictures;
    bool needs_picture, shows_draft;
    rate_meter steps, frames;
} session;

// Release the session whether or not it begins.
prill_status session_begin(session *self, viewer *shown, window *screen, uint64_t last_step, prill_error *error);
void session_release(session *self);

// Answers events, steps and draws. With nothing to do, it waits a moment for an event.
prill_status session_frame(session *self, prill_error *error);

// keys.c
prill_status session_press_key(session *self, unsigned key, prill_error *error);
void session_list_keys(const session *self, panel *help);

// pointer.c
prill_status session_use_pointer(session *self, const event *happened, prill_error *error);
prill_status session_push(session *self, prill_error *error); // once a frame

// playing.c, for a recording
void session_play_key(session *self, unsigned key);
bool session_scrub(session *self, const event *happened); // whether the time line took the event
prill_status session_play(session *self, prill_error *error);
double session_frame_rate(const session *self);

// readouts.c
panel session_status(const session *self);
panel session_chosen(const session *self);

#endif
