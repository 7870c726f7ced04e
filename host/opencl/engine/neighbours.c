// Shaping the grid, sorting the spheres and building their lists. Nothing chosen here changes a result: only its cost.
#include "model/extremes.h"
#include "opencl/engine/ranks/ranks.h"

#include <stdlib.h>

enum {
    REBUILDS_PER_SURVEY = 8,
    REGROUPED_LIFE = 12, // steps that repay regrouping a gas of rigid spheres
};

static int size_of(const engine *self, double radius) {
    return ilogb(self->top_radius / radius);
}

// Radii within a factor of two share a level. Once all levels are in use, a new size joins the nearest.
uint32_t level_for(const engine *self, double radius) {
    const int size = self->set.level_count > 1 ? size_of(self, radius) : 0;
    uint32_t nearest = 0;
    for (uint32_t level = 1; level < self->set.level_count; level++)
        if (abs(self->bands[level].size - size) < abs(self->bands[nearest].size - size))
            nearest = level;
    return nearest;
}

static band *band_for(engine *self, double radius, bool is_new) {
    settings *set = &self->set;
    band *own = &self->bands[level_for(self, radius)];
    if (is_new && (!set->level_count || own->size != size_of(self, radius)) && set->level_count < MAX_LEVELS) {
        own = &self->bands[set->level_count++];
        *own = (band){.size = size_of(self, radius)};
    }
    return own;
}

void admit_to_grid(engine *self, const model *world, const prill_sphere *sphere, bool is_new) {
    settings *set = &self->set;
    band *own = band_for(self, sphere->radius, is_new);
    const double pull = sphere->fixed ? 0 : length3(model_own_acceleration(world, sphere));
    own->count += is_new;
    own->radius = greatest(own->radius, sphere->radius);
    own->pull = greatest(own->pull, pull);
    own->bulk = greatest(own->bulk, buoyant_share(1, sphere->radius, sphere_inverse_mass(sphere)));
    self->is_pulled |= pull > 0;
    self->has_fixed |= sphere->fixed;
    set->has_accelerations |= length3(sphere->acceleration) > 0;
}

// A sphere's level goes with it from rank to rank, so all have the same bands. Their sizes are settled first.
static void share_bands(engine *self, const model *world) {
    communicator *ranks = world->ranks;
    double radii[MAX_LEVELS] = {0};
    for (uint32_t level = 0; level < self->set.level_count; level++)
        radii[level] = self->bands[level].radius;
    const double *all = ranks->gather(ranks, radii, sizeof radii);
    self->set.level_count = 0;
    for (size_t k = 0; k < (size_t)ranks->size * MAX_LEVELS; k++)
        if (all[k] > 0)
            band_for(self, all[k], true);
    for (size_t i = 0; i < world->spheres.count; i++)
        admit_to_grid(self, world, &world->spheres.items[i], true);
    for (band *own = self->bands; own < self->bands + self->set.level_count; own++) {
        double most[] = {own->radius, own->pull, own->bulk};
        ranks_take_greatest(ranks, most, COUNT_OF(most));
        *own = (band){ranks_total(ranks, own->count), own->size, .radius = most[0], .pull = most[1], .bulk = most[2]};
    }
    self->is_pulled = ranks_any(ranks, self->is_pulled);
    self->has_fixed = ranks_any(ranks, self->has_fixed);
    self->set.has_accelerations = ranks_any(ranks, self->set.has_accelerations);
}

// The first skin suits the spheres' present speed. An empty world plans for the sizes that it has had, since such
// spheres may be added without another upload.
void plan_lists(engine *self, const model *world) {
    const range radii = extremes_in_all(world) ? lifetime_radii(world) : world->radii;
    double speeds = 0;
    self->top_radius = radii.greatest;
    self->set.level_count = self->set.has_accelerations = 0;
    self->is_pulled = length3(world->gravity) > 0 || self->set.has_pulls || self->set.is_wet;
    self->set.sums_virial = model_is_bounded(world);
    for (size_t i = 0; i < world->spheres.count; i++) {
        const prill_sphere *sphere = &world->spheres.items[i];
        admit_to_grid(self, world, sphere, true);
        speeds += least(length3(sphere->velocity) * world->dt, sphere->radius);
    }
    if (world->ranks)
        share_bands(self, world);
    const double travel = ranks_greatest(world->ranks, ratio(speeds, (double)world->spheres.count));
    choose_first_skin(self, radii.least / self->unit.length, travel / self->unit.length);
    self->lists_are_stale = true;
    self->rebuilds = self->list_life = self->planned_life = 0;
}

// No anchor of a level reaches further than this, whichever way its own acceleration points.
static void measure_bands(engine *self) {
    const model *world = self->walls.world;
    self->fullest_level = 0;
    for (uint32_t level = 0; level < self->set.level_count; level++) {
        band *own = &self->bands[level];
        const double share = greatest(1, model_displaced_mass(world) * own->bulk - 1); // of gravity, up or down
        const double reach =
            listed_reach(self->set.is_soft, own->radius, share * length3(world->gravity) + own->pull, world->dt);
        own->reach = reach / self->unit.length + self->set.extra_reach;
        if (own->count > self->bands[self->fullest_level].count)
            self->fullest_level = level;
    }
}

static double cell_size(const engine *self, uint32_t level) {
    return 2.0001 * (self->bands[level].reach + self->set.skin);
}

static prill_status survey_extent(engine *self, prill_error *error) {
    const uint32_t fullest = self->fullest_level;
    uint8_t marks[3][EXTENT_MARKS] = {0};
    self->surveyed = self->present;
    self->set.marks_per_length = (float)(1 / cell_size(self, fullest));
    settings_changed(self);
    TRY(buffer_write(&self->device, BUFFER(self, marks), marks, sizeof marks, error));
    TRY(launch_stage(self, STAGE_mark_extent, 0, error));
    TRY(buffer_read(&self->device, BUFFER(self, marks), marks, sizeof marks, error));
    for (int axis = 0; axis < 3; axis++) {
        self->extent[axis] = 0;
        for (int k = 0; k < EXTENT_MARKS; k++)
            self->extent[axis] += marks[axis][k] * cell_size(self, fullest);
    }
    return PRILL_OK;
}

// On a periodic axis the cells must wrap a whole number of times in a period.
static void fit_axis(grid_level *shape, int axis, double wanted, double size, double period) {
    const double whole = clamped(floor(period / size), 1, 0x1p20);
    const double folds = floor(whole / least(wanted, whole));
    const double cells = period > 0 ? least(floor(whole / folds), wanted) : wanted;
    shape->cells[axis] = (uint32_t)cells;
    shape->cells_per_length[axis] = (float)(period > 0 ? cells * floor(whole / cells) / period : 1 / size);
}

static grid_level shape_level(const engine *self, uint32_t level) {
    const double size = cell_size(self, level);
    const double most =
        self->max_buckets ? self->max_buckets : 2 * least((double)self->bands[level].count, (double)self->present) + 8;
    double wanted[3];
    for (int axis = 0; axis < 3; axis++) {
        const double period = self->set.period[axis];
        const bool fills_period = period > 0 && self->extent[axis] > 0.45 * period;
        wanted[axis] = clamped(fills_period ? floor(period / size) : ceil(self->extent[axis] / size) + 2, 1, 0x1p20);
    }
    wanted[2] = self->set.depth_axis > 0 ? wanted[2] : 1;
    while (wanted[0] * wanted[1] * wanted[2] > most) {
        const int longest = wanted[2] >= fmax(wanted[0], wanted[1]) ? 2 : wanted[1] >= wanted[0] ? 1 : 0;
        wanted[longest] = floor(wanted[longest] / 2);
    }
    grid_level shape = {.reach = (float)(size / 2.00005)};
    for (int axis = 0; axis < 3; axis++)
        fit_axis(&shape, axis, wanted[axis], size, self->set.period[axis]);
    return shape;
}

static uint32_t scan_depth(uint32_t buckets) {
    uint32_t depth = 1;
    while (sums_at(buckets, depth) > 1)
        depth++;
    return depth;
}

// Any image but the nearest starts half a period away. Two spheres that keep within their anchors' reaches cover at
// most twice those reaches, travel and contact together.
static bool is_narrow_for(const engine *self, double reach) {
    return sqrt((double)self->set.shortest_period_squared) / 2 <= 1.01 * 4 * reach;
}

static prill_status shape_grid(engine *self, prill_error *error) {
    grid_level levels[MAX_LEVELS] = {0};
    uint32_t buckets = 0;
    self->set.is_narrow = false;
    for (uint32_t level = 0; level < self->set.level_count; level++) {
        levels[level] = shape_level(self, level);
        levels[level].first_bucket = buckets;
        self->set.is_narrow |= is_narrow_for(self, levels[level].reach);
        buckets += levels[level].cells[0] * levels[level].cells[1] * levels[level].cells[2];
    }
    self->set.bucket_count = ++buckets; // the last holds the removed spheres
    const size_t words = first_sum_at(buckets, scan_depth(buckets)) + 1;
    TRY(buffer_reserve(&self->device, BUFFER(self, buckets), 4 * words, error));
    settings_changed(self);
    return buffer_write(&self->device, BUFFER(self, levels), levels, sizeof levels, error);
}

static void swap_buffers(buffer *one, buffer *other) {
    const buffer kept = *one;
    *one = *other;
    *other = kept;
}

void swap_states(engine *self) {
    swap_buffers(BUFFER(self, state), BUFFER(self, sorted_state));
    swap_buffers(BUFFER(self, optional), BUFFER(self, sorted_optional));
    settings_changed(self);
}

static prill_status move_spheres(engine *self, prill_error *error) {
    TRY(launch_over(self, STAGE_move_spheres, 0, self->set.stored, error));
    swap_states(self);
    return PRILL_OK;
}

static prill_status order_spheres(engine *self, prill_error *error) {
    const uint32_t buckets = self->set.bucket_count;
    TRY(launch_over(self, STAGE_clear_buckets, 0, buckets, error));
    TRY(launch_over(self, STAGE_hash_spheres, 0, self->set.stored, error));
    for (uint32_t depth = 0; depth < scan_depth(buckets); depth++)
        TRY(launch(self, STAGE_sum_buckets, depth, sums_at(buckets, depth + 1), error));
    for (uint32_t depth = scan_depth(buckets) - 1; depth-- > 0;)
        TRY(launch_over(self, STAGE_spread_sums, depth, sums_at(buckets, depth), error));
    return launch_over(self, STAGE_order_spheres, 0, self->set.stored, error);
}

static prill_status sort_spheres(engine *self, prill_error *error) {
    TRY(order_spheres(self, error));
    self->set.count = (uint32_t)round_up(self->present || !ranks_of(self) ? self->present : 1, self->slice);
    if (!self->uncollected) // the removed spheres now come last, and the host needs nothing more of them
        self->set.stored = self->set.count;
    settings_changed(self);
    return move_spheres(self, error);
}

// The batch may halt before it comes here, so this changes nothing on the host but which buffer holds the state.
prill_status queue_rebuild(engine *self, prill_error *error) {
    TRY(order_spheres(self, error));
    TRY(move_spheres(self, error));
    QUEUE(list_neighbours, DRAFTING);
    QUEUE(allot_rows, NEIGHBOUR_ROWS);
    QUEUE(list_neighbours, FILLING);
    return PRILL_OK;
}

// The count of rows of this kind must be zero on the device.
prill_status allot_rows(engine *self, enum rows kind, size_t *rows, prill_error *error) {
    QUEUE(allot_rows, kind);
    TRY(read_control(self, error));
    *rows = self->last.rows[kind];
    return PRILL_OK;
}

prill_status move_with_lists(engine *self, size_t *rows, prill_error *error) {
    const size_t old_rows = *rows;
    TRY(move_spheres(self, error));
    QUEUE(move_counts, 0);
    TRY(reset_control(self, 0, error));
    TRY(allot_rows(self, NEIGHBOUR_ROWS, rows, error));
    TRY(reserve_drafts(self, old_rows, error));
    TRY(buffer_copy(&self->device, BUFFER(self, neighbours), BUFFER(self, draft_lists), 4 * old_rows * self->slice,
                    error));
    TRY(reserve_neighbours(self, *rows, error));
    return launch_stage(self, STAGE_move_lists, 0, error);
}

// See regroup.cl. The second move brings the large pool, which may have grown, back to its place.
static prill_status regroup(engine *self, size_t *rows, prill_error *error) {
    QUEUE(weigh_spheres, 0);
    TRY(launch_over(self, STAGE_rank_by_weight, 0, self->set.stored, error));
    return move_with_lists(self, rows, error);
}

// Regrouping serves the stages whose lanes follow lists.
static bool repays_regrouping(const engine *self) {
    if (self->set.is_soft)
        return !uses_pairs(self) || self->has_pair_rules;
    return self->is_pulled || self->list_life >= REGROUPED_LIFE;
}

prill_status refresh_neighbours(engine *self, prill_error *error) {
    if (!self->lists_are_stale)
        return PRILL_OK;
    TRY(pack_springs(self, error));
    TRY(reset_control(self, 0, error));
    list_cell(self);
    measure_bands(self);
    if (ranks_of(self))
        TRY(share_out(self, error));
    choose_chunk(self);
    if (self->rebuilds++ % REBUILDS_PER_SURVEY == 0 || self->present > self->surveyed + self->surveyed / 4)
        TRY(survey_extent(self, error));
    self->set.is_regrouped = repays_regrouping(self);
    TRY(shape_grid(self, error));
    TRY(sort_spheres(self, error));
    QUEUE(list_neighbours, DRAFTING);
    size_t rows;
    TRY(allot_rows(self, NEIGHBOUR_ROWS, &rows, error));
    TRY(reserve_neighbours(self, rows, error));
    self->mean_neighbours = ratio((double)rows * self->slice, self->set.count);
    self->lists_are_stale = false;
    self->list_age = 0;
    QUEUE(list_neighbours, FILLING);
    if (self->set.is_regrouped)
        TRY(regroup(self, &rows, error));
    if (ranks_of(self))
        TRY(lay_routes(self, &rows, error));
    TRY(upload_held_bonds(self, error));
    TRY(mark_near_walls(self, error));
    if (orders_lists(self))
        QUEUE(order_neighbours, 0);
    return self->set.is_soft ? unpack_springs(self, rows, error) : PRILL_OK;
}
