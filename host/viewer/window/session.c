#include "viewer/window/session.h"

#include "base/clock.h"

#include <inttypes.h>
#include <stdio.h>

#define IDLE_SECONDS 0.1     // the longest wait for an event, so that the caller can answer a signal
#define STEPPING_SECONDS 0.1 // the longest that a frame steps for, whatever the pace
#define SMOOTH_SECONDS 0.04  // if a full picture takes longer, moving pictures are drafts
#define METER_SECONDS 0.5

static void meter_add(rate_meter *meter, double count) {
    const double now = clock_seconds();
    meter->count += count;
    if (now - meter->since >= METER_SECONDS)
        *meter = (rate_meter){now, 0, meter->count / (now - meter->since)};
}

prill_status session_begin(session *self, viewer *shown, window *screen, uint64_t last_step, prill_error *error) {
    const rate_meter fresh = {.since = clock_seconds()};
    *self = (session){shown, screen, .last_step = last_step, .needs_picture = true, .steps = fresh, .frames = fresh};
    shown->view.is_paused |= last_step == 0;
    self->wanted_frame = shown->played ? shown->played->index : 0;
    self->frame_due = fresh.since + 1 / session_frame_rate(self);
    self->stops_with_stages = shown->world && world_stops_with_stages(shown->world);
    TRY(viewer_pack(shown, error));
    return viewer_can_step(shown) ? world_remember(shown->world, &self->start, error) : PRILL_OK;
}

void session_release(session *self) {
    world_copy_release(&self->start);
}

static bool is_running(const session *self) {
    return (viewer_can_step(self->shown) || self->shown->played) && !self->shown->view.is_paused;
}

static double seconds_to_spare(const session *self) {
    if (self->needs_picture || !is_running(self))
        return self->needs_picture ? 0 : IDLE_SECONDS;
    return self->shown->played ? least(self->frame_due - clock_seconds(), IDLE_SECONDS) : 0;
}

static prill_status answer_events(session *self, prill_error *error) {
    window *screen = self->screen;
    window_gather(screen, seconds_to_spare(self));
    for (const event *each = screen->events; each < screen->events + screen->event_count; each++) {
        self->needs_picture |= each->kind != EVENT_MOVE || self->pointer.kind != DRAG_NONE;
        TRY(each->kind == EVENT_KEY ? session_press_key(self, each->key, error)
                                    : session_use_pointer(self, each, error));
    }
    self->is_over |= window_is_closing(screen);
    return session_push(self, error);
}

static prill_status advance(session *self, prill_error *error) {
    viewer *shown = self->shown;
    const uint64_t done = world_steps(shown->world);
    self->steps_owed += shown->view.steps_per_frame;
    double steps = floor(least(self->steps_owed, greatest(STEPPING_SECONDS * self->steps_per_second, 1)));
    self->steps_owed -= floor(self->steps_owed);
    self->needs_picture = true;
    if (done < self->last_step && steps >= (double)(self->last_step - done)) {
        steps = (double)(self->last_step - done);
        shown->view.is_paused = true;
    }
    if (steps == 0)
        return PRILL_OK;
    const double began = clock_seconds();
    TRY(viewer_step(shown, (uint64_t)steps, error));
    self->steps_per_second = steps / greatest(clock_seconds() - began, 1e-6);
    meter_add(&self->steps, steps);
    if (world_has_stopped(shown->world)) { // it goes on past its stages if asked
        shown->view.is_paused = true;
        world_stop_with_stages(shown->world, false);
    }
    return PRILL_OK;
}

static void show(session *self) {
    const viewer *shown = self->shown;
    char title[sizeof self->screen->title], chosen[32] = "";
    if (shown->chosen_id)
        snprintf(chosen, sizeof chosen, ", sphere %u", shown->chosen_id);
    snprintf(title, sizeof title, "prill: %s %" PRIu64 "%s%s, %dx%d", shown->played ? "frame" : "step",
             shown->played ? shown->played->index : world_steps(shown->world), is_running(self) ? "" : ", paused",
             chosen, shown->size.width, shown->size.height);
    window_show(self->screen, title);
}

static prill_status draw(session *self, bool is_draft, prill_error *error) {
    TRY(viewer_pack(self->shown, error));
    panel panels[] = {session_status(self), session_chosen(self), {.place = TOP_RIGHT}};
    if (self->shows_help)
        session_list_keys(self, &panels[2]);
    const double began = clock_seconds();
    TRY(viewer_draw(self->shown, is_draft, panels, COUNT_OF(panels), error));
    TRY(renderer_present(&self->shown->painter, error));
    glFinish();
    if (!is_draft) {
        self->fine_seconds = clock_seconds() - began;
        self->fine_pictures++;
    }
    show(self);
    meter_add(&self->frames, 1);
    self->shows_draft = is_draft;
    self->needs_picture = false;
    return PRILL_OK;
}

prill_status session_frame(session *self, prill_error *error) {
    if (self->fine_pictures) // events refer to the last picture, so they wait for the first
        TRY(answer_events(self, error));
    const picture_size size = window_size(self->screen);
    if (self->is_over)
        return PRILL_OK;
    if (self->shown->played)
        TRY(session_play(self, error));
    else if (is_running(self))
        TRY(advance(self, error));
    if (size.width && size.height) {
        self->needs_picture |= size.width != self->shown->size.width || size.height != self->shown->size.height;
        self->shown->size = size;
    }
    // The first picture includes the driver's own compiling, so it says little about the rest.
    if (self->needs_picture)
        return draw(self, self->fine_pictures > 1 && self->fine_seconds > SMOOTH_SECONDS, error);
    return self->shows_draft && self->pointer.kind == DRAG_NONE ? draw(self, false, error) : PRILL_OK;
}
