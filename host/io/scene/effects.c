// Warnings for the values in a scene that change nothing. Each is probably a mistake, and the run would not show it.
#include "io/scene/keys.h"
#include "io/scene/loader.h"
#include "io/scene/view.h"
#include "model/cell.h"
#include "model/drawing/view.h"
#include "model/extremes.h"
#include "model/fluid.h"
#include "model/heat.h"
#include "model/laws.h"
#include "model/rule.h"
#include "world/world.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_WARNINGS = 20 }; // a list of a thousand spheres may repeat one mistake

typedef struct review {
    const scene_loader *loader;
    const model *contents;
    const node *root, *materials;
    material_uses uses;
    uint64_t dense;         // the materials whose density agrees with the mass of any of their spheres
    uint64_t plural;        // those that two spheres have, or a sphere and a wall
    const node **overrides; // for each property and each two materials, the last entry of `pairs` that gives it
    size_t found;
    prill_status status; // after a failure, nothing more is noted
    prill_error *error;
} review;

// `value` may be null, for a key that the scene does not give. `why` follows "has no effect".
PRINTF_LIKE(3) static void note_idle(review *self, const node *value, const char *why, ...) {
    if (!value || self->status != PRILL_OK || ++self->found > MOST_WARNINGS)
        return;
    prill_error text;
    va_list arguments;
    va_start(arguments, why);
    vsnprintf(text.message, sizeof text.message, why, arguments);
    va_end(arguments);
    error_prefix(&text, "%s has no effect", value->key ? value->key : "this entry");
    node_locate(value, &text);
    self->status = notes_add(&self->loader->result->notes, self->error, "%s", text.message);
}

static bool has(uint64_t materials, size_t index) {
    return materials >> index & 1;
}

static bool can_meet(const review *self, size_t a, size_t b) {
    const uint64_t present = self->uses.spheres | self->uses.walls;
    return has(a == b ? self->plural : present, a) && has(present, b) &&
           (has(self->uses.moving, a) || has(self->uses.moving, b));
}

static const char *name_of(const review *self, size_t index) {
    return self->contents->materials.items[index].name;
}

static uint32_t side_of(const review *self, const node *pair, size_t side) {
    uint32_t index = 0;
    find_material(self->loader->result->world, node_child(pair, "between")->children.items[side]->text, &index);
    return index;
}

// A property of materials, and its place among them all.
typedef struct coefficient {
    property what;
    size_t index;
} coefficient;

#define FOR_COEFFICIENTS(which)                                                                                        \
    for (coefficient which = {property_at(0), 0}; (which).what.name;                                                   \
         (which).what = property_at(++(which).index)) // NOLINT(bugprone-macro-parentheses): a declaration

static bool is_in_law(const review *self, property which) {
    const contact_law *law = model_law(self->contents);
    return which.offset ? surface_key_of(law, which.offset) != NULL : own_key_of(law, which.name) != NULL;
}

// A scene that says `cohesion: none` has chosen that, and may keep the values for one.
static bool review_for_cohesion(review *self, const node *value, coefficient which) {
    const bool is_read = model_reads(self->contents, which.what);
    prill_cohesion reader = PRILL_COHESION_NONE;
    while (!cohesion_key_of(cohesion_of(reader), which.what.offset))
        reader++;
    if (!is_read && (self->contents->cohesion || !node_child(node_child(self->root, "contact"), "cohesion")))
        note_idle(self, value, " without contact: {cohesion: %s}", cohesion_words[reader]);
    return is_read;
}

// A scene that names the impulse solver has chosen it, and may keep the other's values for `--set solver=force`. One
// that names none may have been meant for the other. Returns whether the value has passed.
static bool review_for_law(review *self, const node *value, coefficient which) {
    const bool is_soft = self->contents->solver == PRILL_SOLVER_FORCE;
    if (heat_reads(self->contents, which.what))
        return false;
    if (which.what.is_thermal) {
        note_idle(self, value, ", since no sphere has a temperature");
        return false;
    }
    if (which.what.is_cohesive)
        return review_for_cohesion(self, value, which);
    if (!is_soft && which.what.is_for_rigid)
        return true;
    if (!node_child(self->root, "solver"))
        note_idle(self, value, " under the impulse solver, which is the default; add solver: force to use it");
    else if (!is_in_law(self, which.what))
        note_idle(self, value, " under the contact law %s", law_words[self->contents->law]);
    return is_soft && is_in_law(self, which.what);
}

// Why the contact between two materials takes no notice of a coefficient that it has, or null.
static const char *why_unread(const review *self, coefficient which, size_t a, size_t b) {
    const prill_surface *pair = &self->contents->pairs[a][b];
    const surface_key *key = surface_key_of(model_law(self->contents), which.what.offset);
    if (!key || self->contents->solver != PRILL_SOLVER_FORCE)
        return NULL;
    if (key->yields_to_damping && !isnan(pair->damping))
        return "damping takes its place";
    return key->needs_friction && pair->friction == 0 ? "there is no friction" : NULL;
}

static const node **entry_that_sets(const review *self, coefficient which, size_t a, size_t b) {
    const size_t count = self->contents->materials.count;
    return &self->overrides[which.index * count * count + (a < b ? a * count + b : b * count + a)];
}

// Why a material's own coefficient is lost on its contact with another, or null.
static const char *why_lost(const review *self, coefficient which, size_t own, size_t other) {
    const prill_surface *surface = &self->contents->materials.items[own].surface;
    if (which.what.offset == offsetof(prill_surface, young))
        return NULL;
    if (which.what.offset == offsetof(prill_surface, poisson))
        return isinf(surface->young) ? "young is rigid" : NULL;
    if (*entry_that_sets(self, which, own, other))
        return "an entry of pairs takes its place";
    const double mixed = model_property(self->contents, which.what, (uint32_t)own, (uint32_t)other);
    if (isnan(mixed))
        return "that material leaves it to its default, so the pair does too; give it under pairs";
    if (mixed == 0 && model_property(self->contents, which.what, (uint32_t)own, ALONE) > 0)
        return "that material's is 0, so their mean is too; give it under pairs";
    return why_unread(self, which, own, other);
}

// `givers` are the materials that take their coefficient from this value.
static void review_mixing(review *self, const node *value, coefficient which, uint64_t givers) {
    const char *why = NULL;
    size_t partner = 0;
    const size_t count = self->contents->materials.count;
    for (size_t k = 0; k < count * count; k++) {
        if (!has(givers, k / count) || !can_meet(self, k / count, k % count))
            continue;
        partner = k % count;
        why = why_lost(self, which, k / count, partner);
        if (!why)
            return;
    }
    if (why)
        note_idle(self, value, " on any contact: with \"%s\", %s", name_of(self, partner), why);
}

static void review_material(review *self, const node *entry, size_t index) {
    if (!has(self->uses.spheres | self->uses.walls, index)) {
        note_idle(self, entry->line ? entry : NULL, ", since no sphere or wall is of this material");
        return;
    }
    if (!has(self->dense, index))
        note_idle(self, node_child(entry, "density"), ", since %s",
                  has(self->uses.spheres, index)
                      ? "every sphere of this material has its own mass, from its entry or its file"
                      : "only walls are of this material");
    if (model_conducts(self->contents) && !has(self->uses.spheres, index))
        note_idle(self, node_child(entry, "heat_capacity"), ", since only walls are of this material");
    FOR_COEFFICIENTS (which) {
        const node *value = node_child(entry, which.what.name);
        if (value && review_for_law(self, value, which))
            review_mixing(self, value, which, 1ULL << index);
    }
}

static void review_contact(review *self, const node *contact) {
    if (!node_child(self->root, "solver")) {
        const bool has_cohesion = node_child(contact, "cohesion");
        note_idle(self, has_cohesion ? node_child(contact, "law") : contact, " without solver: force");
        if (!has_cohesion)
            return;
    }
    FOR_COEFFICIENTS (which) {
        const node *value = node_child(contact, which.what.name);
        uint64_t givers = self->uses.spheres | self->uses.walls;
        for (size_t i = 0; i < node_count(self->materials); i++)
            givers &= ~((uint64_t)(node_child(self->materials->children.items[i], which.what.name) != NULL) << i);
        if (!value || !review_for_law(self, value, which))
            continue;
        if (givers)
            review_mixing(self, value, which, givers);
        else
            note_idle(self, value, ", since every material has its own");
    }
}

static void register_pair(const review *self, const node *entry) {
    FOR_COEFFICIENTS (which)
        if (node_child(entry, which.what.name))
            *entry_that_sets(self, which, side_of(self, entry, 0), side_of(self, entry, 1)) = entry;
}

static void review_pair(review *self, const node *entry) {
    const size_t a = side_of(self, entry, 0), b = side_of(self, entry, 1);
    if (!can_meet(self, a, b)) {
        note_idle(self, entry, ", since \"%s\" and \"%s\" never meet", name_of(self, a), name_of(self, b));
        return;
    }
    FOR_COEFFICIENTS (which) {
        const node *value = node_child(entry, which.what.name);
        if (!value || !review_for_law(self, value, which))
            continue;
        const char *why = *entry_that_sets(self, which, a, b) != entry ? "a later entry takes its place"
                                                                       : why_unread(self, which, a, b);
        if (why)
            note_idle(self, value, ", since %s", why);
    }
}

// A file may give a mass to only six digits.
static void survey_materials(review *self) {
    uint64_t counts[PRILL_MAX_MATERIALS] = {0};
    for (size_t i = 0; i < extreme_count(self->contents); i++) {
        prill_sphere sphere = extreme_at(self->contents, i);
        const uint64_t bit = 1ULL << sphere.material;
        const double mass = sphere.mass;
        sphere.mass = 0;
        self->dense |= fabs(model_mass_of(self->contents, &sphere) - mass) <= 1e-4 * mass ? bit : 0;
        counts[sphere.material] += i < self->contents->spheres.count || is_leader(self->contents->ranks);
    }
    self->dense = ranks_union(self->contents->ranks, self->dense);
    ranks_add(self->contents->ranks, counts, PRILL_MAX_MATERIALS);
    for (size_t m = 0; m < PRILL_MAX_MATERIALS; m++)
        self->plural |= (uint64_t)(counts[m] + (self->uses.walls >> m & 1) > 1) << m;
}

static prill_status review_materials(review *self) {
    const node *pairs = node_child(self->root, "pairs");
    survey_materials(self);
    TRY(ALLOCATE(self->overrides, property_count() * self->contents->materials.count * self->contents->materials.count,
                 self->error));
    for (size_t i = 0; i < node_count(pairs); i++)
        register_pair(self, pairs->children.items[i]);
    for (size_t i = 0; i < node_count(self->materials); i++)
        review_material(self, self->materials->children.items[i], i);
    review_contact(self, node_child(self->root, "contact"));
    for (size_t i = 0; i < node_count(pairs); i++)
        review_pair(self, pairs->children.items[i]);
    free(self->overrides);
    return PRILL_OK;
}

static bool mentions(const char *source, const char *name) {
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    for (size_t length; *source; source += length ? length : 1) {
        length = strspn(source, letters);
        if (length == strlen(name) && strncmp(source, name, length) == 0)
            return true;
    }
    return false;
}

static void review_parameters(review *self, const node *entry, const prill_rule_def *def) {
    const node *parameters = node_child(entry, "parameters");
    for (size_t i = 0; i < node_count(parameters); i++)
        if (!mentions(def->source, parameters->children.items[i]->key))
            note_idle(self, parameters->children.items[i], ", since %s does not use it", def->name);
}

static void review_rule(review *self, const node *entry, const prill_rule_def *def) {
    const node *between = node_child(entry, "between");
    const uint32_t to = def->between[0], by = def->between[1];
    if (between && !(has(self->uses.spheres, to) && has(self->uses.spheres, by)))
        note_idle(self, entry, ", since no sphere is of \"%s\", and rules do not act on walls",
                  name_of(self, has(self->uses.spheres, to) ? by : to));
    else if (extremes_in_all(self->contents) < 2)
        note_idle(self, entry, ", since there is only one sphere, and rules do not act on walls");
    else if (between && !has(self->uses.moving, to) && !(def->symmetric && has(self->uses.moving, by)))
        note_idle(self, entry, ", since the spheres that it acts on are all fixed");
    review_parameters(self, entry, def);
}

// `first` is the index of the first force among the model's rules.
static void review_forces(review *self, const node *entries, size_t first) {
    for (size_t i = 0; i < node_count(entries); i++) {
        const prill_rule *force = self->contents->rules.items[first + i];
        if (!(force->on & self->uses.moving))
            note_idle(self, entries->children.items[i], ", since it acts on no sphere that moves");
        review_parameters(self, entries->children.items[i], &force->def);
    }
}

static void review_bonds(review *self) {
    static const char *const parts[] = {"output", "view"};
    for (size_t k = 0; k < COUNT_OF(parts) && !self->contents->bond_sets.count; k++) {
        const node *wanted = node_child(node_child(self->root, parts[k]), "bonds");
        if (node_flag(wanted, false))
            note_idle(self, wanted, ", since the scene has no bonds");
    }
}

static void review_fluid(review *self, const node *given) {
    if (!self->uses.moving)
        note_idle(self, given, ", since every sphere is fixed");
    else if (!model_drags(self->contents) && length3(self->contents->fluid.velocity) > 0)
        note_idle(self, node_child(given, "velocity"), ", since with no viscosity this fluid has no drag");
}

// Whether any sphere is left to the entry's `material`.
static bool has_plain_spheres(const review *self, const node *entry, const particle_set *set) {
    const node *types = node_child(entry, "types");
    bool found = false;
    for (size_t i = 0; i < set->particles.count; i++)
        found |= set->particles.items[i].sphere.material == NO_TYPE;
    for (size_t i = 0; i < set->types.count; i++) {
        const particle_type *kind = &set->types.items[i];
        const char *name = kind->material ? kind->material : kind->label;
        uint32_t unused;
        found |= !node_child(types, kind->label) && !node_child(types, name) &&
                 !find_material(self->loader->result->world, name, &unused);
    }
    return found;
}

static void review_file(review *self, const node *entry, const sphere_file *file) {
    const node *domain = node_child(self->root, "domain");
    const bool gives_domain =
        file == self->loader->files.items && domain && !(node_child(domain, "min") && node_child(domain, "max"));
    if (!gives_domain && !node_child(entry, "replicate"))
        note_idle(self, node_child(entry, "box"), ", since there is no replicate, and no domain takes its corners");
    if (node_flag(node_child(entry, "fixed"), false))
        note_idle(self, node_child(entry, "fixed_types"), " beside fixed: true");
    if (!file->set.has_ids)
        note_idle(self, node_child(entry, "renumber"), ", since %s has no ids", file->path);
    if (!has_plain_spheres(self, entry, &file->set))
        note_idle(self, node_child(entry, "material"), ", since every sphere of %s has one; types: can change those",
                  file->path);
}

static void review_length(review *self, const node *shape) {
    if (self->contents->dimensions == 2)
        note_idle(self, node_child(node_child(shape, "cylinder"), "length"), " in two dimensions");
}

static void review_fixed(review *self, const node *entry) {
    static const char *const motions[] = {"velocity", "spin", "acceleration", "random_speed"};
    for (size_t k = 0; k < COUNT_OF(motions); k++) {
        const node *value = node_child(entry, motions[k]);
        if (node_number(value, 0) != 0 || length3(node_vector(value, zero3())) > 0)
            note_idle(self, value, ", since a fixed sphere never moves");
    }
}

static void review_spheres(review *self, const node *entries) {
    bool draws = false;
    for (size_t i = 0, files = 0; i < node_count(entries); i++) {
        const node *entry = entries->children.items[i];
        const node *region = node_child(entry, node_child(entry, "emit") ? "emit" : "fill");
        draws |= region != NULL;
        review_length(self, region);
        if (node_child(entry, "file"))
            review_file(self, entry, &self->loader->files.items[files++]);
        else if (node_flag(node_child(entry, "fixed"), false))
            review_fixed(self, entry);
    }
    if (!draws)
        note_idle(self, node_child(self->root, "seed"), ", since only fills and emitters are random");
    if (!self->uses.moving)
        note_idle(self, node_child(self->root, "gravity"), ", since every sphere is fixed");
}

static void review_walls(review *self, const node *entries) {
    for (size_t i = 0; i < node_count(entries); i++) {
        const node *swing = node_child(entries->children.items[i], "oscillate");
        review_length(self, entries->children.items[i]);
        if (node_number(node_child(swing, "hertz"), 1) == 0)
            note_idle(self, swing, " with hertz: 0");
    }
    const node *domain = node_child(self->root, "domain"), *boundary = node_child(domain, "boundary");
    const node *wall_loads = node_child(node_child(self->root, "output"), "wall_loads");
    if (!self->contents->walls.count && node_flag(wall_loads, false))
        note_idle(self, wall_loads, ", since there are no walls");
    if (!node_child(self->root, "stages") && !holds_a_stress(self->contents))
        note_idle(self, node_child(node_child(domain, "deform"), "max_rate"), ", since no part holds a stress");
    if (self->contents->walls.count == node_count(entries))
        note_idle(self, node_child(domain, "material"), ", since no face of the domain is a wall");
    if (self->contents->dimensions == 2 && node_count(boundary) == 3 &&
        node_word(boundary->children.items[2], boundary_words, PRILL_BOUNDARY_WALL) != PRILL_BOUNDARY_NONE)
        note_idle(self, boundary, " along z in two dimensions");
}

// A scene that has no spheres is only for looking at its walls.
prill_status note_idle_values(const scene_loader *loader, prill_error *error) {
    const model *contents = world_model(loader->result->world);
    const node *root = loader->tree.root, *rules = node_child(root, "rules"), *view = node_child(root, "view");
    if (!extremes_in_all(contents))
        return PRILL_OK;
    review self = {loader, contents, root, node_child(root, "materials"), material_uses_of(contents), .error = error};
    TRY(review_materials(&self));
    for (size_t i = 0; i < node_count(rules); i++)
        review_rule(&self, rules->children.items[i], &contents->rules.items[i]->def);
    review_forces(&self, node_child(root, "forces"), node_count(rules));
    review_bonds(&self);
    review_fluid(&self, node_child(root, "fluid"));
    review_spheres(&self, node_child(root, "spheres"));
    review_walls(&self, node_child(root, "walls"));
    if (loader->result->view->colouring == BY_MATERIAL && !isnan(loader->result->view->values.least))
        note_idle(&self, node_child(view, "range"), " with colour: material");
    if (colours_by_clump(loader->result->view))
        note_idle(&self, node_child(view, "range"), " with colour: clump");
    if (self.status != PRILL_OK || self.found <= MOST_WARNINGS)
        return self.status;
    return notes_add(&loader->result->notes, error, "%zu more values have no effect", self.found - MOST_WARNINGS);
}

prill_status note_idle_options(const scene_loader *loader, prill_error *error) {
    const scene_request *request = loader->request;
    const char *const options[][2] = {{request->radius > 0 ? "radius" : NULL, "radius"},
                                      {request->format ? "from" : NULL, "format"},
                                      {request->frame ? "frame" : NULL, "frame"},
                                      {request->columns ? "columns" : NULL, "columns"}};
    const node *entries = node_child(loader->tree.root, "spheres");
    for (size_t k = 0; k < COUNT_OF(options); k++) {
        bool is_read = false;
        for (size_t i = 0; i < node_count(entries); i++)
            is_read |= node_child(entries->children.items[i], "file") &&
                       !node_child(entries->children.items[i], options[k][1]);
        if (options[k][0] && !is_read)
            TRY(notes_add(&loader->result->notes, error, "--%s has no effect, since %s", options[k][0],
                          loader->files.count ? "every file's entry has its own" : "no particle file is read"));
    }
    return PRILL_OK;
}
