#include "io/scene/keys.h"

#include "contact/law_table.h"
#include "io/scene/values.h"
#include "model/sources.h"

static const value_type rigid = {VALUE_WORD, .words = WORDS("rigid")};
static const value_type young = {VALUE_NUMBER, "a positive number, or rigid", RANGE(DBL_MIN, DBL_MAX),
                                 .alternative = &rigid};
const value_type poisson_type = {VALUE_NUMBER, "a number above -1, and at most 0.5", RANGE(-1 + DBL_EPSILON, 0.5)};

static const value_type wetting = {VALUE_NUMBER, "an angle from 0 to 90 degrees", RANGE(0, 90)};
static const value_type infinite = {VALUE_WORD, .words = WORDS("infinite")};
static const value_type conductivity = {VALUE_NUMBER, "a number, zero or more, or infinite", RANGE(0, DBL_MAX),
                                        .alternative = &infinite};

// clang-format off
#define SURFACE_KEYS \
    {"restitution", &share_type, .description = "The share of its approach speed that an impact returns."}, \
    {"friction", &not_negative_type, .description = "Coulomb's coefficient."}, \
    {"rolling_friction", &not_negative_type, .description = "The coefficient of rolling resistance."}, \
    LAW_KEYS
#define LAW_KEYS \
    {"stiffness", &positive_type, .description = "Of Hooke's law or the volume law."}, \
    {"tangential_stiffness", &not_negative_type, .description = "Of Hooke's law; by default 2/7 of the stiffness."}, \
    {"damping", &not_negative_type, .description = "Of Hooke's law, per reduced mass; by default from the restitution."}, \
    {"tangential_damping", &not_negative_type, .description = "Of Hooke's law; by default half of the damping."}, \
    {"viscosity", &not_negative_type, .description = "Of the volume law."}, \
    {"work_of_adhesion", &not_negative_type, .description = "Of jkr: twice the surface energy."}, \
    {"cohesion_energy_density", &not_negative_type, .description = "Of sjkr and sjkr2: a pull per area of contact."}, \
    {"surface_tension", &not_negative_type, .description = "Of the liquid in a bridge."}, \
    {"bridge_volume", &not_negative_type, .description = "The liquid in each bridge."}, \
    {"wetting_degrees", &wetting, .description = "The liquid's contact angle; by default 0."}
// clang-format on

static schema_key key_of_a_law(size_t index) {
    const own_key *key = added_key_at(index);
    return key ? (schema_key){key->name, &not_negative_type, .description = key->description} : (schema_key){0};
}

static const schema_key material_keys[] = {
    {"density", &positive_type, .description = "Mass per volume; by default 1000."},
    {"young", &young, .description = "Young's modulus, for Hertz's law."},
    {"poisson", &poisson_type, .description = "Poisson's ratio, for Hertz's law."},
    SURFACE_KEYS,
    {"conductivity", &conductivity, .description = "Of heat."},
    {"heat_capacity", &positive_type, .description = "Per mass."},
    {"real_young", &young, .description = "For heat, the true modulus of a material that young makes softer."},
    {0},
};
static const value_type material = {VALUE_RECORD, .expected = "a map such as {density, restitution, friction}",
                                    .keys = material_keys, .more_keys = key_of_a_law};
static const value_type materials = {VALUE_NAMED, "a map from at most 64 names to materials",
                                     RANGE(0, PRILL_MAX_MATERIALS), .item = &material};

static const value_type two_names = {VALUE_LIST, "a list of two materials", RANGE(2, 2), .item = &name_type};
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
    {"velocity", &vector_type, .description = "The velocity at the start."}, \
    {"spin", &vector_type, .description = "The spin at the start, in radians per unit time."}, \
    {"acceleration", &vector_type, .description = "A constant acceleration, on top of gravity."}, \
    {"mass", &positive_type, .description = "The mass; by default from the material's density."}, \
    {"material", &name_type, .description = "The material; by default the first."}, \
    {"temperature", &number_type, .description = "The temperature at the start."}, \
    {"fixed", &flag_type, .description = "Whether it never moves."}
// clang-format on

static const value_type copies = {VALUE_WHOLE, "a whole number, 1 or more", RANGE(1, PRILL_MAX_SPHERES)};
static const value_type tiling = {VALUE_LIST, "a list [nx, ny, nz]", RANGE(2, 3), .is_per_axis = true, .item = &copies};
static const value_type type_map = {VALUE_NAMED, "a map from types to materials", RANGE(0, DBL_MAX),
                                    .item = &name_type};
static const value_type type_list = {VALUE_LIST, "a list of types", RANGE(0, DBL_MAX), .item = &name_type};

static const value_type column_list = {VALUE_LIST, RANGE(1, DBL_MAX), .item = &name_type};
static const value_type column_map = {VALUE_NAMED, "a map such as {x: East}, or a list of the columns in order",
                                      RANGE(1, DBL_MAX), .item = &name_type, .alternative = &column_list};

static const schema_key file_keys[] = {
    {"file", &name_type, .description = "A particle file, relative to the scene.", .required = true},
    {"format", &name_type,
     .description = "csv, data, dump, xyz, yade, xyzd, vtp, vtk or mercury; by default the file shows which."},
    {"scale", &positive_type, .description = "Multiplies every length in the file."},
    {"radius", &positive_type, .description = "The radius, where the file has none."},
    {"columns", &column_map, .description = "For a table: the header's name for each of prill's, or all in order."},
    {"material", &name_type, .description = "The material of spheres for which nothing else names one."},
    {"types", &type_map, .description = "The material for each of the file's types."},
    {"fixed_types", &type_list, .description = "The types that never move."},
    {"fixed", &flag_type, .description = "Whether all of the spheres never move."},
    {"temperature", &number_type, .description = "The temperature of all the spheres, in place of the file's own."},
    {"box", &box_type, .description = "The file's box, in its own units."},
    {"replicate", &tiling, .description = "Copies of the box along each axis."},
    {"renumber", &flag_type, .description = "Whether to give new ids in place of the file's own."},
    {"frame", &name_type, .description = "Which of several: from 0, or from -1 for the last, which is the default."},
    {0},
};
static const value_type file_entry = {VALUE_RECORD, .expected = "a file", .keys = file_keys};

static const value_type sieve_row = {VALUE_LIST, "[diameter, share of the mass that passes]", RANGE(2, 2),
                                     .item = &not_negative_type};
static const value_type sieve_rows = {VALUE_LIST, "a list of 1 to 64 rows", RANGE(1, MOST_SIEVES), .item = &sieve_row};
static const schema_key sieve_keys[] = {
    {"sieve", &sieve_rows, .description = "Diameters with cumulative mass fractions.", .required = true},
    {0},
};
static const value_type sieve = {VALUE_RECORD, .expected = "a sieve table", .keys = sieve_keys};
static const value_type radius_range = {VALUE_LIST, RANGE(2, 2), .item = &positive_type, .alternative = &sieve};
static const value_type radii = {VALUE_NUMBER, "a positive number, or [smallest, largest], or {sieve}",
                                 RANGE(DBL_MIN, DBL_MAX), .alternative = &radius_range};
static const value_type size_range = {VALUE_LIST, RANGE(2, 2), .item = &positive_type};
static const value_type clump_sizes = {VALUE_NUMBER, "a positive number, or [smallest, largest]",
                                       RANGE(DBL_MIN, DBL_MAX), .alternative = &size_range};
static const value_type count = {VALUE_WHOLE, "a whole number from 0 to 100000000", RANGE(0, PRILL_MAX_SPHERES)};

static const schema_key solid_cylinder_keys[] = {
    {"point", &vector_type, .description = "The middle of the first end.", .required = true},
    {"axis", &vector_type, .description = "From the first end towards the other; by default z."},
    {"radius", &positive_type, .description = "The cylinder's radius.", .required = true},
    {"length", &positive_type, .description = "Its length; not needed in two dimensions."},
    {0},
};
static const value_type solid_cylinder = {VALUE_RECORD, .expected = "a map {point, axis, radius, length}",
                                          .keys = solid_cylinder_keys};
static const schema_key cylinder_region_keys[] = {
    {"cylinder", &solid_cylinder, .description = "The inside of a cylinder.", .required = true},
    {0},
};
static const schema_key mesh_region_keys[] = {
    {"mesh", &name_type, .description = "A closed mesh's file, relative to the scene.", .required = true},
    PLACEMENT_KEYS,
    {0},
};
static const value_type mesh_region = {VALUE_RECORD, .keys = mesh_region_keys};
static const value_type cylinder_region = {VALUE_RECORD, .keys = cylinder_region_keys, .alternative = &mesh_region};
static const value_type region = {VALUE_RECORD, "a box {min, max}, {cylinder} or {mesh}", .keys = box_keys,
                                  .alternative = &cylinder_region};

// clang-format off
#define SOURCE_KEYS \
    {"radius", &radii, .description = "The radius, a uniform range or a sieve table.", .required = true, \
     .rival = "clump"}, \
    {"clump", &name_type, .description = "The template of clumps, which are turned at random."}, \
    {"size", &clump_sizes, .description = "Multiplies the template's lengths: a number, or a uniform range."}, \
    {"random_speed", &not_negative_type, .description = "The root mean square of a random velocity."}, \
    SPHERE_KEYS
// clang-format on

static const schema_key emit_keys[] = {
    {"emit", &region, .description = "Where spheres appear during the run.", .required = true},
    {"rate", &not_negative_type, .description = "Spheres, or clumps, per unit time.", .required = true,
     .rival = "mass_rate"},
    {"mass_rate", &not_negative_type, .description = "Mass per unit time."},
    {"from", &not_negative_type, .description = "When it starts; by default 0."},
    {"until", &not_negative_type, .description = "When it ends; by default never."},
    {"count", &copies, .description = "The most spheres, or clumps, that it gives."},
    {"every", &positive_type, .description = "The time between batches."},
    SOURCE_KEYS,
    {0},
};
static const value_type emit_entry = {VALUE_RECORD, .expected = "an emitter", .keys = emit_keys,
                                      .alternative = &file_entry};

static const schema_key fill_keys[] = {
    {"fill", &region, .description = "Where to place spheres, without overlap.", .required = true},
    {"count", &count, .description = "How many spheres, or clumps.", .required = true, .rival = "fraction"},
    {"fraction", &share_type, .description = "The share of the region that the spheres cover."},
    SOURCE_KEYS,
    {0},
};
static const value_type fill_entry = {VALUE_RECORD, .expected = "a fill", .keys = fill_keys,
                                      .alternative = &emit_entry};

static const value_type orientation = {VALUE_LIST, "a quaternion [w, x, y, z]", RANGE(4, 4), .item = &number_type};
static const schema_key single_keys[] = {
    {"position", &vector_type, .description = "The centre of one sphere, or a clump's centre of mass.",
     .required = true},
    {"radius", &positive_type, .description = "The sphere's radius.", .required = true, .rival = "clump"},
    {"clump", &name_type, .description = "The clump's template."},
    {"size", &positive_type, .description = "Multiplies the template's lengths."},
    {"orientation", &orientation, .description = "Turns the template as it was given."},
    SPHERE_KEYS,
    {0},
};
static const value_type sphere_entry = {VALUE_RECORD, .expected = "a map with position, fill, emit or file",
                                        .keys = single_keys, .alternative = &fill_entry};
static const value_type spheres = {VALUE_LIST, "a list, with a dash before each entry", RANGE(0, DBL_MAX),
                                   .item = &sphere_entry};

#define AS_LISTED(name) " " #name
static const value_type law = {VALUE_WORD, "one of these:" LAWS(AS_LISTED), .words = law_words};
static const value_type cohesion = {VALUE_WORD, "one of these: none" COHESIONS(AS_LISTED), .words = cohesion_words};
static const schema_key contact_keys[] = {
    {"law", &law, .description = "By default hertz."},
    {"cohesion", &cohesion, .description = "What makes spheres stick; by default none."},
    LAW_KEYS,
    {0},
};
static const value_type contact = {VALUE_RECORD, .expected = "a map such as {law, stiffness}", .keys = contact_keys,
                                   .more_keys = key_of_a_law};

static const value_type parameters = {VALUE_NAMED, "a map from names to numbers", RANGE(0, DBL_MAX),
                                      .item = &number_type};
static const schema_key rule_keys[] = {
    {"source", &name_type, .description = "A file of OpenCL C, relative to the scene.", .required = true},
    {"between", &two_names, .description = "The two materials; by default all."},
    {"range", &not_negative_type, .description = "The greatest gap between surfaces at which it acts."},
    {"symmetric", &flag_type, .description = "Whether the other sphere takes the opposite force; by default true."},
    {"parameters", &parameters, .description = "Named constants for the source."},
    {0},
};
static const value_type rule = {VALUE_RECORD, .expected = "a map such as {source, range}", .keys = rule_keys};
static const value_type rules = {VALUE_LIST, "a list", RANGE(0, DBL_MAX), .item = &rule};

static const value_type some_names = {VALUE_LIST, "a list of one or more materials", RANGE(1, PRILL_MAX_MATERIALS),
                                      .item = &name_type};
static const schema_key force_keys[] = {
    {"source", &name_type, .description = "A file of OpenCL C, relative to the scene.", .required = true},
    {"on", &some_names, .description = "The materials that it acts on; by default all."},
    {"parameters", &parameters, .description = "Named constants for the source."},
    {0},
};
static const value_type force = {VALUE_RECORD, .expected = "a map such as {source, on}", .keys = force_keys};
static const value_type forces = {VALUE_LIST, "a list", RANGE(0, DBL_MAX), .item = &force};

static const value_type version = {VALUE_WHOLE, "1, the only version of the format", RANGE(1, 1)};
static const value_type dimensions = {VALUE_WHOLE, "2 or 3", RANGE(2, 3)};
static const value_type solver = {VALUE_WORD, "impulse or force", .words = solver_words};
static const value_type automatic = {VALUE_WORD, .words = WORDS("auto")};
static const value_type time_step = {VALUE_NUMBER, "a positive number, or auto", RANGE(DBL_MIN, DBL_MAX),
                                     .alternative = &automatic};

static const schema_key scene_keys[] = {
    {"spheres", &spheres, .description = "Single spheres, fills, emitters and files.", .required = true,
     .unless = "clumps"},
    {"prill", &version, .description = "The format's version."},
    {"dimensions", &dimensions, .description = "With 2, centres stay in the plane z = 0."},
    {"solver", &solver, .description = "impulse, for rigid spheres, or force, for soft ones."},
    {"dt", &time_step, .description = "The time step."},
    {"time", &not_negative_type, .description = "When a run ends.", .rival = "steps"},
    {"steps", &whole_type, .description = "The step at which a run ends.", .rival = "stages"},
    {"stages", &stages_type, .description = "What happens in turn, in place of time or steps.", .rival = "time"},
    {"seed", &whole_type, .description = "Decides every random number."},
    {"gravity", &vector_type, .description = "The acceleration of every sphere that is not fixed."},
    {"frozen", &flag_type, .description = "Stops all motion, and steps heat alone."},
    {"domain", &domain_type, .description = "The box; by default space is unbounded."},
    {"materials", &materials, .description = "By name. The first is the default."},
    {"pairs", &pairs, .description = "How two materials behave together."},
    {"clumps", &templates_type, .description = "The shapes of grains that are not round, by name."},
    {"walls", &walls_type, .description = "Walls other than the domain's faces."},
    {"contact", &contact, .description = "The force solver's contact law, and cohesion."},
    {"bonds", &bonds_type, .description = "Breakable bonds between spheres, under the force solver."},
    {"view", &view_type, .description = "The camera, the colours and the cut of `prill view`."},
    {"probes", &probes_type, .description = "Regions to measure."},
    {"rules", &rules, .description = "Extra pair forces."},
    {"forces", &forces, .description = "Extra forces on single spheres."},
    {"fluid", &fluid_type, .description = "A fluid that drags and buoys the spheres."},
    {"output", &output_type, .description = "Frames and checkpoints."},
    {0},
};
const value_type scene_type = {VALUE_RECORD, .expected = "a map of keys such as spheres and time", .keys = scene_keys};
