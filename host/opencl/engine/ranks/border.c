// The ranks' territories, and the spheres that lie near their edges. Nothing chosen here changes a result.
#include "model/cell.h"
#include "opencl/engine/ranks/ranks.h"

#include <stdlib.h>
#include <string.h>

enum {
    SAMPLED_SPHERES = 1 << 14, // of each rank, for the cuts
    MOST_BOULDERS = 64,        // since each is tested against every sphere
    MOST_BALLS = 64,           // along one path
    SPARE_SPHERES = 16,        // by which a rank may pass its share, however small that is
    COUNTED_SHARE = 128,       // the least mean at which an imbalance is recorded
};

#define TOLERATED_IMBALANCE 1.05

// The margin is a share of the skin. It grows whenever a path outruns it, and shrinks slowly while none does.
#define LEAST_MARGIN 0.5
#define MOST_MARGIN 2.0

void begin_halo(engine *self, const model *world) {
    halo *kept = &self->halo;
    self->set.rank = world->ranks ? world->ranks->rank + 1 : 0;
    kept->map.ranks = world->ranks;
    kept->map.boxes.count = kept->outruns.count = 0;
    kept->own = world->spheres.count;
    kept->margin_share = greatest(kept->margin_share, LEAST_MARGIN);
}

void release_halo(halo *kept) {
    territories_release(&kept->map);
    release_held_bonds(&kept->bonds);
    void *const arrays[] = {kept->outruns.items,  kept->border.items,  kept->peers.items, kept->routes.items,
                            kept->slots.items,    kept->words.items,   kept->sent.items,  kept->awaited.items,
                            kept->outgoing.items, kept->incoming.items};
    for (size_t k = 0; k < COUNT_OF(arrays); k++)
        free(arrays[k]);
}

static void merge_census(void *into, const void *other) {
    census *all = into;
    const census *more = other;
    *all = (census){all->total + more->total, more->most > all->most ? more->most : all->most,
                    more->most > all->most ? more->busiest : all->busiest};
}

static double imbalance_of(const engine *self, census counted) {
    return counted.total ? (double)(counted.most * ranks_of(self)->size) / (double)counted.total : 1;
}

void take_census(engine *self) {
    halo *kept = &self->halo;
    kept->now = (census){kept->own, kept->own, ranks_of(self)->rank};
    ranks_merge(ranks_of(self), &kept->now, sizeof kept->now, merge_census);
    self->base.shares.imbalance = imbalance_of(self, kept->now);
    self->base.shares.is_counted = kept->now.total >= (uint64_t)COUNTED_SHARE * ranks_of(self)->size;
}

// No cut can part the spheres of one plane of a lattice. So what the last cut left is put up with, until things change.
bool is_unbalanced(const engine *self) {
    const census now = self->halo.now, then = self->halo.when_cut;
    const double mean = (double)now.total / ranks_of(self)->size;
    const bool has_changed = imbalance_of(self, now) > 1.02 * imbalance_of(self, then) ||
                             fabs((double)now.total - (double)then.total) > 0.02 * (double)then.total;
    return has_changed && (double)now.most > TOLERATED_IMBALANCE * mean + SPARE_SPHERES;
}

static prill_status write_request(engine *self, const border_request *request, prill_error *error) {
    halo *kept = &self->halo;
    const size_t words = sizeof *request / 4 + 4 * (size_t)request->outposts;
    TRY(ARRAY_RESERVE(kept->words, words, error));
    memcpy(kept->words.items, request, sizeof *request);
    for (size_t k = 0; k < request->outposts; k++) {
        const ball own = kept->map.outposts.items[k].covers;
        const float record[] = {(float)own.centre.x, (float)own.centre.y, (float)own.centre.z, (float)own.radius};
        memcpy(kept->words.items + sizeof *request / 4 + 4 * k, record, sizeof record);
    }
    kept->words.count = words;
    TRY(reserve_parcels(self, words + request->capacity * sizeof(border_entry) / 4, error));
    return buffer_write(&self->device, BUFFER(self, parcels), kept->words.items, 4 * words, error);
}

static prill_status list_entries(engine *self, border_request request, prill_error *error) {
    halo *kept = &self->halo;
    border_request answer = {.count = (uint32_t)(request.stride ? self->set.stored / request.stride + 1
                                                                : 2 * kept->routes.count + 2 * self->slice)};
    do {
        request.capacity = answer.count;
        TRY(write_request(self, &request, error));
        TRY(launch_over(self, STAGE_list_border, 0, self->set.stored, error));
        TRY(buffer_read(&self->device, BUFFER(self, parcels), &answer, sizeof answer, error));
    } while (answer.count > request.capacity);
    TRY(ARRAY_RESERVE(kept->border, answer.count, error));
    kept->border.count = answer.count;
    kept->history_end = answer.history_end;
    return buffer_read_at(&self->device, BUFFER(self, parcels), 4 * kept->words.count, kept->border.items,
                          answer.count * sizeof(border_entry), error);
}

prill_status list_own(engine *self, size_t stride, prill_error *error) {
    return list_entries(self, (border_request){.stride = (uint32_t)stride}, error);
}

prill_status list_border(engine *self, prill_error *error) {
    const halo *kept = &self->halo;
    const box3 inside = heartland(&kept->map);
    border_request request = {.stretch = (float)kept->map.stretch,
                              .boulder_levels = kept->boulder_levels,
                              .outposts = (uint32_t)kept->map.outposts.count};
    for (uint32_t level = 0; level < self->set.level_count; level++)
        request.padding = fmaxf(request.padding, (float)kept->paddings[level]);
    put_floats(inside.low, request.low);
    put_floats(inside.high, request.high);
    return list_entries(self, request, error);
}

static uint32_t level_of(const border_entry *entry) {
    return entry->traits >> LEVEL_SHIFT & LEVEL_BITS;
}

ball ball_of_entry(const engine *self, const border_entry *entry) {
    return upright_ball(&self->halo.map, vector_from(entry->position),
                        entry->radius + self->halo.paddings[level_of(entry)]);
}

size_t holders_of_entry(const engine *self, const border_entry *entry, uint32_t *ranks) {
    return holders_of(&self->halo.map, entry->id, ball_of_entry(self, entry), ranks);
}

// The stride is odd, since slots are ordered by their work in runs of a power of two.
static prill_status cut_anew(engine *self, prill_error *error) {
    const border_array *sample = &self->halo.border;
    TRY(list_own(self, self->halo.own / SAMPLED_SPHERES | 1, error));
    real3 *points;
    TRY(ALLOCATE(points, sample->count, error));
    for (size_t k = 0; k < sample->count; k++)
        points[k] = vector_from(sample->items[k].position);
    const prill_status status =
        territories_cut(&self->halo.map, points, sample->count, ratio((double)self->halo.own, (double)sample->count),
                        self->walls.world->dimensions, error);
    free(points);
    return status;
}

// The greatest radius that is not a boulder's.
static double usual_radius(const engine *self) {
    double usual = INFINITY;
    for (const band *own = self->bands; own < self->bands + self->set.level_count; own++) {
        size_t larger = 0;
        for (const band *other = self->bands; other < self->bands + self->set.level_count; other++)
            larger += other->radius > own->radius ? other->count : 0;
        usual = larger <= MOST_BOULDERS ? least(usual, own->radius) : usual;
    }
    return usual;
}

// Returns the radius of the largest ball that is no outpost.
static double size_balls(engine *self) {
    halo *kept = &self->halo;
    const double usual = usual_radius(self);
    const double for_bonds = 0.501 * kept->bonds.widest_gap / self->unit.length;
    double largest = 0;
    kept->head.margin = self->set.is_soft ? 0 : (float)(kept->margin_share * self->set.skin);
    kept->boulder_levels = 0;
    for (uint32_t level = 0; level < self->set.level_count; level++) {
        const band *own = &self->bands[level];
        const double radius = 1.0001 * (own->reach + self->set.skin + kept->head.margin + for_bonds);
        kept->paddings[level] = radius - own->radius / self->unit.length;
        if (own->radius > 2 * usual)
            kept->boulder_levels |= 1U << level;
        else
            largest = greatest(largest, radius);
    }
    return largest;
}

static prill_status gather_outposts(engine *self, double usual, prill_error *error) {
    halo *kept = &self->halo;
    outpost_array *all = &kept->map.outposts;
    all->count = 0;
    TRY(territories_survey(&kept->map, usual, error));
    if (kept->boulder_levels)
        TRY(list_border(self, error));
    for (size_t k = 0; kept->boulder_levels && k < kept->border.count; k++) {
        const border_entry *entry = &kept->border.items[k];
        const outpost made = {entry->id, 0, vector_from(entry->position), ball_of_entry(self, entry)};
        if (!(entry->traits & UNCOUNTED) && kept->boulder_levels >> level_of(entry) & 1)
            TRY(ARRAY_PUSH(*all, made, error));
    }
    for (size_t k = 0; k < kept->outruns.count; k++) {
        outpost made = kept->outruns.items[k];
        made.covers = upright_ball(&kept->map, made.covers.centre, made.covers.radius);
        TRY(ARRAY_PUSH(*all, made, error));
    }
    TRY(ranks_pool(ranks_of(self), ROWS_OF(*all), error));
    return territories_survey(&kept->map, usual, error);
}

prill_status draw_territories(engine *self, bool cuts_anew, prill_error *error) {
    const triangular edges = self->set.deforms ? self->listed_edges : model_edges(self->walls.world);
    territories_shape(&self->halo.map, triangular_plus((triangular){0}, edges, 1 / self->unit.length));
    if (cuts_anew)
        TRY(cut_anew(self, error));
    TRY(gather_outposts(self, size_balls(self), error));
    return list_border(self, error);
}

// The path is covered by a chain of balls. The sphere's own place gets an outpost too, so that it is listed.
static prill_status check_path(engine *self, const excursion *path, bool looks_back, bool *is_safe,
                               prill_error *error) {
    halo *kept = &self->halo;
    const real3 position = vector_from(path->position), ahead = vector_from(path->travel);
    const real3 start = add_scaled3(vector_from(path->start), ahead, -looks_back),
                travel = scale3(ahead, 1 + looks_back);
    if (!is_finite3(start) || !isfinite(length3(travel) + path->reach)) // the step will find that it has diverged
        return PRILL_OK;
    const double balls = clamped(ceil(length3(travel) / (2 * kept->map.usual_radius)), 1, MOST_BALLS);
    const size_t before = kept->outruns.count;
    for (int k = 0; k < (int)balls; k++) {
        const ball own = {add_scaled3(start, travel, (k + 0.5) / balls), path->reach + length3(travel) / (2 * balls)};
        if (!is_safe_for(&kept->map, path->id, upright_ball(&kept->map, own.centre, own.radius)))
            TRY(ARRAY_PUSH(kept->outruns, ((outpost){path->id, 0, position, {own.centre, 1.1 * own.radius}}), error));
    }
    if (kept->outruns.count == before)
        return PRILL_OK;
    *is_safe = false;
    return ARRAY_PUSH(kept->outruns, ((outpost){path->id, 0, position, {position, 0}}), error);
}

prill_status check_excursions(engine *self, bool looks_back, uint32_t *halt, prill_error *error) {
    halo *kept = &self->halo;
    const size_t count = kept->head.excursions[!kept->counter];
    if (count > kept->head.excursion_room && *halt == RUNNING)
        *halt = STRAYS_OVERFLOW;
    if (!count || *halt != RUNNING)
        return PRILL_OK;
    excursion *paths;
    TRY(ALLOCATE(paths, count, error));
    prill_status status = buffer_read_at(&self->device, BUFFER(self, halo), 4 * (size_t)kept->head.first_excursion,
                                         paths, count * sizeof *paths, error);
    bool is_safe = true;
    for (size_t k = 0; status == PRILL_OK && k < count; k++)
        status = check_path(self, &paths[k], looks_back, &is_safe, error);
    free(paths);
    *halt = is_safe ? RUNNING : HALO_OUTRUN;
    return status;
}

void adjust_margin(engine *self, bool was_outrun) {
    self->halo.margin_share = clamped(self->halo.margin_share * (was_outrun ? 1.25 : 0.995), LEAST_MARGIN, MOST_MARGIN);
}
