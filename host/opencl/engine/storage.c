// How large each buffer must be.
#include "model/bonds.h"
#include "opencl/engine/engine.h"

#define AS_BYTES(type, name, rigid_bytes, soft_bytes) {(rigid_bytes), (soft_bytes)},
static const size_t sphere_bytes[][2] = {BUFFERS(AS_BYTES)};

_Static_assert(16 * ALL_BODY_PLANES <= 4 * COLUMNS, "bodies must fit the large pool");

// A plane is longer than its spheres by the walls' record, and by enough to keep planes from competing for the same
// cache sets. All but one slice of that is room for new spheres.
enum { PLANE_PADDING = 96, LEAST_PADDING = SLICE_FOR(1) };

enum { CHUNKS_PER_CORE = 4, LEAST_CHUNK = 256 };
_Static_assert(MOST_ALONE <= MOST_SOFT_CHUNK, "a world that steps alone is one chunk");

void plan_storage(engine *self, const model *world) {
    settings *set = &self->set;
    self->present = world->spheres.count;
    self->uncollected = 0;
    self->transfer.lists_all_ids = self->records_are_ahead = false;
    set->count = set->stored = (uint32_t)round_up(world->spheres.count, self->slice);
    set->plane = set->stored + PLANE_PADDING;
    plan_clumps(self, world);
    self->bonds.are_there = model_has_bonds(world);
    set->optional_width = 0;
    for (table_row row = FIRST_OPTIONAL_ROW; row < TABLE_ROWS; row++) {
        set->optional_starts[row - FIRST_OPTIONAL_ROW] = model_has_row(world, row) ? set->optional_width : NONE;
        set->optional_width += model_has_row(world, row) ? floats_of_row(row) : 0;
    }
}

// Each core gets the same number of soft chunks, and at least a few, since they differ in their work.
void choose_chunk(engine *self) {
    const size_t cores = self->device.info.compute_units, spheres = self->present ? self->present : 1;
    const size_t needed = round_up(count_pieces(spheres, MOST_SOFT_CHUNK), cores);
    const size_t chunks = needed > CHUNKS_PER_CORE * cores ? needed : CHUNKS_PER_CORE * cores;
    const size_t even = round_up(count_pieces(spheres, chunks), self->slice);
    const size_t soft = spheres <= MOST_ALONE ? round_up(spheres, self->slice)
                        : even > LEAST_CHUNK  ? even
                                              : LEAST_CHUNK;
    self->set.chunk = self->set.lanes == 1 ? 1 : self->set.is_soft ? (uint32_t)soft : RIGID_CHUNK;
    settings_changed(self);
}

bool has_room_for(const engine *self, size_t more_slots) {
    return self->set.stored + more_slots + LEAST_PADDING <= self->set.plane;
}

static size_t optional_bytes(const engine *self) {
    return 4 * (size_t)self->set.optional_width * self->set.plane;
}

// By a sixteenth more than is needed, so that a growing world is copied only so often.
prill_status grow_planes(engine *self, size_t slots, prill_error *error) {
    const size_t plane = self->set.plane = (uint32_t)round_up(slots + slots / 16, self->slice) + PLANE_PADDING;
    static const int kept[] = {BUFFER_state, BUFFER_even_history};
    for (size_t k = 0; k < COUNT_OF(kept); k++)
        TRY(buffer_grow(&self->device, &self->buffers[kept[k]], sphere_bytes[kept[k]][self->set.is_soft] * plane,
                        error));
    TRY(buffer_grow(&self->device, BUFFER(self, optional), optional_bytes(self), error));
    return reserve_for_spheres(self, error);
}

uint64_t bytes_per_sphere(bool is_soft) {
    uint64_t total = 0;
    for (int b = 0; b < BUFFER_COUNT; b++)
        total += sphere_bytes[b][is_soft];
    return total;
}

// Kernels index a buffer's words with 32 bits.
static prill_status reserve(engine *self, buffer *held, size_t bytes, prill_error *error) {
    if (bytes / 4 > UINT32_MAX)
        return FAIL(error, PRILL_SYSTEM_FAILURE, "%zu bytes are needed in one buffer, and 16 GiB are available", bytes);
    settings_changed(self);
    return buffer_reserve(&self->device, held, bytes, error);
}

// With room to spare, so that slow growth does not allocate again and again. Zero if the buffer has enough.
static size_t bytes_to_hold(const buffer *held, size_t rows, size_t row_bytes) {
    return held->bytes < (rows + SPARE_ROWS) * row_bytes ? (rows + rows / 8 + 2 * SPARE_ROWS) * row_bytes : 0;
}

static prill_status reserve_rows(engine *self, buffer *held, size_t rows, size_t columns, size_t *capacity,
                                 prill_error *error) {
    const size_t row_bytes = 4 * columns * self->slice;
    const size_t bytes = bytes_to_hold(held, rows, row_bytes);
    if (bytes)
        TRY(reserve(self, held, bytes, error));
    *capacity = held->bytes / row_bytes - SPARE_ROWS;
    return PRILL_OK;
}

prill_status reserve_drafts(engine *self, size_t rows, prill_error *error) {
    size_t capacity;
    return reserve_rows(self, BUFFER(self, draft_lists), rows, 1, &capacity, error);
}

prill_status reserve_springs(engine *self, size_t neighbour_rows, prill_error *error) {
    const size_t columns = SPRING_COLUMNS(self->set), blocks = self->last.pair_blocks;
    size_t capacity;
    TRY(reserve_rows(self, BUFFER(self, wall_contacts), self->last.rows[WALL_ROWS], HISTORY_COLUMNS(self->set),
                     &capacity, error));
    if (self->bonds.are_there)
        TRY(reserve_rows(self, BUFFER(self, pair_bonds), uses_pairs(self) ? blocks : neighbour_rows, 1, &capacity,
                         error));
    if (!uses_pairs(self)) {
        TRY(reserve_rows(self, BUFFER(self, pairs), neighbour_rows, 1, &capacity, error));
        return reserve_rows(self, BUFFER(self, springs), blocks, 2 * columns, &capacity, error);
    }
    TRY(reserve_rows(self, BUFFER(self, springs), blocks, 4 * SPRING_RECORDS(columns), &capacity, error));
    TRY(reserve_rows(self, BUFFER(self, pairs), blocks, 2, &capacity, error));
    return reserve(self, BUFFER(self, pair_marks), 4 * capacity, error);
}

prill_status reserve_neighbours(engine *self, size_t rows, prill_error *error) {
    size_t capacity;
    TRY(reserve_rows(self, BUFFER(self, neighbours), rows, 1, &capacity, error));
    self->set.list_capacity = (uint32_t)capacity;
    settings_changed(self);
    return PRILL_OK;
}

// These two have a quarter to spare, since they are sized anew in each rebuild.
static prill_status reserve_amply(engine *self, buffer *held, size_t words, prill_error *error) {
    return held->bytes < 4 * words ? reserve(self, held, 5 * words, error) : PRILL_OK;
}

prill_status reserve_parcels(engine *self, size_t words, prill_error *error) {
    return reserve_amply(self, BUFFER(self, parcels), words, error);
}

prill_status reserve_halo(engine *self, size_t words, prill_error *error) {
    return reserve_amply(self, BUFFER(self, halo), words, error);
}

prill_status grow_history(engine *self, size_t rows, prill_error *error) {
    buffer *held = history_buffer(self, !self->parity);
    const size_t bytes = bytes_to_hold(held, rows, 4 * (size_t)HISTORY_COLUMNS(self->set) * self->slice);
    if (!bytes)
        return PRILL_OK;
    settings_changed(self);
    return buffer_grow(&self->device, held, bytes, error);
}

buffer *history_buffer(engine *self, uint32_t parity) {
    return parity && !self->set.is_soft ? BUFFER(self, odd_history) : BUFFER(self, even_history);
}

// Leaves the other parity's history alone: the step reads it.
prill_status reserve_contacts(engine *self, uint32_t parity, size_t rows, prill_error *error) {
    size_t contacts;
    size_t history;
    TRY(reserve_rows(self, BUFFER(self, contacts), self->set.is_soft ? 0 : rows, CONTACT_COLUMNS(self->set), &contacts,
                     error));
    TRY(reserve_rows(self, history_buffer(self, parity), rows, HISTORY_COLUMNS(self->set), &history, error));
    self->set.contact_capacity[parity] = (uint32_t)(contacts < history ? contacts : history);
    settings_changed(self);
    return PRILL_OK;
}

prill_status reserve_blows(engine *self, prill_error *error) {
    const uint32_t *capacity = self->set.contact_capacity;
    const size_t rows = capacity[0] > capacity[1] ? capacity[0] : capacity[1];
    const size_t bytes = BLOW_RECORD_BYTES * (size_t)self->set.plane + 4 * rows * BLOW_COLUMNS * self->slice;
    return bytes > BUFFER(self, blows)->bytes ? reserve(self, BUFFER(self, blows), bytes, error) : PRILL_OK;
}

prill_status reserve_bonds(engine *self, size_t words, prill_error *error) {
    return reserve(self, BUFFER(self, bonds), 4 * words, error);
}

prill_status reserve_links(engine *self, size_t links, prill_error *error) {
    links = round_up(links, 2); // they are made in pairs
    TRY(reserve(self, BUFFER(self, links), 8 * links, error));
    self->set.link_capacity = (uint32_t)links;
    return PRILL_OK;
}

prill_status reserve_facets(engine *self, size_t count, prill_error *error) {
    TRY(reserve(self, BUFFER(self, facets), 16 * count * FACET_RECORDS, error));
    self->set.facet_capacity = (uint32_t)(BUFFER(self, facets)->bytes / 16 / FACET_RECORDS);
    return PRILL_OK;
}

static prill_status reserve_for_shapes(engine *self, prill_error *error) {
    const size_t plane = self->set.plane;
    TRY(reserve(self, BUFFER(self, near_walls), 4 * plane * NEAR_PLANES, error));
    return self->set.is_soft ? reserve(self, BUFFER(self, facets), 4 * plane * SUM_COLUMNS, error)
                             : reserve_facets(self, plane / 16, error);
}

prill_status reserve_found(engine *self, size_t pairs, prill_error *error) {
    TRY(reserve(self, BUFFER(self, found), 12 * (pairs + pairs / 8), error));
    self->set.found_capacity = (uint32_t)(BUFFER(self, found)->bytes / 12);
    return PRILL_OK;
}

// Strays are tested against each other in all pairs, so their limit goes as the square root of the spheres.
static prill_status reserve_strays(engine *self, prill_error *error) {
    self->set.stray_limit = 8 + (uint32_t)(0.5 * sqrt(self->set.stored));
    self->set.stray_capacity = (uint32_t)round_up(32 * self->set.stray_limit, self->slice);
    TRY(reserve(self, BUFFER(self, strays), 4 * (size_t)self->set.stray_capacity, error));
    TRY(reserve(self, BUFFER(self, stray_balls), 16 * (size_t)self->set.stray_capacity, error));
    return reserve_links(self, 8 * (size_t)self->set.stray_capacity, error);
}

prill_status reserve_for_spheres(engine *self, prill_error *error) {
    const size_t plane = self->set.plane;
    const bool is_soft = self->set.is_soft;
    TRY(device_check_room(&self->device, plane * bytes_per_sphere(is_soft), plane * 4 * COLUMNS, error));
    for (int b = 0; b < BUFFER_COUNT; b++)
        TRY(reserve(self, &self->buffers[b], sphere_bytes[b][is_soft] * plane, error));
    TRY(reserve(self, BUFFER(self, optional), optional_bytes(self), error));
    TRY(reserve(self, BUFFER(self, sorted_optional), optional_bytes(self), error));
    TRY(reserve(self, BUFFER(self, pulls), self->set.has_pulls * plane * 4 * PULL_COLUMNS, error));
    if (ranks_of(self) && !is_soft) // for the claimants that are not here
        TRY(reserve(self, BUFFER(self, proposals), 2 * sphere_bytes[BUFFER_proposals][is_soft] * plane, error));
    if (self->set.is_wet)
        TRY(reserve(self, BUFFER(self, chains), (sphere_bytes[BUFFER_chains][is_soft] + STRUCK_BYTES) * plane, error));
    TRY(reserve(self, BUFFER(self, balls), uses_pairs(self) * plane * 32, error));
    TRY(reserve(self, BUFFER(self, net_loads), self->sums_apart * plane * 32, error));
    TRY(reserve(self, BUFFER(self, clumps), bytes_for_clumps(self), error));
    if (self->set.shape_count)
        TRY(reserve_for_shapes(self, error));
    TRY(reserve(self, BUFFER(self, control), sizeof(control), error));
    TRY(reserve(self, BUFFER(self, levels), MAX_LEVELS * sizeof(grid_level), error));
    TRY(reserve(self, BUFFER(self, marks), 3 * EXTENT_MARKS, error));
    TRY(reserve_contacts(self, 0, 0, error));
    TRY(reserve_contacts(self, 1, 0, error));
    return is_soft ? PRILL_OK : reserve_strays(self, error);
}
