// A kernel's view of the world, and how to reach a sphere's data in it.
#ifndef PRILL_CORE_WORLD_H
#define PRILL_CORE_WORLD_H

#include "core/records.h"
#include "layout/layout.h"

#define SLICE SLICE_FOR(LANES)
#define CHUNK (LANES == 1 ? 1u : w->set.chunk)

#if LANES == 1
#define GROUP_SHARED local
#else
#define GROUP_SHARED private
#endif

#define AS_MEMBER(type, name, rigid_bytes, soft_bytes) global type *name;
#define AS_BORROWED_MEMBER(type, name, pool) global type *name;
typedef struct {
    settings set;
    BUFFERS(AS_MEMBER)
    BORROWED(AS_BORROWED_MEMBER)

    // A soft step's kernels are told its number in the batch, so that no kernel is needed to count the steps.
    bool is_numbered;
    uint step, parity;

    uint own_item, items; // this work-item, of those that share a stage

    bool is_for_few; // the kernel is one of those for stages that have few spheres

    // Most spheres add to the tallies and energies in some stages. A work-group then sums its own first.
    bool has_group_sums;
    GROUP_SHARED uint *group_sums;
} world;

// On a CPU a work-group is one work-item. A stage must not ask OpenCL where it stands there: see STAGE_KERNEL.
#define OWN_GROUP(w) (LANES == 1 ? (uint)get_group_id(0) : (w)->own_item)
#define PLACE_IN_GROUP (LANES == 1 ? (uint)get_local_id(0) : 0u)
#define GROUP_SIZE (LANES == 1 ? (uint)get_local_size(0) : 1u)

// Every other pass over the spheres goes backwards, and so begins with those that the last one left in the cache.
FORMULA uint item_in_pass(const world *w, uint pass) {
    const uint groups = LANES == 1 ? get_num_groups(0) : w->items;
    return w->set.first_item + (pass % 2 ? groups - 1 - OWN_GROUP(w) : OWN_GROUP(w)) * GROUP_SIZE + PLACE_IN_GROUP;
}

// A stage is a function of the world, the work-item's number and a phase, such as the round.
#define STAGE(name) FORMULA void name##_stage(const world *w, uint item, uint phase)

// The first sphere of each group of lanes in a work-item's chunk.
#define FOR_BLOCKS(first, limit) FOR_CHUNK(first, limit, LANES)
#define FOR_SPHERES(sphere, limit) FOR_CHUNK(sphere, limit, 1)

// On a GPU the compiler must see that this is no loop, or it keeps what it hoists out of it in registers.
#if LANES == 1
#define FOR_CHUNK(at, limit, stride) for (uint at = item, once_##at = at < (limit); once_##at; once_##at = 0)
#else
#define FOR_CHUNK(at, limit, stride)                                                                                   \
    for (uint at = item * CHUNK, end_##at = min(at + CHUNK, (limit)); at < end_##at; at += (stride))
#endif

#define HOME(sphere) HOME_FOR(sphere, SLICE)

// Where a sphere's first entry is, in a set of rows with so many columns.
#define ROW_HOME(row, sphere, columns) ((row) * (SLICE * (columns)) + (sphere) % SLICE)

#define REALS_IN(home, column) REALS_AT(home, (column)*SLICE)
#define WORDS_IN(home, column) WORDS_AT(home, (column)*SLICE)

FORMULA real3 read3(global const uint *home, uint column) {
    return make3(REALS_IN(home, column), REALS_IN(home, column + 1), REALS_IN(home, column + 2));
}

FORMULA void write1(global uint *home, uint column, real value) {
    WORDS_IN(home, column) = as_word(value);
}

FORMULA void write3(global uint *home, uint column, real3 value) {
    write1(home, column, value.x);
    write1(home, column + 1, value.y);
    write1(home, column + 2, value.z);
}

enum { CACHE_LINE_WORDS = 16 };

FORMULA void prefetch_columns(global const uint *home, uint count) {
#pragma unroll 8
    for (uint at = 0; at < count * SLICE; at += CACHE_LINE_WORDS)
        prefetch(home + at);
    if (SLICE < CACHE_LINE_WORDS && count % 2 == 0)
        prefetch(home + (count - 1) * SLICE);
}

// A block's records, of so many floats each.
FORMULA void prefetch_records(global const void *records, uint floats) {
    prefetch_columns((global const uint *)records, floats);
}

FORMULA word gather_ids(const world *w, word spheres) {
    return gather_words(w->identities, spheres);
}

FORMULA real gather_inverse_masses(const world *w, word spheres) {
    return as_real(gather_words(w->identities + w->set.plane, spheres));
}

FORMULA global float4 *path_plane(const world *w, uint plane) {
    return w->paths + plane * w->set.plane;
}

FORMULA global float8 *path_pairs(const world *w, uint plane) {
    return (global float8 *)path_plane(w, plane);
}

FORMULA global uint *counts_of(const world *w, uint kind) {
    return w->counts + kind * w->set.plane;
}

FORMULA global uint *rows_of(const world *w, uint kind) {
    return w->rows + kind * (w->set.plane / SLICE);
}

FORMULA global uint *list_of(const world *w, uint first) {
    return w->neighbours + ROW_HOME(rows_of(w, NEIGHBOUR_ROWS)[first / SLICE], first, 1);
}

// Only a wet world has STRUCK_PARTNERS. It has a plane for each round, with the partner that each sphere struck then.
enum chain { FIRST_CLAIM, FIRST_LINK, LAST_PARTNER, FIRST_SCREENING, DUE_LISTS, STRUCK_PARTNERS = DUE_LISTS + 2 };
FORMULA global uint *chain(const world *w, uint which) {
    return w->chains + which * w->set.plane;
}

enum flag { MAY_LAST, CHANGED, PENDING, FLAGGED_LATE, ENDS_INSIDE, STIRRED };
FORMULA global uchar *flags(const world *w, uint which) {
    return w->flags + which * w->set.plane;
}

FORMULA global uint *near_plane(const world *w, uint which) {
    return w->near_walls + which * w->set.plane;
}

// One more than the number of the wall's shape, and zero for a plain wall.
FORMULA uint shape_number(const world *w, uint wall) {
    return as_uint(w->walls[wall * WALL_RECORDS + WALL_POINT].w);
}

FORMULA global const wall_shape *shape_at(const world *w, uint number) {
    return (global const wall_shape *)(w->walls + w->set.wall_count * WALL_RECORDS) + number;
}

FORMULA mask is_flagged(const world *w, uint which, uint first) {
    return to_word(BYTES_AT(flags(w, which), first)) != 0u;
}

FORMULA mask has_trait(word traits, uint trait) {
    return (traits & trait) != 0u;
}

#define SPREAD(array) make3((array)[0], (array)[1], (array)[2])

FORMULA real3 spread(float4 record) {
    return make3(record.x, record.y, record.z);
}

#define TRIANGULAR(array)                                                                                              \
    (triangular) {                                                                                                     \
        SPREAD(array), make3((array)[3], (array)[4], (array)[5])                                                       \
    }

FORMULA periods periods_of(const world *w) {
    const periods box = {SPREAD(w->set.period), SPREAD(w->set.inverse_period), (real)(w->set.shortest_period_squared),
                         w->set.deforms != 0,   SPREAD(w->set.cell.tilt),      TRIANGULAR(w->set.cell.rate)};
    return box;
}

FORMULA real3 nearest_in(const world *w, real3 separation) {
    return w->set.is_periodic ? nearest_image(separation, periods_of(w)) : separation;
}

FORMULA word material_of(word traits) {
    return traits & (uint)MATERIAL_BITS;
}

FORMULA word pair_of_materials(const world *w, word traits, word other_traits) {
    return material_of(traits) * w->set.materials + material_of(other_traits);
}

// Under the impulse solver: restitution, friction and rolling friction.
FORMULA real3 surface_between(const world *w, word traits, word other_traits) {
    return w->set.materials == 1 ? spread(w->surfaces[0])
                                 : gather_records(w->surfaces, pair_of_materials(w, traits, other_traits)).xyz;
}

FORMULA uint strays_before(const world *w, uint round) {
    uint count = 0;
    for (uint earlier = 0; earlier < round; earlier++)
        count += w->control->strays[earlier];
    return count;
}

FORMULA uint count_due(const world *w, uint round) {
    return w->control->listed[round] + w->control->joined[round];
}

FORMULA bool is_left_to_few(const world *w, uint spheres) {
    return w->set.takes_few && !w->is_for_few && spheres <= FEW;
}

// Whether this kernel has any work in a round, or in the audit. A ghost may have strayed in one that has no other.
FORMULA bool takes_round(const world *w, uint round) {
    return round == 0 || w->set.rank || (count_due(w, round) && !is_left_to_few(w, count_due(w, round)));
}

// Only for stages that come after all that add to these counters. An array in the settings must never be given a
// variable index: on a GPU every work-item would then copy the whole world into memory.
FORMULA uint overflow_of(const world *w, uint last_round) {
    const uint even_rows = w->set.contact_capacity[0], odd_rows = w->set.contact_capacity[1];
    const uint contact_rows = w->control->parity ? odd_rows : even_rows;
    const bool lacks_rounds =
        w->set.rounds < IMPACT_ROUNDS && !w->set.takes_few && w->control->listed[w->set.rounds + 1];
    return w->control->rows[NEIGHBOUR_ROWS] > w->set.list_capacity    ? LISTS_OVERFLOW
           : strays_before(w, last_round + 1) > w->set.stray_capacity ? STRAYS_OVERFLOW
           : w->control->links > w->set.link_capacity                 ? LINKS_OVERFLOW
           : w->control->facets > w->set.facet_capacity               ? FACETS_OVERFLOW
           : lacks_rounds                                             ? STAGES_OMITTED
           : w->control->rows[CONTACT_ROWS] > contact_rows            ? CONTACTS_OVERFLOW
                                                                      : RUNNING;
}

// Why a step cannot go on, once its contacts have been gathered.
FORMULA uint hold_up_of(const world *w, uint last_round) {
    const uint overflow = overflow_of(w, last_round);
    return overflow ? overflow : w->control->has_blows ? BLOWS_DUE : RUNNING;
}

FORMULA bool is_hurried(const world *w) {
    return w->set.parts >= HURRIED_PARTS;
}

// In this batch.
FORMULA uint steps_done(const world *w) {
    return w->is_numbered ? w->step : w->control->steps_done;
}

FORMULA uint parity_of(const world *w) {
    return w->is_numbered ? w->parity : w->control->parity;
}

FORMULA bool is_last_step(const world *w) {
    return steps_done(w) + 1 == w->control->steps;
}

// A step reads one of the two flags and sets the other, so no work-item sees its own launch stop.
FORMULA void stop_after_step(const world *w) {
    if (w->is_numbered)
        atomic_or(&w->control->stops[(w->step + 1) % 2], 1);
}

#endif
