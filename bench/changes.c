// What a change to a running world costs: the time of the change and the step after it, in plain steps. Blocks of
// changed and of plain steps take turns, and each is judged by its median. The arguments are scenes; by default the
// built-in ones.
#include "base/clock.h"
#include "prill/column.h"
#include "prill/io.h"
#include "world/world.h"

#include <stdio.h>
#include <stdlib.h>

enum { ROUNDS = 7, BLOCK = 12, WARM_UP = 48, SPHERE = 1000 };

static prill_error error;
static double untimed_seconds;

static void require(prill_status status) {
    if (status == PRILL_OK)
        return;
    fprintf(stderr, "%s\n", error.message);
    exit((int)status);
}

// Changes go to and fro, so that the world stays as it is.
static double nudge(int turn) {
    return turn % 2 ? 1.001 : 1 / 1.001;
}

static void change_nothing(prill_world *world, int turn) {
    (void)world, (void)turn;
}

static void change_velocity(prill_world *world, int turn) {
    require(prill_world_set_velocities(world, &(uint32_t){SPHERE}, &(real3){0.01 * nudge(turn), 0, 0}, 1, &error));
}

static void change_gravity(prill_world *world, int turn) {
    require(prill_world_set_gravity(world, scale3(world->model.gravity, nudge(turn)), &error));
}

static void change_material(prill_world *world, int turn) {
    prill_surface surface = {.size = sizeof surface};
    require(prill_world_get_pair(world, 0, 0, &surface, &error));
    surface.friction *= nudge(turn);
    require(prill_world_set_pair(world, 0, 0, &surface, &error));
}

static void change_wall(prill_world *world, int turn) {
    const prill_wall_motion belt = {.velocity.x = 0.01 * nudge(turn)};
    require(prill_world_set_wall_motion(world, world->model.walls.count - 1, &belt, &error));
}

static void rebuild_lists(prill_world *world, int turn) {
    (void)turn;
    require(world->backend->rebuild_lists(world->backend, &error));
}

// It goes into a hole that is made for it, off the clock.
static void add_sphere(prill_world *world, int turn) {
    (void)turn;
    const double began = clock_seconds();
    prill_sphere sphere = world->model.spheres.items[SPHERE];
    require(prill_world_get_column(world, "position", &sphere.id, 1, &sphere.position.x, &error));
    require(prill_world_remove_spheres(world, &sphere.id, 1, &error));
    untimed_seconds += clock_seconds() - began;
    sphere.id = 0;
    require(prill_world_add_spheres(world, &sphere, 1, &error));
}

static void remove_sphere(prill_world *world, int turn) {
    (void)turn;
    require(prill_world_remove_spheres(world, &(uint32_t){world->model.spheres.items[SPHERE].id}, 1, &error));
}

typedef void change(prill_world *world, int turn);

static double seconds_of_block(prill_world *world, change *make) {
    const double began = clock_seconds();
    untimed_seconds = 0;
    for (int turn = 0; turn < BLOCK; turn++) {
        make(world, turn);
        require(prill_world_step(world, 1, &error));
    }
    return clock_seconds() - began - untimed_seconds;
}

static int compare_seconds(const void *a, const void *b) {
    return compare_numbers(*(const double *)a, *(const double *)b);
}

static void compare(prill_world *world, const char *name, change *make, const char *unit, change *rival) {
    double seconds[2][ROUNDS];
    seconds_of_block(world, make);
    for (int round = 0; round < ROUNDS; round++) {
        seconds[0][round] = seconds_of_block(world, make);
        seconds[1][round] = seconds_of_block(world, rival);
    }
    for (int side = 0; side < 2; side++)
        qsort(seconds[side], ROUNDS, sizeof(double), compare_seconds);
    printf("  %-34s %5.2f times %s, of %.1f ms\n", name, seconds[0][ROUNDS / 2] / seconds[1][ROUNDS / 2], unit,
           1e3 * seconds[1][ROUNDS / 2] / BLOCK);
    fflush(stdout);
}

// The wall is a belt on the scene's floor, or where there is none, far below the spheres.
static void measure(const char *scene) {
    const prill_world_def on_device = {.size = sizeof on_device, .backend = PRILL_BACKEND_OPENCL};
    prill_world *world;
    require(
        prill_world_load(&(prill_load_def){sizeof(prill_load_def), scene, .world = &on_device}, &world, NULL, &error));
    require(prill_world_step(world, WARM_UP, &error));
    printf("%s, %zu spheres: a change and the step after it\n", scene, world->model.spheres.count);
    compare(world, "one velocity", change_velocity, "a step", change_nothing);
    compare(world, "gravity", change_gravity, "a step", change_nothing);
    compare(world, "a material", change_material, "a step", change_nothing);
    compare(world, "removing a sphere", remove_sphere, "a rebuild and a step", rebuild_lists);
    compare(world, "adding a sphere", add_sphere, "a rebuild and a step", rebuild_lists);
    prill_wall_def belt = prill_default_wall_def();
    belt.point.z = world->model.walls.count ? 0 : -1000;
    belt.motion.velocity.x = 0.01;
    require(prill_world_add_wall(world, &belt, &error));
    compare(world, "a wall's motion", change_wall, "a step", change_nothing);
    prill_world_destroy(world);
}

int main(int count, char **arguments) {
    static const char *const built_in[] = {"bed", "pile", "gas"};
    for (int k = 1; k < count; k++)
        measure(arguments[k]);
    for (size_t k = 0; count == 1 && k < COUNT_OF(built_in); k++)
        measure(built_in[k]);
    return 0;
}
