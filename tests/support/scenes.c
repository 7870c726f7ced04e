#include "support/scenes.h"

enum { MOST_WORLDS = 32 };

static prill_world *loaded[MOST_WORLDS];
static size_t loaded_count;

size_t count_settings(const char *const *settings) {
    size_t count = 0;
    while (settings && settings[count])
        count++;
    return count;
}

static prill_world *load(prill_load_def def) {
    cr_assert_lt(loaded_count, MOST_WORLDS);
    def.size = sizeof def;
    SUCCEEDS(prill_world_load(&def, &loaded[loaded_count], NULL, &last_error));
    return loaded[loaded_count++];
}

prill_world *world_of_scene(prill_world_def def, const char *text, const char *const *settings) {
    return load((prill_load_def){.text = text, .settings = settings, count_settings(settings), &def});
}

prill_world *world_of_checkpoint(prill_world_def def, const char *path) {
    return load((prill_load_def){.path = path, .world = &def});
}

void leave_scenes(void) {
    while (loaded_count)
        prill_world_destroy(loaded[--loaded_count]);
    destroy_worlds();
    leave_scratch_folder();
}
