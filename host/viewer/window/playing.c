// Playing a recording in the window: its pace, and what the keys and the mouse do to the time line.
#include "base/clock.h"
#include "viewer/window/session.h"

#define FRAMES_PER_PACE 7.5    // frames a second for each of the view's steps in a frame
#define PICTURES_PER_SECOND 30 // slower drawing slows the playing, and skips no more frames
#define JUMP_SHARE 0.1

static size_t last_frame(const session *self) {
    return self->shown->played->count - 1;
}

double session_frame_rate(const session *self) {
    return FRAMES_PER_PACE * self->shown->view.steps_per_frame;
}

static void stop_at(session *self, double frame) {
    self->wanted_frame = (size_t)clamped(frame, 0, (double)last_frame(self));
    self->shown->view.is_paused = true;
}

void session_play_key(session *self, unsigned key) {
    const double frame = (double)self->wanted_frame, jump = ceil(JUMP_SHARE * (double)last_frame(self));
    if (key == '.' || key == ',' || key == KEY_RIGHT || key == KEY_LEFT)
        stop_at(self, frame + (key == '.' || key == KEY_RIGHT ? 1 : -1));
    if (key == KEY_UP || key == KEY_DOWN)
        stop_at(self, frame + (key == KEY_UP ? jump : -jump));
    if (key == KEY_HOME || key == KEY_END)
        stop_at(self, key == KEY_HOME ? 0 : INFINITY);
    if (key == 'r' || (key == ' ' && !self->shown->view.is_paused && self->wanted_frame == last_frame(self)))
        self->wanted_frame = 0;
    if (key == 'r' || key == ' ' || key == '+' || key == '=' || key == '-')
        self->frame_due = clock_seconds() + 1 / session_frame_rate(self);
}

bool session_scrub(session *self, const event *happened) {
    const viewer *shown = self->shown;
    drag *pointer = &self->pointer;
    if (happened->kind == EVENT_PRESS && happened->is_main_button && shown->view.shows_text &&
        happened->y >= shown->size.height - timeline_height(&shown->text))
        pointer->kind = DRAG_SCRUB;
    if (pointer->kind != DRAG_SCRUB)
        return false;
    stop_at(self, (double)timeline_frame_at(shown->played, &shown->text, shown->size, happened->x));
    if (happened->kind == EVENT_RELEASE)
        pointer->kind = DRAG_NONE;
    return true;
}

// However many events have moved the time line, one frame is read.
prill_status session_play(session *self, prill_error *error) {
    viewer *shown = self->shown;
    const double now = clock_seconds(), rate = session_frame_rate(self);
    if (!shown->view.is_paused && now >= self->frame_due) {
        const double frames = ceil(rate / PICTURES_PER_SECOND);
        self->wanted_frame = (size_t)least((double)self->wanted_frame + frames, (double)last_frame(self));
        self->frame_due = greatest(self->frame_due + frames / rate, now);
        shown->view.is_paused = self->wanted_frame == last_frame(self);
        self->needs_picture = true;
    }
    return viewer_seek(shown, self->wanted_frame, error);
}
