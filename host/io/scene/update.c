// Each part of a scene that can change has a table of `changeable` keys, beginning with `scene_rows` at the end of this
// file. A row's function puts the value into a revision of the world. The scene's schema says what the values may be.
#include "io/scene/update.h"

#include "io/scene/changeable.h"
#include "io/scene/keys.h"
#include "io/text/number.h"
#include "io/text/spelling.h"
#include "model/laws.h"
#include "model/time_step.h"

#include <string.h>

prill_status update_check_value(const update *self, node *given, const value_type *type, prill_error *error) {
    return schema_check(given, type, given->key, self->contents->dimensions, error);
}

prill_status update_take_at_once(const update *self, node *given, const value_type *type, double *number,
                                 prill_error *error) {
    TRY(update_check_value(self, given, type, error));
    *number = node_coefficient(given, NAN);
    return PRILL_OK;
}

// Gives `*number` the wanted value or, in a ramp, one that is on the way there.
static prill_status approach(const update *self, const node *given, double wanted, double *number, prill_error *error) {
    ramp_stair *stair = self->stair;
    if (stair && isnan(*number))
        return NODE_FAIL(given, error, "%s has no value yet for a ramp to begin at; give it one earlier", given->key);
    if (stair && (isinf(*number) || isinf(wanted)))
        return NODE_FAIL(given, error, "a ramp runs between two finite numbers, and %s would go from %g to %g",
                         given->key, *number, wanted);
    *number = stair && stair->share_left > 0 ? wanted + stair->share_left * (*number - wanted) : wanted;
    if (stair)
        stair->numbers++;
    return PRILL_OK;
}

prill_status update_take_number(const update *self, node *given, const value_type *type, double *number,
                                prill_error *error) {
    double wanted;
    TRY(update_take_at_once(self, given, type, &wanted, error));
    return approach(self, given, wanted, number, error);
}

// SIZE_MAX unless the key is a whole number below `count`.
size_t update_index_below(const node *entry, size_t count) {
    double index = -1;
    number_parse(entry->key, &index);
    return is_whole_between(index, 0, (double)count - 1) ? (size_t)index : SIZE_MAX;
}

// The whole vector, or some of its components, as in gravity[2].
prill_status update_take_vector(const update *self, node *given, const value_type *type, real3 *vector,
                                prill_error *error) {
    if (given->kind != NODE_MAP || !node_count(given)) {
        TRY(update_check_value(self, given, type, error));
        for (int axis = 0; axis < 3; axis++)
            TRY(approach(self, given, along(node_vector(given, zero3()), axis), component(vector, axis), error));
        return PRILL_OK;
    }
    for (size_t i = 0; i < node_count(given); i++) {
        node *part = given->children.items[i];
        if (update_index_below(part, 3) == SIZE_MAX)
            return NODE_FAIL(part, error, "\"%.60s\" is not an index into a list of 3; they count from 0", part->key);
        TRY(schema_check(part, type->item, given->key, self->contents->dimensions, error));
        TRY(approach(self, given, node_number(part, 0), component(vector, (int)update_index_below(part, 3)), error));
    }
    return PRILL_OK;
}

static property property_called(const char *name) {
    size_t k = 0;
    while (property_at(k).name && strcmp(property_at(k).name, name) != 0)
        k++;
    return property_at(k);
}

// Null if the key cannot change.
static const changeable *row_for(const changeable *rows, const value_type *type, const char *key) {
    while (rows->key && strcmp(rows->key, key) != 0)
        rows++;
    return rows->key || (rows->take && property_called(key).name && schema_type_of(type, key)) ? rows : NULL;
}

static prill_status refuse_key(const node *entry, const changeable *rows, const value_type *type, prill_error *error) {
    suggestion search = {.typed = entry->key};
    name_list known = {0};
    for (const changeable *row = rows; row->key; row++) {
        suggestion_consider(&search, row->key);
        name_list_add(&known, row->key);
    }
    for (size_t k = 0; property_at(k).name; k++) {
        if (row_for(rows, type, property_at(k).name)) {
            suggestion_consider(&search, property_at(k).name);
            name_list_add(&known, property_at(k).name);
        }
    }
    if (schema_type_of(type, entry->key))
        return NODE_FAIL(entry, error, "\"%s\" cannot change once the world is made; what can be set here is: %s",
                         entry->key, known.text);
    if (near_spelling(&search))
        return NODE_FAIL(entry, error, "unknown key \"%.60s\"; did you mean \"%s\"?", entry->key, search.nearest);
    return NODE_FAIL(entry, error, "unknown key \"%.60s\"; what can be set here is: %s", entry->key, known.text);
}

prill_status update_check_is_map(const node *given, const char *example, prill_error *error) {
    if (given->kind != NODE_MAP || !node_count(given))
        return NODE_FAIL(given, error, "name the part of %s that is to change, as in %s",
                         given->key ? given->key : "the entry", example);
    return PRILL_OK;
}

prill_status update_take_keys(update *self, const node *given, const value_type *type, const changeable *rows,
                              const char *example, prill_error *error) {
    TRY(update_check_is_map(given, example, error));
    for (size_t i = 0; i < node_count(given); i++) {
        node *entry = given->children.items[i];
        const changeable *row = row_for(rows, type, entry->key);
        if (!row)
            return refuse_key(entry, rows, type, error);
        TRY(row->take(self, entry, schema_type_of(type, entry->key), error));
    }
    return PRILL_OK;
}

static prill_status take_gravity(update *self, node *given, const value_type *type, prill_error *error) {
    return update_take_vector(self, given, type, revised_gravity(&self->changes), error);
}

static prill_status take_frozen(update *self, node *given, const value_type *type, prill_error *error) {
    TRY(update_check_value(self, given, type, error));
    self->changes.has_frozen = true;
    self->changes.is_frozen = node_flag(given, false);
    return PRILL_OK;
}

// Materials and pairs

static prill_status take_coefficient(update *self, node *given, const value_type *type, prill_error *error) {
    const property which = property_called(given->key);
    model *draft;
    TRY(revised_materials(&self->changes, &draft, error));
    double value = model_property(draft, which, self->between[0], self->between[1]);
    TRY(update_take_number(self, given, type, &value, error));
    TRY(model_set_property(draft, which, self->between[0], self->between[1], value, error));
    if (!model_reads(draft, which))
        TRY(notes_add(&self->notes, error, "setting %s has no effect, since the %s does not read it", which.name,
                      which.is_cohesive                       ? "world's cohesion"
                      : which.is_thermal                      ? "world, having no temperatures,"
                      : draft->solver == PRILL_SOLVER_IMPULSE ? "impulse solver"
                                                              : "contact law"));
    return PRILL_OK;
}

static prill_status take_density(update *self, node *given, const value_type *type, prill_error *error) {
    model *draft;
    TRY(revised_materials(&self->changes, &draft, error));
    material *changed = &draft->materials.items[self->between[0]];
    TRY(update_take_number(self, given, type, &changed->density, error));
    bool is_in_use = false;
    for (size_t i = 0; i < draft->spheres.count && !is_in_use; i++)
        is_in_use = draft->spheres.items[i].material == self->between[0];
    if (ranks_any(draft->ranks, is_in_use))
        return notes_add(&self->notes, error,
                         "the new density of \"%s\" is for spheres that are yet to come; those that are there keep "
                         "their mass",
                         changed->name);
    return PRILL_OK;
}

static const changeable material_rows[] = {{"density", take_density}, {NULL, take_coefficient}};

static prill_status take_materials(update *self, node *given, const value_type *type, prill_error *error) {
    static const char example[] = "materials.glass.friction=0.4";
    TRY(update_check_is_map(given, example, error));
    for (size_t i = 0; i < node_count(given); i++) {
        const node *entry = given->children.items[i];
        TRY(material_called(self->changes.world, entry->key, entry, &self->between[0], error));
        self->between[1] = ALONE;
        TRY(update_take_keys(self, entry, type->item, material_rows, example, error));
    }
    return PRILL_OK;
}

// A world does not know which materials had the value from `contact`, unless all have the same.
static prill_status take_common_coefficient(update *self, node *given, const value_type *type, prill_error *error) {
    const property which = property_called(given->key);
    const double common = model_property(self->contents, which, 0, ALONE);
    self->between[1] = ALONE;
    for (self->between[0] = 0; self->between[0] < self->contents->materials.count; self->between[0]++) {
        const double own = model_property(self->contents, which, self->between[0], ALONE);
        if (own != common && !(isnan(own) && isnan(common)))
            return NODE_FAIL(given, error, "the materials differ in %s, so set it for each, as in materials.%s.%s",
                             which.name, self->contents->materials.items[0].name, which.name);
        TRY(take_coefficient(self, given, type, error));
    }
    return PRILL_OK;
}

static prill_status take_contact(update *self, node *given, const value_type *type, prill_error *error) {
    static const changeable rows[] = {{NULL, take_common_coefficient}};
    return update_take_keys(self, given, type, rows, "contact.stiffness=1e5", error);
}

#define PAIR_EXAMPLE "pairs.sand.steel.friction=0.4"

// As a scene has them. That `between` is there, and the rest, has been checked.
static prill_status take_listed_pair(update *self, const node *entry, const value_type *type, prill_error *error) {
    const node *between = node_child(entry, "between");
    for (size_t k = 0; k < 2; k++)
        TRY(material_called(self->changes.world, between->children.items[k]->text, between, &self->between[k], error));
    for (size_t i = 0; i < node_count(entry); i++) {
        node *value = entry->children.items[i];
        if (value != between)
            TRY(take_coefficient(self, value, schema_type_of(type, value->key), error));
    }
    return PRILL_OK;
}

static prill_status take_pairs_of(update *self, const node *first, const value_type *type, prill_error *error) {
    static const changeable rows[] = {{NULL, take_coefficient}};
    const prill_world *world = self->changes.world;
    if (!find_material(world, first->key, &self->between[0]) && update_index_below(first, INT32_MAX) != SIZE_MAX)
        return NODE_FAIL(first, error, "a pair is named by its two materials, as in " PAIR_EXAMPLE);
    TRY(material_called(world, first->key, first, &self->between[0], error));
    TRY(update_check_is_map(first, PAIR_EXAMPLE, error));
    for (size_t i = 0; i < node_count(first); i++) {
        const node *second = first->children.items[i];
        TRY(material_called(world, second->key, second, &self->between[1], error));
        TRY(update_take_keys(self, second, type, rows, PAIR_EXAMPLE, error));
    }
    return PRILL_OK;
}

static prill_status take_pairs(update *self, node *given, const value_type *type, prill_error *error) {
    const bool is_listed = given->kind == NODE_LIST && node_count(given);
    TRY(is_listed ? update_check_value(self, given, type, error) : update_check_is_map(given, PAIR_EXAMPLE, error));
    for (size_t i = 0; i < node_count(given); i++)
        TRY((is_listed ? take_listed_pair : take_pairs_of)(self, given->children.items[i], type->item, error));
    return PRILL_OK;
}

// Emitters

// An emitter has a rate or a mass rate, so either takes the other's place. Zero stops it, whichever it had.
static prill_status take_either_rate(const update *self, node *given, const value_type *type, double *rate,
                                     double *other, prill_error *error) {
    if (self->stair && *other > 0)
        return NODE_FAIL(given, error,
                         "a ramp cannot go from a rate to a mass_rate, or back; set the one that the emitter has");
    *other = 0;
    return update_take_number(self, given, type, rate, error);
}

static prill_status take_rate(update *self, node *given, const value_type *type, prill_error *error) {
    return take_either_rate(self, given, type, &self->pace->rate, &self->pace->mass_rate, error);
}

static prill_status take_mass_rate(update *self, node *given, const value_type *type, prill_error *error) {
    return take_either_rate(self, given, type, &self->pace->mass_rate, &self->pace->rate, error);
}

static prill_status take_emitter_from(update *self, node *given, const value_type *type, prill_error *error) {
    return update_take_at_once(self, given, type, &self->pace->from, error);
}

static prill_status take_emitter_until(update *self, node *given, const value_type *type, prill_error *error) {
    return update_take_at_once(self, given, type, &self->pace->until, error);
}

static const changeable emitter_rows[] = {
    {"rate", take_rate}, {"mass_rate", take_mass_rate}, {"from", take_emitter_from}, {"until", take_emitter_until}, {0},
};

// By its index among the scene's `spheres`, or among the emitters alone.
static prill_status find_emitter(const model *contents, const node *entry, bool is_among_spheres, size_t *index,
                                 prill_error *error) {
    const size_t count = contents->emitters.count, wanted = update_index_below(entry, UINT32_MAX);
    for (*index = 0; *index < count && wanted != SIZE_MAX; ++*index)
        if (is_among_spheres ? contents->emitters.items[*index].entry == wanted + 1 : *index == wanted)
            return PRILL_OK;
    if (!is_among_spheres)
        return NODE_FAIL(entry, error, "there is no emitter \"%.60s\"; the world has %zu, which count from 0",
                         entry->key, count);
    return NODE_FAIL(
        entry, error,
        "entry \"%.60s\" of spheres is not known as an emitter, and only an emitter's rate, mass_rate, from "
        "and until can be set; the world has %zu, and emitters[0] is the first",
        entry->key, count);
}

static prill_status take_emitters(update *self, node *given, const value_type *type, prill_error *error) {
    static const char example[] = "emitters[0].rate=100";
    type = schema_type_of(&scene_type, "spheres"); // a scene has no key `emitters`
    TRY(update_check_is_map(given, example, error));
    for (size_t i = 0; i < node_count(given); i++) {
        const node *entry = given->children.items[i];
        size_t index;
        emitter_revision *draft;
        TRY(find_emitter(self->contents, entry, strcmp(given->key, "spheres") == 0, &index, error));
        if (node_child(entry, "rate") && node_child(entry, "mass_rate"))
            return NODE_FAIL(entry, error, "give \"rate\" or \"mass_rate\", not both");
        TRY(revised_emitter(&self->changes, index, &draft, error));
        self->pace = &draft->pace;
        TRY(update_take_keys(self, entry, type->item, emitter_rows, example, error));
    }
    return PRILL_OK;
}

static const changeable scene_rows[] = {
    {"gravity", take_gravity},
    {"materials", take_materials},
    {"pairs", take_pairs},
    {"contact", take_contact},
    {"walls", update_walls},
    {"emitters", take_emitters},
    {"spheres", take_emitters},
    {"domain", update_domain},
    {"frozen", take_frozen},
    {"fluid", update_fluid},
    {0},
};

// dt was chosen for the materials that the world began with.
static prill_status note_long_step(update *self, prill_error *error) {
    const model *draft = self->changes.materials;
    if (!draft || draft->solver != PRILL_SOLVER_FORCE || !world_backend(self->changes.world))
        return PRILL_OK;
    const double advised = advised_dt(draft);
    if (advised > 0 && draft->dt > 2 * advised && advised < advised_dt(self->contents))
        return notes_add(
            &self->notes, error,
            "dt stays %g, which is too long for the new materials, so contacts are inexact and the run may "
            "diverge; begin with a shorter one",
            draft->dt);
    return PRILL_OK;
}

prill_status warn_once(prill_world *world, const char *text, prill_error *error) {
    const char *earlier;
    for (size_t i = 0; (earlier = prill_world_warning(world, i)); i++)
        if (strcmp(earlier, text) == 0)
            return PRILL_OK;
    return world_warn(world, error, "%s", text);
}

static prill_status take_settings(update *self, const node *settings, prill_error *error) {
    for (size_t i = 0; i < node_count(settings); i++) {
        node *nested;
        TRY(document_unfold(&self->unfolded, settings->children.items[i], &nested, error));
        TRY(update_take_keys(self, nested, &scene_type, scene_rows, "gravity=[0,0,-1]", error));
    }
    return PRILL_OK;
}

static prill_status finish_update(update *self, prill_error *error) {
    TRY(note_long_step(self, error));
    TRY(revision_apply(&self->changes, error));
    for (size_t i = 0; i < self->notes.count; i++)
        TRY(warn_once(self->changes.world, self->notes.items[i], error));
    return PRILL_OK;
}

static prill_status finish_stage(update *self, const node *settings, note_list *notes, prill_error *error) {
    const prill_status status = revision_apply(&self->changes, error);
    TRY(status == PRILL_BAD_INPUT ? node_blame(settings, status, error) : status);
    for (size_t i = 0; notes && i < self->notes.count; i++) {
        prill_error note;
        error_write(&note, "%s", self->notes.items[i]);
        node_locate(settings, &note);
        TRY(notes_add(notes, error, "%s", note.message));
    }
    return PRILL_OK;
}

static prill_status release_update(update *self, prill_status status) {
    document_release(&self->unfolded);
    notes_release(&self->notes);
    revision_release(&self->changes);
    return status;
}

prill_status scene_update(prill_world *world, const node *settings, prill_error *error) {
    update self = {.changes.world = world, .contents = world_model(world)};
    const prill_status status = take_settings(&self, settings, error);
    return release_update(&self, status == PRILL_OK ? finish_update(&self, error) : status);
}

prill_status stage_update(prill_world *world, const node *settings, ramp_stair *stair, note_list *notes,
                          prill_error *error) {
    update self = {.changes = {.world = world, .is_gradual = stair}, .contents = world_model(world), .stair = stair};
    const prill_status status = take_settings(&self, settings, error);
    return release_update(&self, status == PRILL_OK ? finish_stage(&self, settings, notes, error) : status);
}
