// Building the programs that a scene needs, for the features that it has, and making their kernels.
#include "model/laws.h"
#include "opencl/backend.h"
#include "opencl/engine/engine.h"
#include "opencl/rules.h"
#include "opencl/runtime/compiling.h"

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

// Zero for another driver, or one that does not say.
static long pocl_version(const device *target) {
    return is_pocl(target) ? strtol(target->info.driver, NULL, 10) : 0;
}

// Whether a program's stages share one kernel, which PoCL compiled much sooner until version 7: see core/entry.h.
static bool shares_kernels(const device *target) {
    return pocl_version(target) > 0 && pocl_version(target) < 7 && target->info.lanes > 1;
}

// `which` is STAGE_COUNT for a rule. `place` is the stage's among those that share a kernel, or NONE.
static prill_status make_kernel(const engine *self, cl_program program, const char *name, stage which, cl_uint place,
                                stage_kernel *made, prill_error *error) {
    release_kernel(made);
    made->name = name;
    TRY(program_kernel(program, place == NONE ? name : "shared_stages", &made->handle, error));
    if (place != NONE)
        TRY_CL(clSetKernelArg(made->handle, 2 + BUFFER_COUNT, sizeof place, &place), "choosing a kernel's stage",
               error);
    size_t size = is_single(which) || self->set.lanes > 1 ? 1 : is_for_few(which) ? GROUP_FOR_FEW : GROUP_SIZE;
    TRY(fit_group_size(&self->device, made->handle, &size, error));
    if (self->set.lanes == 1 && size < self->slice && (which == STAGE_count_contacts || is_for_few(which)))
        return FAIL(error, PRILL_SYSTEM_FAILURE, "%s needs work-groups of %u at one lane, and the device allows %zu",
                    name, self->slice, size);
    made->group_size = size; // last, since it marks the kernel as made
    return PRILL_OK;
}

// The stages from `from` up to but not including `until`, and their source. `world` is null unless that includes
// force/chosen_law.h.
typedef struct stage_program {
    const char *file, *defines;
    const model *world;
    stage from, until;
} stage_program;

// Stages that share a kernel are compiled apart from the rest of their file. So the largest programs are cut in two,
// which can be compiled at the same time. This takes the first piece off `rest`.
static stage_program next_piece(const engine *self, stage_program *rest) {
    stage_program piece = *rest;
    for (stage cut = piece.from + 1; shares_kernels(&self->device) && cut < piece.until; cut++)
        if (cut == STAGE_settle_contacts || cut == STAGE_force_step)
            piece.until = cut;
    rest->from = piece.until;
    return piece;
}

// Whether any shape yields, or has the loads on its patches summed.
static bool has_machines(const engine *self) {
    return self->set.yielding_count || (self->set.has_patches && self->set.shape_count);
}

// Whether the stage's program loads shapes, and so has a build for machines.
static bool loads_shapes(stage which) {
    return (STAGE_screen_paths <= which && which <= STAGE_blow_alone) || which >= STAGE_yield_walls;
}

// Whether the piece has the stage that moves soft spheres.
static bool integrates(const engine *self, stage_program piece) {
    const stage moving = self->sums_apart ? STAGE_integrate_loads : STAGE_force_step;
    return self->set.is_soft && piece.from <= moving && moving < piece.until;
}

static void choose_law(program_def *def, const model *world) {
    const bool is_soft = world->solver == PRILL_SOLVER_FORCE, has_pull = is_soft && model_pull(world);
    const char *law = law_words[world->law], *cohesion = cohesion_words[world->cohesion];
    if (has_pull)
        snprintf(def->chosen, sizeof def->chosen, "laws/%s.c cohesion/%s.c", law, cohesion);
    else if (is_soft && world->cohesion)
        snprintf(def->chosen, sizeof def->chosen, "cohesion/%s.c", cohesion);
    else
        snprintf(def->chosen, sizeof def->chosen, "laws/%s.c", law);
    add_options(def, " -DOWN_HISTORY=%u%s", model_own_history_width(world), has_pull ? " -DPULL_ON_TOP" : "");
}

static program_def def_of(const engine *self, stage_program piece) {
    program_def made = {.file = piece.file};
    add_options(&made, FLUSH_DENORMALS "%s%s", piece.defines, self->set.deforms ? " -DDEFORMS" : "");
    if (has_machines(self) && loads_shapes(piece.from))
        add_options(&made, " -DMACHINES");
    if (self->drags && integrates(self, piece))
        add_options(&made, " -DDRAGS");
    if (piece.world) {
        const bool is_soft = self->set.is_soft;
        choose_law(&made, piece.world);
        add_options(&made, " -DROLLS=%d -DMIXED=%d -DSUMS_APART=%d -DCLUMPS=%d", is_soft && self->set.has_rolling,
                    is_soft && self->set.materials > 1, self->sums_apart, has_clumps(self));
    } else if (!self->set.own_history) {
        add_options(&made, " -DNO_OWN_HISTORY");
    }
    for (stage which = piece.from; shares_kernels(&self->device) && which < piece.until; which++)
        add_options(&made, "%sSHARED(%s)", which == piece.from ? " -DSHARED_STAGES=" : "", stage_names[which]);
    return made;
}

// Builds with core/builtins.h in place of clang's header, where that works and saves time.
static prill_status build_leanly(const device *target, const program_def *def, cl_program *program,
                                 prill_error *error) {
    if (pocl_version(target) == 3) {
        program_def lean = *def;
        add_options(&lean, " -D_OPENCL_H_ -DDECLARES_BUILTINS");
        const prill_status status = program_try(target, &lean, program, error);
        if (status != PRILL_BAD_INPUT)
            return status;
        clReleaseProgram(*program);
    }
    return program_build_choosing(target, def->file, def->chosen, def->options, program, error);
}

// A kernel keeps its program alive.
static prill_status build_piece(engine *self, stage_program piece, prill_error *error) {
    const program_def def = def_of(self, piece);
    cl_program program;
    prill_status status = build_leanly(&self->device, &def, &program, error);
    for (stage which = piece.from; status == PRILL_OK && which < piece.until; which++)
        status = make_kernel(self, program, stage_names[which], which,
                             shares_kernels(&self->device) ? which - piece.from : NONE, &self->kernels[which], error);
    if (program)
        clReleaseProgram(program);
    return status;
}

static prill_status build_stages(engine *self, stage_program rest, prill_error *error) {
    while (rest.from < rest.until)
        TRY(build_piece(self, next_piece(self, &rest), error));
    return PRILL_OK;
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
            status = make_kernel(self, program, world->rules.items[r]->is_one_body ? "apply_force" : "apply_rule",
                                 STAGE_COUNT, NONE, &self->rules.items[r], error);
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
    {"programs/cell.cl", STAGE_strain_spheres, STAGE_strain_spheres, STAGE_strain_spheres},
    {"programs/drag.cl", STAGE_hold_drag, STAGE_hold_drag, STAGE_hold_drag},
    {"programs/clumps.cl", STAGE_order_clumps, STAGE_move_clumps, STAGE_move_clumps},
    {"programs/bonds.cl", STAGE_find_nodes, STAGE_load_bonds, STAGE_load_bonds},
    {"programs/halo.cl", STAGE_list_border, STAGE_read_letters, STAGE_read_letters},
    {"programs/machines.cl", STAGE_yield_walls, STAGE_load_patches_of_facets, STAGE_load_patches_of_facets},
};

// Only the programs that solve contacts have builds for bridges. The others ask the settings.
static const char *build_of(const engine *self, stage first) {
    if (self->set.is_wet && (first == STAGE_screen_paths || first == STAGE_few_rounds))
        return " -DWET";
    return self->is_plain && first == STAGE_screen_paths ? " -DPLAIN_SCENE" : "";
}

// An empty one if the stage's program is not among those.
static stage_program late_program_of(const engine *self, stage which) {
    for (size_t p = 0; p < COUNT_OF(late_programs); p++) {
        const struct late_program *program = &late_programs[p];
        const stage last = self->set.lanes > 1 ? program->last_on_cpu : program->last;
        if (program->first <= which && which <= last)
            return (stage_program){program->file, build_of(self, program->first), NULL, program->first, last + 1};
    }
    return (stage_program){0};
}

prill_status build_when_needed(engine *self, stage which, prill_error *error) {
    return self->kernels[which].group_size ? PRILL_OK : build_stages(self, late_program_of(self, which), error);
}

// Each further build costs a first run several seconds, so the impulse solver has only two, and two for
// machines. Bridges have just the general one.
static void choose_impulse_build(engine *self) {
    const bool is_plain = (!self->set.shape_count || has_machines(self)) && self->set.materials == 1 &&
                          !self->set.has_rolling && !self->set.is_wet;
    for (stage which = STAGE_screen_paths; is_plain != self->is_plain && which <= STAGE_end_step; which++)
        release_kernel(&self->kernels[which]);
    self->is_plain = is_plain;
}

// Every program that meets the periodic domain has a build for one that deforms.
static void choose_cell_build(engine *self) {
    if (self->is_built_to_deform == self->set.deforms)
        return;
    for (int which = 0; which < STAGE_COUNT; which++)
        release_kernel(&self->kernels[which]);
    self->soft_variant = self->shapes_variant = self->measure_variant = 0;
    self->is_built_to_deform = self->set.deforms;
}

static void choose_machine_build(engine *self) {
    if (self->is_built_for_machines == has_machines(self))
        return;
    for (stage which = 0; which < STAGE_COUNT; which++)
        if (loads_shapes(which))
            release_kernel(&self->kernels[which]);
    self->shapes_variant = 0;
    self->is_built_for_machines = has_machines(self);
}

static stage_program force_program(const engine *self, const model *world) {
    return (stage_program){"programs/force.cl", self->bonds.are_there ? " -DBONDS" : "", world,
                           self->sums_apart ? STAGE_sum_forces : STAGE_write_neighbour_records,
                           self->sums_apart ? STAGE_force_step : STAGE_force_step + 1};
}

static stage_program shapes_program(const engine *self, const model *world) {
    return (stage_program){self->set.is_soft ? "programs/shapes_soft.cl" : "programs/shapes_rigid.cl", "",
                           self->set.is_soft ? world : NULL, STAGE_mark_near_walls, STAGE_COUNT};
}

// Names the programs that the first step will need, the largest first.
static void foretell_programs(engine *self, const model *world) {
    const stage_program none = {0};
    const bool is_rigid = !self->set.is_soft;
    stage_program needed[] = {
        is_rigid ? late_program_of(self, steps_alone(self) ? STAGE_impulse_steps_alone : STAGE_end_step) : none,
        uses_records(self) ? force_program(self, world) : none,
        self->set.shape_count ? shapes_program(self, world) : none,
        late_program_of(self, STAGE_list_neighbours),
        is_rigid ? late_program_of(self, STAGE_begin_paths) : none,
        has_clumps(self) ? late_program_of(self, STAGE_move_clumps) : none,
        self->bonds.are_there ? late_program_of(self, STAGE_load_bonds) : none,
        ranks_of(self) ? late_program_of(self, STAGE_list_border) : none,
    };
    program_def defs[MOST_FORETOLD];
    size_t count = 0;
    for (size_t p = 0; p < COUNT_OF(needed); p++)
        while (needed[p].from < needed[p].until && count < MOST_FORETOLD)
            defs[count++] = def_of(self, next_piece(self, &needed[p]));
    on_programs_foretold(&self->device, defs, count);
}

// PoCL finishes compiling a kernel at its first launch. This one chooses no stage, and so touches no buffer.
static prill_status launch_idly(device *target, cl_kernel kernel, prill_error *error) {
    const settings set = {0};
    const cl_uint none = NONE;
    TRY_CL(clSetKernelArg(kernel, 0, sizeof set, &set), "binding a kernel's settings", error);
    TRY_CL(clSetKernelArg(kernel, 1, sizeof none, &none), "binding a kernel's phase", error);
    for (cl_uint b = 0; b < BUFFER_COUNT; b++)
        TRY_CL(clSetKernelArg(kernel, 2 + b, sizeof(cl_mem), NULL), "binding a buffer", error);
    TRY_CL(clSetKernelArg(kernel, 2 + BUFFER_COUNT, sizeof none, &none), "choosing a kernel's stage", error);
    bool has_run = false;
    return queue_launch(target, kernel, (launch_size){1, 1}, &has_run, error);
}

void opencl_compile(device *target, const program_def *def) {
    prill_error ignored;
    cl_program program;
    cl_kernel kernel;
    if (build_leanly(target, def, &program, &ignored) == PRILL_OK &&
        program_kernel(program, "shared_stages", &kernel, &ignored) == PRILL_OK) {
        (void)launch_idly(target, kernel, &ignored);
        clReleaseKernel(kernel);
    }
    if (program)
        clReleaseProgram(program);
}

prill_status build_kernels(engine *self, const model *world, prill_error *error) {
    TRY(build_rules(self, world, error));
    choose_cell_build(self);
    choose_machine_build(self);
    choose_impulse_build(self);
    if (shares_kernels(&self->device) && !self->kernels[STAGE_list_neighbours].group_size)
        foretell_programs(self, world);
    const bool rolls = self->set.is_soft && self->set.has_rolling, mixed = self->set.is_soft && self->set.materials > 1;
    const uint32_t variant = 1U + rolls + 2U * mixed + 4U * self->sums_apart + 8U * (self->set.is_soft && self->drags) +
                             16U * has_clumps(self) + 32U * self->bonds.are_there;
    if (uses_records(self) && variant != self->soft_variant) {
        TRY(build_stages(self, force_program(self, world), error));
        self->soft_variant = variant;
    }
    if (self->set.shape_count && variant != self->shapes_variant) {
        TRY(build_stages(self, shapes_program(self, world), error));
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
    const stage_program measuring = {is_soft ? "programs/measure_soft.cl" : "programs/measure_rigid.cl",
                                     meets_shapes ? " -DMEETS_SHAPES=1" : " -DMEETS_SHAPES=0", is_soft ? world : NULL,
                                     STAGE_sum_motion, (is_soft ? STAGE_sum_contacts : STAGE_link_parted) + 1};
    TRY(build_stages(self, measuring, error));
    self->measure_variant = variant;
    return PRILL_OK;
}

// Most laws share Hertz's radius, and so one build. One that meets shapes serves where that is not needed, too.
prill_status build_heating(engine *self, const model *world, bool meets_shapes, prill_error *error) {
    const bool needs_law = self->set.is_soft && model_law(world)->contact_radius;
    const uint32_t variant = 2 * (needs_law ? self->soft_variant : 0) + meets_shapes;
    if (self->kernels[STAGE_conduct_heat].group_size &&
        (self->heat_variant == variant || self->heat_variant == (variant | 1)))
        return PRILL_OK;
    char defines[64];
    snprintf(defines, sizeof defines, " -DSOFT=%u -DMEETS_SHAPES=%d%s%s", self->set.is_soft, meets_shapes,
             self->set.is_wet ? " -DWET" : "", needs_law ? " -DLAW_RADIUS" : "");
    self->heat_variant = variant;
    return build_stages(self,
                        (stage_program){"programs/heat.cl", defines, needs_law ? world : NULL, STAGE_write_heat_records,
                                        STAGE_conduct_heat + 1},
                        error);
}

void release_kernels(engine *self) {
    for (int which = 0; which < STAGE_COUNT; which++)
        release_kernel(&self->kernels[which]);
    for (size_t r = 0; r < self->rules.count; r++)
        release_kernel(&self->rules.items[r]);
    free(self->rules.items);
}
