// A user's program of both libraries. The same ball falls, in a world that one library makes and the other steps.
#include <prill/io.h>
#include <stdio.h>

// prill has internal functions of these names, which must neither clash with a user's nor be replaced by them.
int world_warn, number_parse, output_open;

int main(void) {
    prill_load_def def = prill_default_load_def();
    def.path = "ball.yaml";
    def.text = "{dt: 0.01, gravity: [0, 0, -10], spheres: [{position: [0, 0, 0], radius: 0.1}]}";

    prill_world *world;
    prill_error error;
    const prill_sphere *spheres;
    size_t count;
    if (prill_world_load(&def, &world, NULL, &error) || prill_world_step(world, 100, &error) ||
        prill_world_write_checkpoint(world, "ball.h5", &error) ||
        prill_world_spheres(world, &spheres, &count, &error)) {
        fprintf(stderr, "%s\n", error.message);
        prill_world_destroy(world);
        return 1;
    }
    printf("fell %.3f\n", -spheres[0].position.z);
    prill_world_destroy(world);
    return 0;
}
