// Bonds in a checkpoint: their definitions, the bonds themselves, and how their spheres have turned.
#include "io/checkpoint/parts.h"
#include "model/bonds.h"
#include "model/drawing/view.h"
#include "model/ranks/partners.h"
#include "world/world.h"

// clang-format off
static const archive_column set_columns[] = {
    COLUMN("first_material", bond_set, def.between[0]),
    COLUMN("second_material", bond_set, def.between[1]),
    COLUMN("gap", bond_set, def.gap),
    COLUMN("young", bond_set, def.young),
    COLUMN("poisson", bond_set, def.poisson),
    COLUMN("radius_ratio", bond_set, def.radius_ratio),
    COLUMN("damping_ratio", bond_set, def.damping_ratio),
    COLUMN("tensile_strength", bond_set, def.tensile_strength),
    COLUMN("shear_strength", bond_set, def.shear_strength),
    COLUMN("at", bond_set, def.at),
    COLUMN("contacts", bond_set, def.contacts),
    COLUMN("has_formed", bond_set, has_formed),
    {0},
};

static const archive_column bond_columns[] = {
    COLUMN("first", bond, first),
    COLUMN("second", bond, second),
    COLUMN("set", bond, set),
    CHOICE("state", bond, state, bond_state_words),
    COLUMN("span", bond, shape.span),
    COLUMN("offset_axial", bond, shape.offset.axial),
    COLUMN("offset_dip", bond, shape.offset.dip),
    COLUMN("radius", bond, shape.radius),
    COLUMN("allowance", bond, allowance),
    COLUMN("break_step", bond, break_step),
    COLUMN("is_orphan", bond, is_orphan),
    {0},
};

static const archive_column turn_columns[] = {
    COLUMN("id", bonded_turn, id),
    COLUMN("axial", bonded_turn, leading.axial),
    COLUMN("dip", bonded_turn, leading.dip),
    COLUMN("axial_remainder", bonded_turn, remainder.axial),
    COLUMN("dip_remainder", bonded_turn, remainder.dip),
    {0},
};

static const archive_column showing_columns[] = {
    COLUMN("output", scene, output.lists_bonds),
    {0},
};

static const archive_column view_columns[] = {
    COLUMN("view", view_settings, shows_bonds),
    {0},
};
// clang-format on

bool holds_bonds(const scene *run) {
    return world_model(run->world)->bond_sets.count || run->output.lists_bonds || run->view->shows_bonds;
}

static bool is_bond_sound(const model *contents, const bond *own) {
    prill_sphere *spheres[2];
    return own->first < own->second && own->set < contents->bond_sets.count && own->shape.radius > 0 &&
           length3(own->shape.span) > 0 && own->allowance >= 0 &&
           (own == contents->bonds.items || compare_bonds(own - 1, own) < 0) &&
           (!spheres_of_bond(contents, own, spheres) ||
            (model_find_turn(contents, own->first) && model_find_turn(contents, own->second)));
}

static bool are_bonds_sound(const model *contents) {
    bool are_sound = contents->bond_sets.count <= PRILL_MAX_BOND_DEFS && contents->bonds.count <= PRILL_MAX_BONDS &&
                     (!contents->bond_sets.count || contents->solver == PRILL_SOLVER_FORCE);
    for (size_t set = 0; are_sound && set < contents->bond_sets.count; set++)
        are_sound = !bond_def_fault(&contents->bond_sets.items[set].def);
    for (size_t t = 1; are_sound && t < contents->bonded_turns.count; t++)
        are_sound = contents->bonded_turns.items[t - 1].id < contents->bonded_turns.items[t].id;
    for (size_t k = 0; are_sound && k < contents->bonds.count; k++)
        are_sound = is_bond_sound(contents, &contents->bonds.items[k]);
    return are_sound;
}

// Orphans come last, and so are not in the order of their homes. Only a program that reuses ids makes any.
static prill_status take_up_bonds(model *contents, prill_error *error) {
    if (contents->bonds.count && contents->bonds.items[contents->bonds.count - 1].is_orphan)
        TRY(refuse_if_distributed(contents, "bonds whose spheres' ids have been used again", error));
    for (size_t k = 0; k < contents->bonds.count; k++)
        if (contents->bonds.items[k].set >= contents->bond_sets.count)
            return PRILL_OK; // it is unsound
    return model_fetch_partners(contents, error);
}

void lay_out_bonds(archive *store, scene *run) {
    model *contents = world_model_to_load(run->world);
    if (store->is_reading ? !archive_has(store, "/bonds") : !holds_bonds(run))
        return;
    archive_shares(store, "/bonds", bond_columns, "first", ROWS_OF(contents->bonds),
                   HOMED_ROWS(contents->bonds, first));
    ARCHIVE_ROWS(store, "/bonds/sets", set_columns, contents->bond_sets);
    ARCHIVE_SHARES(store, "/bonds/turns", turn_columns, contents->bonded_turns);
    archive_record(store, "/bonds/shown", showing_columns, run);
    archive_record(store, "/bonds/shown", view_columns, run->view);
    if (store->is_reading && store->status == PRILL_OK)
        archive_note(store, take_up_bonds(contents, store->error));
    if (store->is_reading && store->status == PRILL_OK && !are_bonds_sound(contents))
        archive_refuse(store, "/bonds");
}
