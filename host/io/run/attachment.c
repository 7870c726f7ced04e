#include "io/run/attachment.h"

#include "model/drawing/view.h"
#include "model/rule.h"

#include <stdlib.h>

static size_t column_owners_of(const prill_world *world) {
    return world_model(world)->walls.count + world_model(world)->probes.count;
}

void attachment_leave_run(attachment *self) {
    recorder_close(self->records);
    if (self->held)
        *self->held = NULL;
    world_stop_with_stages(self->contents.world, false);
    self->records = NULL;
    self->held = NULL;
    self->base.is_running = self->base.is_recording = false;
}

static void release(world_attachment *base) {
    attachment *self = (attachment *)base;
    attachment_leave_run(self);
    self->contents.world = NULL;
    scene_release(&self->contents);
    free(self);
}

prill_status attachment_make(const scene *contents, prill_error *error) {
    attachment *made;
    TRY(ALLOCATE(made, 1, error));
    *made = (attachment){
        .base = {.release = release}, .contents = *contents, .column_owners = column_owners_of(contents->world)};
    contents->world->attachment = &made->base;
    return PRILL_OK;
}

prill_status attachment_of(prill_world *world, attachment **found, prill_error *error) {
    if (!world->attachment)
        TRY(attachment_make(&(scene){.world = world, .steps = NAN, .time = NAN}, error));
    *found = (attachment *)world->attachment;
    return PRILL_OK;
}

prill_status attachment_prepare_writing(attachment *self, prill_error *error) {
    scene *running = &self->contents;
    const model *contents = world_model(running->world);
    for (size_t r = 0; r < contents->rules.count; r++)
        if (!contents->rules.items[r]->def.source)
            return FAIL(error, PRILL_BAD_INPUT, "the %s \"%s\" is a C function, which a checkpoint cannot hold",
                        rule_kind(contents->rules.items[r]), contents->rules.items[r]->def.name);
    TRY(prill_world_start(running->world, NULL, error));
    TRY(world_refresh(running->world, error));
    if (!running->view) {
        TRY(ALLOCATE(running->view, 1, error));
        *running->view = default_view();
    }
    if (isnan(running->steps))
        running->steps = step_at(running->time, contents->dt);
    if (self->column_owners != column_owners_of(running->world))
        running->ledger.id = running->ledger.stats_bytes = running->ledger.next_step = 0;
    self->column_owners = column_owners_of(running->world);
    return PRILL_OK;
}

prill_status scene_pass_on_notes(scene *contents, prill_error *error) {
    for (size_t i = 0; i < contents->notes.count; i++)
        TRY(world_warn(contents->world, error, "%s", contents->notes.items[i]));
    notes_release(&contents->notes);
    return PRILL_OK;
}
