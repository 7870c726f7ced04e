// A wall, where it is at any time, and what is near it. Positions are relative to the model's origin.
#ifndef PRILL_GEOMETRY_WALL_H
#define PRILL_GEOMETRY_WALL_H

#include "base/long_sum.h"
#include "geometry/mesh.h"
#include "physics/pose.h"
#include "physics/tiling.h"
#include "physics/tube.h"
#include "physics/yield_state.h"

// All that has come to a patch of a wall so far. A patch is a triangle of a mesh, or the whole of another shape.
typedef struct patch_load {
    long_sum impulse[3];                    // on the wall
    long_sum normal_impulse, shear_impulse; // the sums of the sizes of those parts
    long_sum wear;                          // a volume
} patch_load;

// The motion of a surface over its shape, in the world's axes.
typedef struct surface_motion {
    real3 velocity, spin;
    real3 lever; // from the pivot to a point on the axis of that spin
    real3 axis;  // a unit vector along the spin, either way; it outlasts a rest
} surface_motion;

// All zero unless the wall has mass.
typedef struct wall_mass {
    double mass;
    symmetric3 inertia; // about the pivot, as the wall was placed
    real3 centre;       // from the pivot, likewise
    uint32_t free;      // of prill_freedom
    real3 force;
} wall_mass;

// All zero unless the wall is a servo.
typedef struct wall_servo {
    real3 direction; // of unit length
    double force, max_speed;
} wall_servo;

// As prill_wall_def and prill_wall_state describe it.
typedef struct wall {
    char *name;
    uint32_t material;
    prill_shape shape;
    real3 point, normal; // the normal has unit length; a mesh's triangles are measured from the point
    double radius, length;
    mesh surface;
    uint64_t triangles_given; // before any were dropped

    real3 pivot, velocity, spin, amplitude;
    double hertz, phase, from, until;
    surface_motion sliding;

    // A wall that yields has none of the motion above. Its point and its pivot stay where it was placed.
    wall_mass body;
    wall_servo servo;
    yield_state yielded;

    double archard, finnie; // coefficients of wear
    bool reports_power;
    bool reports_place; // it began as one that yields; stats.csv keeps its columns whatever it becomes
    size_t first_patch; // among the model's

    // Unit vectors along `spin` and `amplitude`, either way. They outlast a rest, so that a new rate alone starts the
    // motion again. Zero until there has been one.
    real3 spin_axis, swing_direction;

    double since;          // when it was added, or its motion last changed
    uint64_t moves;        // how often it has been moved, or its motion changed
    uint64_t jumps, turns; // since it was loaded: how often it has been moved at once, and its triangles rewritten

    // While the world is frozen, its motion stays at this age.
    bool is_paused;
    double paused_age;

    bool has_temperature;
    double temperature;
    double heat_flow; // to the spheres, when heat was last conducted
    long_sum heat;    // likewise, in all

    real3 force, torque;
    double power, wear_rate; // like those, in the last step
    long_sum work, wear;     // what it has done to the spheres in all steps, and the volume that it has lost
    real3 impulse, angular_impulse;
    real3 impulse_remainder,
        angular_remainder; // what a device's totals have lost to rounding, so that no restart shows
} wall;

void wall_release(wall *held);

// Whether its shape does, or may.
bool wall_moves(const wall *own);

static inline bool wall_slides(const wall *own) {
    return length3(own->sliding.velocity) + length3(own->sliding.spin) > 0;
}

static inline bool wall_is_servo(const wall *own) {
    return own->servo.max_speed > 0;
}

static inline bool wall_yields(const wall *own) {
    return own->body.mass > 0 || wall_is_servo(own);
}

static inline bool wall_turns(const wall *own) {
    return length3(own->spin) > 0 || (own->body.free & PRILL_FREE_TO_TURN);
}

static inline bool wall_wears(const wall *own) {
    return own->archard > 0 || own->finnie > 0;
}

static inline size_t wall_patches(const wall *own) {
    return own->shape == PRILL_SHAPE_MESH ? own->surface.triangles.count : 1;
}

// Whether it is a plane that is always there, never moves and never wears. The solvers meet every other wall through
// its facets.
bool wall_is_plain(const wall *own);

// Whether the surface under a sphere that goes straight turns: it is a tube, or it spins.
bool wall_bends(const wall *own);

// Whether they are meshes or tubes of one material and one motion, and so one wall but for the loads on them.
bool walls_are_alike(const wall *one, const wall *other);

static inline bool wall_is_there(const wall *own, double time) {
    return time >= own->from && time < own->until;
}

// When it is where its point and its shape say.
static inline double wall_start(const wall *own) {
    return greatest(own->from, own->since);
}

// Stops the clock of its motion, and lets it go on. Each does nothing where there is no need.
void wall_pause(wall *own, double now);
void wall_resume(wall *own, double now);

// How far its pivot has moved, and how it has turned, from its start to this time.
real3 wall_shift_at(const wall *own, double time);
real3 wall_turn_at(const wall *own, double time);

// The key that a contact with this wall now has, if it had `key` with a wall of the same shape.
uint32_t wall_key_after(const wall *own, uint32_t index, uint32_t key);

// The greatest speed of its pivot, and of any part of it that may matter to spheres within the box.
double wall_drift_speed(const wall *own);
double wall_greatest_speed(const wall *own, box3 spheres);

// Likewise, of its surface: that may slide, and a wall that yields may have a speed of its own.
double wall_surface_speed(const wall *own, box3 spheres);

// In its own frame; of an endless cylinder, those of one ring. False for a plane.
bool wall_bounds(const wall *own, box3 *bounds);

// How far from its pivot it reaches. For one with no end, three radii of gyration stand for that.
double wall_extent(const wall *own);

tube wall_tube(const wall *own);

typedef struct placement {
    real3 origin;
    pose frame;
    bool is_there;
    real3 period; // these two are zero, for a wall with no images, until wall_repeated sets them
    tiling tiles;
} placement;

// Its velocity is zero.
placement wall_placed_at(const wall *own, double time);

// At `share` of the way through a step, with the mean velocity of that step. A wall that yields is as it is now.
placement wall_placed_in_step(const wall *own, uint64_t step, double dt, double share);

// How far a point is from the wall's nearest image, and the way out. The distance is negative behind a plane. It is
// infinite while the wall is not there, and may be so where it is more than `reach`.
footing wall_nearest(const wall *own, const placement *at, real3 point, double reach);

// A facet, as a sphere feels it.
typedef struct wall_touch {
    uint32_t key, material;
    real3 normal;
    double height;        // of the sphere's centre above the facet
    real3 velocity, spin; // of the wall's surface, at the centre
    real3 acceleration;   // of the plane that stands for it
    real3 arm;            // from the pivot to the centre
    uint32_t patch;       // among its wall's
    bool is_crossed;      // under the force solver, the centre has gone through it since the last step
} wall_touch;

#endif
