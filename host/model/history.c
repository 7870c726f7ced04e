// Keeping what contacts remember in order, and looking it up.
#include "model/model.h"

#include <stdlib.h>

static int compare_histories(const void *a, const void *b) {
    const contact_history *first = a;
    const contact_history *second = b;
    return first->id != second->id ? compare_words(first->id, second->id)
                                   : compare_words(first->partner, second->partner);
}

static int compare_own_numbers(const void *a, const void *b) {
    const own_number *first = a;
    const own_number *second = b;
    return first->id != second->id             ? compare_words(first->id, second->id)
           : first->partner != second->partner ? compare_words(first->partner, second->partner)
                                               : compare_words(first->index, second->index);
}

void model_sort_history(model *world) {
    if (world->history.count)
        qsort(world->history.items, world->history.count, sizeof(contact_history), compare_histories);
    if (world->own_history.count)
        qsort(world->own_history.items, world->own_history.count, sizeof(own_number), compare_own_numbers);
}

static const contact_history *find_history(const model *world, uint32_t id, uint32_t partner) {
    const contact_history wanted = {.id = id, .partner = partner};
    return world->history.count
               ? bsearch(&wanted, world->history.items, world->history.count, sizeof wanted, compare_histories)
               : NULL;
}

const contact_history *model_history_of(const model *world, uint32_t id, size_t *count) {
    const contact_history *history = world->history.items;
    size_t first = 0;
    for (size_t end = world->history.count; first < end;) {
        const size_t middle = (first + end) / 2;
        if (history[middle].id < id)
            first = middle + 1;
        else
            end = middle;
    }
    for (*count = 0; first + *count < world->history.count && history[first + *count].id == id;)
        ++*count;
    return *count ? history + first : NULL;
}

const contact_history *model_recall(const model *world, uint32_t id, uint32_t partner) {
    if (partner < FIRST_FACET_KEY)
        return find_history(world, id, partner);
    size_t count;
    const contact_history *history = model_history_of(world, id, &count), *likest = NULL;
    for (size_t k = 0; k < count; k++)
        if (distance_of_keys(partner, history[k].partner) <
            (likest ? distance_of_keys(partner, likest->partner) : FAR_KEY))
            likest = &history[k];
    return likest;
}

double model_own_number(const model *world, const contact_history *entry, uint32_t index) {
    const own_number wanted = {.id = entry->id, .partner = entry->partner, .index = index};
    const own_number *found =
        world->own_history.count
            ? bsearch(&wanted, world->own_history.items, world->own_history.count, sizeof wanted, compare_own_numbers)
            : NULL;
    return found ? found->value : 0;
}

static void rekey(const model *world, uint32_t index, uint32_t *key) {
    if (*key >= FIRST_WALL_KEY && wall_of_key(*key) == index)
        *key = wall_key_after(&world->walls.items[index], index, *key);
}

void model_rekey_wall(model *world, uint32_t index) {
    for (size_t k = 0; k < world->history.count; k++)
        rekey(world, index, &world->history.items[k].partner);
    for (size_t k = 0; k < world->own_history.count; k++)
        rekey(world, index, &world->own_history.items[k].partner);
    model_sort_history(world);
}
