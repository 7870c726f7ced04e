// Worlds from scenes and checkpoints, through the public interface. Every call fails the test if the library reports a
// failure.
#ifndef PRILL_TESTS_SCENES_H
#define PRILL_TESTS_SCENES_H

#include "prill/io.h"
#include "support/worlds.h"

// A list that ends with null.
#define LISTED(...) ((const char *const[]){__VA_ARGS__, NULL})
size_t count_settings(const char *const *settings); // accepts null

// These worlds last until leave_scenes. `settings` may be null.
prill_world *world_of_scene(prill_world_def def, const char *text, const char *const *settings);
prill_world *world_of_checkpoint(prill_world_def def, const char *path);

// Destroys them, and leaves the scratch folder.
void leave_scenes(void);

#define TRY_UPDATE(world, ...)                                                                                         \
    prill_world_update(world, LISTED(__VA_ARGS__), count_settings(LISTED(__VA_ARGS__)), &last_error)
#define UPDATE(world, ...) SUCCEEDS(TRY_UPDATE(world, __VA_ARGS__))

#endif
