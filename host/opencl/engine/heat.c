// Conducting heat on the device: its tables, its stages, and the walls' sums.
#include "model/heat.h"

#include "layout/heat_layout.h"
#include "opencl/engine/measure.h"
#include "opencl/engine/ranks/ranks.h"

#include <string.h>

_Static_assert(HEATED_MATERIALS == PRILL_MAX_MATERIALS, "a request has room for every material");
_Static_assert(sizeof(heat_request) % 16 == 0 && sizeof(heated_wall) % 16 == 0, "records of four floats follow them");

static heat_request *request_of(const engine *self) {
    return (heat_request *)self->heat_tables.items;
}

static heated_wall *walls_of(const engine *self) {
    return (heated_wall *)(request_of(self) + 1);
}

// The request and its walls.
static size_t bytes_with_walls(size_t walls) {
    return sizeof(heat_request) + walls * sizeof(heated_wall);
}

static prill_status make_tables(engine *self, const model *world, bool *meets_shapes, prill_error *error) {
    const size_t materials = world->materials.count;
    TRY(ARRAY_RESERVE(self->heat_tables, bytes_with_walls(world->walls.count) / 4 + 4 * materials * materials, error));
    heat_request *request = request_of(self);
    *request = (heat_request){.bears_loads = model_bears_loads(world)};
    for (size_t m = 0; m < materials; m++)
        request->inverse_capacities[m] = (float)(inverse_heat_capacity(world, m) * unit_of(self, 0, 2, -2));
    for (uint32_t w = 0; w < world->walls.count; w++) {
        const wall *own = &world->walls.items[w];
        *meets_shapes |= own->has_temperature && !wall_is_plain(own);
        if (wall_conducts(world, own))
            walls_of(self)[request->walls++] = (heated_wall){.index = w,
                                                             .material = own->material,
                                                             .temperature = (float)own->temperature,
                                                             .remainder = remainder_of(own->temperature)};
    }
    self->heat_tables.count = bytes_with_walls(request->walls) / 4;
    for (size_t k = 0; k < materials * materials; k++, self->heat_tables.count += 4) {
        const conduction with = model_conduction(world, k / materials, k % materials, self->unit);
        const float record[4] = {(float)with.by_radius, (float)with.by_load};
        memcpy(self->heat_tables.items + self->heat_tables.count, record, sizeof record);
    }
    return PRILL_OK;
}

static prill_status reserve(engine *self, buffer *held, size_t words, prill_error *error) {
    if (held->bytes >= 4 * words)
        return PRILL_OK;
    settings_changed(self);
    return buffer_reserve(&self->device, held, 4 * words, error);
}

// One try, which may find that the strays or the links lack room.
static prill_status queue_finding(engine *self, void *meets_shapes, prill_error *error) {
    const settings *set = &self->set;
    const size_t for_spheres = (HEAT_WALLS + request_of(self)->walls) * (size_t)set->plane;
    TRY(reserve(self, BUFFER(self, heat_network),
                for_spheres + (size_t)set->list_capacity * self->slice + set->link_capacity, error));
    if (*(bool *)meets_shapes)
        TRY(upload_present_poses(self, error));
    for (uint32_t phase = 0; request_of(self)->bears_loads && phase < LINKING_PHASES; phase++)
        QUEUE(link_loaded, phase);
    QUEUE(write_heat_records, 0);
    return launch_stage(self, STAGE_find_conductances, 0, error);
}

prill_status find_conductances_on_device(backend *base, model *world, double *stable, prill_error *error) {
    engine *self = (engine *)base;
    bool meets_shapes = false;
    TRY(make_tables(self, world, &meets_shapes, error));
    TRY(build_heating(self, world, meets_shapes, error));
    TRY(reserve(self, BUFFER(self, heat_tables), self->heat_tables.count, error));
    TRY(buffer_write(&self->device, BUFFER(self, heat_tables), self->heat_tables.items, 4 * self->heat_tables.count,
                     error));
    retire_marks(self);
    want_ghosts_history(self, request_of(self)->bears_loads);
    TRY(run_on_present_pairs(self, queue_finding, &meets_shapes, error));
    self->heat_parity = 0;
    *stable = self->unit.time / (float_bits){.bits = self->last.quickest_heating}.value;
    base->device_bytes = self->device.peak_bytes;
    return PRILL_OK;
}

static void take_flows(const engine *self, const heated_wall *found, double span, wall *own) {
    const double unit = unit_of(self, 1, 2, -3);
    const long_sum last = plus_exact_sum((long_sum){0}, &found->last, unit);
    own->heat_flow = last.value;
    add_wall_heat(own, plus_exact_sum(last, &found->earlier, unit), span);
}

prill_status conduct_on_device(backend *base, model *world, double span, uint32_t passes, prill_error *error) {
    engine *self = (engine *)base;
    heat_request *request = request_of(self);
    const size_t bytes = bytes_with_walls(request->walls);
    request->span = (float)(span / self->unit.time);
    for (uint32_t k = 0; k < request->walls; k++)
        walls_of(self)[k].earlier = walls_of(self)[k].last = (exact_sum){{0}};
    TRY(buffer_write(&self->device, BUFFER(self, heat_tables), request, bytes, error));
    for (uint32_t pass = 0; pass < passes; pass++, self->heat_parity ^= 1) {
        QUEUE(conduct_heat, HEAT_PHASE(self->heat_parity, pass + 1 == passes));
        TRY(swap_letters(self, TEMPERATURE_LETTER, !self->heat_parity, error));
        if (has_clumps(self))
            TRY(launch_over(self, STAGE_level_clumps, self->heat_parity, self->set.clump_count, error));
    }
    if (request->walls || passes > 1) // the read also keeps the queue short
        TRY(buffer_read(&self->device, BUFFER(self, heat_tables), request, bytes, error));
    for (heated_wall *own = walls_of(self); own < walls_of(self) + request->walls; own++) {
        add_bins_of_ranks(self, &own->earlier, 2 * sizeof(exact_sum));
        take_flows(self, own, span, &world->walls.items[own->index]);
    }
    return PRILL_OK;
}
