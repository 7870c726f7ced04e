// The device's screen must list every pair that meets, at every width, and must hand over to the host where floats or a
// grid do not suit. Brute force judges small crowds, and the host's screen large ones.
#include "support/meeters.h"

#include "meeting/device_screen.h"
#include "meeting/order.h"

#include <stdlib.h>
#include <string.h>

enum { SMALL = 613, LARGE = 12007, WIDTHS = 3 }; // primes, which fill no block of lanes
static const uint32_t LANES[WIDTHS] = {1, 8, 16};

typedef struct rig {
    device_meeter *meeter;
    device_screen *screen;
} rig;

static prill_mover crowd[LARGE];

#define MUST(call) cr_assert_eq((call), PRILL_OK, "%s", error.message)

static rig open_rig(uint32_t lanes) {
    rig opened;
    prill_error error;
    MUST(device_meeter_open(NULL, lanes, &opened.meeter, &error));
    MUST(device_screen_open(opened.meeter, &opened.screen, &error));
    return opened;
}

static void close_rig(rig opened) {
    device_screen_close(opened.screen);
    device_meeter_close(opened.meeter);
}

// Each of these changes the i-th sphere of a gas.

static void keep(prill_mover *sphere, int i) {
    (void)sphere, (void)i;
}

// The largest are beyond the coarsest level of the grid.
static void mix_sizes(prill_mover *sphere, int i) {
    sphere->radius *= i % 3 == 0 ? 0 : i % 50 == 1 ? 1 << (i / 50 % 4) : 1;
    if (i < 4)
        *sphere = (prill_mover){.position = {1e5, 0, 0}, sphere->velocity, .radius = 1e5 - 1};
}

static void add_bullets(prill_mover *sphere, int i) {
    sphere->velocity = scale3(sphere->velocity, i % 50 == 1 ? 1000 : 1);
    sphere->acceleration = scale3(sphere->acceleration, i % 50 == 2 ? 1e9 : 1);
}

// Each is thrown out and pulled back, so a chord through the whole time would miss its path by far.
static void bend_paths(prill_mover *sphere, int i) {
    (void)i;
    sphere->acceleration = scale3(sphere->velocity, -0.8);
    sphere->velocity = scale3(sphere->velocity, 4);
}

static void fall_far_away(prill_mover *sphere, int i) {
    (void)i;
    sphere->position = add3(sphere->position, make3(1e12, -1e9, 0));
    sphere->velocity.y += 1e7;
    sphere->acceleration.z -= 1e9;
}

static void gather_in_clusters(prill_mover *sphere, int i) {
    sphere->position = add3(scale3(sphere->position, 0.5), make3(i % 7 * 1024, i % 7 % 3 * 3000, 0));
}

static void part_clusters_beyond_floats(prill_mover *sphere, int i) {
    sphere->position.x += i % 3 * 1e10;
}

// Too few to hand the crowd over, and so far that a float cannot tell them apart.
static void send_a_few_far(prill_mover *sphere, int i) {
    if (i % 40 == 0)
        sphere->position = add3(scale3(sphere->position, 0.3), make3(3e7, -5e7, 7e7));
}

static void send_one_out_of_range(prill_mover *sphere, int i) {
    sphere->acceleration.x = i == 5 ? 1e200 : sphere->acceleration.x;
}

static void flatten(prill_mover *sphere, int i) {
    (void)i;
    sphere->position = make3(4 * sphere->position.x, 4 * sphere->position.y, 0);
    sphere->velocity.z = sphere->acceleration.z = 0;
}

// Rows of spheres that touch exactly. At the last moment a sliding layer grazes the next.
static void set_on_lattice(prill_mover *sphere, int i) {
    const int column = i % 10, row = i / 10 % 10, layer = i / 100;
    *sphere =
        (prill_mover){{column, 8 * row + 2.5 * (layer % 2), layer}, .velocity.y = layer % 2 * -0.25, .radius = 0.5};
}

// Twos of points, far smaller than a float's rounding, that pass exactly through each other.
static void cross_points(prill_mover *sphere, int i) {
    const real3 place = i % 2 ? add_scaled3(sphere[-1].position, sphere[-1].velocity, i / 2 % 11)
                              : make3(i % 37 * 100003, i % 41 * 100019, i % 43 * 100043);
    const real3 velocity = make3(i % 5 - 2, i % 7 - 3, i % 2);
    *sphere = (prill_mover){add_scaled3(place, velocity, -(i / 2 % 11)), velocity, .radius = 0};
}

// All arrive together at the end, so a late slice has more pairs than there is room for.
static void implode(prill_mover *sphere, int i) {
    (void)i;
    sphere->position = scale3(sphere->position, 4);
    sphere->velocity = scale3(sphere->position, -0.095);
    sphere->acceleration = make3(0, 0, 0);
}

static void shrink_units(prill_mover *sphere, int i) {
    (void)i;
    *sphere = in_units(*sphere, 1e-50, 1);
}

static void swell_units(prill_mover *sphere, int i) {
    (void)i;
    *sphere = in_units(*sphere, 1e50, 1);
}

typedef enum share { ALL, PART, NONE, ANY } share; // of the time, that the device screens

typedef struct awkward_crowd {
    const char *name;
    void (*change)(prill_mover *sphere, int i);
    double until;
    share on_device; // when small
    bool is_also_large;
} awkward_crowd;

static const awkward_crowd CROWDS[] = {
    {"a gas", keep, 10, ALL, true},
    {"one instant", keep, 0, ALL, true},
    {"a long time", keep, 1e12, ANY, false},
    {"the longest time", keep, DBL_MAX, NONE, false},
    {"mixed sizes", mix_sizes, 10, ALL, true},
    {"bullets", add_bullets, 10, ALL, true},
    {"bent paths", bend_paths, 10, ALL, true},
    {"a far fall", fall_far_away, 10, ALL, true},
    {"clusters", gather_in_clusters, 10, ALL, true},
    {"far clusters", part_clusters_beyond_floats, 10, NONE, false},
    {"a few far", send_a_few_far, 10, ALL, true},
    {"one out of range", send_one_out_of_range, 10, NONE, false},
    {"a sheet", flatten, 10, ALL, true},
    {"a lattice", set_on_lattice, 10, ALL, false},
    {"points", cross_points, 10, ANY, false},
    {"an implosion", implode, 10, PART, false},
    {"small units", shrink_units, 10, ALL, false},
    {"huge units", swell_units, 10, ALL, false},
};

static void make_crowd(const awkward_crowd *kind, uint32_t count) {
    fill_with_gas(crowd, count);
    for (uint32_t i = 0; i < count; i++)
        kind->change(&crowd[i], (int)i);
}

static int by_indices(const void *left, const void *right) {
    const prill_encounter *a = left, *b = right;
    return a->first != b->first ? (a->first > b->first) - (a->first < b->first)
                                : (a->second > b->second) - (a->second < b->second);
}

static encounter_array ask_every_pair(uint32_t count, double until) {
    encounter_array found = {0};
    for (uint32_t first = 0; first < count; first++)
        for (uint32_t second = first + 1; second < count; second++) {
            prill_meeting answer;
            if (prill_meet(&(prill_mover_pair){crowd[first], crowd[second]}, until, &answer, NULL) != PRILL_OK ||
                (answer.meets && ARRAY_PUSH(found, ((prill_encounter){first, second, 0}), NULL) != PRILL_OK))
                abort();
        }
    return found;
}

static encounter_array ask_the_host(uint32_t count, double until) {
    encounter_array found = {0};
    prill_error error;
    MUST(crowd_screen(&(screening){crowd, count, .until = until, .candidates = &found}, &error));
    const pair_batch batch = {found.count, until, .crowd = crowd, found.items};
    MUST(batch_decide(&batch, (item_range){0, found.count}, &(meeting_tally){0}, &error));
    MUST(keep_meetings_in_order(&found, NULL, &error));
    return found;
}

static share expect_none_lost(rig on, const awkward_crowd *kind, uint32_t count, const encounter_array *wanted) {
    encounter_array listed = {0};
    screening job = {crowd, count, .until = kind->until, .candidates = &listed};
    prill_error error;
    MUST(screen_on_device(on.screen, &job, &error));
    const share done = job.is_done ? ALL : job.start > 0 ? PART : NONE;
    MUST(crowd_screen(&job, &error));
    cr_assert(wanted->count >= count / 20 && listed.items, "%s: only %zu pairs meet", kind->name, wanted->count);
    qsort(listed.items, listed.count, sizeof *listed.items, by_indices);
    size_t lost = 0, malformed = 0;
    for (size_t i = 0; i < wanted->count; i++)
        lost += !bsearch(&wanted->items[i], listed.items, listed.count, sizeof *listed.items, by_indices);
    for (size_t i = 0; i < listed.count; i++)
        malformed += listed.items[i].first >= listed.items[i].second || listed.items[i].second >= count;
    cr_expect(!lost && !malformed, "%s, %u lanes: %zu of %zu lost, %zu malformed", kind->name,
              device_meeter_info(on.meeter)->lanes, lost, wanted->count, malformed);
    free(listed.items);
    return done;
}

static void screen_each_crowd(uint32_t count, encounter_array (*oracle)(uint32_t, double)) {
    rig rigs[WIDTHS];
    for (int i = 0; i < WIDTHS; i++)
        rigs[i] = open_rig(LANES[i]);
    for (const awkward_crowd *kind = CROWDS; kind < CROWDS + COUNT_OF(CROWDS); kind++) {
        if (count == LARGE && !kind->is_also_large)
            continue;
        make_crowd(kind, count);
        const encounter_array wanted = oracle(count, kind->until);
        for (int i = 0; i < WIDTHS; i++) {
            const share done = expect_none_lost(rigs[i], kind, count, &wanted);
            const bool is_expected = count == LARGE ? done != NONE : kind->on_device == ANY || done == kind->on_device;
            cr_expect(is_expected, "%s: share %d", kind->name, done);
        }
        free(wanted.items);
    }
    for (int i = 0; i < WIDTHS; i++)
        close_rig(rigs[i]);
}

Test(screen, awkward_crowds_lose_no_pair_that_brute_force_finds) {
    screen_each_crowd(SMALL, ask_every_pair);
}

Test(screen, large_awkward_crowds_lose_no_pair_that_the_host_finds) {
    screen_each_crowd(LARGE, ask_the_host);
}

// In a row of spheres that overlap, only neighbours meet.
Test(screen, every_count_from_none_to_two_blocks_of_lanes_is_screened) {
    for (int width = 0; width < WIDTHS; width++) {
        const rig on = open_rig(LANES[width]);
        for (uint32_t count = 0; count < 35; count++) {
            encounter_array listed = {0};
            screening job = {crowd, count, .until = 1, .candidates = &listed};
            prill_error error;
            MUST(screen_on_device(on.screen, &job, &error));
            cr_expect(job.is_done || count < 2);
            cr_expect_eq(listed.count, count ? count - 1 : 0);
            for (size_t i = 0; i < listed.count; i++)
                cr_expect_eq(listed.items[i].second, listed.items[i].first + 1);
            free(listed.items);
            crowd[count] = (prill_mover){.position.y = count, .radius = 0.6};
        }
        close_rig(on);
    }
}

// Half of the spheres are a fast gas, which needs many slices. The rest stay in clumps of ten, far from it.
Test(screen, pairs_that_touch_throughout_do_not_pile_up_slice_by_slice) {
    enum { HALF = 3000 };
    fill_with_gas(crowd, HALF);
    for (int i = 0; i < HALF; i++) {
        const int clump = i / 10;
        crowd[i].radius = 0.01;
        crowd[i].velocity = scale3(crowd[i].velocity, 3);
        crowd[HALF + i] = (prill_mover){{1000 + 50 * clump, 0, 0}, crowd[i - i % 10].velocity, .radius = 0.01};
    }
    const rig on = open_rig(0);
    encounter_array listed = {0};
    screening job = {crowd, 2 * HALF, .until = 10, .candidates = &listed};
    prill_error error;
    MUST(screen_on_device(on.screen, &job, &error));
    cr_expect(job.is_done);
    cr_expect(listed.count >= HALF / 10 * 45 && listed.count < 9 * 2 * HALF, "%zu are listed", listed.count);
    free(listed.items);
    close_rig(on);
}

// The candidates are several chunks, each of several pieces.
static encounter_array meet_on_threads(uint32_t lanes, size_t threads, meeting_tally *tally) {
    const rig on = open_rig(lanes);
    thread_pool *pool = device_meeter_threads(on.meeter);
    thread_pool_start(pool, threads);
    encounter_array found = {0};
    prill_error error;
    MUST(screen_on_device(on.screen, &(screening){crowd, LARGE, .until = 10, .candidates = &found}, &error));
    cr_expect_gt(found.count, 70000);
    MUST(device_meet(on.meeter, &(pair_batch){found.count, 10, .crowd = crowd, found.items}, tally, &error));
    MUST(keep_meetings_in_order(&found, pool, &error));
    cr_expect_eq(thread_pool_size(pool), threads);
    close_rig(on);
    return found;
}

Test(screen, the_bits_do_not_depend_on_the_number_of_threads) {
    fill_with_gas(crowd, LARGE);
    for (size_t i = 0; i < LARGE; i++)
        crowd[i].radius *= 2;
    for (uint32_t lanes = 0; lanes < 2; lanes++) {
        meeting_tally alone = {0}, shared = {0};
        const encounter_array one = meet_on_threads(lanes, 1, &alone), many = meet_on_threads(lanes, 7, &shared);
        cr_assert_eq(one.count, many.count);
        cr_expect_eq(memcmp(one.items, many.items, one.count * sizeof *one.items), 0);
        cr_expect(alone.host_pairs > 0 && alone.host_pairs == shared.host_pairs);
        free(one.items);
        free(many.items);
    }
}
