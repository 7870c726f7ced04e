#include "io/particles/frame.h"

#include "io/formats/formats.h"
#include "io/formats/sphere_csv.h"
#include "io/formats/vtk/vtp.h"
#include "io/text/number.h"
#include "io/text/output.h"
#include "world/world.h"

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
        if (min < max) {
            *low = domain->boundary[axis][0] || !frame->count ? min : least(*low, min);
            *high = domain->boundary[axis][1] || !frame->count ? max : greatest(*high, max);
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

static prill_status save_with(frame_writer *write, const char *path, const particle_frame *frame, prill_error *error) {
    output file;
    prill_status status = output_open(&file, path, error);
    if (status == PRILL_OK && path_is_compressed(path))
        status = output_compress(&file, error);
    if (status == PRILL_OK)
        write(file.stream, frame);
    return output_close(&file, status, error);
}

prill_status frame_save(const char *path, const char *format, const particle_frame *frame, prill_error *error) {
    const particle_format *chosen;
    TRY(format_for_writing(format, path, &chosen, error));
    return save_with(chosen->write, path, frame, error);
}

prill_status frame_check_path(const char *path, const char *format, prill_error *error) {
    const particle_format *chosen;
    TRY(format_for_writing(format, path, &chosen, error));
    return output_check(path, error);
}

prill_status frame_save_walls(const char *path, const particle_frame *frame, prill_error *error) {
    return save_with(vtp_write_walls, path, frame, error);
}

prill_status frame_save_contacts(const char *path, const particle_frame *frame, prill_error *error) {
    const particle_format *format = format_by_extension(path);
    return save_with(format && format->write == vtp_write ? vtp_write_contacts : contact_csv_write, path, frame, error);
}

particle_frame frame_of_model(const model *contents, const char *names[PRILL_MAX_MATERIALS]) {
    particle_frame frame = {.materials = names, .material_count = contents->materials.count};
    for (size_t i = 0; i < frame.material_count; i++)
        names[i] = contents->materials.items[i].name;
    frame.step = contents->steps;
    frame.time = (double)contents->steps * contents->dt;
    frame.is_flat = contents->dimensions == 2;
    frame.domain = contents->domain;
    frame.domain.min = add3(frame.domain.min, contents->origin);
    frame.domain.max = add3(frame.domain.max, contents->origin);
    return frame;
}

prill_status prill_world_write_particles(prill_world *world, const char *path, const char *format, prill_error *error) {
    const char *names[PRILL_MAX_MATERIALS];
    particle_frame frame = frame_of_model(&world->model, names);
    TRY(prill_world_spheres(world, &frame.spheres, &frame.count, error));
    return frame_save(path, format, &frame, error);
}
