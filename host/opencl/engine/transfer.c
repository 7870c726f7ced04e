#include "opencl/engine/transfer.h"

#include "model/ranks/homes.h"
#include "opencl/engine/image.h"
#include "opencl/engine/ranks/ranks.h"
#include "opencl/runtime/compiling.h"
#include "opencl/runtime/program.h"

#include <stdlib.h>
#include <string.h>

enum { CPU_CHUNK = 4096, FIRST_CAPACITY = 4096 };

_Static_assert(COLUMNS <= 32, "a word has a bit for each column of the state");

void release_transfer_tools(device *owner, transfer_tools *tools) {
    for (int k = 0; k < TRANSFER_KERNEL_COUNT; k++)
        if (tools->kernels[k])
            clReleaseKernel(tools->kernels[k]);
    buffer_release(owner, &tools->ids);
    buffer_release(owner, &tools->words);
    free(tools->staged.items);
    free(tools->leavers.items);
}

static prill_status build_tools(engine *self, prill_error *error) {
#define AS_NAME(name) #name,
    static const char *const names[] = {TRANSFER_KERNELS(AS_NAME)};
    cl_program program;
    prill_status status = program_build(&self->device, "programs/transfer.cl", "", &program, error);
    for (int k = 0; status == PRILL_OK && k < TRANSFER_KERNEL_COUNT; k++)
        status = program_kernel(program, names[k], &self->transfer.kernels[k], error);
    if (program)
        clReleaseProgram(program);
    return status;
}

// Runs a kernel over every slot.
static prill_status run(engine *self, transfer_kernel which, transfer_settings set, prill_error *error) {
    transfer_tools *tools = &self->transfer;
    if (!tools->kernels[which])
        TRY(build_tools(self, error));
    const bool is_cpu = self->device.info.lanes > 1;
    set.slots = self->set.stored;
    set.chunk = is_cpu ? CPU_CHUNK : 1;
    set.optional_width = self->set.optional_width;
    set.history_width = HISTORY_COLUMNS(self->set);
    const buffer *buffers[] = {BUFFER(self, state), BUFFER(self, optional), history_buffer(self, !self->parity),
                               &tools->ids, &tools->words};
    TRY_CL(clSetKernelArg(tools->kernels[which], 0, sizeof set, &set), "binding a transfer's settings", error);
    for (cl_uint b = 0; b < COUNT_OF(buffers); b++)
        TRY_CL(clSetKernelArg(tools->kernels[which], 1 + b, sizeof(cl_mem), &buffers[b]->memory), "binding a buffer",
               error);
    const size_t group = is_cpu ? 1 : self->slice;
    const launch_size size = {round_up(set.slots / set.chunk + 1, group), group};
    return queue_launch(&self->device, tools->kernels[which], size, &tools->has_run[which], error);
}

// Makes room for so many words, on the host and on the device.
static prill_status stage_words(engine *self, size_t count, prill_error *error) {
    TRY(ARRAY_RESERVE(self->transfer.staged, count, error));
    self->transfer.staged.count = count;
    return buffer_reserve(&self->device, &self->transfer.words, 4 * count, error);
}

// Ids with no gaps need no list, and the list of all ids is sent only once.
static prill_status choose(engine *self, const model *world, selection chosen, transfer_settings *set,
                           prill_error *error) {
    transfer_tools *tools = &self->transfer;
    const prill_sphere *spheres = world->spheres.items;
    const bool is_all = chosen.count == world->spheres.count;
    set->chosen = (uint32_t)chosen.count;
    set->first_id = spheres[selected(chosen, 0)].id;
    set->is_listed = spheres[selected(chosen, chosen.count - 1)].id - set->first_id >= chosen.count;
    if (!set->is_listed || (is_all && tools->lists_all_ids))
        return PRILL_OK;
    TRY(ARRAY_RESERVE(tools->staged, chosen.count, error));
    for (size_t k = 0; k < chosen.count; k++)
        tools->staged.items[k] = spheres[selected(chosen, k)].id;
    TRY(buffer_reserve(&self->device, &tools->ids, 4 * chosen.count, error));
    tools->lists_all_ids = is_all;
    return buffer_write(&self->device, &tools->ids, tools->staged.items, 4 * chosen.count, error);
}

static uint32_t run_of_bits(uint32_t first, uint32_t count) {
    return ((1U << count) - 1) << first;
}

static uint32_t words_of_vector(table_row row) {
    return run_of_bits(column_table[row].device_column, floats_of_row(row));
}

// The device's words that a column of the table decides. A radius decides the level of the grid, which is a trait.
static transfer_settings words_of_row(const engine *self, table_row row) {
    transfer_settings set = {.kept_traits = ~(uint32_t)(MATERIAL_BITS | LEVEL_BITS << LEVEL_SHIFT | FIXED)};
    if (row >= FIRST_OPTIONAL_ROW)
        set.optional_words = run_of_bits(self->set.optional_starts[row - FIRST_OPTIONAL_ROW], floats_of_row(row));
    else if (row < VECTOR_ROWS)
        set.state_words = words_of_vector(row);
    else
        set.state_words = 1U << RADIUS | 1U << INVERSE_MASS | 1U << TRAITS;
    return set;
}

static size_t words_each(transfer_settings set) {
    return (size_t)__builtin_popcount(set.state_words) + (size_t)__builtin_popcount(set.optional_words);
}

// One sphere's image, with its columns side by side.
typedef struct lone_image {
    image copy;
    cell state[COLUMNS], optional[MOST_OPTIONAL_WORDS];
} lone_image;

static void open_lone_image(const engine *self, lone_image *lone) {
    *lone = (lone_image){.copy = image_for(self)};
    lone->copy.slice = 1;
    lone->copy.state = lone->state;
    lone->copy.optional = lone->optional;
}

static prill_status read_row(backend *base, model *world, table_row row, selection chosen, prill_error *error) {
    engine *self = (engine *)base;
    if (world->ranks) {
        TRY(list_own(self, 1, error));
        return read_from_ranks(self, world, row, &self->halo.border, NULL, error);
    }
    transfer_settings set = words_of_row(self, row);
    const size_t each = words_each(set);
    TRY(choose(self, world, chosen, &set, error));
    TRY(stage_words(self, chosen.count * each, error));
    TRY(run(self, TRANSFER_read_words, set, error));
    TRY(buffer_read(&self->device, &self->transfer.words, self->transfer.staged.items, 4 * chosen.count * each, error));
    lone_image lone;
    open_lone_image(self, &lone);
    cell *first = set.state_words ? lone.state + __builtin_ctz(set.state_words)
                                  : lone.optional + __builtin_ctz(set.optional_words);
    for (size_t k = 0; k < chosen.count; k++) {
        memcpy(first, self->transfer.staged.items + k * each, 4 * each);
        get_row(&lone.copy, 0, row, world, selected(chosen, k));
    }
    return PRILL_OK;
}

static uint32_t *pick_words(const cell *cells, uint32_t bits, uint32_t *to) {
    for (; bits; bits &= bits - 1)
        *to++ = cells[__builtin_ctz(bits)].whole;
    return to;
}

static prill_status write_staged(engine *self, transfer_settings set, prill_error *error) {
    const transfer_tools *tools = &self->transfer;
    TRY(buffer_write(&self->device, &tools->words, tools->staged.items, 4 * tools->staged.count, error));
    self->records_are_ready = false;
    return run(self, TRANSFER_write_words, set, error);
}

// Lists check for themselves whether they still hold for a new velocity or acceleration, but not for a new place or
// size.
static prill_status write_row(backend *base, model *world, table_row row, selection chosen, prill_error *error) {
    engine *self = (engine *)base;
    transfer_settings set = words_of_row(self, row);
    if (set.state_words & 1U << TRAITS) // which spheres are fixed decides which remember their contacts
        TRY(pack_springs(self, error));
    TRY(choose(self, world, chosen, &set, error));
    TRY(stage_words(self, chosen.count * words_each(set), error));
    lone_image lone;
    open_lone_image(self, &lone);
    uint32_t *next = self->transfer.staged.items;
    for (size_t k = 0; k < chosen.count; k++) {
        const prill_sphere *sphere = &world->spheres.items[selected(chosen, k)];
        admit_to_grid(self, world, sphere, row == ROW_radius);
        if (set.state_words)
            put_sphere(self, &lone.copy, 0, sphere);
        else
            put_optional(&lone.copy, 0, world, selected(chosen, k));
        next = pick_words(lone.optional, set.optional_words, pick_words(lone.state, set.state_words, next));
    }
    self->lists_are_stale |= row == ROW_position || set.state_words & 1U << TRAITS;
    settings_changed(self);
    return write_staged(self, set, error);
}

// Runs a kernel that fills a list, and reads the entries that had room.
static prill_status fill_list(engine *self, transfer_kernel which, transfer_settings set, size_t entry_words,
                              uint32_t *length, prill_error *error) {
    transfer_tools *tools = &self->transfer;
    TRY(stage_words(self, LIST_HEAD + set.capacity * entry_words, error));
    *length = 0;
    TRY(buffer_write(&self->device, &tools->words, length, sizeof *length, error));
    TRY(run(self, which, set, error));
    TRY(buffer_read(&self->device, &tools->words, length, sizeof *length, error));
    const size_t entries = *length < set.capacity ? *length : set.capacity;
    return buffer_read(&self->device, &tools->words, tools->staged.items, 4 * (LIST_HEAD + entries * entry_words),
                       error);
}

prill_status drain_leavers(engine *self, prill_error *error) {
    _Static_assert(sizeof(leaver) == 4 * LEAVER_WORDS, "the kernel writes these");
    transfer_tools *tools = &self->transfer;
    if (!self->uncollected)
        return PRILL_OK;
    uint32_t count;
    const transfer_settings set = {.capacity = (uint32_t)self->uncollected};
    TRY(ARRAY_RESERVE(tools->leavers, tools->leavers.count + self->uncollected, error));
    TRY(fill_list(self, TRANSFER_collect_leavers, set, LEAVER_WORDS, &count, error));
    if (count != self->uncollected)
        return FAIL(error, PRILL_SYSTEM_FAILURE, "%s handed in %u spheres that have left, of %zu",
                    self->device.info.name, count, self->uncollected);
    memcpy(tools->leavers.items + tools->leavers.count, tools->staged.items + LIST_HEAD, count * sizeof(leaver));
    tools->leavers.count += count;
    self->uncollected = 0;
    return PRILL_OK;
}

// A download may have dropped some of them from the model already.
static prill_status collect_leavers(backend *base, model *world, bool are_counted, prill_error *error) {
    engine *self = (engine *)base;
    transfer_tools *tools = &self->transfer;
    TRY(drain_leavers(self, error));
    if (!ranks_any(world->ranks, tools->leavers.count > 0))
        return PRILL_OK;
    TRY(send_home(world->ranks, ROWS_OF(tools->leavers), offsetof(leaver, id), error));
    sort_by_first_word(ROWS_OF(tools->leavers));
    TRY(ARRAY_RESERVE(tools->staged, tools->leavers.count, error));
    selection gone = {.places = tools->staged.items};
    const double virial_unit = image_for(self).virial_unit;
    for (const leaver *own = tools->leavers.items; own < tools->leavers.items + tools->leavers.count; own++) {
        self->loaded_virial =
            long_plus(long_plus(self->loaded_virial, own->virial * virial_unit), own->virial_remainder * virial_unit);
        const prill_sphere *sphere = model_find_sphere(world, own->id);
        if (sphere && are_counted)
            TRY(ARRAY_PUSH(world->leavers, *sphere, error));
        if (sphere)
            tools->staged.items[gone.count++] = (uint32_t)(sphere - world->spheres.items);
    }
    model_remove_spheres(world, gone);
    tools->leavers.count = 0;
    tools->lists_all_ids = false;
    return PRILL_OK;
}

static prill_status remove_spheres(backend *base, model *world, selection gone, prill_error *error) {
    engine *self = (engine *)base;
    transfer_settings set = {.state_words = 1U << TRAITS, .kept_traits = ~0U};
    TRY(choose(self, world, gone, &set, error));
    TRY(stage_words(self, gone.count, error));
    for (size_t k = 0; k < gone.count; k++)
        self->transfer.staged.items[k] = REMOVED | FIXED;
    TRY(write_staged(self, set, error));
    self->present -= gone.count;
    self->uncollected += gone.count;
    return collect_leavers(base, world, false, error);
}

static prill_status place_found(engine *self, model *world, const slot_entry *found, size_t count, place_array *places,
                                prill_error *error) {
    TRY(ARRAY_RESERVE(*places, count, error));
    for (; places->count < count; places->count++) {
        const prill_sphere *sphere = model_find_sphere(world, found[places->count].id);
        if (!sphere)
            return FAIL(error, PRILL_SYSTEM_FAILURE, "%s has a sphere that the world has not", self->device.info.name);
        places->items[places->count] = (uint32_t)(sphere - world->spheres.items);
    }
    return PRILL_OK;
}

static prill_status bring_found_home(engine *self, model *world, const slot_entry *found, size_t count,
                                     place_array *places, prill_error *error) {
    border_array *entries = &self->halo.border;
    TRY(ARRAY_RESERVE(*entries, count, error));
    for (entries->count = 0; entries->count < count; entries->count++)
        entries->items[entries->count] =
            (border_entry){.slot = found[entries->count].slot, .id = found[entries->count].id};
    return read_from_ranks(self, world, ROW_position, entries, places, error);
}

static prill_status find_within(backend *base, model *world, box3 within, place_array *places, prill_error *error) {
    engine *self = (engine *)base;
    transfer_settings set = {0};
    put_floats(divide3(add3(within.low, within.high), 2 * self->unit.length), set.middle);
    put_floats(divide3(subtract3(within.high, within.low), 2 * self->unit.length), set.half_size);
    memcpy(set.period, self->set.period, sizeof set.period);
    uint32_t count = FIRST_CAPACITY;
    do {
        set.capacity = count;
        TRY(fill_list(self, TRANSFER_find_within, set, 2, &count, error));
    } while (count > set.capacity);
    places->count = 0;
    const slot_entry *found = (const slot_entry *)(self->transfer.staged.items + LIST_HEAD);
    TRY((world->ranks ? bring_found_home : place_found)(self, world, found, count, places, error));
    sort_places(places);
    return PRILL_OK;
}

static prill_status renew_wall_keys(backend *base, model *world, uint32_t index, uint32_t key, prill_error *error) {
    (void)world;
    engine *self = (engine *)base;
    TRY(pack_springs(self, error));
    self->lists_are_stale = true;
    return run(self, TRANSFER_renew_wall_keys, (transfer_settings){.wall = index, .new_key = key}, error);
}

const state_access device_state_access = {.read = read_row,
                                          .write = write_row,
                                          .collect_leavers = collect_leavers,
                                          .find_within = find_within,
                                          .append = append_spheres,
                                          .remove = remove_spheres,
                                          .can_follow = can_follow_scenery,
                                          .follow = follow_scenery,
                                          .renew_wall_keys = renew_wall_keys};
