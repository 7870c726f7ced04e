// The keys of a scene's `domain`.
#include "io/scene/keys.h"
#include "io/scene/values.h"

static const value_type face = {VALUE_WORD, "wall, periodic, open or none", .words = boundary_words};
static const value_type axis_boundary = {VALUE_LIST, "wall, periodic, open or none, or [low, high] of them",
                                         RANGE(2, 2), .item = &face, .alternative = &face};
static const value_type boundary = {VALUE_LIST,
                                    "wall, periodic, open or none, or a list with one for each axis",
                                    RANGE(2, 3),
                                    .is_per_axis = true,
                                    .item = &axis_boundary,
                                    .alternative = &face};

static const schema_key strain_keys[] = {
    {"rate", &number_type, .description = "Of true strain; negative shrinks.", .required = true, .rival = "stress"},
    {"stress", &number_type, .description = "To hold; compression is positive."},
    {0},
};
static const value_type strain = {VALUE_RECORD, .expected = "a map {rate} or {stress}", .keys = strain_keys};
static const schema_key deform_keys[] = {
    {"xx", &strain, .description = "The length along x."},
    {"yy", &strain, .description = "The length along y."},
    {"zz", &strain, .description = "The length along z."},
    {"xy", &strain, .description = "Shear: the velocity along x grows with y."},
    {"xz", &strain, .description = "Shear: the velocity along x grows with z."},
    {"yz", &strain, .description = "Shear: the velocity along y grows with z."},
    {"max_rate", &positive_type, .description = "The greatest rate of the parts that hold a stress."},
    {0},
};
static const value_type deform = {VALUE_RECORD, .expected = "a map such as {zz: {rate: -0.1}}", .keys = deform_keys};

static const schema_key domain_keys[] = {
    {"min", &vector_type, .description = "The lowest corner; by default that of the first sphere file's box."},
    {"max", &vector_type, .description = "The highest corner; by default that of the first sphere file's box."},
    {"boundary", &boundary, .description = "What each face is; by default a wall."},
    {"material", &name_type, .description = "The material of the faces that are walls."},
    {"tilt", &vector_type,
     .description = "xy, xz and yz, as in LAMMPS; by default those of the first sphere file's box."},
    {"deform", &deform, .description = "Strains or shears a periodic domain, or holds it at a stress."},
    {0},
};
const value_type domain_type = {VALUE_RECORD, .expected = "a map such as {min, max, boundary}", .keys = domain_keys};
