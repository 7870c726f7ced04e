// Loads a scene, and counts its fallen spheres with a kernel of its own. Only the count comes back to the host.
//
//     cc own_kernel.c $(pkg-config --cflags --libs prill_io OpenCL) -o own_kernel
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <prill/io.h>
#include <prill/opencl.h>
#include <stdio.h>
#include <stdlib.h>

static const char *scene = "gravity: [0, 0, -9.81]\n"
                           "dt: 0.001\n"
                           "spheres: [{fill: {min: [0, 0, 0], max: [1, 1, 1]}, count: 1000, radius: 0.02}]\n";

static const char *source = PRILL_PACKED_SPHERE_SOURCE
    "kernel void count_fallen(global const prill_packed_sphere *all, global uint *fallen) {\n"
    "    const prill_packed_sphere own = all[get_global_id(0)];\n"
    "    if (own.id != 0 && own.position[2] < 0)\n"
    "        atomic_inc(fallen);\n"
    "}\n";

static prill_error error;

static void check(prill_status status) {
    if (status != PRILL_OK) {
        fprintf(stderr, "%s\n", error.message);
        exit((int)status);
    }
}

static void check_opencl(cl_int code) {
    if (code != CL_SUCCESS) {
        fprintf(stderr, "OpenCL failed with the error %d\n", code);
        exit(EXIT_FAILURE);
    }
}

int main(void) {
    prill_load_def def = prill_default_load_def();
    def.text = scene;
    prill_world *world;
    check(prill_world_load(&def, &world, NULL, &error));

    cl_command_queue queue;
    cl_context context;
    size_t count;
    const prill_vec3 origin = {0, 0, 0};
    check(prill_world_opencl_queue(world, &queue, &error));
    check_opencl(clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof context, &context, NULL));
    check(prill_world_pack(world, NULL, origin, &count, &error));

    // An object that could not be made is null, which the first call that is given it reports.
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    check_opencl(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "count_fallen", NULL);
    cl_int code;
    cl_mem spheres = clCreateBuffer(context, CL_MEM_READ_WRITE, count * sizeof(prill_packed_sphere), NULL, &code);
    check_opencl(code);
    cl_mem total = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof(cl_uint), NULL, NULL);
    check_opencl(clSetKernelArg(kernel, 0, sizeof spheres, &spheres));
    check_opencl(clSetKernelArg(kernel, 1, sizeof total, &total));

    for (int frame = 0; frame < 5; frame++) {
        check(prill_world_step(world, 100, &error));
        check(prill_world_pack(world, spheres, origin, &count, &error));
        cl_uint fallen = 0;
        check_opencl(clEnqueueWriteBuffer(queue, total, CL_TRUE, 0, sizeof fallen, &fallen, 0, NULL, NULL));
        check_opencl(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &count, NULL, 0, NULL, NULL));
        check_opencl(clEnqueueReadBuffer(queue, total, CL_TRUE, 0, sizeof fallen, &fallen, 0, NULL, NULL));
        printf("at %.1f s, %u spheres are below z = 0\n", prill_world_time(world), fallen);
    }

    clReleaseMemObject(total);
    clReleaseMemObject(spheres);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
    prill_world_destroy(world);
    return 0;
}
