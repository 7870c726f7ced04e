#include "io/scene/keys.h"

#include "contact/law_table.h"
#include "io/text/number.h"
#include "model/sources.h"

#include <float.h>

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define RANGE(low, high) .lowest = (low), .highest = (high)

static const value_type flag = {VALUE_FLAG, .expected = "true or false"};
static const value_type name = {VALUE_TEXT, .expected = "a name"};
static const value_type number = {VALUE_NUMBER, "a finite number", RANGE(-DBL_MAX, DBL_MAX)};
static const value_type positive = {VALUE_NUMBER, "a positive number", RANGE(DBL_MIN, DBL_MAX)};
static const value_type not_negative = {VALUE_NUMBER, "a number, zero or more", RANGE(0, DBL_MAX)};
static const value_type share = {VALUE_NUMBER, "a number from 0 to 1", RANGE(0, 1)};
static const value_type whole = {VALUE_WHOLE, "a whole number, zero or more", RANGE(0, GREATEST_WHOLE)};
static const value_type vector = {VALUE_LIST, "a list [x, y, z]", RANGE(2, 3), .is_per_axis = true, .item = &number};

static const schema_key box_keys[] = {
    {"min", &vector, .description = "The lowest corner.", .required = true},
    {"max", &vector, .description = "The highest corner.", .required = true},
    {0},
};
static const value_type box = {VALUE_RECORD, .expected = "a box {min, max}", .keys = box_keys};

static const schema_key rotation_keys[] = {
    {"degrees", &number, .description = "Anticlockwise, seen from the tip of the axis.", .required = true},
    {"axis", &vector, .description = "Through the origin; by default z."},
    {0},
};
static const value_type rotation = {VALUE_RECORD, .expected = "a map {axis, degrees}", .keys = rotation_keys};

// clang-format off
#define PLACEMENT_KEYS \
    {"scale", &positive, .description = "Multiplies the shape's lengths."}, \
    {"rotate", &rotation, .description = "Turns the shape, once it is scaled."}, \
    {"translate", &vector, .description = "Shifts the shape, once it is turned."}
// clang-format on

static const value_type face = {VALUE_WORD, "wall, periodic, open or none", .words = boundary_words};
static const value_type axis_boundary = {VALUE_LIST, "wall, periodic, open or none, or [low, high] of them",
                                         RANGE(2, 2), .item = &face, .alternative = &face};
static const value_type boundary = {VALUE_LIST,
                                    "wall, periodic, open or none, or a list with one for each axis",
                                    RANGE(2, 3),
                                    .is_per_axis = true,
                                    .item = &axis_boundary,
                                    .alternative = &face};

static const schema_key domain_keys[] = {
    {"min", &vector, .description = "The lowest corner; by default that of the first sphere file's box."},
    {"max", &vector, .description = "The highest corner; by default that of the first sphere file's box."},
    {"boundary", &boundary, .description = "What each face is; by default a wall."},
    {"material", &name, .description = "The material of the faces that are walls."},
    {0},
};
static const value_type domain = {VALUE_RECORD, .expected = "a map such as {min, max, boundary}", .keys = domain_keys};

static const value_type rigid = {VALUE_WORD, .words = WORDS("rigid")};
static const value_type young = {VALUE_NUMBER, "a positive number, or rigid", RANGE(DBL_MIN, DBL_MAX),
                                 .alternative = &rigid};
static const value_type poisson = {VALUE_NUMBER, "a number above -1, and at most 0.5", RANGE(-1 + DBL_EPSILON, 0.5)};

// clang-format off
#define SURFACE_KEYS \
    {"restitution", &share, .description = "The share of its approach speed that an impact returns."}, \
    {"friction", &not_negative, .description = "Coulomb's coefficient."}, \
    {"rolling_friction", &not_negative, .description = "The coefficient of rolling resistance."}, \
    LAW_KEYS
#define LAW_KEYS \
    {"stiffness", &positive, .description = "Of Hooke's law or the volume law."}, \
    {"tangential_stiffness", &not_negative, .description = "Of Hooke's law; by default 2/7 of the stiffness."}, \
    {"damping", &not_negative, .description = "Of Hooke's law, per reduced mass; by default from the restitution."}, \
    {"tangential_damping", &not_negative, .description = "Of Hooke's law; by default half of the damping."}, \
    {"viscosity", &not_negative, .description = "Of the volume law."}
// clang-format on

static schema_key key_of_a_law(size_t index) {
    const own_key *key = added_key_at(index);
    return key ? (schema_key){key->name, &not_negative, .description = key->description} : (schema_key){0};
}

static const schema_key material_keys[] = {
    {"density", &positive, .description = "Mass per volume; by default 1000."},
    {"young", &young, .description = "Young's modulus, for Hertz's law."},
    {"poisson", &poisson, .description = "Poisson's ratio, for Hertz's law."},
    SURFACE_KEYS,
    {0},
};
static const value_type material = {VALUE_RECORD, .expected = "a map such as {density, restitution, friction}",
                                    .keys = material_keys, .more_keys = key_of_a_law};
static const value_type materials = {VALUE_NAMED, "a map from at most 64 names to materials",
                                     RANGE(0, PRILL_MAX_MATERIALS), .item = &material};

static const value_type two_names = {VALUE_LIST, "a list of two materials", RANGE(2, 2), .item = &name};
static const schema_key pair_keys[] = {
    {"between", &two_names, .description = "The two materials.", .required = true},
    SURFACE_KEYS,
    {0},
};
static const value_type pair = {VALUE_RECORD, .expected = "a map such as {between, friction}", .keys = pair_keys,
                                .more_keys = key_of_a_law};
static const value_type pairs = {VALUE_LIST, "a list", RANGE(0, DBL_MAX), .item = &pair};

// clang-format off
#define SPHERE_KEYS \
    {"velocity", &vector, .description = "The velocity at the start."}, \
    {"spin", &vector, .description = "The spin at the start, in radians per unit time."}, \
    {"acceleration", &vector, .description = "A constant acceleration, on top of gravity."}, \
    {"mass", &positive, .description = "The mass; by default from the material's density."}, \
    {"material", &name, .description = "The material; by default the first."}, \
    {"fixed", &flag, .description = "Whether it never moves."}
// clang-format on

static const value_type copies = {VALUE_WHOLE, "a whole number, 1 or more", RANGE(1, PRILL_MAX_SPHERES)};
static const value_type tiling = {VALUE_LIST, "a list [nx, ny, nz]", RANGE(2, 3), .is_per_axis = true, .item = &copies};
static const value_type type_map = {VALUE_NAMED, "a map from types to materials", RANGE(0, DBL_MAX), .item = &name};
static const value_type type_list = {VALUE_LIST, "a list of types", RANGE(0, DBL_MAX), .item = &name};

static const value_type column_list = {VALUE_LIST, RANGE(1, DBL_MAX), .item = &name};
static const value_type column_map = {VALUE_NAMED, "a map such as {x: East}, or a list of the columns in order",
                                      RANGE(1, DBL_MAX), .item = &name, .alternative = &column_list};

static const schema_key file_keys[] = {
    {"file", &name, .description = "A particle file, relative to the scene.", .required = true},
    {"format", &name,
     .description = "csv, data, dump, xyz, yade, xyzd, vtp, vtk or mercury; by default the file shows which."},
    {"scale", &positive, .description = "Multiplies every length in the file."},
    {"radius", &positive, .description = "The radius, where the file has none."},
    {"columns", &column_map, .description = "For a table: the header's name for each of prill's, or all in order."},
    {"material", &name, .description = "The material of spheres for which nothing else names one."},
    {"types", &type_map, .description = "The material for each of the file's types."},
    {"fixed_types", &type_list, .description = "The types that never move."},
    {"fixed", &flag, .description = "Whether all of the spheres never move."},
    {"box", &box, .description = "The file's box, in its own units."},
    {"replicate", &tiling, .description = "Copies of the box along each axis."},
    {"renumber", &flag, .description = "Whether to give new ids in place of the file's own."},
    {"frame", &name, .description = "Which of several: from 0, or from -1 for the last, which is the default."},
    {0},
};
static const value_type file_entry = {VALUE_RECORD, .expected = "a file", .keys = file_keys};

static const value_type sieve_row = {VALUE_LIST, "[diameter, share of the mass that passes]", RANGE(2, 2),
                                     .item = &not_negative};
static const value_type sieve_rows = {VALUE_LIST, "a list of 1 to 64 rows", RANGE(1, MOST_SIEVES), .item = &sieve_row};
static const schema_key sieve_keys[] = {
    {"sieve", &sieve_rows, .description = "Diameters with cumulative mass fractions.", .required = true},
    {0},
};
static const value_type sieve = {VALUE_RECORD, .expected = "a sieve table", .keys = sieve_keys};
static const value_type radius_range = {VALUE_LIST, RANGE(2, 2), .item = &positive, .alternative = &sieve};
static const value_type radii = {VALUE_NUMBER, "a positive number, or [smallest, largest], or {sieve}",
                                 RANGE(DBL_MIN, DBL_MAX), .alternative = &radius_range};
static const value_type count = {VALUE_WHOLE, "a whole number from 0 to 100000000", RANGE(0, PRILL_MAX_SPHERES)};

static const schema_key solid_cylinder_keys[] = {
    {"point", &vector, .description = "The middle of the first end.", .required = true},
    {"axis", &vector, .description = "From the first end towards the other; by default z."},
    {"radius", &positive, .description = "The cylinder's radius.", .required = true},
    {"length", &positive, .description = "Its length; not needed in two dimensions."},
    {0},
};
static const value_type solid_cylinder = {VALUE_RECORD, .expected = "a map {point, axis, radius, length}",
                                          .keys = solid_cylinder_keys};
static const schema_key cylinder_region_keys[] = {
    {"cylinder", &solid_cylinder, .description = "The inside of a cylinder.", .required = true},
    {0},
};
static const schema_key mesh_region_keys[] = {
    {"mesh", &name, .description = "A closed mesh's file, relative to the scene.", .required = true},
    PLACEMENT_KEYS,
    {0},
};
static const value_type mesh_region = {VALUE_RECORD, .keys = mesh_region_keys};
static const value_type cylinder_region = {VALUE_RECORD, .keys = cylinder_region_keys, .alternative = &mesh_region};
static const value_type region = {VALUE_RECORD, "a box {min, max}, {cylinder} or {mesh}", .keys = box_keys,
                                  .alternative = &cylinder_region};

// clang-format off
#define SOURCE_KEYS \
    {"radius", &radii, .description = "The radius, a uniform range or a sieve table.", .required = true}, \
    {"random_speed", &not_negative, .description = "The root mean square of a random velocity."}, \
    SPHERE_KEYS
// clang-format on

static const schema_key emit_keys[] = {
    {"emit", &region, .description = "Where spheres appear during the run.", .required = true},
    {"rate", &not_negative, .description = "Spheres per unit time.", .required = true, .rival = "mass_rate"},
    {"mass_rate", &not_negative, .description = "Mass per unit time."},
    {"from", &not_negative, .description = "When it starts; by default 0."},
    {"until", &not_negative, .description = "When it ends; by default never."},
    {"count", &copies, .description = "The most spheres that it gives."},
    {"every", &positive, .description = "The time between batches."},
    SOURCE_KEYS,
    {0},
};
static const value_type emit_entry = {VALUE_RECORD, .expected = "an emitter", .keys = emit_keys,
                                      .alternative = &file_entry};

static const schema_key fill_keys[] = {
    {"fill", &region, .description = "Where to place spheres, without overlap.", .required = true},
    {"count", &count, .description = "How many spheres.", .required = true, .rival = "fraction"},
    {"fraction", &share, .description = "The share of the region that the spheres cover."},
    SOURCE_KEYS,
    {0},
};
static const value_type fill_entry = {VALUE_RECORD, .expected = "a fill", .keys = fill_keys,
                                      .alternative = &emit_entry};

static const schema_key single_keys[] = {
    {"position", &vector, .description = "The centre of one sphere.", .required = true},
    {"radius", &positive, .description = "Its radius.", .required = true},
    SPHERE_KEYS,
    {0},
};
static const value_type sphere_entry = {VALUE_RECORD, .expected = "a map with position, fill, emit or file",
                                        .keys = single_keys, .alternative = &fill_entry};
static const value_type spheres = {VALUE_LIST, "a list, with a dash before each entry", RANGE(0, DBL_MAX),
                                   .item = &sphere_entry};

static const schema_key plane_keys[] = {
    {"point", &vector, .description = "A point of the plane.", .required = true},
    {"normal", &vector, .description = "Points away from the solid side.", .required = true},
    {0},
};
static const value_type plane = {VALUE_RECORD, .expected = "a map {point, normal}", .keys = plane_keys};

static const schema_key tube_keys[] = {
    {"point", &vector, .description = "The middle of the first end.", .required = true},
    {"radius", &positive, .description = "The cylinder's radius.", .required = true},
    {"axis", &vector, .description = "From the first end towards the other; by default z."},
    {"length", &positive, .description = "By default it has no end, either way."},
    {0},
};
static const value_type tube = {VALUE_RECORD, .expected = "a map {point, axis, radius, length}", .keys = tube_keys};

static const schema_key spin_keys[] = {
    {"rpm", &number, .description = "Turns in 60 units of time, anticlockwise from the axis's tip.", .required = true},
    {"axis", &vector, .description = "By default z."},
    {"point", &vector, .description = "On the axis; by default the shape's point, or a mesh's own origin."},
    {0},
};
static const value_type wall_spin = {VALUE_RECORD, .expected = "a map {axis, point, rpm}", .keys = spin_keys};

static const schema_key swing_keys[] = {
    {"direction", &vector, .description = "The way that it goes first.", .required = true},
    {"amplitude", &not_negative, .description = "The farthest that it goes, either way.", .required = true},
    {"hertz", &not_negative, .description = "Swings in a unit of time.", .required = true},
    {0},
};
static const value_type swing = {VALUE_RECORD, .expected = "a map {direction, amplitude, hertz}", .keys = swing_keys};

// clang-format off
#define WALL_KEYS \
    {"name", &name, .description = "By default wall1, wall2 and so on."}, \
    {"material", &name, .description = "By default the first."}, \
    PLACEMENT_KEYS, \
    {"velocity", &vector, .description = "Moves the wall steadily."}, \
    {"spin", &wall_spin, .description = "Turns the wall steadily."}, \
    {"oscillate", &swing, .description = "Moves the wall to and fro, as a sine."}, \
    {"from", &not_negative, .description = "When the wall appears, and starts to move."}, \
    {"until", &not_negative, .description = "When the wall vanishes."}
// clang-format on

static const schema_key mesh_wall_keys[] = {
    {"mesh", &name, .description = "An STL, OBJ or VTK file, relative to the scene.", .required = true},
    WALL_KEYS,
    {0}};
static const schema_key tube_wall_keys[] = {
    {"cylinder", &tube, .description = "A tube with open ends.", .required = true}, WALL_KEYS, {0}};
static const schema_key plane_wall_keys[] = {
    {"plane", &plane, .description = "A plane, solid behind.", .required = true}, WALL_KEYS, {0}};
static const value_type mesh_wall = {VALUE_RECORD, .keys = mesh_wall_keys};
static const value_type tube_wall = {VALUE_RECORD, .keys = tube_wall_keys, .alternative = &mesh_wall};
static const value_type wall = {VALUE_RECORD, "a map with a plane, a cylinder or a mesh", .keys = plane_wall_keys,
                                .alternative = &tube_wall};
static const value_type walls = {VALUE_LIST, "a list of at most 1024 walls", RANGE(0, PRILL_MAX_WALLS), .item = &wall};

static const schema_key gate_keys[] = {
    {"point", &vector, .description = "A point of the plane.", .required = true},
    {"normal", &vector, .description = "The direction in which a crossing counts.", .required = true},
    {0},
};
static const value_type gate = {VALUE_RECORD, .expected = "a map {point, normal}", .keys = gate_keys};
static const schema_key probe_keys[] = {
    {"box", &box, .description = "Measures the spheres in a box.", .required = true, .rival = "plane"},
    {"plane", &gate, .description = "Sums the mass that crosses a plane."},
    {"name", &name, .description = "By default probe1, probe2 and so on."},
    {0},
};
static const value_type probe_entry = {VALUE_RECORD, .expected = "a map such as {name, box}", .keys = probe_keys};
static const value_type probes = {VALUE_LIST, "a list", RANGE(0, DBL_MAX), .item = &probe_entry};

#define AS_LISTED(name) " " #name
static const value_type law = {VALUE_WORD, "one of these:" LAWS(AS_LISTED), .words = law_words};
static const schema_key contact_keys[] = {
    {"law", &law, .description = "By default hertz."},
    LAW_KEYS,
    {0},
};
static const value_type contact = {VALUE_RECORD, .expected = "a map such as {law, stiffness}", .keys = contact_keys,
                                   .more_keys = key_of_a_law};

static const value_type parameters = {VALUE_NAMED, "a map from names to numbers", RANGE(0, DBL_MAX), .item = &number};
static const schema_key rule_keys[] = {
    {"source", &name, .description = "A file of OpenCL C, relative to the scene.", .required = true},
    {"between", &two_names, .description = "The two materials; by default all."},
    {"range", &not_negative, .description = "The greatest gap between surfaces at which it acts."},
    {"symmetric", &flag, .description = "Whether the other sphere takes the opposite force; by default true."},
    {"parameters", &parameters, .description = "Named constants for the source."},
    {0},
};
static const value_type rule = {VALUE_RECORD, .expected = "a map such as {source, range}", .keys = rule_keys};
static const value_type rules = {VALUE_LIST, "a list", RANGE(0, DBL_MAX), .item = &rule};

static const value_type version = {VALUE_WHOLE, "1, the only version of the format", RANGE(1, 1)};
static const value_type dimensions = {VALUE_WHOLE, "2 or 3", RANGE(2, 3)};
static const value_type solver = {VALUE_WORD, "impulse or force", .words = solver_words};
static const value_type automatic = {VALUE_WORD, .words = WORDS("auto")};
static const value_type time_step = {VALUE_NUMBER, "a positive number, or auto", RANGE(DBL_MIN, DBL_MAX),
                                     .alternative = &automatic};

static const schema_key scene_keys[] = {
    {"spheres", &spheres, .description = "Single spheres, fills, emitters and files.", .required = true},
    {"prill", &version, .description = "The format's version."},
    {"dimensions", &dimensions, .description = "With 2, centres stay in the plane z = 0."},
    {"solver", &solver, .description = "impulse, for rigid spheres, or force, for soft ones."},
    {"dt", &time_step, .description = "The time step."},
    {"time", &not_negative, .description = "When a run ends.", .rival = "steps"},
    {"steps", &whole, .description = "The step at which a run ends."},
    {"seed", &whole, .description = "Decides every random number."},
    {"gravity", &vector, .description = "The acceleration of every sphere that is not fixed."},
    {"domain", &domain, .description = "The box; by default space is unbounded."},
    {"materials", &materials, .description = "By name. The first is the default."},
    {"pairs", &pairs, .description = "How two materials behave together."},
    {"walls", &walls, .description = "Walls other than the domain's faces."},
    {"contact", &contact, .description = "The force solver's contact law."},
    {"view", &view_type, .description = "The camera, the colours and the cut of `prill view`."},
    {"probes", &probes, .description = "Regions to measure."},
    {"rules", &rules, .description = "Extra pair forces."},
    {"output", &output_type, .description = "Frames and checkpoints."},
    {0},
};
const value_type scene_type = {VALUE_RECORD, .expected = "a map of keys such as spheres and time", .keys = scene_keys};
