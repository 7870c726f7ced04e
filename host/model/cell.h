// A periodic cell that is tilted or deforms: where its images are, and how they move.
#ifndef PRILL_MODEL_CELL_H
#define PRILL_MODEL_CELL_H

#include "model/model.h"
#include "physics/stress.h"

extern const char *const stress_part_names[STRESS_PARTS]; // xx to yz

// Also true of a cell that is only tilted.
static inline bool model_deforms(const model *world) {
    return world->cell.deforms;
}

triangular triangular_product(triangular first, triangular second);
triangular triangular_inverse(triangular matrix); // an axis with a zero on the diagonal is left out
triangular triangular_plus(triangular matrix, triangular added, double factor);
triangular triangular_of_parts(const double parts[STRESS_PARTS]);

// The greatest length of the matrix times a vector whose components are within 1.
double triangular_reach(triangular matrix);

// The same lattice, with each tilt within half a length.
triangular folded_edges(triangular edges);

// The shear that stands these edges upright. Its diagonal is 1.
triangular upright_shear(triangular edges);

static inline triangular model_edges(const model *world) {
    return (triangular){model_period(world), world->cell.tilt};
}

// At the start of a part of the next step, or of one that is so many further on.
triangular model_edges_at(const model *world, step_part part, uint32_t parts_ahead);

// Gives the domain these edges.
void model_set_edges(model *world, triangular edges);

// Brings the domain up to the model's count of steps.
void model_follow_cell(model *world);

// In two dimensions, its area.
double model_cell_volume(const model *world);

// The true strain so far, of one part.
double model_strain(const model *world, int part);

// The greatest size of the stresses that it holds; zero if there are none.
double greatest_held_stress(const model *world);

bool holds_a_stress(const model *world);

prill_sphere lightest_sphere(const model *world); // the least radius and the least mass

// The acceleration that this stress gives the lightest sphere, if it acts on one side alone.
double held_pull(const model *world);

double inertial_rate(const model *world);        // the strain rate at which that stress gives an inertial number of 1
double greatest_driven_rate(const model *world); // among the parts that hold no stress

// Of the parts that hold a stress; and of any part.
double greatest_servo_rate(const model *world);
double greatest_strain_rate(const model *world);

triangular model_velocity_gradient(const model *world);

// The velocity of the cell's own flow at a position in the model's frame.
real3 model_streaming_velocity(const model *world, real3 position);

// Gives a sphere a change in the gradient of that flow.
void model_strain_sphere(const model *world, triangular change, prill_sphere *sphere);

// Moves a sphere into a cell with these edges. It takes the velocity of the image that it becomes.
void model_wrap_sphere(const model *world, triangular edges, prill_sphere *sphere);

// Moves a sphere into the domain as it is now, whether that deforms or not.
void model_wrap_now(const model *world, prill_sphere *sphere);

// Of the first sphere from the second's nearest image. `box` is model_periods.
static inline real3 relative_velocity(const prill_sphere *first, const prill_sphere *second, const periods *box) {
    const real3 plain = subtract3(first->velocity, second->velocity);
    return box->deforms ? subtract3(plain, image_velocity(subtract3(first->position, second->position), *box)) : plain;
}

#endif
