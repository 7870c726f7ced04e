// The contact history that a checkpoint brings into a new scene, as one of its `file` entries.
#include "io/checkpoint/checkpoint.h"
#include "io/scene/loader.h"
#include "model/bonds.h"
#include "model/laws.h"
#include "model/ranks/homes.h"
#include "world/world.h"

#include <string.h>

#define NO_PARTNER UINT32_MAX

typedef struct heritage {
    const model *before;
    model *now;
    real3 copies;
    const prill_sphere *added; // tile after tile; an id is zero where the world chose it
    uint32_t first_chosen_id;
    uint32_t walls[PRILL_MAX_WALLS]; // the new index of each old one, or NO_PARTNER
} heritage;

static void match_walls(heritage *self) {
    for (size_t w = 0; w < self->before->walls.count; w++) {
        const wall *before = &self->before->walls.items[w];
        self->walls[w] = NO_PARTNER;
        for (uint32_t now = 0; now < self->now->walls.count; now++)
            if (strcmp(before->name, self->now->walls.items[now].name) == 0 &&
                before->shape == self->now->walls.items[now].shape)
                self->walls[w] = now;
    }
}

static uint32_t new_id(const heritage *self, size_t tile, const prill_sphere *old) {
    const size_t place = tile * self->before->spheres.count + (size_t)(old - self->before->spheres.items);
    return self->added[place].id ? self->added[place].id : self->first_chosen_id + (uint32_t)place;
}

// A partner that was across a periodic face is now in the next tile.
static size_t partner_tile(const heritage *self, size_t tile, real3 apart) {
    const real3 turns = nearest_turns(apart, model_periods(self->before));
    size_t found = 0, stride = 1;
    for (int axis = 0; axis < 3; axis++) {
        const size_t copies = (size_t)along(self->copies, axis);
        const long onward = lrint(along(turns, axis));
        found += (tile / stride + (size_t)((long)copies + onward)) % copies * stride;
        stride *= copies;
    }
    return found;
}

static uint32_t new_wall_key(const heritage *self, uint32_t key) {
    const uint32_t before = wall_of_key(key),
                   now = before < self->before->walls.count ? self->walls[before] : NO_PARTNER;
    return now == NO_PARTNER ? NO_PARTNER : wall_key_after(&self->now->walls.items[now], now, key);
}

static uint32_t new_partner(const heritage *self, size_t tile, const prill_sphere *own, uint32_t partner) {
    if (partner >= FIRST_WALL_KEY)
        return new_wall_key(self, partner);
    const prill_sphere *other = model_find_sphere(self->before, partner);
    return other ? new_id(self, partner_tile(self, tile, subtract3(own->position, other->position)), other)
                 : NO_PARTNER;
}

static bool has_same_law(const heritage *self) {
    return self->before->law == self->now->law && self->before->cohesion == self->now->cohesion;
}

// Another law would mean something else by its own numbers, so it takes only friction's springs.
static prill_status inherit_contact(heritage *self, size_t tile, const contact_history *old, prill_error *error) {
    const prill_sphere *own = model_find_sphere(self->before, old->id);
    const uint32_t own_width = has_same_law(self) ? model_own_history_width(self->now) : 0;
    if (!own || !(own_width || is_kept(old)))
        return PRILL_OK;
    contact_history carried = *old;
    carried.id = new_id(self, tile, own);
    carried.partner = new_partner(self, tile, own, old->partner);
    if (carried.partner == NO_PARTNER || !is_at_home(self->now->ranks, carried.id) ||
        model_find_sphere(self->now, carried.id)->fixed)
        return PRILL_OK;
    for (uint32_t k = 0; k < own_width; k++) {
        const own_number number = {carried.id, carried.partner, k, model_own_number(self->before, old, k)};
        TRY(ARRAY_PUSH(self->now->own_history, number, error));
    }
    return ARRAY_PUSH(self->now->history, carried, error);
}

static prill_status inherit(heritage *self, size_t tiles, prill_error *error) {
    if (!ranks_any(self->now->ranks, self->now->history.count > 0) ||
        self->before->stiffness.now > self->now->stiffness.now)
        self->now->stiffness = self->before->stiffness;
    match_walls(self);
    for (size_t tile = 0; tile < tiles; tile++)
        for (size_t k = 0; k < self->before->history.count; k++)
            TRY(inherit_contact(self, tile, &self->before->history.items[k], error));
    model_sort_history(self->now);
    return PRILL_OK;
}

static prill_status inherit_from(const scene_loader *loader, const node *entry, const sphere_file *file, heritage *self,
                                 size_t total, prill_error *error) {
    if (self->before->spheres.count != file->set.particles.count)
        return NODE_FAIL(entry, error, "%s was replaced while it was being read; try again", file->path);
    if (model_has_bonds(self->before))
        TRY(notes_add(
            &loader->result->notes, error,
            "%s: its bonds are left out, and only this scene's own form; to keep them, resume the checkpoint itself",
            file->path));
    const char *obstacle = self->before->solver != self->now->solver         ? "it was made by the other solver"
                           : node_number(node_child(entry, "scale"), 1) != 1 ? "it is scaled"
                                                                             : NULL;
    if (obstacle && self->before->history.count)
        return notes_add(&loader->result->notes, error, "%s: its contact history is left out, because %s", file->path,
                         obstacle);
    if (!has_same_law(self) && self->before->own_history.count)
        TRY(notes_add(&loader->result->notes, error,
                      "%s: what the law %s remembers is left out, but for friction's springs", file->path,
                      self->before->cohesion ? cohesion_words[self->before->cohesion] : law_words[self->before->law]));
    return obstacle ? PRILL_OK : inherit(self, total / self->before->spheres.count, error);
}

prill_status add_history(const scene_loader *loader, const node *entry, const sphere_file *file,
                         const prill_sphere *added, size_t total, prill_error *error) {
    prill_world *world = loader->result->world;
    heritage self = {.now = world_model_to_load(world),
                     .copies = file->copies,
                     .added = added,
                     .first_chosen_id = world->greatest_id + 1 - (uint32_t)total};
    scene saved;
    prill_status status = checkpoint_load(file->path, &loader->request->world, NULL, &saved, error);
    if (status == PRILL_OK) {
        self.before = world_model(saved.world);
        status = inherit_from(loader, entry, file, &self, total, error);
    }
    scene_release(&saved);
    return status;
}
