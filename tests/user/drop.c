// A user's program of prill::prill alone. A ball falls for a second, by g/2.
#include <prill/prill.h>
#include <stdio.h>

// prill has internal functions of these names, which must neither clash with a user's nor be replaced by them.
int world_warn, error_write, memory_allocate;

int main(void) {
    prill_world_def def = prill_default_world_def();
    def.gravity.z = -10;
    def.dt = 0.01;
    const prill_sphere ball = {.radius = 0.1};

    prill_world *world;
    prill_error error;
    const prill_sphere *spheres;
    size_t count;
    if (prill_world_create(&def, &world, &error) || prill_world_add_spheres(world, &ball, 1, &error) ||
        prill_world_step(world, 100, &error) || prill_world_spheres(world, &spheres, &count, &error)) {
        fprintf(stderr, "%s\n", error.message);
        prill_world_destroy(world);
        return 1;
    }
    printf("fell %.3f\n", -spheres[0].position.z);
    prill_world_destroy(world);
    return 0;
}
