#include "world/fluid.h"

#include "model/fluid.h"
#include "world/changes.h"
#include "world/deforming.h"

prill_status check_fluid(const model *contents, const prill_fluid *fluid, prill_error *error) {
    const char *fault = fluid_fault(fluid, contents->dimensions);
    if (fault)
        return FAIL(error, PRILL_BAD_INPUT, "%s", fault);
    return refuse_if_deforming(contents, "a fluid", error);
}

prill_status prill_world_set_fluid(prill_world *world, const prill_fluid *fluid, prill_error *error) {
    prill_fluid whole = fluid ? prill_default_fluid() : (prill_fluid){0};
    if (fluid) {
        TRY(read_sized(&whole, fluid, error));
        TRY(check_fluid(&world->model, &whole, error));
    }
    TRY(world_fault(world, error));
    world->model.fluid = whole;
    return world_send_scenery(world, error);
}
