// The OpenCL back end's state on the host, and the launching of its stages.
#ifndef PRILL_OPENCL_ENGINE_ENGINE_H
#define PRILL_OPENCL_ENGINE_ENGINE_H

#include "layout/layout.h"
#include "model/backend.h"
#include "opencl/backend.h"
#include "opencl/engine/ranks/halo.h"
#include "opencl/engine/transfer.h"
#include "opencl/engine/walls.h"
#include "opencl/runtime/buffer.h"

// clang-format off
#define ALL_STAGES(X) \
    LIST_STAGES(X) PATH_STAGES(X) SUMMING_STAGES(X) X(settle_contacts) X(count_contacts) \
    X(advance_spheres) IMPULSE_STAGES(X) FEW_STAGES(X) X(serve_followers) \
    BLOW_STAGES(X) X(blow_alone) X(impulse_steps_alone) APART_STAGES(X) RECORD_STAGES(X) SPRING_STAGES(X) \
    X(force_step) MEASURE_STAGES(X) PARTED_STAGES(X) X(strain_spheres) HEAT_STAGES(X) \
    X(hold_drag) CLUMP_STAGES(X) BOND_STAGES(X) HALO_STAGES(X) \
    MACHINE_STAGES(X) SHAPE_STAGES(X)
// clang-format on
#define AS_STAGE_NUMBER(name) STAGE_##name,
typedef enum stage { ALL_STAGES(AS_STAGE_NUMBER) STAGE_COUNT } stage;

// Whether a stage runs in one work-item.
static inline bool is_single(stage which) {
    return which == STAGE_end_step || which == STAGE_blow_alone || which == STAGE_end_records ||
           which == STAGE_yield_walls || which == STAGE_impulse_steps_alone;
}

// Whether it runs in one work-group.
static inline bool is_for_few(stage which) {
    return STAGE_few_rounds <= which && which <= STAGE_few_suspects;
}

#define AS_BUFFER_NUMBER(type, name, rigid_bytes, soft_bytes) BUFFER_##name,
#define AS_POOL_NUMBER(type, name, pool) BUFFER_##name = BUFFER_##pool,
enum { BUFFERS(AS_BUFFER_NUMBER) BUFFER_COUNT, BORROWED(AS_POOL_NUMBER) };

typedef struct stage_kernel {
    cl_kernel handle;
    const char *name;
    size_t group_size;
    uint64_t version; // of the settings and buffers that are bound to it
    bool has_run;
} stage_kernel;

// The spheres of one level of the grid.
typedef struct band {
    size_t count;        // of all that it has had
    int size;            // how often their radius must be doubled to pass half of the engine's `top_radius`
    double radius, pull; // the greatest radius and own acceleration, in the user's units
    double bulk;         // the greatest radius cubed over mass, which buoyancy goes with
    double reach;        // the greatest when the lists were last built, in the device's units
} band;

// What the host keeps of the bonds that a device has.
typedef struct bond_keeping {
    bool are_there;
    place_array places, turn_places; // in the model, of each bond and of each node's turn
    size_t changing_words;           // at the start of their buffer
} bond_keeping;

typedef struct engine {
    backend base;
    device device;
    stage_kernel kernels[STAGE_COUNT];
    ARRAY(stage_kernel) rules;
    bool has_pair_rules, drags;
    bool sums_apart;
    bool is_plain; // the impulse solver is built for one material, no rolling friction, and no shapes or else machines
    uint32_t soft_variant, shapes_variant,
        measure_variant; // which builds of those programs there are; zero for none
    bool is_built_to_deform, is_built_for_machines;
    uint64_t version;
    buffer buffers[BUFFER_COUNT];
    settings set;
    control last; // as last read
    units unit;   // powers of two, so that scaling loses nothing
    wall_keeping walls;
    bond_keeping bonds;
    halo halo;
    uint32_t slice, max_buckets;

    step_part part;        // that is being taken
    audit_record audit;    // the model's, as this batch began
    uint32_t steps_wanted; // from the start of this batch; it may be shorter
    bool had_blow;         // in the last batch
    struct demands {
        uint32_t rounds, flagged, suspects;
    } recent, allowed_for; // the most that recent steps have had, and that the queued stages can take
    uint32_t recent_steps;
    uint32_t parity;
    bool springs_are_packed; // the force solver's, in place of its neighbour records
    bool records_are_ready;  // those records are ready for the next step
    bool records_are_ahead;  // of the state; never between calls
    size_t present;          // spheres that have not been removed, and ghosts
    size_t uncollected;      // those that have, but whose slots still hold their ids
    transfer_tools transfer;
    long_sum loaded_virial; // the model's when it was loaded, less the shares that the device took on

    band bands[MAX_LEVELS];
    double top_radius;
    size_t surveyed;  // spheres, when the extent was found
    double extent[3]; // the occupied length of each axis
    double least_skin, mean_neighbours;
    bool is_pulled; // some sphere accelerates, so contacts may last
    bool has_fixed; // or has had, on any rank
    bool lists_are_stale;
    uint32_t list_age, list_life; // in steps: of these lists so far, and of the last ones
    uint32_t planned_life;        // of lists that are rebuilt without a read, or zero
    uint32_t rebuilds, fullest_level;
    ARRAY(float) heat_tables; // the host's copy
    uint32_t heat_variant, heat_parity;
    triangular listed_edges; // of a cell that deforms, when the lists were made
} engine;

#define BUFFER(self, name) (&(self)->buffers[BUFFER_##name])

// Whether forces are summed straight from the lists, which must then be in order of id.
static inline bool uses_records(const engine *self) {
    return self->set.is_soft || self->has_pair_rules;
}

// Lasting contacts that come from ordered lists need no sorting.
static inline bool orders_lists(const engine *self) {
    return uses_records(self) || self->is_pulled;
}

// Whether the force solver keeps its contacts as pairs, as a CPU does.
static inline bool uses_pairs(const engine *self) {
    return self->set.is_soft && self->set.lanes > 1;
}

static inline bool has_clumps(const engine *self) {
    return self->set.clump_room > 0;
}

// Null unless the world is distributed.
static inline communicator *ranks_of(const engine *self) {
    return self->halo.map.ranks;
}

// Those of all ranks.
static inline uint64_t spheres_present(const engine *self) {
    return ranks_of(self) ? self->halo.now.total : self->present;
}

// Whether a CPU is quicker in one work-item.
static inline bool is_small(const engine *self) {
    return !ranks_of(self) && self->device.info.lanes > 1 && self->set.count <= MOST_ALONE;
}

#define QUEUE(name, phase) TRY(launch_stage(self, STAGE_##name, (phase), error))
#define QUEUE_FOR_SHAPES(name, phase)                                                                                  \
    TRY(self->set.shape_count ? launch_stage(self, STAGE_##name, (phase), error) : PRILL_OK)
#define QUEUE_YIELDING(kind, number)                                                                                   \
    TRY(self->set.yielding_count ? queue_yielding(self, (kind), (number), error) : PRILL_OK)
#define QUEUE_FOR_FEW(name, phase)                                                                                     \
    TRY(self->set.takes_few ? launch_stage(self, STAGE_##name, (phase), error) : PRILL_OK)

// programs.c
prill_status build_kernels(engine *self, const model *world, prill_error *error);
prill_status build_when_needed(engine *self, stage which, prill_error *error);
prill_status build_measuring(engine *self, const model *world, bool meets_shapes, prill_error *error);
prill_status build_heating(engine *self, const model *world, bool meets_shapes, prill_error *error);
void release_kernels(engine *self);

// launch.c
void settings_changed(engine *self); // call it after any change to the settings or the buffers
prill_status launch(engine *self, stage which, uint32_t phase, size_t items, prill_error *error);
prill_status launch_over(engine *self, stage which, uint32_t phase, size_t spheres, prill_error *error);
prill_status launch_stage(engine *self, stage which, uint32_t phase, prill_error *error); // over the live spheres
prill_status launch_rules(engine *self, uint32_t step, double time, prill_error *error);
prill_status queue_yielding(engine *self, enum yield_phase kind, uint32_t number, prill_error *error);
prill_status reset_control(engine *self, uint32_t steps, prill_error *error);
prill_status read_control(engine *self, prill_error *error);

// steps.c, touching.c
bool steps_alone(const engine *self);
prill_status warm_up(engine *self, const model *world, prill_error *error);
prill_status recover(engine *self, uint32_t halt, prill_error *error);
prill_status step_on_device(backend *base, model *world, uint32_t steps, bool measure_walls, prill_error *error);
prill_status touching_on_device(backend *base, model *world, contact_array *contacts, prill_error *error);

// soft.c
prill_status queue_soft_walls(engine *self, uint32_t step, double time, prill_error *error); // with rules and forces
prill_status queue_soft_step(engine *self, uint32_t step, double time, prill_error *error);
void note_soft_halt(engine *self); // after the read that ends a batch
prill_status write_neighbour_records(engine *self, prill_error *error);
prill_status pack_springs(engine *self, prill_error *error); // does nothing under the impulse solver
prill_status unpack_springs(engine *self, size_t neighbour_rows, prill_error *error); // into new lists

// rigid.c
prill_status queue_pulls(engine *self, uint32_t step, double time, prill_error *error); // of rules, forces and drag
prill_status end_machines(engine *self, uint32_t step, prill_error *error); // what the walls take of a step that stands
prill_status queue_impulse_step(engine *self, uint32_t step, uint32_t batch, double time, prill_error *error);
prill_status finish_halted_blow(engine *self, prill_error *error); // does nothing after any other halt
void queue_all_stages(engine *self);
void choose_stages(engine *self); // after a batch
void choose_part(engine *self, const model *world, step_part part, bool last_try);

// storage.c
uint64_t bytes_per_sphere(bool is_soft);
void plan_storage(engine *self, const model *world); // before an upload
void choose_chunk(engine *self);                     // while no lists are in use
bool has_room_for(const engine *self, size_t more_slots);
prill_status grow_planes(engine *self, size_t slots, prill_error *error); // keeps the state and the packed history
prill_status reserve_for_spheres(engine *self, prill_error *error);
prill_status reserve_neighbours(engine *self, size_t rows, prill_error *error);
prill_status reserve_drafts(engine *self, size_t rows, prill_error *error);
prill_status reserve_springs(engine *self, size_t neighbour_rows, prill_error *error); // and what `last` has allotted
prill_status reserve_contacts(engine *self, uint32_t parity, size_t rows, prill_error *error);
prill_status reserve_blows(engine *self, prill_error *error); // for as many contacts as there is room for
prill_status reserve_bonds(engine *self, size_t words, prill_error *error);
prill_status reserve_links(engine *self, size_t links, prill_error *error);
prill_status reserve_facets(engine *self, size_t count, prill_error *error);
prill_status reserve_found(engine *self, size_t pairs, prill_error *error);
prill_status reserve_parcels(engine *self, size_t words, prill_error *error);
prill_status reserve_halo(engine *self, size_t words, prill_error *error);
prill_status grow_history(engine *self, size_t rows, prill_error *error); // that of the last step, which it keeps
buffer *history_buffer(engine *self, uint32_t parity);

// scenery.c
prill_status upload_scenery(engine *self, const model *world, prill_error *error);
bool can_follow_scenery(const backend *base, const model *world);

// cell.c
void describe_periods(engine *self, periods box);
void follow_cell(engine *self, uint32_t parts_ahead); // of the part that is being taken
void list_cell(engine *self);                         // before the lists are made
prill_status strain_on_device(backend *base, model *world, triangular change, bool is_folded, prill_error *error);

// clumps.c. Each does nothing in a world without clumps.
void plan_clumps(engine *self, const model *world); // before an upload
size_t bytes_for_clumps(const engine *self);
prill_status queue_clump_order(engine *self, prill_error *error); // after a sort; the next read gives their count
prill_status queue_clump_step(engine *self, uint32_t step, prill_error *error);

// bonds.c. Each does nothing in a world without bonds.
prill_status upload_bonds(engine *self, const model *world, prill_error *error);
prill_status download_bonds(engine *self, model *world, prill_error *error);
prill_status queue_bond_links(engine *self, prill_error *error); // after a sort
prill_status queue_bond_loads(engine *self, uint32_t step, prill_error *error);

// heat.c
prill_status find_conductances_on_device(backend *base, model *world, double *stable, prill_error *error);
prill_status conduct_on_device(backend *base, model *world, double span, uint32_t passes, prill_error *error);

// changes.c
prill_status append_spheres(backend *base, model *world, const prill_sphere *added, size_t count, prill_error *error);
prill_status follow_scenery(backend *base, model *world, prill_error *error);

// upload.c, download.c
prill_status upload_spheres(engine *self, const model *world, prill_error *error);
prill_status download_spheres(engine *self, model *world, prill_error *error);

// transfer.c. Takes the spheres that have left off the device, into the list `leavers` of its tools.
prill_status drain_leavers(engine *self, prill_error *error);

// neighbours.c
void plan_lists(engine *self, const model *world);
void admit_to_grid(engine *self, const model *world, const prill_sphere *sphere, bool is_new); // or has changed
uint32_t level_for(const engine *self, double radius); // of a sphere that has been admitted
prill_status refresh_neighbours(engine *self, prill_error *error);
prill_status allot_rows(engine *self, enum rows kind, size_t *rows, prill_error *error); // as the counts ask
prill_status move_with_lists(engine *self, size_t *rows, prill_error *error); // into the order that has been ranked
void swap_states(engine *self);
prill_status queue_rebuild(engine *self, prill_error *error); // on the same grid, and without a read

// rebuild_plan.c
bool plans_rebuilds(const engine *self);
bool is_rebuild_planned(const engine *self, uint32_t step); // before this step of the batch
void follow_plan(engine *self, uint32_t batch);             // after it; ages the lists
void renew_lists(engine *self, uint32_t halt);

// snapshot.c
prill_status create_device_packer(backend *base, struct backend_packer **created, prill_error *error);

// skin.c
void choose_first_skin(engine *self, double least_radius, double travel); // both in the device's units
void retire_lists(engine *self);
uint32_t prediction_steps_left(const engine *self);

// A value in the device's units is this times as much in the user's.
static inline double unit_of(const engine *self, int mass_power, int length_power, int time_power) {
    return pow(self->unit.mass, mass_power) * pow(self->unit.length, length_power) * pow(self->unit.time, time_power);
}

typedef union float_bits {
    float value;
    uint32_t bits;
} float_bits;

static inline uint32_t bits_of(float value) {
    return (float_bits){.value = value}.bits;
}

// What rounding to a float takes from a number. The float is volatile because GCC 12 drops the rounding when it does
// two of these at once, and then finds that nothing is lost.
static inline float remainder_of(double value) {
    const volatile float rounded = (float)value;
    return (float)(value - rounded);
}

static inline real3 remainders_of(real3 value) {
    return make3(remainder_of(value.x), remainder_of(value.y), remainder_of(value.z));
}

static inline void put_floats(real3 value, float floats[3]) {
    for (int axis = 0; axis < 3; axis++)
        floats[axis] = (float)along(value, axis);
}

#endif
