// How walls lie on the device. Compiled both as C and as OpenCL C.
//
// A plain wall is a plane that is always there and never moves, and the stages of a step meet it directly. Every other
// wall is a shape. Shapes have a program of their own, so that a scene without one never pays for them.
#ifndef PRILL_LAYOUT_WALL_LAYOUT_H
#define PRILL_LAYOUT_WALL_LAYOUT_H

#include "physics/pose.h"
#include "physics/yield_state.h"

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
    uint32_t yielding;     // its entry in the buffer of that name, or zero
    uint32_t first_patch;  // NONE unless its patches are summed
    float archard, finnie; // as shares of its unit of wear
    float radius, radius_remainder, low, high, high_remainder;
    float grid; // a power of two; a mesh's corners are multiples of it, plus their remainders
    uint32_t levels, first_plate, first_box[MOST_TREE_LEVELS]; // in words of the buffer
} wall_shape;

// The buffer `poses` has one for each shape and each step of a batch.
typedef struct wall_pose {
    float origin[3], remainder[3], x[3], y[3], z[3], lever[3], velocity[3], spin[3], acceleration[3];
    float x_remainder[3], y_remainder[3], z_remainder[3];
    float window_middle[3], window_half_size[3], window_cut_size[3]; // as in a tiling
    float surface_velocity[3], surface_spin[3];
    uint32_t is_there, is_turned, slides;
    float drift, span; // for lists: how far its pivot can go in their life, and how long that is
    float sway;        // and by what angle a wall that yields may turn, about any axis
} wall_pose;

// Under the impulse solver, the buffer `facets` is a pool of facets, each made of these float4 records. A remark that
// begins with "and" names a record's fourth component. Lengths are those at the start of the step.
enum facet_record {
    FACET_NORMAL,       // and the height of the sphere's centre
    FACET_VELOCITY,     // and the key
    FACET_SPIN,         // and the material
    FACET_ARM,          // and the sphere's next facet
    FACET_FORCE,        // what it carried in the last step; and its shape's number
    FACET_TORQUE,       // and its patch, or NONE
    FACET_ACCELERATION, // and the wear in this step
    FACET_IMPULSE,      // on the sphere in this step, if it has a patch; and the sizes of the tangential parts, summed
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
// bins for each set, stripe, wall and component, in that order.
enum load_component { LOAD_IMPULSE, LOAD_TURNING = 3, LOAD_WORK = 6, LOAD_WEAR, LOAD_COMPONENTS };
enum { BIN_SPACING = 12, LOAD_BINS = 22, WALL_BINS = LOAD_COMPONENTS * LOAD_BINS };
enum load_set { THIS_STEP, EARLIER_STEPS, LOAD_SETS };

// The buffer `patches` has these sums for each patch. Each is a signed integer of three words, the lowest first, in
// units of 2^-PATCH_DIGITS.
enum patch_sum { PATCH_IMPULSE, PATCH_NORMAL = 3, PATCH_SHEAR, PATCH_WEAR, PATCH_SUMS };
enum { PATCH_SUM_WORDS = 3, PATCH_WORDS = PATCH_SUMS * PATCH_SUM_WORDS, PATCH_DIGITS = 56 };

#define REALS_OF(type) (sizeof(type) / sizeof(real))

// A wall_answer, as the records that spheres read. Each screw and each half of the mobility takes two.
enum answer_record {
    ANSWER_EASE,
    ANSWER_LEAD = 4,
    ANSWER_SHIFT = 6,
    ANSWER_SHOWN = 8,
    ANSWER_TRAVEL = 10,
    ANSWER_ACCELERATION = 12,
    ANSWER_SHARES = 14,
    ANSWER_RECORDS
};

// The buffer `yielding` has one for each wall that yields, after one of zeros that stands for all the others.
typedef struct yielding_wall {
    float answer[ANSWER_RECORDS][4];
    float drive[REALS_OF(wall_drive)], state[REALS_OF(yield_state)], step[REALS_OF(wall_step)];
    float marked_shift[3], marked_turn[4]; // when the spheres near it were marked
    float drift, sway;                     // as in the pose that they were marked by
    uint32_t is_servo;
    uint32_t shape, proposals; // its number among the shapes; the spheres that would strike it in this round
    uint32_t bins[WALL_BINS]
                 [2]; // of the stage that has just run; the last two components are a weight, and that times a time
} __attribute__((aligned(16))) yielding_wall;

// The marks end once a wall has used this share of the room that they allow it. The rest is for what a step adds.
#define MARKS_USED 0.75F

// The stage yield_walls follows each stage that loads the walls. Its phase is one of these, plus YIELD_PHASES times the
// number of the step, round, pass or sub-step.
enum yield_phase {
    YIELD_POSE,
    YIELD_ROUND,
    YIELD_CONTACTS,
    YIELD_PASS,
    YIELD_BLOW,
    YIELD_SUBSTEP,
    YIELD_END,
    YIELD_PHASES
};
#define YIELD_PHASE(kind, number) ((kind) + YIELD_PHASES * (number))

#endif
