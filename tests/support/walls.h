// Walls of every shape, for tests.
#ifndef PRILL_TESTS_WALLS_H
#define PRILL_TESTS_WALLS_H

#include "support/soft.h"

// Defines a test for each solver on each back end. Its body gets `def`, as def_with_solver makes it.
#define UNDER_BOTH_SOLVERS(suite, name)                                                                                \
    static void suite##_##name(prill_world_def def);                                                                   \
    BOTH(suite, name##_rigid) {                                                                                        \
        suite##_##name(def_with_solver(def, PRILL_SOLVER_IMPULSE));                                                    \
    }                                                                                                                  \
    BOTH(suite, name##_soft) {                                                                                         \
        suite##_##name(def_with_solver(def, PRILL_SOLVER_FORCE));                                                      \
    }                                                                                                                  \
    static void suite##_##name(prill_world_def def)

#define WALL_STIFFNESS 1e4

// Suits spheres of diameter and mass 1 under a gravity of 1, with Hooke's law for the force solver.
prill_world_def def_with_solver(prill_world_def def, prill_solver solver);
prill_world *make_wall_world(prill_world_def def, double restitution, double friction);
void run_for(prill_world *world, double time);

// The triangles of these last until the test ends.
prill_wall_def mesh_wall(const prill_triangle *triangles, size_t count);

// The surface z = height(x, y), over a square about the origin with so many cells a side.
prill_wall_def sheet_wall(double (*height)(double x, double y), double half_side, size_t cells);
double level(double x, double y);

// About the z axis, from -half_length to half_length.
prill_wall_def prism_wall(double radius, double half_length, size_t sides, size_t rings);
prill_wall_def tube_wall(double radius, double half_length);

// Flat sides about the z axis, whose middles run from the inner radius at z = 0 to the outer at z = rise.
prill_wall_def band_wall(double inner_radius, double outer_radius, double rise, size_t sides);

// A parallelogram of two triangles.
prill_wall_def panel_wall(real3 corner, real3 one_side, real3 other_side);
prill_wall_def joined_walls(prill_wall_def one, prill_wall_def other); // two meshes as one

void add_wall_to(prill_world *world, prill_wall_def def);
prill_wall_state state_of_wall(const prill_world *world, size_t index);

static inline double distance3(real3 one, real3 other) {
    return length3(subtract3(one, other));
}

#endif
