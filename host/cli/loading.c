#include "cli/loading.h"

#include "base/error.h"
#include "io/formats/formats.h"
#include "io/run/folder.h"
#include "io/scene/loader.h"
#include "world/running/promises.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

const char *warning_at(const loaded_scene *loaded, size_t index) {
    const scene *contents = &loaded->contents;
    if (index < contents->notes.count)
        return contents->notes.items[index];
    return contents->world ? prill_world_warning(contents->world, index - contents->notes.count) : NULL;
}

static bool is_final(const loaded_scene *loaded, const char *warning) {
    return !loaded->contents.world || !warning_may_change(loaded->contents.world, warning);
}

static void print_warning(const char *warning) {
    fprintf(stderr, "prill: warning: %s\n", warning);
}

// One whose figure may still change waits until the scene is unloaded.
void print_new_warnings(loaded_scene *loaded) {
    for (const char *warning; (warning = warning_at(loaded, loaded->warnings_printed)); loaded->warnings_printed++)
        if (is_final(loaded, warning))
            print_warning(warning);
}

// Where a name is neither a file nor a built-in scene, says what was probably meant.
static void advise_on_name(const char *name, prill_error *error) {
    path_text scene_name;
    snprintf(scene_name.text, sizeof scene_name.text, "%s.yaml", name);
    if (embedded_find(scene_files, scene_name.text))
        return;
    if (access(path_in(name, CHECKPOINT_FILE).text, F_OK) == 0)
        error_write(error,
                    "%s is a run's folder; play it with `prill view`, go on with `prill run --resume`, or name "
                    "its " CHECKPOINT_FILE,
                    name);
    else if (access(name, F_OK) == 0)
        return;
    else if (access(scene_name.text, F_OK) == 0)
        error_write(error, "there is no file \"%s\"; did you mean \"%s\"?", name, scene_name.text);
    else if (embedded_find(example_files, scene_name.text))
        error_write(error, "there is no file \"%s\"; `prill init %s` writes that example as %s", name, name,
                    scene_name.text);
}

prill_status load_scene(const options *given, loaded_scene *loaded, prill_error *error) {
    scene_request request = {
        .source = given->resume    ? given->resume
                  : given->operand ? given->operand
                                   : "default",
        .is_checkpoint = given->resume != NULL,
        .settings = given->settings.items,
        .setting_count = given->settings.count,
        .format = given->from,
        .frame = given->frame,
        .radius = isnan(given->radius) ? 0 : given->radius,
        .columns = given->columns,
        .is_viewed = given->is_viewed,
        .shown_template = given->template_name,
        .world = prill_default_world_def(),
        .ranks = given->ranks,
    };
    request.world.backend = given->backend;
    request.world.device = given->device;
    request.world.lanes = isnan(given->lanes) ? 0 : (uint32_t)given->lanes;
    *loaded = (loaded_scene){0};
    const prill_status status = scene_load(&request, &loaded->contents, error);
    if (status == PRILL_BAD_INPUT && !given->resume && strcmp(request.source, "-") != 0)
        advise_on_name(request.source, error);
    print_new_warnings(loaded);
    return status;
}

void unload_scene(loaded_scene *loaded) {
    print_new_warnings(loaded);
    for (size_t k = 0; k < loaded->warnings_printed; k++)
        if (!is_final(loaded, warning_at(loaded, k)))
            print_warning(warning_at(loaded, k));
    scene_release(&loaded->contents);
}

prill_status with_scene(const options *given, scene_action *action, prill_error *error) {
    loaded_scene loaded;
    prill_status status = load_scene(given, &loaded, error);
    if (status == PRILL_OK)
        status = action(&loaded, given, error);
    unload_scene(&loaded);
    return status;
}

int scene_name_length(const embedded_file *file) {
    const char *extension = path_extension(file->name);
    return strcmp(extension, "yaml") == 0 ? (int)(extension - file->name) - 1 : 0;
}

void print_scene_names(FILE *stream, const embedded_file *files) {
    for (; files->name; files++)
        if (scene_name_length(files))
            fprintf(stream, " %.*s", scene_name_length(files), files->name);
}

void print_built_in_names(FILE *stream) {
    print_scene_names(stream, scene_files);
}
