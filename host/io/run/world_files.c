// The public functions that load a world, update it and save it.
#include "prill/io.h"

#include "io/checkpoint/checkpoint.h"
#include "io/checkpoint/stage_list.h"
#include "io/run/attachment.h"
#include "io/scene/update.h"

static prill_status describe_run(const scene *contents, prill_run_def *run, prill_error *error) {
    prill_run_def whole = prill_default_run_def();
    TRY(read_sized(&whole, run, error));
    whole.steps = isnan(contents->steps) ? 0 : (uint64_t)contents->steps;
    whole.time = isnan(contents->time) ? 0 : contents->time;
    whole.frames = frame_words[contents->output.frames];
    whole.every = contents->output.every;
    whole.checkpoint_every = contents->output.checkpoint_every;
    whole.contacts = contents->output.lists_contacts;
    whole.extras = (contents->output.lists_wall_contacts ? PRILL_WITH_WALL_CONTACTS : 0) |
                   (contents->output.has_wall_loads ? PRILL_WITH_WALL_LOADS : 0) |
                   (contents->output.lists_bonds ? PRILL_WITH_BONDS : 0);
    return write_sized(run, &whole, error);
}

static prill_status load_world(const prill_load_def *def, scene *loaded, prill_run_def *run, prill_error *error) {
    prill_load_def whole = prill_default_load_def();
    TRY(read_sized(&whole, def, error));
    if (!whole.path && !whole.text)
        return FAIL(error, PRILL_BAD_INPUT, "there is nothing to load; give a path or a text");
    prill_world_def given = prill_default_world_def();
    if (whole.world)
        TRY(read_sized(&given, whole.world, error));
    scene_request request = {.source = whole.path ? whole.path : "scene",
                             .text = whole.text,
                             .settings = whole.settings,
                             .setting_count = whole.setting_count,
                             .world = prill_default_world_def()};
    request.world.backend = given.backend;
    request.world.device = given.device;
    request.world.opencl_queue = given.opencl_queue;
    request.world.sums_wall_impulses = given.sums_wall_impulses;
    request.world.lanes = given.lanes;
    TRY(scene_load(&request, loaded, error));
    if (loaded->ledger.next_step > 0) // the next row averages since the last
        world_sum_wall_impulses(loaded->world);
    TRY(scene_pass_on_notes(loaded, error));
    if (run)
        TRY(describe_run(loaded, run, error));
    return attachment_make(loaded, error);
}

prill_status prill_world_load(const prill_load_def *def, prill_world **world, prill_run_def *run, prill_error *error) {
    scene loaded = {0};
    const prill_status status = load_world(def, &loaded, run, error);
    if (status != PRILL_OK)
        scene_release(&loaded);
    *world = loaded.world;
    return status;
}

prill_status prill_world_write_checkpoint(prill_world *world, const char *path, prill_error *error) {
    attachment *own;
    TRY(attachment_of(world, &own, error));
    TRY(attachment_prepare_writing(own, error));
    return own->records ? recorder_save_checkpoint(own->records, path, error)
                        : checkpoint_save(path, &own->contents, error);
}

static prill_status update_world(prill_world *world, const char *const *settings, size_t count, document *tree,
                                 prill_error *error) {
    TRY(document_add(tree, NULL, NULL, NODE_MAP, "", &(node){.source = ""}, &tree->root, error));
    for (size_t i = 0; i < count; i++)
        TRY(document_list_setting(tree, tree->root, settings[i], error));
    return scene_update(world, tree->root, error);
}

prill_status prill_world_update(prill_world *world, const char *const *settings, size_t count, prill_error *error) {
    document tree = {0};
    const prill_status status = update_world(world, settings, count, &tree, error);
    document_release(&tree);
    return status;
}

bool prill_world_stage(const prill_world *world, size_t index, prill_stage_state *state) {
    const stage_list *list = stages_of(world);
    if (!list || index >= list->defs.count)
        return false;
    const bool has_ended = index < list->progress.ends.count;
    const stage_end end = has_ended ? list->progress.ends.items[index] : (stage_end){0};
    const prill_stage_state found = {.size = sizeof found,
                                     .name = list->defs.items[index].name,
                                     .duration = list->defs.items[index].duration,
                                     .step = end.step,
                                     .time = (double)end.step * world_model(world)->dt,
                                     .has_ended = has_ended,
                                     .is_met = end.is_met};
    return write_sized(state, &found, NULL) == PRILL_OK;
}
