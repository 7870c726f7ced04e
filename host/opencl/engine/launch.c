// Making the kernels, binding their arguments and queueing them.
#include "contact/law_table.h"
#include "opencl/engine/engine.h"
#include "opencl/rules.h"
#include "opencl/runtime/compiling.h"
#include "opencl/runtime/program.h"

#include <stdio.h>
#include <stdlib.h>

enum { GROUP_SIZE = 128 };

// Denormal floats are a hundred times slower on some CPUs, and velocities in a resting pile decay into them.
#define FLUSH_DENORMALS "-cl-denorms-are-zero"

#define AS_NAME(name) #name,
static const char *const stage_names[] = {ALL_STAGES(AS_NAME)};

static void release_kernel(stage_kernel *made) {
    if (made->handle)
        clReleaseKernel(made->handle);
    *made = (stage_kernel){0};
}

static prill_status make_kernel(const engine *self, cl_program program, const char *name, bool is_single,
                                stage_kernel *made, prill_error *error) {
    release_kernel(made);
    TRY(program_kernel(program, name, &made->handle, error));
    size_t limit;
    TRY_CL(
        clGetKernelWorkGroupInfo(made->handle, self->device.id, CL_KERNEL_WORK_GROUP_SIZE, sizeof limit, &limit, NULL),
        "asking for a work-group limit", error);
    made->group_size = is_single || self->device.info.lanes > 1 ? 1 : limit < GROUP_SIZE ? limit : GROUP_SIZE;
    return PRILL_OK;
}

// Builds a program that includes force/chosen_law.h, for the world's law and the engine's settings.
static prill_status build_with_law(const engine *self, const model *world, const char *file, const char *first_options,
                                   cl_program *program, prill_error *error) {
    const bool is_soft = self->set.is_soft;
    char law_file[96], options[192];
    snprintf(law_file, sizeof law_file, "laws/%s.c", law_words[world->law]);
    snprintf(options, sizeof options, "%s -DOWN_HISTORY=%u -DROLLS=%d -DMIXED=%d -DSUMS_APART=%d", first_options,
             own_history_width(law_of(world->law)), is_soft && self->set.has_rolling,
             is_soft && self->set.materials > 1, self->sums_apart);
    return program_build_choosing(&self->device, file, law_file, options, program, error);
}

// Makes the stages from `from` up to but not including `until`. `world` is null for a program that needs no law. A
// kernel keeps its program alive.
static prill_status build_stages(engine *self, const char *file, const char *defines, const model *world, stage from,
                                 stage until, prill_error *error) {
    char options[96];
    snprintf(options, sizeof options, FLUSH_DENORMALS "%s%s", defines,
             world || self->set.own_history ? "" : " -DNO_OWN_HISTORY");
    cl_program program;
    prill_status status = world ? build_with_law(self, world, file, options, &program, error)
                                : program_build(&self->device, file, options, &program, error);
    for (stage which = from; status == PRILL_OK && which < until; which++)
        status = make_kernel(self, program, stage_names[which], is_single(which), &self->kernels[which], error);
    if (program)
        clReleaseProgram(program);
    return status;
}

static prill_status build_rules(engine *self, const model *world, prill_error *error) {
    TRY(ARRAY_RESERVE(self->rules, world->rules.count, error));
    prill_status status = PRILL_OK;
    for (size_t r = 0; status == PRILL_OK && r < world->rules.count; r++) {
        if (r == self->rules.count)
            self->rules.items[self->rules.count++] = (stage_kernel){0};
        if (self->rules.items[r].group_size)
            continue;
        cl_program program;
        status = build_rule(&self->device, world->rules.items[r], r == 0, &program, error);
        if (status == PRILL_OK)
            status = make_kernel(self, program, "apply_rule", false, &self->rules.items[r], error);
        if (program)
            clReleaseProgram(program);
    }
    return status;
}

prill_status build_kernels(engine *self, const model *world, prill_error *error) {
    TRY(build_rules(self, world, error));
    const bool is_cpu = self->device.info.lanes > 1; // only those have the stages that run alone
    if (!self->has_engine)
        TRY(build_stages(self, "programs/engine.cl", "", NULL, 0, is_cpu ? STAGE_sum_forces : STAGE_impulse_steps_alone,
                         error));
    self->has_engine = true;
    const bool rolls = self->set.is_soft && self->set.has_rolling, mixed = self->set.is_soft && self->set.materials > 1;
    const uint32_t variant = 1U + rolls + 2U * mixed + 4U * self->sums_apart;
    if (uses_records(self) && variant != self->soft_variant) {
        TRY(build_stages(self, "programs/force.cl", "", world,
                         self->sums_apart ? STAGE_sum_forces : STAGE_write_neighbour_records,
                         self->sums_apart ? STAGE_force_step : STAGE_force_steps_alone + is_cpu, error));
        self->soft_variant = variant;
    }
    if (self->set.shape_count && variant != self->shapes_variant) {
        TRY(build_stages(self, self->set.is_soft ? "programs/shapes_soft.cl" : "programs/shapes_rigid.cl", "",
                         self->set.is_soft ? world : NULL, STAGE_mark_near_walls, STAGE_COUNT, error));
        self->shapes_variant = variant;
    }
    return PRILL_OK;
}

// A build that meets shapes serves where that is not needed, too.
prill_status build_measuring(engine *self, const model *world, bool meets_shapes, prill_error *error) {
    const bool is_soft = self->set.is_soft;
    const uint32_t variant = 2 * (is_soft ? self->soft_variant : 1) + meets_shapes;
    if (self->measure_variant == variant || self->measure_variant == (variant | 1))
        return PRILL_OK;
    TRY(build_stages(self, is_soft ? "programs/measure_soft.cl" : "programs/measure_rigid.cl",
                     meets_shapes ? " -DMEETS_SHAPES=1" : " -DMEETS_SHAPES=0", is_soft ? world : NULL, STAGE_sum_motion,
                     (is_soft ? STAGE_sum_contacts : STAGE_link_parted) + 1, error));
    self->measure_variant = variant;
    return PRILL_OK;
}

void release_kernels(engine *self) {
    for (int which = 0; which < STAGE_COUNT; which++)
        release_kernel(&self->kernels[which]);
    for (size_t r = 0; r < self->rules.count; r++)
        release_kernel(&self->rules.items[r]);
    free(self->rules.items);
}

void settings_changed(engine *self) {
    self->version++;
}

static prill_status bind(engine *self, stage_kernel *kernel, uint32_t phase, prill_error *error) {
    TRY_CL(clSetKernelArg(kernel->handle, 1, sizeof phase, &phase), "binding a kernel's phase", error);
    if (kernel->version == self->version)
        return PRILL_OK;
    TRY_CL(clSetKernelArg(kernel->handle, 0, sizeof self->set, &self->set), "binding a kernel's settings", error);
    for (cl_uint b = 0; b < BUFFER_COUNT; b++)
        TRY_CL(clSetKernelArg(kernel->handle, 2 + b, sizeof(cl_mem), &self->buffers[b].memory), "binding a buffer",
               error);
    kernel->version = self->version;
    return PRILL_OK;
}

static prill_status launch_kernel(engine *self, stage_kernel *kernel, uint32_t phase, size_t items,
                                  prill_error *error) {
    TRY(bind(self, kernel, phase, error));
    const launch_size size = {round_up(items ? items : 1, kernel->group_size), kernel->group_size};
    return queue_launch(&self->device, kernel->handle, size, &kernel->has_run, error);
}

static size_t items_for(const engine *self, size_t spheres) {
    return round_up(spheres, self->chunk) / self->chunk;
}

prill_status launch(engine *self, stage which, uint32_t phase, size_t items, prill_error *error) {
    return launch_kernel(self, &self->kernels[which], phase, items, error);
}

prill_status launch_over(engine *self, stage which, uint32_t phase, size_t spheres, prill_error *error) {
    return launch(self, which, phase, items_for(self, spheres), error);
}

prill_status launch_stage(engine *self, stage which, uint32_t phase, prill_error *error) {
    return launch_over(self, which, phase, is_single(which) ? 1 : self->set.count, error);
}

prill_status launch_rules(engine *self, double time, prill_error *error) {
    for (size_t r = 0; r < self->rules.count; r++)
        TRY(launch_kernel(self, &self->rules.items[r], bits_of((float)time), items_for(self, self->set.count), error));
    return PRILL_OK;
}

prill_status reset_control(engine *self, uint32_t steps, prill_error *error) {
    const control fresh = {.steps = steps,
                           .list_age = self->list_age,
                           .parity = self->parity,
                           .worst_overlap = bits_of((float)self->audit.worst_overlap),
                           .is_gaining = self->audit.is_gaining,
                           .last_overlap = (float)self->audit.last_overlap,
                           .energy_scale = (float)(self->audit.energy_scale / unit_of(self, 1, 2, -2))};
    return buffer_write(&self->device, BUFFER(self, control), &fresh, sizeof fresh, error);
}

prill_status read_control(engine *self, prill_error *error) {
    TRY(buffer_read(&self->device, BUFFER(self, control), &self->last, sizeof self->last, error));
    if (self->last.too_many_rows)
        return FAIL(error, PRILL_SYSTEM_FAILURE, "the spheres have too many neighbours to list; use a smaller dt");
    return PRILL_OK;
}
