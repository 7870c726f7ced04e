// Building the programs that a scene needs, for the features that it has, and making their kernels.
#include "contact/law_table.h"
#include "opencl/engine/engine.h"
#include "opencl/rules.h"
#include "opencl/runtime/program.h"

#include <stdio.h>
#include <stdlib.h>

enum { GROUP_SIZE = 128, GROUP_FOR_FEW = 256 };

// Denormal floats are a hundred times slower on some CPUs, and velocities in a resting pile decay into them.
#define FLUSH_DENORMALS "-cl-denorms-are-zero"

#define AS_NAME(name) #name,
static const char *const stage_names[] = {ALL_STAGES(AS_NAME)};

static void release_kernel(stage_kernel *made) {
    if (made->handle)
        clReleaseKernel(made->handle);
    *made = (stage_kernel){0};
}

// `which` is STAGE_COUNT for a rule.
static prill_status make_kernel(const engine *self, cl_program program, const char *name, stage which,
                                stage_kernel *made, prill_error *error) {
    release_kernel(made);
    TRY(program_kernel(program, name, &made->handle, error));
    size_t size = is_single(which) || self->set.lanes > 1 ? 1 : is_for_few(which) ? GROUP_FOR_FEW : GROUP_SIZE;
    TRY(fit_group_size(&self->device, made->handle, &size, error));
    if (self->set.lanes == 1 && size < self->slice && (which == STAGE_count_contacts || is_for_few(which)))
        return FAIL(error, PRILL_SYSTEM_FAILURE, "%s needs work-groups of %u at one lane, and the device allows %zu",
                    name, self->slice, size);
    made->group_size = size; // last, since it marks the kernel as made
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
    char options[112];
    snprintf(options, sizeof options, FLUSH_DENORMALS "%s%s", defines,
             world || self->set.own_history ? "" : " -DNO_OWN_HISTORY");
    cl_program program;
    prill_status status = world ? build_with_law(self, world, file, options, &program, error)
                                : program_build(&self->device, file, options, &program, error);
    for (stage which = from; status == PRILL_OK && which < until; which++)
        status = make_kernel(self, program, stage_names[which], which, &self->kernels[which], error);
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
            status = make_kernel(self, program, "apply_rule", STAGE_COUNT, &self->rules.items[r], error);
        if (program)
            clReleaseProgram(program);
    }
    return status;
}

// These programs are built when one of their stages is first launched, since many runs never need some of them.
static const struct late_program {
    const char *file;
    stage first, last, last_on_cpu;
} late_programs[] = {
    {"programs/lists.cl", 0, STAGE_order_neighbours, STAGE_order_neighbours},
    {"programs/paths.cl", STAGE_begin_paths, STAGE_find_touching, STAGE_find_touching},
    {"programs/impulse.cl", STAGE_screen_paths, STAGE_end_step, STAGE_end_step},
    {"programs/impulse_few.cl", STAGE_few_rounds, STAGE_few_suspects, STAGE_few_suspects},
    {"programs/followers.cl", STAGE_serve_followers, STAGE_serve_followers, STAGE_serve_followers},
    {"programs/blows.cl", STAGE_begin_blows, STAGE_end_blows, STAGE_blow_alone},
    {"programs/impulse_alone.cl", STAGE_impulse_steps_alone, STAGE_blow_alone, STAGE_impulse_steps_alone},
};

prill_status build_when_needed(engine *self, stage which, prill_error *error) {
    for (size_t p = 0; !self->kernels[which].group_size && p < COUNT_OF(late_programs); p++) {
        const struct late_program *program = &late_programs[p];
        const stage last = self->set.lanes > 1 ? program->last_on_cpu : program->last;
        const bool is_plain = self->is_plain && program->first == STAGE_screen_paths;
        if (program->first <= which && which <= last)
            TRY(build_stages(self, program->file, is_plain ? " -DPLAIN_SCENE" : "", NULL, program->first, last + 1,
                             error));
    }
    return PRILL_OK;
}

// Each further build costs a first run several seconds, so the impulse solver has only two.
static void choose_impulse_build(engine *self) {
    const bool is_plain = !self->set.shape_count && self->set.materials == 1 && !self->set.has_rolling;
    for (stage which = STAGE_screen_paths; is_plain != self->is_plain && which <= STAGE_end_step; which++)
        release_kernel(&self->kernels[which]);
    self->is_plain = is_plain;
}

prill_status build_kernels(engine *self, const model *world, prill_error *error) {
    TRY(build_rules(self, world, error));
    choose_impulse_build(self);
    const bool rolls = self->set.is_soft && self->set.has_rolling, mixed = self->set.is_soft && self->set.materials > 1;
    const uint32_t variant = 1U + rolls + 2U * mixed + 4U * self->sums_apart;
    if (uses_records(self) && variant != self->soft_variant) {
        TRY(build_stages(self, "programs/force.cl", "", world,
                         self->sums_apart ? STAGE_sum_forces : STAGE_write_neighbour_records,
                         self->sums_apart ? STAGE_force_step : STAGE_force_step + 1, error));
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
