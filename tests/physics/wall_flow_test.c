// Grains in published meshes.
#include "io/scene/scene.h"
#include "support/walls.h"
#include "world/world.h"

TestSuite(wall_flow, .init = enter_scratch_folder, .fini = leave_scratch_folder);

typedef struct crossing {
    real3 from, to;
    bool is_found;
} crossing;

// The path crosses the triangle's plane, and passes on the same side of all three edges.
static void look_for_crossing(const prill_triangle *own, void *context) {
    crossing *path = context;
    const real3 *corners = own->corners, way = subtract3(path->to, path->from);
    const real3 normal = cross3(subtract3(corners[1], corners[0]), subtract3(corners[2], corners[0]));
    int sides = 0;
    for (int k = 0; k < 3; k++)
        sides += dot3(way, cross3(subtract3(corners[k], path->from), subtract3(corners[(k + 1) % 3], path->from))) > 0;
    path->is_found |=
        sides % 3 == 0 &&
        dot3(normal, subtract3(path->from, corners[0])) * dot3(normal, subtract3(path->to, corners[0])) < 0;
}

enum { MOST_GRAINS = 150 };

// Follows each centre in the mesh's own frame, and returns the last of them.
static const prill_sphere *run_within_mesh(prill_world *world, double time, int looks) {
    static real3 last[MOST_GRAINS];
    const wall *own = world->model.walls.items;
    for (int look = 0; look <= looks; look++) {
        run_for(world, look ? time / looks : 0);
        const prill_sphere *spheres = spheres_of(world);
        cr_assert_eq(world->model.spheres.count, MOST_GRAINS);
        const placement at = wall_placed_at(own, (double)world->model.steps * world->model.dt);
        for (size_t i = 0; i < MOST_GRAINS; i++) {
            crossing path = {last[i], into_wall(at.frame, subtract3(spheres[i].position, at.origin)), false};
            for (size_t t = 0; look && t < own->surface.triangles.count; t++)
                look_for_crossing(&own->surface.triangles.items[t], &path);
            cr_assert(!path.is_found, "sphere %zu went through the wall", i + 1);
            last[i] = path.to;
        }
    }
    return spheres_of(world);
}

static scene load_flow(prill_world_def def, const char *text) {
    write_file("flow.yaml", formatted("solver: %s\ncontact: {law: hooke, stiffness: 300}\n%s",
                                      def.solver == PRILL_SOLVER_FORCE ? "force" : "impulse", text));
    scene made;
    SUCCEEDS(scene_load(&(scene_request){.source = "flow.yaml", .world = def_for(def.backend)}, &made, &last_error));
    return made;
}

UNDER_BOTH_SOLVERS(wall_flow, grains_drain_through_the_hopper) {
    scene flow = load_flow(def, formatted("gravity: [0, 0, -9.81]\nmaterials: {grain: {friction: 0.2}}\n"
                                          "walls: [{mesh: '%s', scale: 0.001}]\n"
                                          "spheres: [{fill: {min: [-0.025, -0.025, 0.03], max: [0.025, 0.025, 0.08]},"
                                          " count: 150, radius: 0.0035}]\n",
                                          sample_path("hopper.stl")));
    const prill_sphere *spheres = run_within_mesh(flow.world, 0.45, 45);
    for (size_t i = 0; i < MOST_GRAINS; i++)
        EXPECT_BELOW(spheres[i].position.z, 0);
    scene_release(&flow);
}

// It turns anticlockwise, so it carries the grains up the side of greater x.
UNDER_BOTH_SOLVERS(wall_flow, grains_tumble_in_the_drum) {
    scene flow = load_flow(def, formatted("gravity: [0, -9.81, 0]\n"
                                          "walls:\n"
                                          "- {mesh: '%s', spin: {point: [-0.1974, 0.2269, 0], rpm: 40}}\n"
                                          "- {plane: {point: [0, 0, 0], normal: [0, 0, 1]}}\n"
                                          "- {plane: {point: [0, 0, 0.099], normal: [0, 0, -1]}}\n"
                                          "spheres: [{fill: {min: [-0.25, 0.135, 0], max: [-0.145, 0.2, 0.099]},"
                                          " count: 150, radius: 0.006}]\n",
                                          sample_path("drum.stl")));
    const prill_sphere *spheres = run_within_mesh(flow.world, 0.5, 50);
    double aside = 0;
    for (size_t i = 0; i < MOST_GRAINS; i++) {
        EXPECT_BELOW(hypot(spheres[i].position.x + 0.1974, spheres[i].position.y - 0.2269), 0.1215);
        aside += (spheres[i].position.x + 0.1974) / MOST_GRAINS;
    }
    EXPECT_BELOW(0.02, aside);
    EXPECT_BELOW(state_of_wall(flow.world, 0).torque.z, 0);
    scene_release(&flow);
}
