#include "io/scene/file_clumps.h"

#include "model/cell.h"
#include "model/recipes.h"
#include "model/recognise.h"
#include "world/clumps.h"

#include <stdlib.h>

#define CLUMP_FAIL(set, own, error, ...)                                                                               \
    FAIL_AT((set)->name, (set)->particles.items[(own)->first].line, error, __VA_ARGS__)

static prill_status list_clumps(const particle_set *set, file_clump_array *found, prill_error *error) {
    double *labels;
    prill_status status = particles_optional(set, OPTIONAL_clump, &labels, error);
    for (size_t first = 0, end = 1; status == PRILL_OK && labels && first < set->particles.count; first = end++) {
        while (end < set->particles.count && labels[end] == labels[first])
            end++;
        const file_clump own = {.grain.id = (uint32_t)labels[first], .first = first, .count = end - first};
        status = own.grain.id ? ARRAY_PUSH(*found, own, error) : PRILL_OK;
    }
    free(labels);
    return status;
}

static int by_place(const void *one, const void *other) {
    return compare_numbers((double)((const file_clump *)one)->first, (double)((const file_clump *)other)->first);
}

static int by_id(const void *one, const void *other) {
    const int order = compare_words(((const file_clump *)one)->grain.id, ((const file_clump *)other)->grain.id);
    return order ? order : by_place(one, other);
}

static prill_status check_unbroken(const particle_set *set, file_clump_array *found, prill_error *error) {
    qsort(found->items, found->count, sizeof *found->items, by_id);
    for (const file_clump *own = found->items + 1; own < found->items + found->count; own++)
        if (own->grain.id == own[-1].grain.id)
            return CLUMP_FAIL(set, own, error,
                              "clump %u began on line %zu, and other spheres have come between; a clump's members must "
                              "follow each other",
                              own->grain.id, set->particles.items[own[-1].first].line);
    qsort(found->items, found->count, sizeof *found->items, by_place);
    return PRILL_OK;
}

// A file's own masses are shares of the clump's. One that comes from a density is that of a whole sphere.
static double mass_from(const model *contents, const particle_set *set, const clump *grain,
                        const prill_sphere *members) {
    double mass = 0;
    for (size_t number = 0; number < template_of(contents, grain)->member_count; number++) {
        const prill_sphere *own = &members[number];
        const double density = own->mass > 0 ? own->mass / sphere_volume(own->radius)
                                             : clump_density(contents, template_of(contents, grain), own->material);
        mass += has_column(set->columns, COLUMN_MASS)
                    ? own->mass
                    : density * clump_volume(contents, grain) * member_place_in(contents, grain, number)->share;
    }
    return mass;
}

// The motion is the mean of the members'. One that lies across a face is left out, since in a domain that deforms it
// has the velocity of its image.
static void make_rigid(const model *contents, clump grain, prill_sphere *members, size_t count) {
    real3 spin = zero3(), velocity = zero3();
    double shares = 0;
    for (size_t number = 0; number < count; number++)
        spin = add_scaled3(spin, members[number].spin, member_place_in(contents, &grain, number)->share);
    grain.position = subtract3(members[0].position, rotated_by(grain.turn, member_offset(contents, &grain, 0)));
    for (size_t number = 0; number < count; number++) {
        const real3 arm = rotated_by(grain.turn, member_offset(contents, &grain, number));
        if (length3(subtract3(members[number].position, add3(grain.position, arm))) >
            grain.size * template_of(contents, &grain)->reach)
            continue;
        const double share = member_place_in(contents, &grain, number)->share;
        velocity = add_scaled3(velocity, subtract3(members[number].velocity, cross3(spin, arm)), share);
        shares += share;
    }
    grain.velocity = divide3(velocity, shares);
    set_clump_spin(contents, &grain, spin);
    for (size_t number = 0; number < count; number++) {
        members[number].radius = member_radius(contents, &grain, number);
        members[number].mass = grain.mass * member_place_in(contents, &grain, number)->share;
        place_member(contents, &grain, number, &members[number]);
    }
}

static prill_status refuse_stranger(const model *contents, const particle_set *set, const file_clump *own,
                                    prill_error *error) {
    name_list names = {""};
    for (size_t t = 0; t < contents->templates.count; t++)
        name_list_add(&names, contents->templates.items[t].name);
    if (!contents->templates.count)
        return CLUMP_FAIL(set, own, error, "clump %u needs its template; give it under clumps in the scene",
                          own->grain.id);
    return CLUMP_FAIL(
        set, own, error,
        "clump %u, of %zu spheres, matches no template in its members' order, places and radii; the scene has: %s",
        own->grain.id, own->count, names.text);
}

static prill_status recognise(const model *contents, const particle_set *set, file_clump *own, prill_sphere *members,
                              prill_error *error) {
    const triangular edges =
        set->has_box ? (triangular){subtract3(set->box_max, set->box_min), set->tilt} : model_edges(contents);
    clump grain;
    if (!recognise_clump(contents, members, own->count, edges, &grain))
        return refuse_stranger(contents, set, own, error);
    grain.id = own->grain.id;
    grain.fixed = members[0].fixed;
    grain.mass = mass_from(contents, set, &grain, members);
    for (size_t number = 1; number < own->count; number++)
        if (members[number].fixed != grain.fixed)
            return CLUMP_FAIL(set, own, error, "some members of clump %u are fixed, and some are not", grain.id);
    own->grain = grain;
    make_rigid(contents, grain, members, own->count);
    return PRILL_OK;
}

// A file that is given with no scene can have no templates. It can still be looked at.
prill_status find_file_clumps(const scene_loader *loader, const sphere_file *file, prill_sphere *spheres,
                              file_clump_array *found, prill_error *error) {
    const model *contents = world_model(loader->result->world);
    TRY(list_clumps(&file->set, found, error));
    if (!found->count)
        return PRILL_OK;
    if (loader->is_lone_file && !contents->templates.count) {
        found->count = 0;
        return notes_add(
            &loader->result->notes, error,
            "%s: its clumps are taken as loose spheres; to step them, read it in a scene that has their templates",
            file->set.name);
    }
    TRY(check_unbroken(&file->set, found, error));
    for (file_clump *own = found->items; own < found->items + found->count; own++)
        TRY(recognise(contents, &file->set, own, spheres + own->first, error));
    return PRILL_OK;
}

// A clump keeps the file's id if that is above those of the clumps before it.
prill_status join_file_clumps(const scene_loader *loader, const node *entry, const sphere_file *file,
                              const prill_sphere *added, size_t total, const file_clump_array *found,
                              prill_error *error) {
    prill_world *world = loader->result->world;
    const model *contents = world_model(world);
    const particle_set *set = &file->set;
    const bool keeps_ids = !node_flag(node_child(entry, "renumber"), false);
    for (size_t tile = 0; tile < total; tile += set->particles.count)
        for (const file_clump *own = found->items; own < found->items + found->count; own++) {
            const prill_sphere *members = added + tile + own->first;
            clump grain = own->grain;
            grain.id = keeps_ids && grain.id > contents->greatest_clump ? grain.id : contents->greatest_clump + 1;
            grain.first_id = members->id ? members->id : world->greatest_id + 1 - (uint32_t)(total - tile - own->first);
            if (members->id && members[own->count - 1].id - members->id != own->count - 1)
                return CLUMP_FAIL(set, own, error,
                                  "the ids of clump %u's members have a gap; add renumber: true to the file's entry",
                                  own->grain.id);
            if (contents->clumps.count && grain.first_id < contents->clumps.items[contents->clumps.count - 1].first_id)
                return CLUMP_FAIL(set, own, error,
                                  "the ids of clump %u's members are below those of an earlier entry's clumps; put "
                                  "this file first, or add renumber: true to its entry",
                                  own->grain.id);
            TRY(node_blame(entry, world_join_clump(world, grain, error), error));
        }
    return PRILL_OK;
}
