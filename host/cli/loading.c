#include "cli/loading.h"

#include "io/formats.h"
#include "io/scene_loader.h"

#include <math.h>
#include <string.h>

const char *warning_at(const loaded_scene *loaded, size_t index) {
    const scene *contents = &loaded->contents;
    if (index < contents->notes.count)
        return contents->notes.items[index];
    return contents->world ? prill_world_warning(contents->world, index - contents->notes.count) : NULL;
}

void print_new_warnings(loaded_scene *loaded) {
    for (const char *warning; (warning = warning_at(loaded, loaded->warnings_printed)); loaded->warnings_printed++)
        fprintf(stderr, "prill: warning: %s\n", warning);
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
        .world = prill_default_world_def(),
    };
    request.world.backend = given->backend;
    request.world.device = given->device;
    request.world.lanes = isnan(given->lanes) ? 0 : (uint32_t)given->lanes;
    *loaded = (loaded_scene){0};
    const prill_status status = scene_load(&request, &loaded->contents, error);
    print_new_warnings(loaded);
    return status;
}

void unload_scene(loaded_scene *loaded) {
    print_new_warnings(loaded);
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
