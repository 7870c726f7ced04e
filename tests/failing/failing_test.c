// Fails each host allocation, and each OpenCL call, in turn. Of the calls that one chain of functions makes, only the
// first is failed, unless PRILL_LONG_TESTS is set.
#include "base/error.h"
#include "base/hash.h"
#include "calls.h"
#include "io/particles/frame.h"
#include "io/run/recorder.h"
#include "io/text/input.h"
#include "prill/prill.h"
#include "support/folders.h"
#include "support/parsers.h"

#include <math.h>
#include <stdlib.h>

TestSuite(failing, .init = enter_scratch_folder, .fini = leave_scratch_folder);

typedef struct job job;
struct job {
    prill_status (*perform)(const job *, uint64_t *result, prill_error *error);
    prill_backend backend;
    const char *text; // a setting, or a path
    prill_device_info device;
};

// Wall 3 is the scene's lid.
static prill_status change_and_step(prill_world *world, prill_error *error) {
    const uint32_t ids[] = {3, 5};
    double values[6];
    TRY(prill_world_get_column(world, "velocity", ids, 2, values, error));
    TRY(prill_world_set_column(world, "external_torque", ids, 2, values, error));
    TRY(prill_world_step(world, 1, error));
    TRY(prill_world_set_column(world, "spin", ids, 2, values, error));
    TRY(prill_world_set_wall_motion(world, 3, &(prill_wall_motion){.velocity.z = 0.1}, error));
    TRY(prill_world_remove_spheres(world, &(uint32_t){4}, 1, error));
    for (uint32_t k = 0; k < 9; k++) // more slices than there is room for
        TRY(prill_world_add_spheres(
            world, &(prill_sphere){.id = 900 - k, .position = {0.65 * k, 100000.5, 5}, .radius = 0.3}, 1, error));
    return prill_world_step(world, 1, error);
}

static prill_status step_and_read(prill_world *world, uint64_t *result, prill_error *error) {
    prill_stats stats = {.size = sizeof stats};
    const prill_contact *contacts;
    size_t count;
    TRY(prill_world_step(world, 3, error));
    TRY(change_and_step(world, error));
    TRY(prill_world_contacts(world, &contacts, &count, error));
    TRY(prill_world_survey(world, &(prill_survey){.size = sizeof(prill_survey)}, error));
    TRY(prill_world_stats(world, &stats, error));
    *result = count && stats.emitted ? stats.state_hash : 0;
    return PRILL_OK;
}

static prill_status load_scene(const job *self, const char *source, scene *loaded, prill_error *error) {
    const char *const settings[] = {
        "output={every: 1, contacts: true}",
        self->text,
        "spheres[3]={fill: {min: [0, 100000, 0], max: [6, 100006, 4]}, count: 4, radius: [0.35, 0.5]}",
        "spheres[4].rate=250",
        "spheres[4].from=0",
        "spheres[5]={position: [0.5, 100000.6, 1.4], radius: 0.5}",
        "rules=[]"};
    const size_t count = strstr(source, ".h5") ? 0 : COUNT_OF(settings) - (self->backend == PRILL_BACKEND_OPENCL);
    scene_request request = {source, .settings = settings, count, .world = prill_default_world_def()};
    request.world.backend = self->backend;
    request.world.device = *self->device.name ? self->device.name : NULL;
    request.world.lanes = self->device.lanes;
    return scene_load(&request, loaded, error);
}

// A caller that takes no notice of the failure must come to no harm either.
static prill_status simulate(const job *self, uint64_t *result, prill_error *error) {
    scene loaded;
    prill_status status = load_scene(self, EVENTFUL "/scene.yaml", &loaded, error);
    if (status == PRILL_OK && (status = step_and_read(loaded.world, result, error)) != PRILL_OK)
        step_and_read(loaded.world, result, NULL);
    scene_release(&loaded);
    return status;
}

static prill_status record_from(const job *self, const char *source, scene *loaded, recorder **records,
                                prill_error *error) {
    const bool is_new = !strstr(source, ".h5");
    TRY(load_scene(self, source, loaded, error));
    TRY(prill_world_start(loaded->world, NULL, error));
    loaded->steps = is_new ? 2 : 3;
    TRY(recorder_open("run", loaded, is_new, records, error));
    TRY(recorder_step(*records, is_new ? 2 : 1, error));
    TRY(recorder_finish(*records, error));
    return prill_world_write_particles(loaded->world, "final.csv.gz", NULL, error);
}

static prill_status record_and_resume(const job *self, uint64_t *result, prill_error *error) {
    const char *const sources[] = {EVENTFUL "/scene.yaml", "run/checkpoint.h5"};
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        scene loaded;
        recorder *records = NULL;
        const prill_status status = record_from(self, sources[i], &loaded, &records, error);
        recorder_close(records);
        scene_release(&loaded);
        TRY(status);
    }
    input table;
    const prill_status status = input_open(&table, "run/stats.csv", error);
    *result = status == PRILL_OK ? hash_bytes(table.buffer, table.end, 0) : 0;
    input_close(&table);
    return status;
}

static prill_status measure_and_save(prill_world *world, prill_particles **saved, prill_error *error) {
    const prill_contact_force *forces;
    size_t count;
    prill_probe_reading found = {.size = sizeof found};
    TRY(prill_world_add_probe(world, &(prill_probe_def){sizeof(prill_probe_def), .max = {1, 1, 1}}, error));
    TRY(prill_world_contact_forces(world, &forces, &count, error));
    TRY(prill_world_read_probe(world, 0, &found, error));
    TRY(prill_world_write_particles(world, "saved.csv", NULL, error));
    return prill_particles_read(&(prill_particles_def){sizeof(prill_particles_def), .path = "saved.csv"}, saved, error);
}

static prill_status embed(const job *self, uint64_t *result, prill_error *error) {
    prill_world_def where = prill_default_world_def();
    where.backend = self->backend;
    prill_world *world;
    prill_particles *saved = NULL;
    TRY(prill_world_load(&(prill_load_def){sizeof(prill_load_def), .text = self->text, .world = &where}, &world, NULL,
                         error));
    const prill_status status = measure_and_save(world, &saved, error);
    *result = saved ? saved->count : 0;
    prill_particles_destroy(saved);
    prill_world_destroy(world);
    return status;
}

static prill_status steer(prill_world *world, prill_run **run, prill_error *error) {
    const char *const settings[] = {"gravity=[0, 0, -1]", "materials.default.density=2", "walls[0].spin.rpm=1",
                                    "emitters[0].rate=0"};
    const prill_run_def plan = {sizeof plan, 2, .folder = "steered", .frames = "csv", .force = true};
    TRY(prill_run_begin(world, &plan, run, NULL, error));
    TRY(prill_world_update(world, settings, COUNT_OF(settings), error));
    return prill_run_step(*run, 2, error);
}

static prill_status read_last_frame(uint64_t *result, prill_error *error) {
    prill_recording *frames;
    prill_particles *last;
    TRY(prill_recording_open(&(prill_particles_def){sizeof(prill_particles_def), "steered", .format = "csv"}, &frames,
                             NULL, error));
    const prill_status status = prill_recording_read(frames, 2, &last, error);
    *result = last ? hash_bytes(&last->spheres->position, sizeof(prill_vec3), 0) : 0;
    prill_particles_destroy(last);
    prill_recording_destroy(frames);
    return status;
}

static prill_status steer_and_replay(const job *self, uint64_t *result, prill_error *error) {
    prill_world_def where = prill_default_world_def();
    where.backend = self->backend;
    prill_world *world;
    prill_run *run = NULL;
    TRY(prill_world_load(&(prill_load_def){sizeof(prill_load_def), .text = self->text, .world = &where}, &world, NULL,
                         error));
    const prill_status steered = steer(world, &run, error);
    const prill_status ended = prill_run_end(run, steered == PRILL_OK ? error : NULL);
    prill_world_destroy(world);
    TRY(steered);
    TRY(ended);
    return read_last_frame(result, error);
}

// Large enough for the device's screen and for several threads. A row of spheres stands 3 apart, and every second one
// moves 4 along it, so that it meets one neighbour.
static prill_status ask_long_row(prill_meeter *meeter, uint64_t *result, prill_error *error) {
    static prill_mover row[9000];
    for (size_t i = 0; i < COUNT_OF(row); i++)
        row[i] = (prill_mover){.position.x = 3 * (double)i, .velocity.x = i % 2 ? 0 : 4, .radius = 1};
    const prill_encounter *encounters;
    size_t count;
    TRY(prill_meet_crowd(meeter, row, COUNT_OF(row), 1, &encounters, &count, error));
    *result &= count == COUNT_OF(row) / 2;
    return PRILL_OK;
}

static prill_status ask(prill_meeter *meeter, uint64_t *result, prill_error *error) {
    const prill_mover crowd[] = {{.velocity.x = 1, .radius = 1}, {.position.x = 5, .radius = 1}, {.position.y = 9}};
    const prill_mover_pair pairs[] = {{crowd[0], crowd[1]}, {crowd[0], crowd[2]}};
    prill_meeting meetings[COUNT_OF(pairs)];
    const prill_encounter *encounters;
    size_t count;
    TRY(prill_meet_pairs(meeter, pairs, COUNT_OF(pairs), INFINITY, meetings, error));
    TRY(prill_meet_crowd(meeter, crowd, COUNT_OF(crowd), 10, &encounters, &count, error));
    *result = fabs(meetings[0].time - 3) < 1e-4 && !meetings[1].meets && count == 1;
    return ask_long_row(meeter, result, error);
}

static prill_status meet(const job *self, uint64_t *result, prill_error *error) {
    const prill_meeter_def def = {sizeof def, self->backend, self->device.name, self->device.lanes};
    prill_meeter *meeter;
    TRY(prill_meeter_create(&def, &meeter, error));
    const prill_status status = ask(meeter, result, error);
    if (status != PRILL_OK)
        ask(meeter, result, NULL);
    prill_meeter_destroy(meeter);
    return status;
}

static prill_status meet_as_on_a_gpu(const job *self, uint64_t *result, prill_error *error) {
    job narrow = *self;
    narrow.device.lanes = 1;
    return meet(&narrow, result, error);
}

static prill_status step_and_sum_loads(prill_world *world, uint64_t *result, prill_error *error) {
    const prill_triangle_load *loads;
    size_t count;
    prill_stats stats = {.size = sizeof stats};
    TRY(prill_world_sum_triangle_loads(world, error));
    TRY(prill_world_step(world, 3, error));
    if (prill_world_wall(world, 0, &(prill_wall_state){.size = sizeof(prill_wall_state)}))
        TRY(prill_world_triangle_loads(world, 0, &loads, &count, error));
    TRY(prill_world_write_checkpoint(world, "saved.h5", error));
    TRY(prill_world_stats(world, &stats, error));
    *result = stats.state_hash;
    return PRILL_OK;
}

static prill_status work_machines(const job *self, uint64_t *result, prill_error *error) {
    prill_world_def where = prill_default_world_def();
    where.backend = self->backend;
    prill_world *world;
    TRY(prill_world_load(&(prill_load_def){sizeof(prill_load_def), self->text, .world = &where}, &world, NULL, error));
    const prill_status status = step_and_sum_loads(world, result, error);
    prill_world_destroy(world);
    return status;
}

static prill_status parse(const job *self, uint64_t *result, prill_error *error) {
    *result = 1;
    return parse_and_use(self->text, error);
}

static uint64_t expect_unhindered(const job *task, call_watch *watch) {
    prill_error error = {""};
    uint64_t result = 0;
    calls_watch(watch);
    const prill_status status = task->perform(task, &result, &error);
    const char *leak = calls_release();
    cr_assert_eq(status, PRILL_OK, "%s", error.message);
    cr_assert_null(leak, "something from %s is leaked", leak);
    cr_assert_neq(result, 0, "the job does less than it is meant to");
    return result;
}

// A failure is reported as the system's, or else changes nothing. A device that will not answer counts as absent.
static void expect_survived(const job *task, call_kind kind, size_t doomed, uint64_t expected) {
    call_watch watch = {.kind = kind, .doomed = doomed};
    prill_error error = {""};
    uint64_t result = 0;
    calls_watch(&watch);
    const prill_status status = task->perform(task, &result, &error);
    const char *leak = calls_release(), *text = error.message;
    const bool is_clear = status == PRILL_SYSTEM_FAILURE
                              ? strstr(text, "memory") || strstr(text, "OpenCL") || strstr(text, "bytes are needed")
                              : status == PRILL_BAD_INPUT && strstr(text, "no OpenCL device");
    cr_expect(watch.failed && !leak && (status == PRILL_OK ? result == expected : is_clear),
              "%s: after call %zu, to %s, failed: status %d, \"%s\", with a leak from %s", task->text, doomed,
              watch.failed ? watch.failed : "nothing", status, text, leak ? leak : "nothing");
}

static void fail_in_turn(job task, call_kind kind) {
    for (size_t i = 0; task.backend == PRILL_BACKEND_OPENCL && !task.device.is_default; i++) {
        task.device.size = sizeof task.device;
        cr_assert_eq(prill_device_describe(i, &task.device, NULL), PRILL_OK);
    }
    call_watch first = {.kind = kind}, all = first; // the first run may fill caches
    const uint64_t expected = expect_unhindered(&task, &first);
    cr_assert_eq(expect_unhindered(&task, &all), expected);
    size_t tried = 0;
    for (size_t call = 0; call < all.paths.count; call++) {
        size_t twin = 0;
        while (all.paths.items[twin] != all.paths.items[call])
            twin++;
        if (twin == call || is_long_run()) {
            expect_survived(&task, kind, call + 1, expected);
            tried++;
        }
    }
    cr_expect_gt(tried, 0);
    cr_log_info("%zu of %zu calls were failed", tried, all.paths.count);
    free(first.paths.items);
    free(all.paths.items);
}

static void fail_each_solver(prill_backend backend, call_kind kind) {
    fail_in_turn((job){simulate, backend, .text = "solver=impulse"}, kind);
    fail_in_turn((job){simulate, backend, .text = "solver=force"}, kind);
}

Test(failing, each_allocation_of_a_run_on_the_reference) {
    fail_each_solver(PRILL_BACKEND_REFERENCE, ALLOCATION);
}

Test(failing, each_allocation_of_a_run_on_opencl) {
    fail_each_solver(PRILL_BACKEND_OPENCL, ALLOCATION);
}

Test(failing, each_opencl_call_of_a_run) {
    fail_each_solver(PRILL_BACKEND_OPENCL, OPENCL_CALL);
}

Test(failing, each_allocation_of_recording_and_resuming) {
    fail_in_turn((job){record_and_resume, PRILL_BACKEND_REFERENCE, .text = "solver=force"}, ALLOCATION);
}

Test(failing, each_allocation_of_loading_measuring_and_reading_from_c) {
    const char *pair = "{dt: 1, spheres: [{position: [0, 0, 0], radius: 1}, {position: [1, 0, 0], radius: 1}]}";
    fail_in_turn((job){embed, PRILL_BACKEND_REFERENCE, .text = pair}, ALLOCATION);
}

Test(failing, each_allocation_of_a_run_that_is_steered_and_read_back) {
    const char *text =
        "{dt: 1, walls: [{plane: {point: [0, 0, -9], normal: [0, 0, 1]}}], spheres: [{position: [0, 0, 0], "
        "radius: 1}, {emit: {min: [5, 5, 5], max: [9, 9, 9]}, radius: 1, rate: 1}]}";
    fail_in_turn((job){steer_and_replay, PRILL_BACKEND_REFERENCE, .text = text}, ALLOCATION);
}

Test(failing, each_allocation_of_machines_and_of_a_domain_that_deforms) {
    fail_in_turn((job){work_machines, PRILL_BACKEND_REFERENCE, .text = PARSER_INPUTS "/machines.yaml"}, ALLOCATION);
    fail_in_turn((job){work_machines, PRILL_BACKEND_REFERENCE, .text = PARSER_INPUTS "/sheared.yaml"}, ALLOCATION);
}

Test(failing, each_allocation_of_clumps_and_bonds) {
    fail_in_turn(
        (job){work_machines, PRILL_BACKEND_REFERENCE, .text = PRILL_SOURCE_DIR "/tests/data/grains/scene.yaml"},
        ALLOCATION);
}

Test(failing, each_allocation_and_opencl_call_of_meeting) {
    fail_in_turn((job){meet, PRILL_BACKEND_OPENCL, .text = "meeting"}, ALLOCATION);
    fail_in_turn((job){meet, PRILL_BACKEND_OPENCL, .text = "meeting"}, OPENCL_CALL);
    fail_in_turn((job){meet_as_on_a_gpu, PRILL_BACKEND_OPENCL, .text = "meeting by pinned buffers"}, OPENCL_CALL);
}

Test(failing, each_allocation_of_each_parser) {
    static const char *const names[] = {"box.yaml",          "sources.yaml",     "files.yaml",     "tables/named.csv",
                                        "tables/driven.csv", "tables/all.pairs", "spheres.data",   "frames.dump",
                                        "xyz/extended.xyz",  "periodic.yade",    "packing.xyzd",   "vtk/spheres.vtp",
                                        "vtk/series.pvd",    "text.stl",         "results.json",   "labelled.data",
                                        "frames.mercury",    "vtk/spheres.vtk",  "vtk/binary.vtk", "vtk/mesh.vtk",
                                        "vtk/text.vtp",      "vtk/zlib.vtp",     "vtk/mesh.vtp"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        fail_in_turn((job){parse, .text = formatted(PARSER_INPUTS "/%s", names[i])}, ALLOCATION);
}
