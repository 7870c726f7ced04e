#include "support/walls.h"

#include <string.h>

prill_world_def def_with_solver(prill_world_def def, prill_solver solver) {
    def.solver = solver;
    def.law = PRILL_LAW_HOOKE;
    def.dt = solver == PRILL_SOLVER_FORCE ? 0.001 : 0.02;
    def.gravity.z = -1;
    return def;
}

prill_world *make_wall_world(prill_world_def def, double restitution, double friction) {
    return make_world(def, springy(WALL_STIFFNESS, surface_with(restitution, friction, 0)));
}

void run_for(prill_world *world, double time) {
    double dt;
    SUCCEEDS(prill_world_start(world, &dt, &last_error));
    run(world, (uint64_t)llround(time / dt));
}

static prill_triangle *take_triangles(size_t count) {
    static prill_triangle pool[1 << 16];
    static size_t used;
    cr_assert(used + count <= COUNT_OF(pool));
    used += count;
    return pool + used - count;
}

prill_wall_def mesh_wall(const prill_triangle *triangles, size_t count) {
    prill_wall_def def = prill_default_wall_def();
    def.shape = PRILL_SHAPE_MESH;
    def.triangles = triangles;
    def.triangle_count = count;
    return def;
}

static void put_cell(prill_triangle *two, const real3 corners[4]) {
    two[0] = (prill_triangle){{corners[0], corners[1], corners[3]}};
    two[1] = (prill_triangle){{corners[0], corners[3], corners[2]}};
}

prill_wall_def sheet_wall(double (*height)(double x, double y), double half_side, size_t cells) {
    prill_triangle *triangles = take_triangles(2 * cells * cells);
    for (size_t cell = 0; cell < cells * cells; cell++) {
        real3 corners[4];
        for (size_t k = 0; k < 4; k++) {
            const size_t column = cell % cells + k % 2, row = cell / cells + k / 2;
            const double x = half_side * (2 * (double)column / (double)cells - 1);
            const double y = half_side * (2 * (double)row / (double)cells - 1);
            corners[k] = make3(x, y, height(x, y));
        }
        put_cell(triangles + 2 * cell, corners);
    }
    return mesh_wall(triangles, 2 * cells * cells);
}

double level(double x, double y) {
    (void)x, (void)y;
    return 0;
}

prill_wall_def prism_wall(double radius, double half_length, size_t sides, size_t rings) {
    prill_triangle *triangles = take_triangles(2 * sides * rings);
    for (size_t cell = 0; cell < sides * rings; cell++) {
        real3 corners[4];
        for (size_t k = 0; k < 4; k++) {
            const size_t side = (cell + k % 2) % sides, ring = cell / sides + k / 2;
            const double angle = 2 * M_PI * (double)side / (double)sides;
            corners[k] =
                make3(radius * cos(angle), radius * sin(angle), half_length * (2 * (double)ring / (double)rings - 1));
        }
        put_cell(triangles + 2 * cell, corners);
    }
    return mesh_wall(triangles, 2 * sides * rings);
}

prill_wall_def band_wall(double inner_radius, double outer_radius, double rise, size_t sides) {
    prill_triangle *triangles = take_triangles(2 * sides);
    for (size_t side = 0; side < sides; side++) {
        real3 corners[4];
        for (size_t k = 0; k < 4; k++) {
            const double angle = 2 * M_PI * (double)((side + k % 2) % sides) / (double)sides;
            const double radius = (k / 2 ? outer_radius : inner_radius) / cos(M_PI / (double)sides);
            corners[k] = make3(radius * cos(angle), radius * sin(angle), k / 2 ? rise : 0);
        }
        put_cell(triangles + 2 * side, corners);
    }
    return mesh_wall(triangles, 2 * sides);
}

prill_wall_def panel_wall(real3 corner, real3 one_side, real3 other_side) {
    prill_triangle *triangles = take_triangles(2);
    const real3 far = add3(corner, other_side);
    put_cell(triangles, (real3[]){corner, add3(corner, one_side), far, add3(far, one_side)});
    return mesh_wall(triangles, 2);
}

prill_wall_def joined_walls(prill_wall_def one, prill_wall_def other) {
    prill_triangle *triangles = take_triangles(one.triangle_count + other.triangle_count);
    memcpy(triangles, one.triangles, one.triangle_count * sizeof *triangles);
    memcpy(triangles + one.triangle_count, other.triangles, other.triangle_count * sizeof *triangles);
    return mesh_wall(triangles, one.triangle_count + other.triangle_count);
}

prill_wall_def tube_wall(double radius, double half_length) {
    prill_wall_def def = prill_default_wall_def();
    def.shape = PRILL_SHAPE_CYLINDER;
    def.point.z = -half_length;
    def.radius = radius;
    def.length = 2 * half_length;
    return def;
}

void add_wall_to(prill_world *world, prill_wall_def def) {
    SUCCEEDS(prill_world_add_wall(world, &def, &last_error));
}

prill_wall_state state_of_wall(const prill_world *world, size_t index) {
    prill_wall_state state = {.size = sizeof state};
    cr_assert(prill_world_wall(world, index, &state));
    return state;
}
