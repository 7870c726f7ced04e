#include "world/revision.h"

#include "model/fluid.h"
#include "model/heat.h"
#include "prill/heat.h"
#include "world/changes.h"
#include "world/copy.h"
#include "world/deforming.h"
#include "world/fluid.h"
#include "world/running/emitting.h"
#include "world/running/heating.h"
#include "world/running/survey.h"

#include <stdlib.h>
#include <string.h>

real3 *revised_gravity(revision *self) {
    if (!self->has_gravity)
        self->gravity = self->world->model.gravity;
    self->has_gravity = true;
    return &self->gravity;
}

prill_fluid *revised_fluid(revision *self) {
    if (!self->has_fluid)
        self->fluid = model_has_fluid(&self->world->model) ? self->world->model.fluid : prill_default_fluid();
    self->has_fluid = true;
    return &self->fluid;
}

deformation *revised_deformation(revision *self) {
    if (!self->has_deformation)
        self->deformation = present_deformation(&self->world->model);
    self->has_deformation = true;
    return &self->deformation;
}

static prill_status draft_materials(revision *self, prill_error *error) {
    const model *contents = &self->world->model;
    TRY(ALLOCATE(self->materials, 1, error));
    model *draft = self->materials;
    *draft = *contents;
    memset(&draft->materials, 0, sizeof draft->materials);
    memset(&draft->own_keys, 0, sizeof draft->own_keys);
    for (size_t i = 0; i < contents->materials.count; i++)
        TRY(ARRAY_PUSH(draft->materials, contents->materials.items[i], error));
    for (size_t i = 0; i < contents->own_keys.count; i++)
        TRY(ARRAY_PUSH(draft->own_keys, contents->own_keys.items[i], error));
    return PRILL_OK;
}

prill_status revised_materials(revision *self, model **draft, prill_error *error) {
    if (!self->materials)
        TRY(draft_materials(self, error));
    *draft = self->materials;
    return PRILL_OK;
}

prill_status revised_wall(revision *self, size_t index, wall_revision **draft, prill_error *error) {
    size_t place = 0;
    while (place < self->walls.count && self->walls.items[place].index != index)
        place++;
    if (place == self->walls.count) {
        wall_revision present;
        TRY(begin_wall_revision(self->world, index, &present, error));
        TRY(ARRAY_PUSH(self->walls, present, error));
    }
    *draft = &self->walls.items[place];
    return PRILL_OK;
}

prill_status revised_emitter(revision *self, size_t index, emitter_revision **draft, prill_error *error) {
    size_t place = 0;
    while (place < self->emitters.count && self->emitters.items[place].index != index)
        place++;
    if (place == self->emitters.count) {
        const emitter *source = &self->world->model.emitters.items[index];
        const prill_emitter_def pace = {
            .rate = source->rate, .mass_rate = source->mass_rate, .from = source->from, .until = source->until};
        TRY(ARRAY_PUSH(self->emitters, ((emitter_revision){index, pace}), error));
    }
    *draft = &self->emitters.items[place];
    return PRILL_OK;
}

static prill_status check_wall(const model *contents, const wall_revision *draft, prill_error *error) {
    const prill_status status = check_wall_revision(contents, draft, error);
    if (status != PRILL_OK)
        error_prefix(error, "wall \"%s\": ", contents->walls.items[draft->index].name);
    return status;
}

static prill_status check_revision(const revision *self, prill_error *error) {
    const model *contents = &self->world->model;
    TRY(world_fault(self->world, error));
    if (self->has_gravity)
        TRY(check_gravity(self->gravity, contents->dimensions, error));
    if (self->has_fluid)
        TRY(check_fluid(contents, &self->fluid, error));
    if (self->has_fluid && self->has_deformation)
        return FAIL(error, PRILL_BAD_INPUT, "a fluid in a domain that deforms is not built");
    if (self->has_deformation)
        TRY(check_deformation(contents, &self->deformation, error));
    if (self->has_deformation && !contents->cell.deforms)
        TRY(world_check_new_columns(self->world, "a deformation of the domain", error));
    if (self->materials)
        TRY(check_interactions(self->materials, error));
    if (self->has_frozen && !self->is_frozen)
        TRY(check_heat(self->materials ? self->materials : contents, true, NULL, error));
    for (size_t k = 0; k < self->walls.count; k++)
        TRY(check_wall(contents, &self->walls.items[k], error));
    for (size_t k = 0; k < self->emitters.count; k++)
        TRY(check_pace(&self->emitters.items[k].pace, error));
    return PRILL_OK;
}

// The names of the materials were only borrowed, so they stay.
static void take_materials(prill_world *world, model *draft) {
    model *contents = &world->model;
    world_await_copies(world);
    memcpy(contents->materials.items, draft->materials.items, draft->materials.count * sizeof(material));
    memcpy(contents->pairs, draft->pairs, sizeof draft->pairs);
    memcpy(contents->overrides, draft->overrides, sizeof draft->overrides);
    free(contents->own_keys.items);
    contents->own_keys = draft->own_keys;
    draft->own_keys.items = NULL;
    world->has_stand_in_material = false;
}

// Heat must first be conducted as things were. A wall's motion bears on it only as a sphere's does.
static prill_status prepare_heat(const revision *self, prill_error *error) {
    bool changes = self->materials;
    for (size_t k = 0; k < self->walls.count; k++) {
        const wall_revision *draft = &self->walls.items[k];
        changes |= draft->temperature != self->world->model.walls.items[draft->index].temperature;
    }
    return !changes ? PRILL_OK : (self->is_gradual ? catch_up_heat : disturb_heat)(self->world, error);
}

// New materials are sent by themselves, because they may take a download, which must find the walls as they were.
prill_status revision_apply(revision *self, prill_error *error) {
    prill_world *world = self->world;
    model *contents = &world->model;
    TRY(check_revision(self, error));
    TRY(prepare_heat(self, error));
    for (size_t k = 0; k < self->emitters.count; k++)
        change_pace(contents, &contents->emitters.items[self->emitters.items[k].index], &self->emitters.items[k].pace);
    if (self->materials) {
        take_materials(world, self->materials);
        TRY(world_send_scenery(world, error));
    }
    if (self->has_frozen)
        TRY(prill_world_set_frozen(world, self->is_frozen, error));
    if (self->has_deformation)
        TRY(world_deform(world, &self->deformation, error));
    if (self->has_gravity)
        contents->gravity = self->gravity;
    if (self->has_fluid)
        contents->fluid = self->fluid;
    for (size_t k = 0; k < self->walls.count; k++)
        TRY(revise_wall(world, &self->walls.items[k], error));
    return self->has_gravity || self->has_fluid || self->walls.count ? world_send_scenery(world, error) : PRILL_OK;
}

void revision_release(revision *self) {
    if (self->materials) {
        free(self->materials->materials.items);
        free(self->materials->own_keys.items);
    }
    free(self->materials);
    free(self->walls.items);
    free(self->emitters.items);
}
