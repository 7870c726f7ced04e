// A scene's `fluid`: its keys, reading them, and changing them as a world runs.
#include "model/fluid.h"
#include "io/scene/changeable.h"
#include "io/scene/keys.h"
#include "io/scene/values.h"

static const value_type drag = {VALUE_WORD, "schiller-naumann or stokes", .words = drag_words};
static const schema_key fluid_keys[] = {
    {"density", &not_negative_type, .description = "For buoyancy, and for the Reynolds number.", .required = true},
    {"viscosity", &not_negative_type, .description = "The dynamic viscosity.", .required = true},
    {"velocity", &vector_type, .description = "The same everywhere; by default zero."},
    {"drag", &drag, .description = "The law of drag; by default schiller-naumann."},
    {0},
};
const value_type fluid_type = {VALUE_RECORD, .expected = "a map such as {density, viscosity}", .keys = fluid_keys};

prill_status add_fluid(const scene_loader *loader, prill_error *error) {
    const node *given = node_child(loader->tree.root, "fluid");
    if (!given)
        return PRILL_OK;
    prill_fluid fluid = prill_default_fluid();
    fluid.density = node_number(node_child(given, "density"), NAN);
    fluid.viscosity = node_number(node_child(given, "viscosity"), NAN);
    fluid.velocity = node_vector(node_child(given, "velocity"), zero3());
    fluid.drag = (prill_drag)node_word(node_child(given, "drag"), drag_words, fluid.drag);
    return node_blame(given, prill_world_set_fluid(loader->result->world, &fluid, error), error);
}

static prill_status take_density(update *self, node *given, const value_type *type, prill_error *error) {
    return update_take_number(self, given, type, &revised_fluid(&self->changes)->density, error);
}

static prill_status take_viscosity(update *self, node *given, const value_type *type, prill_error *error) {
    return update_take_number(self, given, type, &revised_fluid(&self->changes)->viscosity, error);
}

static prill_status take_velocity(update *self, node *given, const value_type *type, prill_error *error) {
    return update_take_vector(self, given, type, &revised_fluid(&self->changes)->velocity, error);
}

static prill_status take_drag(update *self, node *given, const value_type *type, prill_error *error) {
    TRY(update_check_value(self, given, type, error));
    revised_fluid(&self->changes)->drag = (prill_drag)node_word(given, drag_words, 0);
    return PRILL_OK;
}

prill_status update_fluid(update *self, node *given, const value_type *type, prill_error *error) {
    static const changeable rows[] = {{"density", take_density},
                                      {"viscosity", take_viscosity},
                                      {"velocity", take_velocity},
                                      {"drag", take_drag},
                                      {0}};
    return update_take_keys(self, given, type, rows, "fluid.velocity=[0,0,1]", error);
}
