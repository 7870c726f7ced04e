// Presses sand in a box with a lid, whose speed follows the force on it, until the lid bears a set load.
//
//     cc press.c $(pkg-config --cflags --libs prill) -o press
#include <prill/prill.h>
#include <stdio.h>

#define SIDE 0.05     // of the box, in metres
#define LOAD 20.0     // newtons
#define LID_SPEED 0.4 // while nothing resists it

enum { LID = 1 }; // wall 0 is the domain's floor

#define TRY(call)                                                                                                      \
    if ((call) != PRILL_OK)                                                                                            \
    return false

static bool build(prill_world **world, prill_error *error) {
    prill_world_def def = prill_default_world_def();
    def.solver = PRILL_SOLVER_FORCE;
    def.law = PRILL_LAW_HOOKE;
    def.domain = (prill_domain){.max = {SIDE, SIDE, SIDE},
                                .boundary = {{PRILL_BOUNDARY_PERIODIC, PRILL_BOUNDARY_PERIODIC},
                                             {PRILL_BOUNDARY_PERIODIC, PRILL_BOUNDARY_PERIODIC},
                                             {PRILL_BOUNDARY_WALL, PRILL_BOUNDARY_NONE}}};
    TRY(prill_world_create(&def, world, error));

    prill_surface sand = prill_default_surface();
    sand.stiffness = 1e4;
    TRY(prill_world_add_material(*world, "sand", 2600, &sand, NULL, error));

    prill_wall_def lid = prill_default_wall_def();
    lid.point.z = SIDE;
    lid.normal.z = -1;
    TRY(prill_world_add_wall(*world, &lid, error));

    prill_fill_def grains = prill_default_fill_def();
    grains.region.max = def.domain.max;
    grains.fraction = 0.5;
    grains.min_radius = 0.004;
    grains.max_radius = 0.005;
    return prill_world_fill(*world, &grains, NULL, error) == PRILL_OK;
}

static bool press(prill_world *world, prill_wall_state *lid, prill_error *error) {
    while (prill_world_time(world) < 0.1) {
        TRY(prill_world_step(world, 100, error));
        prill_world_wall(world, LID, lid);
        lid->motion.velocity.z = LID_SPEED * (lid->force.z / LOAD - 1);
        TRY(prill_world_set_wall_motion(world, LID, &lid->motion, error));
    }
    return true;
}

// The lid's pivot began at the origin, so its z is how far the lid has moved.
static bool report(prill_world *world, const prill_wall_state *lid, prill_error *error) {
    prill_probe_def sample = prill_default_probe_def();
    sample.max = (prill_vec3){SIDE, SIDE, SIDE + lid->motion.pivot.z};
    prill_probe_reading reading = {.size = sizeof reading};
    TRY(prill_world_add_probe(world, &sample, error));
    TRY(prill_world_read_probe(world, 0, &reading, error));
    printf("force on the lid: %.1f N\n", lid->force.z);
    printf("vertical stress: %.1f kPa\n", reading.stress[2] / 1000);
    printf("packing fraction: %.2f\n", reading.fraction);
    return true;
}

int main(void) {
    prill_world *world;
    prill_wall_state lid = {.size = sizeof lid};
    prill_error error;
    const bool is_done = build(&world, &error) && press(world, &lid, &error) && report(world, &lid, &error);
    if (!is_done)
        fprintf(stderr, "%s\n", error.message);
    prill_world_destroy(world);
    return is_done ? 0 : 1;
}
