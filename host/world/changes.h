// Keeping the model and a device in step through small changes, so that each costs what it changes.
//
// Once a world has stepped on a device, the device has the true state and the model is a cache of it. The world is then
// *live*: a change goes into the model and straight on to the device. A change that the device's layout cannot take
// falls back on world_edit, which downloads all, and leaves the next step to upload all. Both ways give the same bits.
// A world with clumps or bonds is never live, though its scenery still goes straight to the device.
#ifndef PRILL_WORLD_CHANGES_H
#define PRILL_WORLD_CHANGES_H

#include "world/world.h"

bool world_is_live(const prill_world *world);

// Drops the spheres that have left from the model, and adds up their mass. The model then has the right ids, radii,
// masses and materials, though its other columns may be stale.
prill_status world_update_roster(prill_world *world, prill_error *error);

// The places of these ids, which `places` then holds. Refuses an id that no sphere has.
prill_status select_ids(const model *contents, const uint32_t *ids, size_t count, place_array *places,
                        selection *chosen, prill_error *error);

// Brings one column of these spheres up to date in the model. The roster must be.
prill_status world_fetch(prill_world *world, table_row row, selection chosen, prill_error *error);

// The spheres that may reach into a box, with their positions up to date. For a world that is live or distributed: all
// ranks then get them all.
prill_status world_fetch_within(prill_world *world, box3 within, sphere_array *found, prill_error *error);

// The spheres that have the last so many ids, or those of them whose home this rank is.
selection newest_spheres(const prill_world *world, size_t count);

// Changing or adding spheres goes: begin, foresee each as it will be, prepare, change the model, and send or append.
typedef struct sphere_change {
    bool is_live; // so far
    range radii, masses;
} sphere_change;

sphere_change begin_sphere_change(const prill_world *world);
void foresee_sphere(const model *contents, sphere_change *change, prill_sphere sphere);
void share_sphere_change(const model *contents, sphere_change *change); // where each rank has foreseen its own
prill_status prepare_for_spheres(prill_world *world, const sphere_change *change, prill_error *error);
prill_status world_send(prill_world *world, table_row row, selection chosen, prill_error *error);
prill_status world_append(prill_world *world, const prill_sphere *added, size_t count, prill_error *error);

// Removes spheres from the model and the device.
prill_status world_remove(prill_world *world, selection gone, prill_error *error);

// After a change to the model's gravity, materials or walls.
prill_status world_send_scenery(prill_world *world, prill_error *error);

// After a plane has begun or ceased to move, and so has another kind of key. Send the scenery next.
prill_status world_renew_wall_keys(prill_world *world, uint32_t index, prill_error *error);

#endif
