// prill view
#include "base/error.h"
#include "cli/command.h"
#include "cli/loading.h"
#include "cli/viewing.h"

#include <stdlib.h>
#include <string.h>

#ifndef PRILL_HAS_VIEWER
prill_status view_scene(const options *given, prill_error *error) {
    (void)given;
    return FAIL(error, PRILL_BAD_INPUT,
                "this prill was built without the viewer; install libglfw3-dev, libglew-dev, libegl-dev, libstb-dev "
                "and fonts-dejavu-core, or their equivalents, and build it again");
}
#endif

// Adds the setting that an option stands for. Numbers with commas between them are a list.
static prill_status add_setting(options *all, const char *key, const char *value, char **setting, prill_error *error) {
    if (!value)
        return PRILL_OK;
    const bool is_bare_list = strchr(value, ',') && !strpbrk(value, "{[");
    if (asprintf(setting, is_bare_list ? "view.%s=[%s]" : "view.%s=%s", key, value) < 0) {
        *setting = NULL;
        return FAIL(error, PRILL_SYSTEM_FAILURE, "out of memory");
    }
    return ARRAY_PUSH(all->settings, *setting, error);
}

// A column's name may have commas, brackets or colons, so it is quoted as YAML does it.
static prill_status add_name(options *all, const char *key, const char *name, char **setting, prill_error *error) {
    if (!name)
        return PRILL_OK;
    TRY(ALLOCATE(*setting, sizeof "view.=''" + strlen(key) + 2 * strlen(name), error));
    char *end = stpcpy(stpcpy(stpcpy(*setting, "view."), key), "='");
    for (; *name; name++)
        end = *name == '\'' ? stpcpy(end, "''") : mempcpy(end, name, 1);
    *end = '\'';
    return ARRAY_PUSH(all->settings, *setting, error);
}

static prill_status view_with(const options *given, options *all, char **settings, prill_error *error) {
    for (size_t i = 0; i < given->settings.count; i++)
        TRY(ARRAY_PUSH(all->settings, given->settings.items[i], error));
    TRY(add_setting(all, "camera", given->camera, &settings[0], error));
    TRY(add_name(all, "colour", given->colour, &settings[1], error));
    TRY(add_name(all, "wall_colour", given->wall_colour, &settings[3], error));
    if (given->chains)
        TRY(ARRAY_PUSH(all->settings, "view.chains=true", error));
    TRY(add_setting(all, "cut", given->cut, &settings[2], error));
    return view_scene(all, error);
}

static prill_status view(const options *given, prill_error *error) {
    options all = *given;
    all.is_viewed = true;
    memset(&all.settings, 0, sizeof all.settings);
    char *settings[4] = {0};
    const prill_status status = view_with(given, &all, settings, error);
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        free(settings[i]);
    options_release(&all);
    return status;
}

const command view_command = {
    .name = "view",
    .operand = "[SCENE|FILE|FOLDER]",
    .reads_files = true,
    .print_names = print_built_in_names,
    .summary = "Simulate in a window, show a file, play a run, or make a picture or a video.",
    .example = "prill view pile --steps 100 --colour force --cut 0,-1,0 --screenshot pile.png",
    .options = (const char *const[]){"backend", "device",  "lanes",      "steps",    "time",       "set",
                                     "from",    "frame",   "radius",     "columns",  "screenshot", "video",
                                     "frames",  "size",    "camera",     "colour",   "chains",     "wall-colour",
                                     "cut",     "sharing", "rasteriser", "template", "json",       NULL},
    .perform = view,
};
