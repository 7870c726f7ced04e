// The mass that crosses the probes' planes. The device sums it from zero in each call to step.
#include "model/probes.h"
#include "opencl/engine/measure.h"
#include "opencl/engine/ranks/ranks.h"

#include <stdlib.h>

static counting_plane counting_plane_for(const engine *self, const model *world, const probe *plane) {
    const real3 point = divide3(probe_point(world, plane), self->unit.length);
    counting_plane made = {.period = (float)(fabs(dot3(model_period(world), plane->normal)) / self->unit.length),
                           .inverse_period = (float)(probe_inverse_period(world, plane) * self->unit.length),
                           .radius = radius_for_device(self, plane),
                           .material = material_for_device(plane)};
    put_floats(point, made.point);
    put_floats(remainders_of(point), made.remainder);
    put_floats(plane->normal, made.normal);
    return made;
}

prill_status begin_crossings(engine *self, const model *world, prill_error *error) {
    const uint32_t count = self->set.counting_planes = model_probes_of_shape(world, PRILL_PROBE_PLANE);
    if (!count)
        return PRILL_OK;
    counting_plane *planes;
    TRY(buffer_reserve(&self->device, BUFFER(self, counting_planes), count * sizeof *planes, error));
    settings_changed(self);
    TRY(ALLOCATE(planes, count, error));
    for (size_t p = 0, made = 0; p < world->probes.count; p++)
        if (world->probes.items[p].shape == PRILL_PROBE_PLANE)
            planes[made++] = counting_plane_for(self, world, &world->probes.items[p]);
    const prill_status status =
        buffer_write(&self->device, BUFFER(self, counting_planes), planes, count * sizeof *planes, error);
    free(planes);
    return status;
}

prill_status collect_crossings(engine *self, model *world, prill_error *error) {
    const uint32_t count = self->set.counting_planes;
    if (!count)
        return PRILL_OK;
    counting_plane *planes;
    TRY(ALLOCATE(planes, count, error));
    const prill_status status =
        buffer_read(&self->device, BUFFER(self, counting_planes), planes, count * sizeof *planes, error);
    for (size_t k = 0; status == PRILL_OK && k < count; k++)
        add_bins_of_ranks(self, &planes[k].crossed, sizeof(exact_sum));
    for (size_t p = 0, taken = 0; status == PRILL_OK && p < world->probes.count; p++) {
        probe *plane = &world->probes.items[p];
        if (plane->shape == PRILL_PROBE_PLANE)
            plane->crossed = plus_exact_sum(plane->crossed, &planes[taken++].crossed, self->unit.mass);
    }
    free(planes);
    return status;
}
