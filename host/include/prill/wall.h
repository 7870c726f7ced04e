// Walls: planes, cylinders and meshes of triangles, which may move, appear and vanish. Their functions are in world.h.
#ifndef PRILL_WALL_H
#define PRILL_WALL_H

#include "prill/base.h"

#define PRILL_MAX_WALLS 1024u
#define PRILL_MAX_TRIANGLES 4000000u // of all the walls of a world

typedef enum prill_shape {
    PRILL_SHAPE_PLANE,    // all that lies behind it, against its normal, is solid
    PRILL_SHAPE_CYLINDER, // a tube with open ends and no thickness, which holds spheres in and keeps them out
    PRILL_SHAPE_MESH,     // triangles with no thickness, which stop spheres on both sides
} prill_shape;

typedef struct prill_triangle {
    prill_vec3 corners[3];
} prill_triangle;

// A time t after the motion begins, the pivot has moved by velocity * t + amplitude * sin(2 pi * hertz * t), and the
// wall has turned about it by spin * t. All zero is rest.
typedef struct prill_wall_motion {
    prill_vec3 pivot; // torques are taken about it too
    prill_vec3 velocity;
    prill_vec3 spin; // radians per unit time
    prill_vec3 amplitude;
    double hertz; // swings per unit time
} prill_wall_motion;

// What a wall with mass is free to do. The axes are the world's.
enum prill_freedom {
    PRILL_FREE_X = 1,
    PRILL_FREE_Y = 2,
    PRILL_FREE_Z = 4,
    PRILL_FREE_TURN_X = 8,
    PRILL_FREE_TURN_Y = 16,
    PRILL_FREE_TURN_Z = 32,
    PRILL_FREE_TO_SHIFT = 7,
    PRILL_FREE_TO_TURN = 56,
};

// The wall is where its shape says at the time `from`, or when it is added if that is later. Its motion begins then.
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): released members keep their places
typedef struct prill_wall_def {
    size_t size;
    const char *name; // null: wall1, wall2, ...
    uint32_t material;
    prill_shape shape;
    prill_vec3 point;      // of a plane, or the middle of a cylinder's first end
    prill_vec3 normal;     // of a plane, or a cylinder's axis, from the first end towards the other
    double radius, length; // of a cylinder; with an infinite length it has no end either way
    const prill_triangle *triangles;
    size_t triangle_count;
    prill_wall_motion motion;
    double from, until; // it is there in the steps whose middle is in this span of time

    double phase; // in radians: the swing is amplitude * sin(2 pi * hertz * t + phase)

    // The surface moves over the shape, as a belt's does: by as much of this motion as lies along it.
    prill_vec3 surface_velocity, surface_spin;
    prill_vec3 surface_point; // on the axis of that spin

    bool reports_power; // its work is summed, and stats.csv has its power

    // A wall with mass is moved by the spheres, by gravity and by `force`. Its motion's velocity and spin are those
    // that it starts with. It turns about its pivot; if it can shift too, its centre of mass becomes its pivot.
    uint32_t free; // of prill_freedom
    double mass;
    double density;     // in place of the mass, the inertia and the centre, for a closed mesh
    prill_vec3 inertia; // about the pivot, along the axes
    prill_vec3 centre;  // of mass; NaN: the middle of its surface, or a plane's point
    prill_vec3 force;

    // A servo moves along its direction, no faster than its speed, until the spheres push back with its force. A speed
    // of zero is no servo.
    prill_vec3 servo_direction;
    double servo_force, servo_speed;

    double archard, finnie; // the volume that it loses for each unit of energy, in sliding and in impacts

    bool has_temperature; // without one it passes no heat
    double temperature;
} prill_wall_def;

typedef struct prill_wall_state {
    size_t size;
    const char *name;         // owned by the world; faces of the domain are xmin ... zmax
    prill_wall_motion motion; // with the pivot where it is now
    prill_vec3 force;         // on the wall, averaged over the last step
    prill_vec3 torque;        // likewise, about its pivot; that of a face of the domain is its middle

    // The sums of the two, times dt, over all steps. They are kept if the world's definition has sums_wall_impulses.
    prill_vec3 impulse, angular_impulse;

    prill_vec3 turn; // since its motion began, about this direction and by its length
    double power;    // that it gave the spheres in the last step
    double work;     // likewise, in all steps; kept as the impulses are, or if any wall wears or reports its power
    double wear;     // the volume that it has lost

    double temperature; // NaN if it has none
    double heat_flow;   // into the spheres, per unit time, when heat was last conducted
    double heat;        // that it has given them in all
} prill_wall_state;

// All that has come to one triangle of a mesh, since its loads began to be summed.
typedef struct prill_triangle_load {
    prill_vec3 impulse; // on the wall

    // The sums of the sizes of those parts. Over its area and the time, they are its pressure and its shear.
    double normal_impulse, shear_impulse;

    double wear; // a volume
} prill_triangle_load;

// The floor z = 0, of material 0, at rest and there for ever. As a cylinder, it is along z and endless.
static inline prill_wall_def prill_default_wall_def(void) {
    prill_wall_def def = PRILL_ZEROED;
    def.size = sizeof def;
    def.normal.z = 1;
    def.length = def.until = INFINITY;
    def.centre.x = def.centre.y = def.centre.z = NAN;
    return def;
}

#endif
