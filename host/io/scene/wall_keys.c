// The keys of a scene's `walls`.
#include "io/scene/keys.h"
#include "io/scene/machines.h"
#include "io/scene/values.h"

static const schema_key plane_keys[] = {
    {"point", &vector_type, .description = "A point of the plane.", .required = true},
    {"normal", &vector_type, .description = "Points away from the solid side.", .required = true},
    {0},
};
static const value_type plane = {VALUE_RECORD, .expected = "a map {point, normal}", .keys = plane_keys};

static const schema_key tube_keys[] = {
    {"point", &vector_type, .description = "The middle of the first end.", .required = true},
    {"radius", &positive_type, .description = "The cylinder's radius.", .required = true},
    {"axis", &vector_type, .description = "From the first end towards the other; by default z."},
    {"length", &positive_type, .description = "By default it has no end, either way."},
    {0},
};
static const value_type cylinder = {VALUE_RECORD, .expected = "a map {point, axis, radius, length}", .keys = tube_keys};

static const schema_key spin_keys[] = {
    {"rpm", &number_type, .description = "Turns in 60 units of time, anticlockwise from the axis's tip.",
     .required = true},
    {"axis", &vector_type, .description = "By default z."},
    {"point", &vector_type, .description = "On the axis; by default the shape's point, or a mesh's own origin."},
    {0},
};
static const value_type wall_spin = {VALUE_RECORD, .expected = "a map {axis, point, rpm}", .keys = spin_keys};

static const schema_key swing_keys[] = {
    {"direction", &vector_type, .description = "The way that it goes first.", .required = true},
    {"amplitude", &not_negative_type, .description = "The farthest that it goes, either way.", .required = true},
    {"hertz", &not_negative_type, .description = "Swings in a unit of time.", .required = true},
    {"phase_degrees", &number_type, .description = "Where in its swing it starts; at 90, at the farthest."},
    {0},
};
static const value_type swing = {VALUE_RECORD, .expected = "a map {direction, amplitude, hertz}", .keys = swing_keys};

const char *const freedom_words[] = {"x", "y", "z", "turn_x", "turn_y", "turn_z", NULL};
static const value_type freedom = {VALUE_WORD, "x, y, z, turn_x, turn_y or turn_z", .words = freedom_words};
static const value_type freedoms = {VALUE_LIST, "a list of x, y, z, turn_x, turn_y and turn_z", RANGE(1, 6),
                                    .item = &freedom};
static const value_type moments = {VALUE_LIST, "a list of three positive numbers", RANGE(3, 3), .item = &positive_type};

static const schema_key servo_keys[] = {
    {"direction", &vector_type, .description = "The way that it presses.", .required = true},
    {"force", &positive_type, .description = "With which the spheres are to push back.", .required = true},
    {"max_speed", &positive_type, .description = "The fastest that it goes, either way.", .required = true},
    {0},
};
static const value_type no_servo = {VALUE_WORD, .words = WORDS("none")};
static const value_type servo = {VALUE_RECORD, .expected = "a map {direction, force, max_speed}, or none",
                                 .keys = servo_keys, .alternative = &no_servo};

static const schema_key wear_keys[] = {
    {"archard", &not_negative_type,
     .description = "The volume worn for each unit of normal force and of distance slipped."},
    {"finnie", &not_negative_type, .description = "The volume that an impact wears, over its m v^2 f(angle)."},
    {0},
};
static const value_type wear = {VALUE_RECORD, .expected = "a map such as {archard, finnie}", .keys = wear_keys};

// clang-format off
#define WALL_KEYS \
    {"name", &name_type, .description = "By default wall1, wall2 and so on."}, \
    {"material", &name_type, .description = "By default the first."}, \
    PLACEMENT_KEYS, \
    {"velocity", &vector_type, .description = "Moves the wall steadily."}, \
    {"spin", &wall_spin, .description = "Turns the wall steadily."}, \
    {"oscillate", &swing, .description = "Moves the wall to and fro, as a sine."}, \
    {"surface_velocity", &vector_type, .description = "Moves the surface along the shape, as a belt's."}, \
    {"surface_spin", &wall_spin, .description = "Turns the surface, and leaves the shape as it is."}, \
    {"mass", &positive_type, .description = "Lets the spheres, gravity and its force move the wall.", .rival = "density"}, \
    {"density", &positive_type, .description = "Gives a closed mesh its own mass and inertia."}, \
    {"inertia", &moments, .description = "About the pivot, along x, y and z."}, \
    {"centre_of_mass", &vector_type, .description = "By default the middle of the wall's surface."}, \
    {"pivot", &vector_type, .description = "What it turns about, and torques are taken about."}, \
    {"free", &freedoms, .description = "What a wall with mass may do; by default shift, and with an inertia turn."}, \
    {"force", &vector_type, .description = "Acts on a wall with mass, on top of its weight."}, \
    {"servo", &servo, .description = "Moves the wall until the spheres push back with a force."}, \
    {"wear", &wear, .description = "Sums the volume that the spheres wear from it."}, \
    {"temperature", &number_type, .description = "Which it keeps. Without one it passes no heat."}, \
    {"power", &flag_type, .description = "Whether stats.csv has the power that it gives the spheres."}, \
    {"present", &flag_type, .description = "With false, the wall is not there until a stage sets this."}, \
    {"from", &not_negative_type, .description = "When the wall appears, and starts to move."}, \
    {"until", &not_negative_type, .description = "When the wall vanishes."}
// clang-format on

static const schema_key mesh_wall_keys[] = {
    {"mesh", &name_type, .description = "An STL, OBJ or VTK file, relative to the scene.", .required = true},
    WALL_KEYS,
    {0}};
static const schema_key tube_wall_keys[] = {
    {"cylinder", &cylinder, .description = "A tube with open ends.", .required = true}, WALL_KEYS, {0}};
static const schema_key plane_wall_keys[] = {
    {"plane", &plane, .description = "A plane, solid behind.", .required = true}, WALL_KEYS, {0}};
static const value_type mesh_wall = {VALUE_RECORD, .keys = mesh_wall_keys};
static const value_type tube_wall = {VALUE_RECORD, .keys = tube_wall_keys, .alternative = &mesh_wall};
static const value_type any_wall = {VALUE_RECORD, "a map with a plane, a cylinder or a mesh", .keys = plane_wall_keys,
                                    .alternative = &tube_wall};
const value_type walls_type = {VALUE_LIST, "a list of at most 1024 walls", RANGE(0, PRILL_MAX_WALLS),
                               .item = &any_wall};
