#include "io/particles/frame.h"

#include "io/text/number.h"

#include <string.h>

static box3 bounds_of_surfaces(const particle_frame *frame) {
    box3 bounds = widened((box3){zero3(), zero3()}, 0.5);
    for (size_t i = 0; i < frame->count; i++) {
        const prill_sphere *sphere = &frame->spheres[i];
        const box3 own = widened((box3){sphere->position, sphere->position}, sphere->radius);
        bounds = i ? including(including(bounds, own.low), own.high) : own;
    }
    return bounds;
}

box3 frame_box(const particle_frame *frame) {
    const prill_domain *domain = &frame->domain;
    box3 box = bounds_of_surfaces(frame);
    for (int axis = 0; axis < (frame->is_flat ? 2 : 3); axis++) {
        const double min = along(domain->min, axis), max = along(domain->max, axis);
        double *low = component(&box.low, axis), *high = component(&box.high, axis);
        const bool is_exact = !frame->count || frame->is_triclinic;
        if (min < max) {
            *low = domain->boundary[axis][0] || is_exact ? min : least(*low, min);
            *high = domain->boundary[axis][1] || is_exact ? max : greatest(*high, max);
        }
    }
    return box;
}

bool frame_has_domain(const particle_frame *frame) {
    const real3 size = subtract3(frame->domain.max, frame->domain.min);
    return size.x > 0 || size.y > 0 || size.z > 0;
}

uint32_t frame_type_number(const particle_frame *frame, uint32_t material_index) {
    return frame->type_numbers ? frame->type_numbers[material_index] : material_index + 1;
}

bool frame_names_types(const particle_frame *frame) {
    if (frame->material_count == 1 && strcmp(frame->materials[0], "default") == 0)
        return false;
    for (uint32_t i = 0; i < frame->material_count; i++)
        if (strcmp(frame->materials[i], number_format(frame_type_number(frame, i)).text) != 0)
            return true;
    return false;
}

particle_frame frame_of_model(const model *contents, const char *names[PRILL_MAX_MATERIALS]) {
    particle_frame frame = {.materials = names, .material_count = contents->materials.count};
    for (size_t i = 0; i < frame.material_count; i++)
        names[i] = contents->materials.items[i].name;
    frame.step = contents->steps;
    frame.time = model_time(contents);
    frame.is_flat = contents->dimensions == 2;
    frame.domain = contents->domain;
    frame.is_triclinic = contents->cell.deforms;
    frame.tilt = contents->cell.tilt;
    frame.domain.min = add3(frame.domain.min, contents->origin);
    frame.domain.max = add3(frame.domain.max, contents->origin);
    FOR_OPTIONAL_ROWS_OF (contents, row)
        frame.optional[row - FIRST_OPTIONAL_ROW] = contents->optional[row - FIRST_OPTIONAL_ROW].items;
    return frame;
}
