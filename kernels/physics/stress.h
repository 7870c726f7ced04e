// What a probe holds, and what goes into its stress.
#ifndef PRILL_PHYSICS_STRESS_H
#define PRILL_PHYSICS_STRESS_H

#include "physics/motion.h"

// The order of prill_probe_reading's stress.
enum { STRESS_XX, STRESS_YY, STRESS_ZZ, STRESS_XY, STRESS_XZ, STRESS_YZ, STRESS_PARTS };

// Adds the symmetric part of weight * a b^T.
FORMULA void add_outer_product(real parts[STRESS_PARTS], real3 a, real3 b, real weight) {
    const real half_weight = REAL(0.5) * weight;
    parts[STRESS_XX] += weight * a.x * b.x;
    parts[STRESS_YY] += weight * a.y * b.y;
    parts[STRESS_ZZ] += weight * a.z * b.z;
    parts[STRESS_XY] += half_weight * (a.x * b.y + a.y * b.x);
    parts[STRESS_XZ] += half_weight * (a.x * b.z + a.z * b.x);
    parts[STRESS_YZ] += half_weight * (a.y * b.z + a.z * b.y);
}

// `offset` is from the cylinder's middle. As a box does, it has its first end and not the other.
FORMULA mask is_in_cylinder(real3 offset, real3 axis, real radius, real half_length) {
    const real height = dot3(offset, axis);
    const real3 aside = tangential3(offset, axis);
    return (height >= -half_length) & (height < half_length) & (dot3(aside, aside) < radius * radius);
}

// Relative to the flow of a cell that deforms. `position` is from the cell's corner.
FORMULA real3 peculiar_velocity(real3 velocity, real3 position, triangular gradient) {
    return subtract3(velocity, times_vector(gradient, position));
}

// From a sphere's centre to its contact with another. The two arms shrink with an overlap, so that they meet.
FORMULA real contact_arm(real radius, real other_radius, real overlap) {
    return radius * (REAL(1.0) - overlap / (radius + other_radius));
}

typedef struct {
    mask happens;
    real3 separation; // as it does
} coming_impact;

// No state shows an impact, which takes no time. So stress counts those that straight paths bring within the time
// `ahead`, and that are too fast to be lasting contacts. The spheres are apart now.
FORMULA coming_impact foreseen_impact(real3 apart, real3 velocity, real touch_distance, real threshold, real ahead) {
    const real closing = -dot3(apart, velocity), clearance = dot3(apart, apart) - touch_distance * touch_distance;
    const real root = sqrt(greatest(closing * closing - dot3(velocity, velocity) * clearance, REAL(0.0)));
    const mask happens =
        (closing > REAL(0.0)) & (root > threshold * touch_distance) & (clearance <= ahead * (closing + root));
    const coming_impact made = {happens,
                                add_scaled3(apart, velocity, happens ? clearance / (closing + root) : REAL(0.0))};
    return made;
}

#endif
