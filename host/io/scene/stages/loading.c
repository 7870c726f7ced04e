// Reading a scene's `stages`, and refusing at once what would go wrong when their time came.
#include "io/scene/keys.h"
#include "io/scene/loader.h"
#include "io/scene/stages/stages.h"
#include "io/scene/values.h"
#include "world/deforming.h"

#include <stdlib.h>
#include <string.h>

static const schema_key column_keys[] = {
    {"column", &name_type, .description = "A column of stats.csv.", .required = true},
    {"above", &number_type, .description = "Ends the stage once the column is greater.", .required = true,
     .rival = "below"},
    {"below", &number_type, .description = "Ends the stage once the column is less."},
    {0},
};
static const schema_key speed_keys[] = {
    {"speed_below", &positive_type, .description = "Ends the stage once the spheres' rms speed has settled below this.",
     .required = true},
    {0},
};
static const value_type column_condition = {VALUE_RECORD, .keys = column_keys};
static const value_type condition = {VALUE_RECORD, "a map {speed_below}, {column, above} or {column, below}",
                                     .keys = speed_keys, .alternative = &column_condition};
static const value_type settings = {VALUE_NAMED, "a map from paths to values, such as {gravity: [0, 0, -1]}",
                                    RANGE(0, DBL_MAX)};

static const schema_key stage_keys[] = {
    {"duration", &positive_type, .description = "How long it lasts; with until, the most.", .required = true},
    {"name", &name_type, .description = "By default stage1, stage2 and so on."},
    {"until", &condition, .description = "What ends it sooner."},
    {"set", &settings, .description = "What changes as it begins, by the paths of --set."},
    {"ramp", &not_negative_type, .description = "The time in which the numbers of set get there, linearly."},
    {0},
};
static const value_type stage_type = {VALUE_RECORD, .expected = "a map such as {name, duration, set}",
                                      .keys = stage_keys};
const value_type stages_type = {VALUE_LIST, "a list of 1 to 1000 stages", RANGE(1, MOST_STAGES), .item = &stage_type};

// A setting takes the place of its rival, but stages are too much to drop without a word.
prill_status check_end_setting(const node *root, prill_error *error) {
    const node *stages = node_child(root, "stages");
    const node *end = node_child(root, node_child(root, "time") ? "time" : "steps");
    if (stages && end && stages->line && !end->line)
        return NODE_FAIL(end, error, "the scene's stages decide its end; --time or --steps ends a run sooner or later");
    return PRILL_OK;
}

// Whether two trees of settings reach the same value.
static bool overlap(const node *one, const node *other) {
    if (one->kind != NODE_MAP || other->kind != NODE_MAP)
        return true;
    for (size_t i = 0; i < node_count(one); i++) {
        const node *twin = node_child(other, one->children.items[i]->key);
        if (twin && overlap(one->children.items[i], twin))
            return true;
    }
    return false;
}

static prill_status check_distinct(document *tree, const node *given, prill_error *error) {
    node *unfolded, *nested;
    TRY(document_add(tree, NULL, NULL, NODE_LIST, "", given, &unfolded, error));
    for (size_t i = 0; i < node_count(given); i++) {
        const node *entry = given->children.items[i];
        TRY(document_unfold(tree, entry, &nested, error));
        for (size_t k = 0; k < i; k++)
            if (overlap(nested, unfolded->children.items[k]))
                return NODE_FAIL(entry, error, "\"%.100s\" and \"%.100s\" set the same value in one stage",
                                 given->children.items[k]->key, entry->key);
        TRY(ARRAY_PUSH(unfolded->children, nested, error));
    }
    return PRILL_OK;
}

static prill_status take_name(const stage_list *list, const node *entry, stage_def *stage, prill_error *error) {
    char usual[32];
    snprintf(usual, sizeof usual, "stage%zu", list->defs.count);
    TRY(copy_text(node_text(node_child(entry, "name"), usual), &stage->name, error));
    for (const stage_def *earlier = list->defs.items; earlier < stage; earlier++)
        if (strcmp(earlier->name, stage->name) == 0)
            return NODE_FAIL(entry, error, "there is already a stage called \"%.60s\"", stage->name);
    return PRILL_OK;
}

static prill_status take_condition(const model *contents, const node *until, stage_def *stage, prill_error *error) {
    static const char *const limits[] = {
        [UNTIL_SPEED_BELOW] = "speed_below", [UNTIL_COLUMN_ABOVE] = "above", [UNTIL_COLUMN_BELOW] = "below"};
    for (enum stage_condition kind = UNTIL_SPEED_BELOW; kind < COUNT_OF(limits); kind++) {
        if (node_child(until, limits[kind])) {
            stage->until = kind;
            stage->limit = node_number(node_child(until, limits[kind]), NAN);
        }
    }
    const node *column = node_child(until, "column");
    TRY(copy_text(node_text(column, ""), &stage->column, error));
    return column ? node_blame(column, check_column(contents, column->text, error), error) : PRILL_OK;
}

static prill_status take_settings(scene_loader *loader, prill_world *stand_in, const node *entry, stage_def *stage,
                                  prill_error *error) {
    const node *given = node_child(entry, "set"), *ramp = node_child(entry, "ramp");
    ramp_stair whole = {.is_first = true};
    stage->ramp = node_number(ramp, 0);
    if (stage->ramp > stage->duration)
        return NODE_FAIL(ramp, error, "a ramp of %g is longer than its stage, which lasts %g", stage->ramp,
                         stage->duration);
    if (node_count(given)) {
        TRY(stage_update(stand_in, given, stage->ramp > 0 ? &whole : NULL, &loader->result->notes, error));
        TRY(check_distinct(&loader->tree, given, error)); // second, since only a path that is right is surely short
    }
    if (stage->ramp > 0 && !whole.numbers)
        return NODE_FAIL(ramp, error,
                         "the stage sets no number that can ramp; times, directions and presence change at once");
    return node_count(given) ? node_as_yaml(given, &stage->settings, error) : copy_text("", &stage->settings, error);
}

static bool is_among(const note_list *notes, const char *note) {
    for (size_t i = 0; i < notes->count; i++)
        if (strcmp(notes->items[i], note) == 0)
            return true;
    return false;
}

static prill_status find_idle(const scene_loader *loader, prill_world *stand_in, note_list *idle, prill_error *error) {
    scene rehearsed = {.world = stand_in, .view = loader->result->view};
    scene_loader reviewer = *loader;
    reviewer.result = &rehearsed;
    const prill_status status = note_idle_values(&reviewer, error);
    *idle = rehearsed.notes;
    return status;
}

// A value that is idle at first may count later, as a tangential stiffness does once a stage has turned friction on.
static prill_status keep_still_idle(const scene_loader *loader, prill_world *stand_in, note_list *idle,
                                    prill_error *error) {
    note_list later = {0};
    const prill_status status = idle->count ? find_idle(loader, stand_in, &later, error) : PRILL_OK;
    size_t kept = 0;
    for (size_t i = 0; i < idle->count; i++) {
        if (is_among(&later, idle->items[i]))
            idle->items[kept++] = idle->items[i];
        else
            free(idle->items[i]);
    }
    idle->count = kept;
    notes_release(&later);
    return status;
}

// The columns of stats.csv cannot change within a run, so it has from the start those that any stage brings.
static prill_status reserve_columns(prill_world *world, const model *staged, prill_error *error) {
    model *contents = world_model_to_load(world);
    for (size_t w = 0; w < contents->walls.count; w++)
        contents->walls.items[w].reports_place |= wall_yields(&staged->walls.items[w]);
    const deformation still = present_deformation(contents);
    return staged->cell.deforms && !contents->cell.deforms ? world_deform(world, &still, error) : PRILL_OK;
}

static prill_status take_stages(scene_loader *loader, prill_world *stand_in, note_list *idle, prill_error *error) {
    const node *entries = node_child(loader->tree.root, "stages");
    TRY(find_idle(loader, stand_in, idle, error));
    stage_list *list;
    TRY(stage_list_make(loader->result->world, &list, error));
    for (size_t i = 0; i < node_count(entries); i++) {
        const node *entry = entries->children.items[i];
        TRY(ARRAY_PUSH(list->defs, (stage_def){.duration = node_number(node_child(entry, "duration"), NAN)}, error));
        stage_def *stage = &list->defs.items[i];
        TRY(take_name(list, entry, stage, error));
        TRY(take_settings(loader, stand_in, entry, stage, error));
        TRY(reserve_columns(loader->result->world, world_model(stand_in), error));
        TRY(keep_still_idle(loader, stand_in, idle, error));
    }
    for (size_t i = 0; i < node_count(entries); i++)
        TRY(take_condition(world_model(loader->result->world), node_child(entries->children.items[i], "until"),
                           &list->defs.items[i], error));
    for (size_t i = 0; i < idle->count; i++)
        TRY(notes_add(&loader->result->notes, error, "%s", idle->items[i]));
    stages_activate(loader->result->world);
    return PRILL_OK;
}

prill_status add_stages(scene_loader *loader, prill_error *error) {
    prill_world *stand_in;
    note_list idle = {0};
    prill_status status = rehearsal_make(loader->result->world, &stand_in, error);
    if (status == PRILL_OK)
        status = take_stages(loader, stand_in, &idle, error);
    notes_release(&idle);
    rehearsal_release(stand_in);
    return status;
}
