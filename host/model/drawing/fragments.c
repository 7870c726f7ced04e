#include "model/drawing/fragments.h"

#include "base/error.h"
#include "model/bonds.h"

#include <stdlib.h>

prill_status list_bonded_pairs(const model *world, recorded_pair_array *pairs, prill_error *error) {
    prill_sphere *spheres[2];
    for (size_t k = 0; k < world->bonds.count; k++)
        if (bond_holds(world, &world->bonds.items[k], spheres))
            TRY(ARRAY_PUSH(*pairs, ((recorded_pair){.first = spheres[0]->id, .second = spheres[1]->id}), error));
    return PRILL_OK;
}

static int compare_with_id(const void *id, const void *sphere) {
    return compare_words(*(const uint32_t *)id, ((const prill_sphere *)sphere)->id);
}

prill_status find_bonded_spheres(const prill_sphere *spheres, size_t count, recorded_pair pair, size_t places[2],
                                 prill_error *error) {
    for (int side = 0; side < 2; side++) {
        const uint32_t id = side ? pair.second : pair.first;
        const prill_sphere *found = count ? bsearch(&id, spheres, count, sizeof *spheres, compare_with_id) : NULL;
        if (!found)
            return FAIL(error, PRILL_BAD_INPUT, "the bonds name the sphere %u, which their frame lacks", id);
        places[side] = (size_t)(found - spheres);
    }
    return PRILL_OK;
}

// Of a union-find forest, halving the path on the way.
static size_t root_of(size_t *parents, size_t place) {
    for (; parents[place] != place; place = parents[place])
        parents[place] = parents[parents[place]];
    return place;
}

// A root is the first sphere of its fragment.
static prill_status join_fragments(const prill_sphere *spheres, size_t count, const recorded_pair_array *bonds,
                                   size_t *parents, double *labels, prill_error *error) {
    for (size_t k = 0; bonds && k < bonds->count; k++) {
        size_t places[2];
        TRY(find_bonded_spheres(spheres, count, bonds->items[k], places, error));
        const size_t one = root_of(parents, places[0]), other = root_of(parents, places[1]);
        parents[one < other ? other : one] = one < other ? one : other;
        labels[places[0]] = labels[places[1]] = 0;
    }
    for (size_t i = 0; i < count; i++)
        labels[i] += spheres[root_of(parents, i)].id;
    return PRILL_OK;
}

prill_status label_fragments(const prill_sphere *spheres, size_t count, const recorded_pair_array *bonds,
                             double *labels, prill_error *error) {
    size_t *parents;
    TRY(ALLOCATE(parents, count, error));
    for (size_t i = 0; i < count; i++) {
        parents[i] = i;
        labels[i] = NAN;
    }
    const prill_status status = join_fragments(spheres, count, bonds, parents, labels, error);
    free(parents);
    return status;
}
