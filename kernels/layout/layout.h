// What the host and the kernels must agree on. Compiled both as C and as OpenCL C.
//
// Spheres lie in slices. A slice holds each column for all of its spheres before the next column, and the same goes
// for rows of neighbours and contacts, so adjacent lanes and adjacent work-items read adjacent memory.
#ifndef PRILL_LAYOUT_LAYOUT_H
#define PRILL_LAYOUT_LAYOUT_H

#include "layout/cell_layout.h"
#include "layout/columns.h"
#include "layout/halo_layout.h"
#include "layout/measure_layout.h"
#include "layout/state_layout.h"
#include "layout/wall_layout.h"

#define SLICE_FOR(lanes) ((lanes) == 1 ? 32u : (lanes))

// How many spheres a work-item takes on a CPU. A round of impacts finds few spheres with work to do, so a chunk must be
// large to fill its lanes. The force solver's chunks are sized by the host: the larger they are, the fewer pairs lie
// across two of them, until their spheres no longer fit the cache.
#define RIGID_CHUNK 1024u
#define MOST_SOFT_CHUNK 4096u

// Where a sphere's first column is; the others follow, a slice apart. Serves for one index or for lanes of them.
#define HOME_AMONG(sphere, slice, columns) ((sphere) / (slice) * ((slice) * (columns)) + (sphere) % (slice))
#define HOME_FOR(sphere, slice) HOME_AMONG(sphere, slice, COLUMNS)

#define NONE 0xffffffffu

enum {
    MAX_LEVELS = LEVEL_BITS + 1,
    SCAN_GROUP = 128,    // buckets that one work-item sums
    EXTENT_MARKS = 4096, // for each axis
    SUM_STRIPES = 4,
    MOST_RIGID_STEPS = 16,           // in a batch
    AUDIT_ROUND = IMPACT_ROUNDS + 1, // the search at the end of the step
    FEW = 1024,                      // spheres in a stage that a GPU takes in one work-group
    ROWS_AHEAD = 6,                  // of those that it works on, whose partners a CPU prefetches
    SPARE_ROWS = 16,                 // that a CPU may read past the end of the lists
    PAIR_NUMBERS = 15,               // in a rule's prill_pair
    BODY_NUMBERS = 13,               // in a force's prill_body
};

// Paths and bodies lie in planes of one record to a sphere. These are where each starts, in float4s a sphere.
enum path_plane {
    PATH_SWEEP = 0,  // position and reach; velocity and the time of the last impact
    PATH_DETAIL = 2, // the position's remainder and radius; acceleration and traits
    PATH_SPIN = 4,   // and virial
    PATH_PLANES
};
enum body_plane { BODY_MOTION = 0, BODY_TRAVEL = 2, BODY_PLANES, GAINS = 2 * BODY_PLANES, ALL_BODY_PLANES };

// A contact has its own coefficients only if there are several materials, and a load has a torque only if some pair has
// rolling friction. Where there are shapes, a contact ends with the place of its facet, or NONE. In a cell that
// deforms, it ends with the velocity that its partner's image adds. After all these comes its bridge, if there are any.
enum contact_column { PARTNER, NORMAL, GAP = NORMAL + 3, FRICTION, ROLLING_FRICTION };
enum bridge_column { BRIDGE_PULL, NEW_BRIDGE_PULL, BRIDGE_COLUMNS }; // the second serves only while they are gathered
enum history_column { KEY, FORCE, ROLLING_TORQUE = FORCE + 3 };
#define FACET_COLUMN(set) (FRICTION + ((set).materials > 1) * (1 + (set).has_rolling))
#define IMAGE_COLUMN(set) (FACET_COLUMN(set) + ((set).shape_count > 0))
#define BRIDGE_COLUMN(set) (IMAGE_COLUMN(set) + 3 * (set).deforms)
#define CONTACT_COLUMNS(set) (BRIDGE_COLUMN(set) + BRIDGE_COLUMNS * (set).is_wet)
#ifdef NO_OWN_HISTORY // a constant zero lets the compiler drop the loops over these columns
#define OWN_COLUMNS(set) 0u
#else
#define OWN_COLUMNS(set) ((set).own_history)
#endif
#define SPRING_COLUMNS(set) (3 + 3 * (set).has_rolling + OWN_COLUMNS(set)) // the contact law's own numbers come last
#define HISTORY_COLUMNS(set) (FORCE + SPRING_COLUMNS(set))
enum blow_column { BLOW_IMPULSE, BLOW_CHANGE = 3, BLOW_COLUMNS = 6 };
enum { BLOW_RECORD_BYTES = 64 };           // of a sphere, in both planes
enum { STRUCK_BYTES = 4 * IMPACT_ROUNDS }; // that a wet sphere has in the chains besides
enum mover_column { MOVER_VELOCITY, MOVER_SPIN = 3, MOVER_LIFTED = 6, MOVER_TRAITS, MOVER_WALL_WORK, MOVER_COLUMNS };
enum pull_column { PULL, PULL_VIRIAL = 3, PULL_COLUMNS };

// The cells for one band of radius. Every axis wraps round, so space is unbounded and neighbouring cells stay adjacent.
typedef struct grid_level {
    float cells_per_length[3];
    float reach; // the greatest of its anchors
    uint32_t cells[3];
    uint32_t first_bucket;
} grid_level;

// All zero where there is none. See physics/drag.h.
typedef struct fluid_settings {
    float displaced, viscous, reynolds, inertial, velocity[3];
} fluid_settings;

typedef struct settings {
    float dt, gravity[3]; // dt is that of the part that is being taken
    float whole_dt, relaxation_time, least_radius;
    uint32_t parts, is_last_try, most_passes;
    float period[3], period_remainder[3], inverse_period[3], shortest_period_squared;
    float open_low[3], open_high[3];
    float depth_axis; // 1 in three dimensions, 0 in two
    float firmness, skin, marks_per_length;
    float extra_reach;         // how far past its surface each sphere looks for partners, for rules and the contact law
    float wall_reach;          // added for walls, since a wall has no extra reach of its own
    float bridge_reach;        // the widest gap that a bridge spans under the impulse solver
    uint32_t is_wet;           // that solver has bridges
    uint32_t own_history;      // the numbers that the contact law remembers, beside friction's springs
    float path_tolerance;      // how far a soft sphere may stray from its predicted path; zero if there are none
    uint32_t prediction_steps; // and for how many steps
    float unit_length, unit_mass, unit_time;
    float rule_time, origin[3]; // in the user's units
    uint32_t count;             // a whole number of slices, covering every sphere that is not removed
    uint32_t stored;            // also covers the removed ones; the record at this index stands for the walls
    uint32_t plane;             // records in a plane
    uint32_t chunk;             // spheres to a work-item
    uint32_t lanes, materials, wall_count, shape_count, wall_stripes, level_count, bucket_count, substeps;
    uint32_t is_alone;  // one work-item takes a whole batch of steps
    uint32_t rounds;    // of impacts that are queued; a step that needs more is taken again
    uint32_t is_dense;  // most soft pairs touch, so a CPU works them all out with no quick test
    uint32_t takes_few; // stages that have FEW spheres are left to the kernels of programs/impulse_few.cl
    uint32_t omits_contacts, omits_audit; // then, whether the usual kernels for these are not queued at all
    uint32_t is_narrow;                   // a period is so short that listed neighbours may meet through another image
    uint32_t is_soft, is_regrouped, is_periodic, has_rolling, has_pulls, has_heavy, has_accelerations, sums_virial,
        measures_walls, totals_walls;
    uint32_t optional_width, optional_starts[OPTIONAL_COUNT]; // each one's first column, or NONE
    uint32_t contact_capacity[2];                             // in rows of a slice, by parity
    uint32_t list_capacity, link_capacity, facet_capacity, stray_capacity, stray_limit, found_capacity;
    uint32_t counting_planes;
    uint32_t yielding_count; // of walls
    uint32_t has_patches;    // whose wear is summed
    uint32_t sums_patches;   // their loads are, too
    uint32_t deforms;        // the cell is tilted, or deforms
    uint32_t has_two_copies; // of the force solver's records; one does where sums are apart from integration
    uint32_t clump_count, clump_room, clump_copy; // see clump_layout.h
    uint32_t rank;                                // one more than its number if the world is distributed, and else zero
    uint32_t first_item;                          // of a launch that takes only some of the spheres
    cell_settings cell;
    fluid_settings fluid;
} settings;

enum halt {
    RUNNING,
    LISTS_STALE,
    HALO_OUTRUN,
    STRAYS_OVERFLOW,
    LINKS_OVERFLOW,
    FACETS_OVERFLOW,
    LISTS_OVERFLOW,
    STAGES_OMITTED,
    CONTACTS_OVERFLOW,
    BLOWS_DUE,
    FAILED_AUDIT,
    DIVERGED
};
enum tally { COLLISIONS, STEP_COLLISIONS, PAIR_TESTS, STRAIN_TOTAL, STRAIN_COUNT, LATENESS, TALLIES };
enum energy { ENERGY_MADE, ENERGY_LIFTED, ENERGY_AT_STAKE, STORED_ENERGY, SWAY_WEIGHT, ENERGIES };
#define ENERGY_BIN(kind, bin) (TALLIES + (kind)*LOAD_BINS + (bin))
enum { SUMS = ENERGY_BIN(ENERGIES, 0) };
enum rows { NEIGHBOUR_ROWS, CONTACT_ROWS, WALL_ROWS, ROW_KINDS };
enum list_phase { DRAFTING, FILLING };
#define STRAIN_UNIT 0x1p-20f

// The host writes this before a batch of steps, and reads it after. Once halted, the rest of the batch does nothing. A
// step that overflows, or fails its audit, leaves the state as it was, to be taken again.
typedef struct control {
    uint32_t halt, steps, steps_done, list_age; // list_age is in steps, at the start of the batch
    uint32_t parity; // which of two buffers the next step writes history to, or reads neighbour records from
    uint32_t removed, diverged_id, greatest_strain, has_drifted, has_left_prediction;
    uint32_t stops[2];        // whether a soft step may not be taken, by the parity of its number
    uint32_t found, overflow; // of find_touching
    uint32_t rows[ROW_KINDS], pair_blocks, too_many_rows, links, facets;
    uint32_t spent_facets;                                     // of the last step that stood
    uint32_t sampled, sampled_touching;                        // entries of new lists
    uint32_t crossings;                                        // of meshes and tubes, by soft spheres' centres
    uint32_t strays[AUDIT_ROUND + 1];                          // by round
    uint32_t listed[AUDIT_ROUND + 1], joined[AUDIT_ROUND + 1]; // the spheres due in each: see impulse/rounds.h
    uint32_t flagged; // spheres that may have lasting contacts; counted only where few are taken apart
    uint32_t most_rounds, most_flagged, most_suspects, most_strays; // of any step
    uint32_t plans_rebuilds;                        // the batch has its rebuilds queued, so strays do not halt it
    uint32_t has_blows, due_passes[2];              // the next pass, by parity
    uint32_t start_overlap, end_overlap, deviation; // floats' bits: the greatest of a rigid step, or of a soft batch
    uint32_t worst_overlap;                         // likewise, of the run
    uint32_t is_gaining;
    uint32_t first_step;       // the low word of its number, for the bonds that break
    uint32_t clumps, members;  // that have been given new places, after a sort
    uint32_t quickest_heating; // a float's bits: the greatest sum of a sphere's conductances, over its heat capacity
    float stored_energy, sway_weight; // of the last step
    float severity, last_overlap, energy_scale, energy_made[MOST_RIGID_STEPS];
    uint32_t sums[SUM_STRIPES][SUMS][2]; // the tallies and the energies' bins: the low word, then the high
} control;

// Every kernel takes the settings, its phase, and then all of these: the type, the name and, of those that grow with
// the number of spheres alone, the bytes for each under the impulse solver and under the force solver.
// clang-format off
#define BUFFERS(X) \
    X(control, control, 0, 0) \
    X(float4, surfaces, 0, 0) \
    X(float4, walls, 0, 0) \
    X(wall_pose, poses, 0, 0) \
    X(uint, near_walls, 0, 0) \
    X(float4, facets, 0, 0) \
    X(uint, wall_impulses, 0, 0) \
    X(yielding_wall, yielding, 0, 0) \
    X(uint, patches, 0, 0) \
    X(counting_plane, counting_planes, 0, 0) \
    X(measure_request, measuring, 0, 0) \
    X(grid_level, levels, 0, 0) \
    X(uchar, marks, 0, 0) \
    X(uint, buckets, 0, 0) \
    X(uint, state, 4 * COLUMNS, 4 * COLUMNS) \
    X(uint, optional, 0, 0)        /* the optional columns, in slices as the state is */ \
    X(uint, sorted_optional, 0, 0) \
    X(uint, large_pool, 4 * COLUMNS, 4 * COLUMNS) \
    X(uint, small_pool, 16, 16) \
    X(uint, history_pool, 0, 128) \
    X(float4, anchors, 16, 16)     /* where a sphere was when lists were built, and its reach from there */ \
    X(uint, identities, 8, 8)      /* ids, then inverse masses: dense copies, for partners to read */ \
    X(uint, counts, 12, 12)        /* of neighbours, of contacts, and of walls nearby */ \
    X(uint, rows, 1, 2)            /* the first of each slice, of each kind; then each chunk's pairs */ \
    X(uint, neighbours, 0, 0) \
    X(uint, wall_contacts, 0, 0)   /* the force solver's, in rows as packed history has them */ \
    X(uint, pairs, 0, 0)           /* only under the force solver */ \
    X(uint, pair_marks, 0, 0)      /* these two only there, and only on a CPU */ \
    X(float4, balls, 0, 0) \
    X(float4, paths, 16 * PATH_PLANES, 0) \
    X(uint, chains, 24, 0)         /* a plane for each chain in world.h */ \
    X(uchar, flags, 7, 0)          /* a plane for each flag in world.h */ \
    X(uint, movers, 4 * MOVER_COLUMNS, 0) \
    X(uint, blows, 0, 0)           /* two planes of records, then rows as the contacts have them */ \
    X(uint, places, 4, 0)          /* once regrouped, the spheres in the order of the grid */ \
    X(float4, stray_balls, 0, 0) \
    X(uint, strays, 0, 0) \
    X(uint2, links, 0, 0) \
    X(uint, contacts, 0, 0) \
    X(uint, odd_history, 0, 0) \
    X(uint, pulls, 0, 0) \
    X(float8, net_loads, 0, 0)     /* only where sums are apart from integration */ \
    X(uint, clumps, 0, 0) \
    X(uint, bonds, 0, 0) \
    X(uint, pair_bonds, 0, 0)      /* beside `pairs`: the word of `bonds` that holds the allowance */ \
    X(halo_head, halo, 0, 0) \
    X(uint, found, 0, 0)

// Arrays that are never needed at the same time borrow from the same pool. A row has the type, the name, the pool and
// when the array is alive. A sort leaves the sorted state in the large pool, and the host then swaps that with `state`.
#define BORROWED(X) \
    X(uint, sorted_state, large_pool)           /* in a sort */ \
    X(uint, draft_lists, large_pool)            /* while lists are made, regrouped or ordered */ \
    X(float4, rule_records, large_pool)         /* at the start of an impulse step with rules */ \
    X(float4, bodies, large_pool)               /* in the rest of an impulse step */ \
    X(uint, slots_by_id, large_pool)            /* while the impulse solver is measured */ \
    X(uint, springs, large_pool)                /* under the force solver, between sorts */ \
    X(uint, sort_arrays, small_pool)            /* in a sort */ \
    X(float4, proposals, small_pool)            /* in an impulse step */ \
    X(float4, predicted_velocities, small_pool) /* under the force solver, between sorts */ \
    X(uint, heat_tables, measuring)             /* these two while heat is conducted */ \
    X(uint, heat_network, found) \
    X(uint, parcels, found)                     /* while spheres move between ranks */ \
    X(uint, even_history, history_pool)           /* under the impulse solver always; else through a sort */ \
    X(float4, force_records, history_pool)      /* under the force solver, between sorts */

#define LIST_STAGES(X) \
    X(mark_extent) X(clear_buckets) X(hash_spheres) X(sum_buckets) X(spread_sums) X(order_spheres) X(move_spheres) \
    X(list_neighbours) X(allot_rows) X(weigh_spheres) X(rank_by_weight) X(move_counts) X(move_lists) X(order_neighbours)
#define PATH_STAGES(X) X(begin_paths) X(link_strays) X(find_touching)
#define SUMMING_STAGES(X) X(screen_paths) X(search_impacts) X(collide_pairs) X(settle_and_measure) X(finish_paths)
#define IMPULSE_STAGES(X) X(gather_contacts) X(audit_overlaps) X(end_step)
#define FEW_STAGES(X) X(few_rounds) X(few_contacts) X(few_suspects)
#define BLOW_STAGES(X) X(begin_blows) X(pass_blows) X(end_blows)
#define RECORD_STAGES(X) X(write_neighbour_records) X(end_records)
#define SPRING_STAGES(X) X(count_walls) X(unpack_springs) X(count_springs) X(pack_springs) X(find_pressed)
#define APART_STAGES(X) X(sum_forces) X(integrate_loads)
#define CLUMP_STAGES(X) X(order_clumps) X(enrol_members) X(move_clumps)
#define BOND_STAGES(X) X(find_nodes) X(attach_bonds) X(load_bonds)
#define HEAT_STAGES(X) X(write_heat_records) X(link_loaded) X(find_conductances) X(level_clumps) X(conduct_heat)
#define HALO_STAGES(X) X(list_border) X(pack_parcels) X(place_parcels) X(lead_with_border) X(follow_border) \
    X(write_letters) X(read_letters)
#define MACHINE_STAGES(X) X(yield_walls) X(load_patches_of_facets)
#define SHAPE_STAGES(X) X(mark_near_walls) X(meet_shapes)
// clang-format on

// One step of the impulse solver, after begin_paths. RUN(stage, phase) runs a stage, RUN##_FOR_SHAPES does so if there
// are any shapes, RUN##_YIELDING runs yield_walls if any yield, and RUN##_FOR_FEW if `takes_few` is set. The step has
// its blows, if any, between its start and its finish, which is then resumed.
#define IMPULSE_START(RUN, set)                                                                                        \
    for (uint32_t turn = 0; turn < (set).rounds + (!(set).takes_few || (set).rounds == IMPACT_ROUNDS); turn++) {       \
        RUN(link_strays, turn);                                                                                        \
        RUN##_FOR_SHAPES(meet_shapes, turn);                                                                           \
        if (turn == 0 && (set).lanes == 1)                                                                             \
            RUN(screen_paths, 0);                                                                                      \
        RUN(search_impacts, turn);                                                                                     \
        if (turn < (set).rounds)                                                                                       \
            RUN(collide_pairs, turn);                                                                                  \
        if (turn < (set).rounds)                                                                                       \
            RUN##_YIELDING(YIELD_ROUND, turn);                                                                         \
        if (turn < (set).rounds && (set).has_heavy)                                                                    \
            RUN(serve_followers, turn);                                                                                \
    }                                                                                                                  \
    RUN##_FOR_FEW(few_rounds, 0);                                                                                      \
    RUN(count_contacts, 0);                                                                                            \
    if (!(set).omits_contacts)                                                                                         \
        RUN(gather_contacts, 0);                                                                                       \
    RUN##_YIELDING(YIELD_CONTACTS, 0)
#define IMPULSE_FINISH(RUN, set, is_resumed, is_last, advance_phase)                                                   \
    for (uint32_t turn = 0; turn < (set).substeps && !(set).omits_contacts; turn++) {                                  \
        if ((set).lanes == 1 && !substep_measures(&(set), is_last, turn))                                              \
            RUN(settle_contacts, turn);                                                                                \
        else                                                                                                           \
            RUN(settle_and_measure, turn);                                                                             \
        RUN##_YIELDING(YIELD_SUBSTEP, turn);                                                                           \
    }                                                                                                                  \
    RUN##_FOR_FEW(few_contacts, is_resumed);                                                                           \
    RUN(finish_paths, 0);                                                                                              \
    if (!(set).omits_audit) {                                                                                          \
        RUN(link_strays, AUDIT_ROUND);                                                                                 \
        RUN##_FOR_SHAPES(meet_shapes, AUDIT_ROUND);                                                                    \
        RUN(audit_overlaps, 0);                                                                                        \
    }                                                                                                                  \
    RUN##_FOR_FEW(few_suspects, 0);                                                                                    \
    if (!(set).takes_few)                                                                                              \
        RUN(end_step, 0);                                                                                              \
    RUN(advance_spheres, advance_phase)

// advance_spheres is told the step's number in the batch, and whether it also does the next step's begin_paths.
#define ADVANCE_PHASE(step, begins_next) (2 * (step) + (begins_next))

// Whether a sub-step needs settle_and_measure. A call's last step measures the walls' loads, and at its end the strain.
static inline bool substep_measures(const settings *set, bool is_last_step, uint32_t turn) {
    return set->parts > 1 || (set->measures_walls && (set->totals_walls || is_last_step)) ||
           (is_last_step && turn + 1 == set->substeps);
}

// `asked` is the number of the pass that the previous pass requested, which it does only if it has not converged.
static inline bool is_pass_due(uint32_t asked, uint32_t pass) {
    return asked == pass;
}

// A pair's history lies in so many records of four floats.
#define SPRING_RECORDS(columns) (((columns) + 3) / 4)

// How far from its centre a sphere can have a contact. A soft one needs room only for rounding.
FORMULA real listed_reach(bool is_soft, real radius, real pull, real dt) {
    return is_soft ? REAL(1.00001) * radius : reach_of(radius, pull, dt);
}

// How many sums there are at a depth of the scan over `buckets` counts.
static inline uint32_t sums_at(uint32_t buckets, uint32_t depth) {
    for (; depth; depth--)
        buckets = (buckets + SCAN_GROUP - 1) / SCAN_GROUP;
    return buckets;
}

// Where they start in the bucket array.
static inline uint32_t first_sum_at(uint32_t buckets, uint32_t depth) {
    uint32_t first = 0;
    for (uint32_t above = 0; above < depth; above++)
        first += sums_at(buckets, above);
    return first;
}

#endif
