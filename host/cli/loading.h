// What the commands that take a scene share.
#ifndef PRILL_CLI_LOADING_H
#define PRILL_CLI_LOADING_H

#include "base/embedded.h"
#include "cli/options.h"
#include "io/scene/scene.h"

typedef struct loaded_scene {
    scene contents;
    size_t warnings_printed;
} loaded_scene;

typedef prill_status scene_action(loaded_scene *loaded, const options *given, prill_error *error);

// Loads the scene that the options name, or the default one, acts on it, prints its warnings and releases it.
prill_status with_scene(const options *given, scene_action *action, prill_error *error);

// The two ends of that. Unload the scene whether or not it loads; a second time does nothing.
prill_status load_scene(const options *given, loaded_scene *loaded, prill_error *error);
void unload_scene(loaded_scene *loaded);

// The warnings of the files, then those of the world; null past the last one.
const char *warning_at(const loaded_scene *loaded, size_t index);

// Prints on standard error the warnings that have not been printed yet.
void print_new_warnings(loaded_scene *loaded);

extern const embedded_file example_files[];

// The length of a scene's name without its extension; zero if the file is not a scene.
int scene_name_length(const embedded_file *file);

// Each name follows a space.
void print_scene_names(FILE *stream, const embedded_file *files);
void print_built_in_names(FILE *stream);

#endif
