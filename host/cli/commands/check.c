// prill check
#include "base/error.h"
#include "cli/command.h"
#include "cli/json.h"
#include "cli/loading.h"
#include "opencl/rules.h"
#include "prill/io.h"
#include "world/running/stickiness.h"
#include "world/world.h"

#include <inttypes.h>
#include <math.h>

static json_t *stickinesses_as_json(const model *contents) {
    stickiness found[MOST_STICKINESSES];
    json_t *list = json_array();
    for (size_t count = find_stickinesses(contents, found), i = 0; i < count; i++) {
        json_t *entry = json_object();
        entry = json_with_field(entry, "material", json_from_text(contents->materials.items[found[i].material].name));
        entry = json_with_number(entry, "radius", found[i].radius);
        entry = json_with_number(entry, "pull_off_force", found[i].pull_off_force);
        entry = json_with_number(entry, "overlap_at_rest", found[i].overlap_at_rest);
        entry = json_with_number(entry, "bond_number", found[i].bond_number);
        entry = json_with_number(entry, "sticking_speed", found[i].sticking_speed);
        entry = json_with_number(entry, "damped_sticking_speed", found[i].damped_sticking_speed);
        list = json_with_item(list, entry);
    }
    return list;
}

static json_t *templates_as_json(const prill_world *world) {
    json_t *list = json_array();
    prill_template shape = {.size = sizeof shape};
    for (uint32_t t = 0; prill_world_template(world, t, &shape); t++) {
        json_t *entry = json_with_field(json_object(), "name", json_from_text(shape.name));
        entry = json_with_count(entry, "spheres", shape.member_count);
        entry = json_with_number(entry, "volume", shape.volume);
        entry = json_with_field(entry, "moments",
                                json_from_vector(make3(shape.moments[0], shape.moments[1], shape.moments[2])));
        entry = json_with_field(entry, "centre", json_from_vector(shape.centre));
        entry = json_with_number(entry, "coverage", shape.coverage);
        list = json_with_item(list, entry);
    }
    return list;
}

// Of the step that a run would take. NaN under the impulse solver, whose step has nothing to do with that time.
static double rayleigh_share(const model *contents, const prill_survey *survey) {
    const double dt = contents->dt > 0 ? contents->dt : survey->advised_dt;
    return contents->solver == PRILL_SOLVER_FORCE && dt > 0 ? dt / survey->rayleigh_time : NAN;
}

static json_t *survey_as_json(const loaded_scene *loaded, const prill_survey *survey) {
    json_t *warnings = json_array();
    for (size_t i = 0; warning_at(loaded, i); i++)
        warnings = json_with_item(warnings, json_from_text(warning_at(loaded, i)));
    json_t *result = json_object();
    result = json_with_count(result, "spheres", survey->spheres);
    result = isinf(survey->to_emit) ? json_with_field(result, "to_emit", json_null())
                                    : json_with_count(result, "to_emit", (uint64_t)fmin(survey->to_emit, 0x1p53));
    result = json_with_number(result, "min_radius", survey->max_radius > 0 ? survey->min_radius : NAN);
    result = json_with_number(result, "max_radius", survey->max_radius > 0 ? survey->max_radius : NAN);
    result = json_with_count(result, "overlapping_pairs", survey->overlapping_pairs);
    result = json_with_count(result, "bonds", survey->bonds);
    result = json_with_count(result, "triangles", survey->triangles);
    result = json_with_field(result, "mesh_min", survey->triangles ? json_from_vector(survey->mesh_min) : json_null());
    result = json_with_field(result, "mesh_max", survey->triangles ? json_from_vector(survey->mesh_max) : json_null());
    result = json_with_number(result, "dt", survey->advised_dt > 0 ? survey->advised_dt : NAN);
    const model *contents = world_model(loaded->contents.world);
    result = json_with_number(result, "rayleigh_time", survey->rayleigh_time);
    result = json_with_number(result, "rayleigh_share", rayleigh_share(contents, survey));
    result = json_with_field(result, "cohesion", stickinesses_as_json(contents));
    result = json_with_field(result, "clump_templates", templates_as_json(loaded->contents.world));
    result = json_with_count(result, "device_bytes", survey->device_bytes);
    return json_with_field(result, "warnings", warnings);
}

static void print_stickinesses(const model *contents) {
    stickiness found[MOST_STICKINESSES];
    for (const stickiness *own = found, *end = found + find_stickinesses(contents, found); own < end; own++) {
        printf("cohesion           \"%s\" at radius %g: pull-off %.4g", contents->materials.items[own->material].name,
               own->radius, own->pull_off_force);
        if (isfinite(own->bond_number))
            printf(", Bond number %.4g", own->bond_number);
        printf("; sticks below a speed of %.4g, or %.4g with damping\n", own->sticking_speed,
               own->damped_sticking_speed);
    }
}

static void print_survey(const model *contents, const prill_survey *survey) {
    printf("spheres            %" PRIu64 "\n", survey->spheres);
    if (isinf(survey->to_emit))
        puts("to be emitted      without end");
    else if (survey->to_emit > 0)
        printf("to be emitted      %.15g\n", survey->to_emit);
    if (survey->max_radius > 0 && survey->min_radius < survey->max_radius)
        printf("radius             %g to %g\n", survey->min_radius, survey->max_radius);
    else if (survey->max_radius > 0)
        printf("radius             %g\n", survey->max_radius);
    printf("overlapping pairs  %" PRIu64 "\n", survey->overlapping_pairs);
    if (contents->bond_sets.count)
        printf("bonds              %" PRIu64 " at the start\n", survey->bonds);
    const prill_vec3 low = survey->mesh_min, high = survey->mesh_max;
    if (survey->triangles)
        printf("triangles          %" PRIu64 ", within [%g, %g] x [%g, %g] x [%g, %g]\n", survey->triangles, low.x,
               high.x, low.y, high.y, low.z, high.z);
    if (survey->advised_dt > 0)
        printf("advised dt         %g\n", survey->advised_dt);
    else
        puts("advised dt         none: nothing sets a time scale");
    if (isfinite(rayleigh_share(contents, survey)))
        printf("Rayleigh time      %g, of which %s dt is %.3g%%\n", survey->rayleigh_time,
               contents->dt > 0 ? "the given" : "that", 100 * rayleigh_share(contents, survey));
    print_stickinesses(contents);
    printf("device memory      about %.1f MiB\n", (double)survey->device_bytes / (1 << 20));
}

static void print_templates(const prill_world *world) {
    prill_template shape = {.size = sizeof shape};
    for (uint32_t t = 0; prill_world_template(world, t, &shape); t++) {
        printf("clump template     \"%s\": %zu sphere%s, volume %g, moments %g, %g and %g at density 1", shape.name,
               shape.member_count, shape.member_count == 1 ? "" : "s", shape.volume, shape.moments[0], shape.moments[1],
               shape.moments[2]);
        if (isfinite(shape.coverage))
            printf("; covers %.1f%% of its mesh", 100 * shape.coverage);
        putchar('\n');
    }
}

static void print_stages(const prill_world *world) {
    prill_stage_state stage = {.size = sizeof stage};
    double duration = 0;
    size_t count = 0;
    for (; prill_world_stage(world, count, &stage); count++)
        duration += stage.duration;
    if (count)
        printf("stages             %zu, for a time of at most %g\n", count, duration);
}

static prill_status compile_rule(const device *target, const prill_rule *rule, bool is_first, prill_error *error) {
    cl_program program;
    const prill_status status = build_rule(target, rule, is_first, &program, error);
    if (program)
        clReleaseProgram(program);
    return status;
}

// Only a device can say whether a rule file compiles. A run then finds the result in the cache.
static prill_status compile_rules(loaded_scene *loaded, const options *given, prill_error *error) {
    const prill_world *world = loaded->contents.world;
    if (!world_model(world)->rules.count)
        return PRILL_OK;
    if (given->backend == PRILL_BACKEND_REFERENCE || !prill_device_count())
        return notes_add(&loaded->contents.notes, error, "rule files run only on OpenCL, so they were not compiled");
    device target;
    prill_status status = device_open(given->device, world->def.lanes, &target, error);
    for (size_t i = 0; status == PRILL_OK && i < world_model(world)->rules.count; i++)
        status = compile_rule(&target, world_model(world)->rules.items[i], i == 0, error);
    device_close(&target);
    return status;
}

static prill_status describe(loaded_scene *loaded, const options *given, prill_error *error) {
    TRY(compile_rules(loaded, given, error));
    prill_survey survey = {.size = sizeof survey};
    TRY(prill_world_survey(loaded->contents.world, &survey, error));
    if (given->json)
        return json_print(survey_as_json(loaded, &survey), error);
    print_survey(world_model(loaded->contents.world), &survey);
    print_templates(loaded->contents.world);
    print_stages(loaded->contents.world);
    return PRILL_OK;
}

static prill_status check(const options *given, prill_error *error) {
    return with_scene(given, describe, error);
}

const command check_command = {
    .name = "check",
    .operand = "SCENE|FILE",
    .reads_files = true,
    .print_names = print_built_in_names,
    .summary = "Read a scene, a particle file or a mesh, and describe it without running it.",
    .example = "prill check pile --json",
    .options =
        (const char *const[]){"backend", "device", "lanes", "set", "from", "frame", "radius", "columns", "json", NULL},
    .perform = check,
};
