// How walls lie on the device. Compiled both as C and as OpenCL C.
//
// A plain wall is a plane that is always there and never moves, and the stages of a step meet it directly. Every other
// wall is a shape. Shapes have a program of their own, so that a scene without one never pays for them.
#ifndef PRILL_LAYOUT_WALL_LAYOUT_H
#define PRILL_LAYOUT_WALL_LAYOUT_H

#include "physics/pose.h"

#ifdef __OPENCL_VERSION__
typedef uint uint32_t;
#endif

// The buffer `walls` starts with these float4 records for every wall. The shapes follow, and then the meshes' trees.
// The fourth component of WALL_POINT is zero for a plain wall, and otherwise the shape's number plus one. That of
// WALL_NORMAL is the material. That of WALL_NORMAL_REMAINDER is nonzero unless the normal lies along an axis.
enum wall_record { WALL_POINT, WALL_REMAINDER, WALL_NORMAL, WALL_NORMAL_REMAINDER, WALL_RECORDS };

// A tree has groups of so many boxes or triangles, column by column, so that a CPU tests a group at once. The box k of
// a level bounds the group k of the level below.
#define TREE_WIDTH_FOR(lanes) ((lanes) == 1 ? 4u : (lanes))
enum { MOST_TREE_LEVELS = 10, BOX_COLUMNS = 6 };

// A triangle is its three corners and its normal, and then the remainder of each.
enum plate_column { PLATE_NORMAL = 9, PLATE_REMAINDERS = 12, PLATE_COLUMNS = 2 * PLATE_REMAINDERS };

enum shape_kind { PLANE_SHAPE, TUBE_SHAPE, MESH_SHAPE }; // as in prill_shape

// In the frame that a device has for it, a plane's normal and a tube's axis lie along z.
typedef struct wall_shape {
    uint32_t index, kind, material;
    uint32_t family; // the index of the first wall that is like it, as walls_are_alike has it
    uint32_t most_facets, bends, has_images;
    float radius, radius_remainder, low, high, high_remainder;
    float grid; // a power of two; a mesh's corners are multiples of it, plus their remainders
    uint32_t levels, first_plate, first_box[MOST_TREE_LEVELS]; // in words of the buffer
} wall_shape;

// The buffer `poses` has one for each shape and each step of a batch.
typedef struct wall_pose {
    float origin[3], remainder[3], x[3], y[3], z[3], lever[3], velocity[3], spin[3], acceleration[3];
    float x_remainder[3], y_remainder[3], z_remainder[3];
    float window_middle[3], window_half_size[3], window_cut_size[3]; // as in a tiling
    uint32_t is_there, is_turned;
    float drift, span; // for lists: how far its pivot can go in their life, and how long that is
} wall_pose;

// Under the impulse solver, the buffer `facets` is a pool of facets, each made of these float4 records. A remark that
// begins with "and" names a record's fourth component. Lengths are those at the start of the step.
enum facet_record {
    FACET_NORMAL,   // and the height of the sphere's centre
    FACET_VELOCITY, // and the key
    FACET_SPIN,     // and the material
    FACET_ARM,      // and the sphere's next facet
    FACET_FORCE,    // what it carried in the last step
    FACET_TORQUE,
    FACET_ACCELERATION,
    FACET_RECORDS
};

// Under the force solver, the buffer `facets` holds these sums over each sphere's facets instead.
enum sum_column {
    SUM_FORCE = 0,
    SUM_TURN = 3,
    SUM_ROLLING = 6,
    SUM_NORMAL_FORCE = 9,
    SUM_TOUCHING,
    SUM_DEEPEST,
    SUM_COLUMNS
};

// The buffer `near_walls` has these two arrays, with an entry for each sphere. Bit k of NEAR_SHAPES is set if the
// sphere is near any shape whose number is k, modulo 32.
enum near_plane { NEAR_SHAPES, FIRST_FACET, NEAR_PLANES };

// Loads on walls are summed exactly, in bins of 64 bits: bin b counts in units of 2^(BIN_SPACING b - 150). There are
// bins for each set, stripe, wall and component, in that order. The components are an impulse and its moment.
enum { BIN_SPACING = 12, LOAD_BINS = 22, LOAD_COMPONENTS = 6, WALL_BINS = LOAD_COMPONENTS * LOAD_BINS };
enum load_set { THIS_STEP, EARLIER_STEPS, LOAD_SETS };

#endif
