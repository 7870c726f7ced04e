// A checkpoint in place of a scene.
#include "io/checkpoint/checkpoint.h"
#include "io/formats/formats.h"
#include "io/scene/keys.h"
#include "io/scene/loader.h"
#include "io/scene/stages/stages.h"
#include "io/text/spelling.h"
#include "model/drawing/view.h"
#include "world/world.h"

#include <string.h>

bool is_checkpoint_source(const scene_loader *loader) {
    return loader->request->is_checkpoint || checkpoint_recognise(input_head(&loader->source)) ||
           same_letters(path_extension(loader->source.name), "h5");
}

// What is shown and what is written may change. What is simulated may not.
static prill_status take_setting(const scene_loader *loader, node *given, prill_error *error) {
    scene *result = loader->result;
    const bool is_view = strcmp(given->key, "view") == 0;
    if (!is_view && strcmp(given->key, "output") != 0)
        return NODE_FAIL(given, error,
                         "only output and view can be set for a checkpoint; to change more, start a new scene from it, "
                         "with spheres: [{file: %s}]",
                         loader->source.name);
    TRY(schema_check(given, is_view ? &view_type : &output_type, given->key, world_model(result->world)->dimensions,
                     error));
    if (is_view)
        return adjust_view(given, result->view, error);
    take_output(given, &result->output);
    return PRILL_OK;
}

// A run that was told to end before its stages did, and has, goes on to their end.
static void resume_stages(scene *resumed) {
    stages_activate(resumed->world);
    if (present_stage(stages_of(resumed->world)) && resumed->steps <= (double)world_steps(resumed->world))
        resumed->steps = NAN;
}

prill_status load_resumed(scene_loader *loader, prill_error *error) {
    const scene_request *request = loader->request;
    document *tree = &loader->tree;
    if (request->shown_template)
        return FAIL(error, PRILL_BAD_INPUT, "--template needs a scene, and %s is a checkpoint", request->source);
    TRY(checkpoint_load(request->source, &request->world, request->ranks, loader->result, error));
    loader->result->view->is_paused = true;
    if (stages_of(loader->result->world))
        resume_stages(loader->result);
    TRY(document_add(tree, NULL, NULL, NODE_MAP, "", &(node){.source = request->source}, &tree->root, error));
    for (size_t i = 0; i < request->setting_count; i++)
        TRY(document_set(tree, request->settings[i], error));
    for (size_t i = 0; i < node_count(tree->root); i++)
        TRY(take_setting(loader, tree->root->children.items[i], error));
    return note_idle_options(loader, error);
}
