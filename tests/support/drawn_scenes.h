// Spheres of very different sizes and masses in a vessel, drawn at random, in SI units.
#ifndef PRILL_TESTS_DRAWN_SCENES_H
#define PRILL_TESTS_DRAWN_SCENES_H

#include "support/vessels.h"

enum { MOST_SPHERES = 128 };

typedef struct drawn_scene {
    prill_world_def def;
    prill_surface surface;
    vessel around;
    prill_sphere spheres[MOST_SPHERES];
    size_t count;
} drawn_scene;

double log_uniform(unsigned short state[3], double low, double high);

// Up to three balls are thrown on to grains that lie at the bottom. The definition's back end must be set.
void draw_scene(uint64_t seed, drawn_scene *drawn);

// Heights count from the floor.
double energy_in(const drawn_scene *drawn, const prill_sphere *spheres);

// A centre that has crossed a wall overlaps it by more than half.
double deepest_overlap(const drawn_scene *drawn, const prill_sphere *spheres, double time);

#endif
