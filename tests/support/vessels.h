// Closed, convex vessels about the origin, drawn at random, whose insides are known in closed form.
#ifndef PRILL_TESTS_VESSELS_H
#define PRILL_TESTS_VESSELS_H

#include "support/worlds.h"

enum { MOST_SIDES = 512 };

typedef enum vessel_kind { PLANES, CAN, DRUM, BOWL, CONE, MESH_BOX, VESSEL_KINDS } vessel_kind;

typedef struct vessel {
    vessel_kind kind;
    double size; // from the origin to the floor
    real3 up;
    real3 period; // zero on an axis that is not periodic
    prill_wall_motion motion;

    real3 tube_axis; // zero if there is no tube; its radius is the size
    size_t side_count, triangle_count;
    struct {
        real3 normal; // inwards
        double distance;
    } sides[MOST_SIDES];
    prill_triangle triangles[MOST_SIDES];
} vessel;

// Also gives the definition its domain. Its dimensions and the length of its gravity must be set.
void draw_vessel(unsigned short state[3], double size, prill_world_def *def, vessel *drawn);
void add_vessel(prill_world *world, const vessel *drawn);
void add_vessel_like(prill_world *world, const vessel *drawn, prill_wall_def def); // which gives all but the shapes

// How far a point is from the nearest wall at this time; negative outside.
double depth_in_vessel(const vessel *drawn, real3 point, double time);

// Between the nearest images.
double distance_in_vessel(const vessel *drawn, real3 one, real3 other);

#endif
