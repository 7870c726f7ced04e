// A scene's `bonds`: their keys, and reading them.
#include "world/bonds.h"
#include "io/scene/keys.h"
#include "io/scene/loader.h"
#include "io/scene/values.h"

static const value_type two_materials = {VALUE_LIST, "a list of two materials", RANGE(2, 2), .item = &name_type};
static const value_type infinite = {VALUE_WORD, .words = WORDS("infinite")};
static const value_type strength = {VALUE_NUMBER, "a positive number, or infinite", RANGE(DBL_MIN, DBL_MAX),
                                    .alternative = &infinite};

static const schema_key bond_keys[] = {
    {"young", &positive_type, .description = "The bonds' Young's modulus.", .required = true},
    {"between", &two_materials, .description = "The two materials; by default all."},
    {"gap", &not_negative_type, .description = "The widest gap between two surfaces that is bonded; by default 0."},
    {"poisson", &poisson_type, .description = "The bonds' Poisson's ratio; by default 0.25."},
    {"radius_ratio", &positive_type, .description = "A bond's radius over that of its smaller sphere; by default 1."},
    {"damping_ratio", &not_negative_type, .description = "A share of critical damping; by default 0."},
    {"tensile_strength", &strength, .description = "The stress of tension and bending that breaks a bond."},
    {"shear_strength", &strength, .description = "The stress of shear and twist that breaks a bond."},
    {"at", &not_negative_type, .description = "When the bonds form; by default 0."},
    {"contacts", &flag_type,
     .description = "Whether the contact law acts between a bonded pair too; by default false."},
    {0},
};
static const value_type entry_type = {VALUE_RECORD, .expected = "a map such as {young, gap, tensile_strength}",
                                      .keys = bond_keys};
const value_type bonds_type = {VALUE_LIST, "a list of at most 4096 entries, with a dash before each",
                               RANGE(0, PRILL_MAX_BOND_DEFS), .item = &entry_type};

static prill_status add_entry(const scene_loader *loader, const node *entry, prill_error *error) {
    const node *between = node_child(entry, "between");
    prill_bond_def def = prill_default_bond_def();
    for (size_t side = 0; side < node_count(between); side++)
        TRY(material_named_by(loader, between->children.items[side], &def.between[side], error));
    def.gap = node_number(node_child(entry, "gap"), def.gap);
    def.young = node_number(node_child(entry, "young"), def.young);
    def.poisson = node_number(node_child(entry, "poisson"), def.poisson);
    def.radius_ratio = node_number(node_child(entry, "radius_ratio"), def.radius_ratio);
    def.damping_ratio = node_number(node_child(entry, "damping_ratio"), def.damping_ratio);
    def.tensile_strength = node_coefficient(node_child(entry, "tensile_strength"), def.tensile_strength);
    def.shear_strength = node_coefficient(node_child(entry, "shear_strength"), def.shear_strength);
    def.at = node_number(node_child(entry, "at"), def.at);
    def.contacts = node_flag(node_child(entry, "contacts"), def.contacts);
    prill_world *world = loader->result->world;
    TRY(node_blame(entry, prill_world_add_bonds(world, &def, error), error));
    return node_blame(entry, try_bond_set(world_model(world), (uint32_t)world_model(world)->bond_sets.count - 1, error),
                      error);
}

prill_status add_bonds(const scene_loader *loader, prill_error *error) {
    const node *entries = node_child(loader->tree.root, "bonds");
    for (size_t i = 0; i < node_count(entries); i++)
        TRY(add_entry(loader, entries->children.items[i], error));
    return PRILL_OK;
}
