#include "world/measure/profile.h"

#include "world/world.h"

prill_status world_profile_start(prill_world *world, world_profile *report, prill_error *error) {
    TRY(prill_world_start(world, NULL, error));
    if (!world->backend->device)
        return FAIL(error, PRILL_BAD_INPUT, "a profile times OpenCL kernels, and the reference back end has none");
    report->steps = world->model.steps;
    return profile_start(world->backend->device, error);
}

prill_status world_profile_finish(prill_world *world, world_profile *report, prill_error *error) {
    report->steps = world->model.steps - report->steps;
    return profile_finish(world->backend->device, &report->device, error);
}
