// What a program gets through the public headers alone: scenes, files, forces, probes, and its own device buffer.
#include "prill/io.h"
#include "support/program.h"
#include "support/worlds.h"

#include <CL/cl.h>
#include <stdlib.h>

TestSuite(embedding, .init = enter_scratch_folder, .fini = leave_scratch_folder);

// Three spheres of weight 2, one on another.
#define STACK                                                                                                          \
    "time: 4\ndt: 0.02\ngravity: [0, 0, -1]\nmaterials: {clay: {restitution: 0}}\noutput: {every: 1, frames: csv}\n"   \
    "walls: [{plane: {point: [0, 0, 0], normal: [0, 0, 1]}}]\nspheres:\n"                                              \
    "  - {position: [0, 0, 0.5], radius: 0.5, mass: 2}\n  - {position: [0, 0, 1.5], radius: 0.5, mass: 2}\n"           \
    "  - {position: [0, 0, 2.5], radius: 0.5, mass: 2}\n"

static prill_status try_loading(prill_load_def def, prill_world **world, prill_run_def *plan) {
    const prill_world_def on_host = def_for(PRILL_BACKEND_REFERENCE);
    def.size = sizeof def;
    def.world = &on_host;
    return prill_world_load(&def, world, plan, &last_error);
}

Test(embedding, forces_and_probes_of_a_stack_are_those_of_statics) {
    prill_world *world;
    prill_run_def plan = prill_default_run_def();
    SUCCEEDS(try_loading((prill_load_def){.text = STACK}, &world, &plan));
    SUCCEEDS(prill_world_run(world, &plan, &last_error));
    const prill_sphere_load *loads;
    const prill_contact_force *forces;
    size_t count;
    SUCCEEDS(prill_world_sphere_loads(world, &loads, &count, &last_error));
    cr_assert_eq(count, 3);
    SUCCEEDS(prill_world_contact_forces(world, &forces, &count, &last_error));
    cr_assert(count == 2 && forces[1].first == 2 && forces[1].second == 3 && forces[1].normal.z == -1);
    EXPECT_SHARE(forces[0].force.z, -4, 0.01);
    EXPECT_SHARE(loads[0].force.z, 2, 0.01);
    EXPECT_SHARE(loads[0].pressing, 6 + 4, 0.01);
    EXPECT_SHARE(stats_of(world).potential_energy, 2 * 4.5, 0.01);

    const prill_probe_def box = {sizeof box, "upper", .min = {-1, -1, 1}, .max = {1, 1, 3}};
    const prill_probe_def gate = {sizeof gate, .shape = PRILL_PROBE_PLANE, .point.z = 2, .normal.z = -1};
    prill_probe_reading found = {.size = sizeof found};
    SUCCEEDS(prill_world_add_probe(world, &box, &last_error));
    SUCCEEDS(prill_world_add_probe(world, &gate, &last_error));
    SUCCEEDS(prill_world_read_probe(world, 0, &found, &last_error));
    EXPECT_SHARE(found.stress[2], 0.5 * (4 + 2 + 2) / 8, 0.01);
    SUCCEEDS(prill_world_remove_spheres(world, &(uint32_t){2}, 1, &last_error));
    SUCCEEDS(prill_world_read_probe(world, 0, &found, &last_error));
    cr_expect_eq(found.count, 1);
    run(world, 55);
    SUCCEEDS(prill_world_read_probe(world, 0, &found, &last_error));
    EXPECT_SHARE(found.velocity.z, -1.1, 0.01);
    SUCCEEDS(prill_world_read_probe(world, 1, &found, &last_error));
    cr_expect(found.crossed == 2 && !prill_world_probe_name(world, 2));
    cr_expect_str_eq(prill_world_probe_name(world, 1), "probe2");
    expect_bad_input(prill_world_read_probe(world, 2, &found, &last_error), "no probe 2");
    prill_world_destroy(world);
}

Test(embedding, a_run_in_parts_writes_what_the_program_does) {
    const char *setting = "gravity=[0.01, 0, -1]";
    write_file("stack.yaml", STACK);
    cr_assert_eq(PRILL("run", "stack.yaml", "--backend", "reference", "--set", setting, "--out", "whole").exit_code, 0);
    prill_world *world;
    prill_run_def plan = prill_default_run_def();
    plan.folder = "parts";
    SUCCEEDS(try_loading((prill_load_def){.path = "stack.yaml", .settings = &setting, 1}, &world, &plan));
    cr_expect(plan.time == 4 && plan.steps == 0 && plan.every == 1);
    for (int part = 1; part <= 2; part++) {
        plan.time = part;
        SUCCEEDS(prill_world_run(world, &plan, &last_error));
    }
    prill_world_destroy(world);
    SUCCEEDS(try_loading((prill_load_def){.path = "parts/checkpoint.h5"}, &world, &plan));
    run(world, 7);
    plan.steps = 200;
    SUCCEEDS(prill_world_run(world, &plan, &last_error));
    SUCCEEDS(prill_world_write_particles(world, "last.csv", NULL, &last_error));
    cr_expect_str_eq(read_file("parts/stats.csv"), read_file("whole/stats.csv"));
    cr_expect_str_eq(read_file("parts/frames/spheres_000000150.csv"), read_file("whole/frames/spheres_000000150.csv"));
    expect_text(read_file("last.csv"), ",clay\n");

    plan.steps = 199;
    expect_bad_input(prill_world_run(world, &plan, &last_error), "already at step 200");
    plan.steps = 201;
    add_plane(world, make3(-9, 0, 0), make3(1, 0, 0));
    expect_bad_input(prill_world_run(world, &plan, &last_error), "holds another run's");
    plan.force = true;
    SUCCEEDS(prill_world_run(world, &plan, &last_error));
    expect_text(read_file("parts/stats.csv"), "wall2_fx");
    plan.frames = "png";
    expect_bad_input(prill_world_run(world, &plan, &last_error), "not \"png\"");
    prill_world_destroy(world);
}

static prill_vec3 no_force(const prill_pair *pair, double time, void *context) {
    (void)pair, (void)time, (void)context;
    return zero3();
}

Test(embedding, loading_and_saving_say_what_is_wrong) {
    prill_world *world;
    expect_bad_input(try_loading((prill_load_def){.path = "mine", .text = "spheres: []\ntme: 1"}, &world, NULL),
                     "mine:2");
    cr_expect_null(world);
    expect_bad_input(try_loading((prill_load_def){0}, &world, NULL), "nothing to load");
    expect_bad_input(try_loading((prill_load_def){.text = STACK}, &world, &(prill_run_def){0}), "size is 0");
    SUCCEEDS(try_loading((prill_load_def){.path = write_file("bare.txt", "0 0 0 1\n")}, &world, NULL));
    expect_text(prill_world_warning(world, 0), "x y z radius");
    prill_rule *rule;
    const prill_rule_def def = {sizeof def, "idle", .function = no_force};
    SUCCEEDS(prill_rule_create(&def, &rule, &last_error));
    SUCCEEDS(prill_world_add_rule(world, rule, &last_error));
    expect_bad_input(prill_world_write_checkpoint(world, "idle.h5", &last_error), "\"idle\" is a C function");
    prill_rule_destroy(rule);
    prill_world_destroy(world);
}

Test(embedding, particles_and_meshes_are_read_without_a_world) {
    prill_particles_def def = prill_default_particles_def();
    def.path = write_file("two.xyz", "1\n\nCu 9 9 9\n2\n\nCu 1 2 3\nFe 4 5 6\n");
    prill_particles *found;
    expect_bad_input(prill_particles_read(&def, &found, &last_error), "radius");
    cr_expect_null(found);
    def.radius = 0.25;
    SUCCEEDS(prill_particles_read(&def, &found, &last_error));
    cr_assert(found->count == 2 && found->type_count == 2);
    const prill_sphere *last = &found->spheres[1];
    cr_expect(last->id == 2 && last->position.y == 5 && last->radius == 0.25 && last->mass == 0);
    cr_expect_str_eq(found->types[last->material], "Fe");
    prill_particles_destroy(found);
    def.frame = 0;
    SUCCEEDS(prill_particles_read(&def, &found, &last_error));
    cr_expect(found->count == 1 && found->spheres->position.x == 9);
    prill_particles_destroy(found);

    prill_triangle *triangles;
    size_t count;
    write_file("square.obj", "v 0 0 7\nv 1 0 7\nv 1 1 7\nv 0 1 7\nf 1 2 3 4\n");
    SUCCEEDS(prill_mesh_read("square.obj", &triangles, &count, &last_error));
    cr_expect(count == 2 && triangles[1].corners[2].z == 7);
    free(triangles);
    expect_bad_input(prill_mesh_read("absent.stl", &triangles, &count, &last_error), "absent.stl");
    cr_expect(!triangles && !count);
}

// The block that holds each ends with it, so a sanitizer sees any access past its size.
static void *shortened(const void *whole, size_t size) {
    size_t *older = malloc(size);
    cr_assert(older);
    memcpy(older, whole, size);
    *older = size;
    return older;
}

Test(embedding, shorter_structs_get_the_defaults_and_impossible_sizes_are_refused, .fini = destroy_worlds) {
    prill_world_def def = def_for(PRILL_BACKEND_REFERENCE);
    def.dt = 0.5;
    prill_world *world = make_world(def, surface_with(0, 0, 0));
    prill_wall_def gone = prill_default_wall_def();
    gone.until = 1e-9;
    prill_wall_def *lasting = shortened(&gone, offsetof(prill_wall_def, until));
    prill_wall_state *state = shortened(&(prill_wall_state){0}, offsetof(prill_wall_state, impulse));
    SUCCEEDS(prill_world_add_wall(world, lasting, &last_error));
    add_sphere(world, SPHERE(.radius = 0.5, .position.z = 0.75, .velocity.z = -1));
    run(world, 1);
    cr_assert(prill_world_wall(world, 0, state));
    EXPECT_SHARE(state->force.z, -2, 1e-9);
    free(lasting);
    free(state);
    gone.size = sizeof gone + 8;
    expect_bad_input(prill_world_add_wall(world, &gone, &last_error), "this version of prill takes up to");
    expect_bad_input(prill_world_stats(world, &(prill_stats){0}, &last_error), "size is 0");
}

#define CL_SUCCEEDS(call) cr_assert_eq((call), CL_SUCCESS)

enum { PACKED = 200 };

static const char by_id_source[] = PRILL_PACKED_SPHERE_SOURCE
    "kernel void by_id(global const prill_packed_sphere *in, global prill_packed_sphere *out) {"
    "    const prill_packed_sphere own = in[get_global_id(0)];"
    "    if (own.id) out[own.id] = own; else atomic_inc(out[0].reserved);"
    "}";

// Runs a kernel of the user's, which puts each record at its id and counts the empty ones at 0.
static void order_on_device(cl_command_queue queue, cl_context context, cl_mem records, size_t count,
                            prill_packed_sphere ordered[PACKED + 1]) {
    const size_t bytes = (PACKED + 1) * sizeof *ordered;
    cl_mem out = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, ordered, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, (const char *[]){by_id_source}, NULL, NULL);
    CL_SUCCEEDS(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "by_id", NULL);
    CL_SUCCEEDS(clSetKernelArg(kernel, 0, sizeof records, &records) | clSetKernelArg(kernel, 1, sizeof out, &out));
    CL_SUCCEEDS(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &count, &(size_t){1}, 0, NULL, NULL));
    CL_SUCCEEDS(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, bytes, ordered, 0, NULL, NULL));
    CL_SUCCEEDS(clReleaseKernel(kernel) | clReleaseProgram(program) | clReleaseMemObject(out));
}

static double error_of(const float found[3], real3 expected) {
    return length3(subtract3(make3(found[0], found[1], found[2]), expected));
}

// Millimetre grains a kilometre from the origin, of which some leave.
static prill_world *far_grains(prill_world_def def, real3 corner) {
    def.dt = 1e-4;
    def.domain = (prill_domain){corner, add3(corner, make3(0.02, 0.02, 0.02)), .material = 0};
    def.domain.boundary[0][0] = def.domain.boundary[0][1] = PRILL_BOUNDARY_PERIODIC;
    def.domain.boundary[1][1] = PRILL_BOUNDARY_OPEN;
    prill_world *world = make_world(def, surface_with(0.9, 0.5, 0));
    const prill_surface usual = prill_default_surface();
    SUCCEEDS(prill_world_add_material(world, "second", 3000, &usual, NULL, &last_error));
    add_sphere(world,
               SPHERE(.radius = 1e-3, .position = add3(corner, make3(0.01, 0.01, 0.01)), .material = 1, .fixed = true));
    fill_box(world, def.domain.min, def.domain.max, PACKED - 1, (range){5e-4, 1e-3}, 1);
    return world;
}

Test(embedding, a_users_kernel_reads_the_spheres_from_a_buffer_in_the_users_own_context, .fini = destroy_worlds) {
    const real3 corner = make3(1000, -1000, 1000);
    prill_world_def def = def_for(PRILL_BACKEND_OPENCL);
    prill_world *usual = far_grains(def, corner);
    cl_command_queue queue;
    cl_device_id id;
    SUCCEEDS(prill_world_opencl_queue(usual, &queue, &last_error));
    CL_SUCCEEDS(clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof id, &id, NULL));
    cl_context context = clCreateContext(NULL, 1, &id, NULL, NULL, NULL);
    def.opencl_queue = queue = clCreateCommandQueue(context, id, 0, NULL);
    prill_world *world = far_grains(def, corner);

    size_t count;
    SUCCEEDS(prill_world_pack(world, NULL, corner, &count, &last_error));
    cl_mem records = clCreateBuffer(context, CL_MEM_READ_WRITE, count * sizeof(prill_packed_sphere), NULL, NULL);
    cl_mem small = clCreateBuffer(context, CL_MEM_READ_WRITE, count * sizeof(prill_packed_sphere) - 1, NULL, NULL);
    expect_bad_input(prill_world_pack(world, small, corner, &count, &last_error), "records need");
    expect_bad_input(prill_world_pack(usual, records, corner, &count, &last_error), "of the context");
    for (int part = 0; part < 4; part++) {
        run(world, 20);
        SUCCEEDS(prill_world_pack(world, records, corner, &count, &last_error));
    }
    prill_packed_sphere ordered[PACKED + 1] = {0};
    order_on_device(queue, context, records, count, ordered);

    run(usual, 80);
    const prill_stats stats = stats_of(usual);
    cr_expect_eq(stats_of(world).state_hash, stats.state_hash);
    cr_expect(stats.removed > 0 && ordered[0].reserved[0] == count - stats.spheres);
    const prill_sphere *spheres = spheres_of(usual);
    for (const prill_sphere *own = spheres; own < spheres + stats.spheres; own++) {
        const prill_packed_sphere *found = &ordered[own->id];
        cr_assert(found->id == own->id && found->material == own->material);
        EXPECT_BELOW(error_of(found->position, subtract3(own->position, corner)), 1e-8);
        EXPECT_BELOW(error_of(found->velocity, own->velocity) + 1e-3 * error_of(found->spin, own->spin), 1e-6);
        EXPECT_SHARE(found->radius, own->radius, 1e-6);
        EXPECT_SHARE(found->mass, own->fixed ? 0 : own->mass, 1e-6);
    }
    destroy_worlds();
    CL_SUCCEEDS(clReleaseMemObject(small) | clReleaseMemObject(records));
    CL_SUCCEEDS(clReleaseCommandQueue(queue) | clReleaseContext(context));
    prill_world *on_host = far_grains(def_for(PRILL_BACKEND_REFERENCE), corner);
    expect_bad_input(prill_world_pack(on_host, NULL, corner, &count, &last_error), "reference back end");
}
