// Packing the engine's state on its device, for drawing or for the user.
#include "opencl/snapshot.h"

#include "opencl/engine/engine.h"
#include "opencl/runtime/compiling.h"
#include "opencl/runtime/program.h"
#include "prill/opencl.h"

#include <CL/cl_gl.h>
#include <stdlib.h>

// Each work-item leaves a tally. A CPU has few of them, which take the spheres in long runs. A GPU needs a great many,
// so a second kernel folds their tallies into as few as the host reads.
enum { CPU_ITEMS = 64, CPU_CHUNK = 1024, FOLDED_TALLIES = 1024, MOST_FOLDS = 256 };
enum { TURN_BUFFERS = 3, USER_BUFFERS = 4, PACK_BUFFERS = 7 };

typedef struct opencl_packer {
    backend_packer base;
    engine *source;
    cl_program program;
    cl_kernel pack, pack_for_user, turn, fold;
    bool has_run[PACK_BUFFERS + 1]; // by the kernel's number of buffers
    bool has_folded;
    buffer marks, records, tallies, chosen, values;
    cl_mem shared;
    size_t mark_count;
    snapshot_tally read_tallies[FOLDED_TALLIES];
} opencl_packer;

static prill_status set_marks(backend_packer *base, mark_array *marks, prill_error *error) {
    opencl_packer *self = (opencl_packer *)base;
    const size_t bytes = marks->count * sizeof *marks->items;
    TRY(buffer_reserve(&self->source->device, &self->marks, bytes, error));
    self->mark_count = marks->count;
    return buffer_write(&self->source->device, &self->marks, marks->items, bytes, error);
}

static size_t record_count(const backend_packer *base, const model *world) {
    (void)world;
    return ((const opencl_packer *)base)->source->set.count;
}

static prill_status share_buffer(backend_packer *base, unsigned name, prill_error *error) {
    opencl_packer *self = (opencl_packer *)base;
    cl_int code = self->shared ? clReleaseMemObject(self->shared) : CL_SUCCESS;
    self->shared = NULL;
    if (code == CL_SUCCESS && name)
        self->shared = clCreateFromGLBuffer(self->source->device.context, CL_MEM_WRITE_ONLY, name, &code);
    TRY_CL(code, "sharing a buffer with OpenGL", error);
    return PRILL_OK;
}

static snapshot_settings describe_state(const opencl_packer *self) {
    const engine *source = self->source;
    return (snapshot_settings){.rate = (float)(1 / source->unit.time),
                               .count = source->set.count,
                               .is_soft = source->set.is_soft,
                               .slice = source->slice,
                               .chunk = source->device.info.lanes > 1 ? CPU_CHUNK : 1,
                               .history_stride = (uint32_t)HISTORY_COLUMNS(source->set) * source->slice,
                               .mark_count = (uint32_t)self->mark_count};
}

static snapshot_settings describe_request(const opencl_packer *self, const model *world,
                                          const snapshot_request *request) {
    const units unit = self->source->unit;
    snapshot_settings set = describe_state(self);
    set.length = (float)(unit.length / request->frame.length);
    set.mass = (float)(unit.mass / request->frame.mass);
    set.colouring = request->colouring;
    set.chosen_id = request->chosen_id;
    set.sphere_size = (float)request->sphere_size;
    set.value_count = (uint32_t)request->value_count;
    for (int axis = 0; axis < 3; axis++) {
        const double centre = along(subtract3(request->frame.centre, world->origin), axis) / unit.length;
        set.centre[axis] = (float)centre;
        set.centre_remainder[axis] = remainder_of(centre);
        // Every step wraps the spheres into a cell that deforms.
        set.period[axis] = world->cell.deforms ? 0 : self->source->set.period[axis];
    }
    return set;
}

static cl_uint fold_count(const snapshot_settings *set) {
    return (cl_uint)clamped(set->count / (double)FOLDED_TALLIES, 1, MOST_FOLDS);
}

static size_t item_count(const snapshot_settings *set) {
    return set->chunk > 1 ? CPU_ITEMS : (size_t)FOLDED_TALLIES * fold_count(set);
}

static prill_status queue_kernel(opencl_packer *self, cl_kernel kernel, const snapshot_settings *set, cl_mem records,
                                 prill_error *error) {
    engine *source = self->source;
    const cl_mem buffers[PACK_BUFFERS] = {BUFFER(source, state)->memory,
                                          history_buffer(source, !source->parity)->memory,
                                          self->marks.memory,
                                          records,
                                          self->tallies.memory,
                                          self->chosen.memory,
                                          self->values.memory};
    TRY_CL(clSetKernelArg(kernel, 0, sizeof *set, set), "binding a snapshot's settings", error);
    const cl_uint count = kernel == self->pack ? PACK_BUFFERS : kernel == self->turn ? TURN_BUFFERS : USER_BUFFERS;
    for (cl_uint b = 0; b < count; b++)
        TRY_CL(clSetKernelArg(kernel, 1 + b, sizeof(cl_mem), &buffers[b]), "binding a snapshot's buffer", error);
    const launch_size size = {item_count(set), set->chunk > 1};
    return queue_launch(&source->device, kernel, size, &self->has_run[count], error);
}

static prill_status pack_shared(opencl_packer *self, const snapshot_settings *set, prill_error *error) {
    cl_command_queue queue = self->source->device.queue;
    TRY_CL(clEnqueueAcquireGLObjects(queue, 1, &self->shared, 0, NULL, NULL), "acquiring OpenGL's buffer", error);
    const prill_status status = queue_kernel(self, self->pack, set, self->shared, error);
    TRY_CL(clEnqueueReleaseGLObjects(queue, 1, &self->shared, 0, NULL, NULL), "releasing OpenGL's buffer", error);
    TRY_CL(clFinish(queue), "packing a snapshot", error);
    return status;
}

static prill_status pack_unshared(opencl_packer *self, const snapshot_settings *set, drawn_sphere *drawn,
                                  prill_error *error) {
    const size_t bytes = set->count * sizeof *drawn;
    TRY(buffer_reserve(&self->source->device, &self->records, bytes, error));
    TRY(queue_kernel(self, self->pack, set, self->records.memory, error));
    return drawn ? buffer_read(&self->source->device, &self->records, drawn, bytes, error) : PRILL_OK;
}

const buffer *device_packer_records(const backend_packer *base) {
    return &((const opencl_packer *)base)->records;
}

static prill_status fold_tallies(opencl_packer *self, cl_uint folds, prill_error *error) {
    TRY_CL(clSetKernelArg(self->fold, 0, sizeof(cl_mem), &self->tallies.memory), "binding a snapshot's buffer", error);
    TRY_CL(clSetKernelArg(self->fold, 1, sizeof folds, &folds), "binding a snapshot's settings", error);
    return queue_launch(&self->source->device, self->fold, (launch_size){FOLDED_TALLIES, 0}, &self->has_folded, error);
}

static prill_status add_tallies(opencl_packer *self, const snapshot_settings *set, snapshot_summary *summary,
                                prill_error *error) {
    const size_t count = set->chunk > 1 ? CPU_ITEMS : FOLDED_TALLIES;
    if (set->chunk == 1)
        TRY(fold_tallies(self, fold_count(set), error));
    TRY(buffer_read(&self->source->device, &self->tallies, self->read_tallies, count * sizeof(snapshot_tally), error));
    for (size_t i = 0; i < count; i++)
        summary_add(summary, &self->read_tallies[i]);
    return PRILL_OK;
}

static prill_status pack(backend_packer *base, const model *world, const snapshot_request *request, drawn_sphere *drawn,
                         snapshot_summary *summary, prill_error *error) {
    opencl_packer *self = (opencl_packer *)base;
    device *owner = &self->source->device;
    const snapshot_settings set = describe_request(self, world, request);
    *summary = empty_summary();
    TRY(buffer_reserve(owner, &self->tallies, item_count(&set) * sizeof(snapshot_tally), error));
    TRY(buffer_write(owner, &self->chosen, &summary->chosen, sizeof summary->chosen, error));
    const size_t value_bytes = request->value_count * sizeof *request->values;
    TRY(buffer_reserve(owner, &self->values, value_bytes, error));
    TRY(buffer_write(owner, &self->values, request->values, value_bytes, error));
    TRY(self->shared ? pack_shared(self, &set, error) : pack_unshared(self, &set, drawn, error));
    TRY(add_tallies(self, &set, summary, error));
    return buffer_read(owner, &self->chosen, &summary->chosen, sizeof summary->chosen, error);
}

static prill_status check_users_buffer(const opencl_packer *self, cl_mem records, prill_error *error) {
    cl_context context;
    cl_mem_flags flags;
    size_t bytes;
    const char *doing = "asking about the buffer to pack into";
    TRY_CL(clGetMemObjectInfo(records, CL_MEM_CONTEXT, sizeof context, &context, NULL), doing, error);
    TRY_CL(clGetMemObjectInfo(records, CL_MEM_FLAGS, sizeof flags, &flags, NULL), doing, error);
    TRY_CL(clGetMemObjectInfo(records, CL_MEM_SIZE, sizeof bytes, &bytes, NULL), doing, error);
    if (context != self->source->device.context || flags & CL_MEM_READ_ONLY)
        return FAIL(error, PRILL_BAD_INPUT, "the buffer must be writable, and of the context of the world's queue");
    const size_t count = self->source->set.count;
    if (bytes / sizeof(prill_packed_sphere) < count)
        return FAIL(error, PRILL_BAD_INPUT, "the buffer has %zu bytes, and %zu records need %zu", bytes, count,
                    count * sizeof(prill_packed_sphere));
    return PRILL_OK;
}

static prill_status pack_for_user(backend_packer *base, const model *world, real3 origin, cl_mem records,
                                  prill_error *error) {
    opencl_packer *self = (opencl_packer *)base;
    TRY(check_users_buffer(self, records, error));
    const snapshot_settings set = describe_request(self, world, &(snapshot_request){.frame = {origin, 1, 1}});
    TRY(queue_kernel(self, self->pack_for_user, &set, records, error));
    TRY_CL(clFinish(self->source->device.queue), "packing a snapshot", error);
    return PRILL_OK;
}

static prill_status turn_marks(backend_packer *base, const model *world, prill_error *error) {
    opencl_packer *self = (opencl_packer *)base;
    snapshot_settings set = describe_state(self);
    set.duration = (float)world->dt;
    return queue_kernel(self, self->turn, &set, NULL, error);
}

static void destroy(backend_packer *base) {
    opencl_packer *self = (opencl_packer *)base;
    (void)share_buffer(base, 0, NULL);
    buffer *buffers[] = {&self->marks, &self->records, &self->tallies, &self->chosen, &self->values};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        buffer_release(&self->source->device, buffers[i]);
    const cl_kernel kernels[] = {self->pack, self->pack_for_user, self->turn, self->fold};
    for (size_t i = 0; i < COUNT_OF(kernels); i++)
        if (kernels[i])
            clReleaseKernel(kernels[i]);
    if (self->program)
        clReleaseProgram(self->program);
    free(self);
}

prill_status create_device_packer(backend *base, backend_packer **created, prill_error *error) {
    opencl_packer *self;
    TRY(ALLOCATE(self, 1, error));
    self->base = (backend_packer){set_marks, turn_marks, record_count, pack, share_buffer, pack_for_user, destroy};
    *created = &self->base;
    self->source = (engine *)base;
    device *owner = &self->source->device;
    TRY(program_build(owner, "programs/snapshot.cl", "", &self->program, error));
    TRY(program_kernel(self->program, "pack_snapshot", &self->pack, error));
    TRY(program_kernel(self->program, "pack_for_user", &self->pack_for_user, error));
    TRY(program_kernel(self->program, "turn_marks", &self->turn, error));
    TRY(program_kernel(self->program, "fold_tallies", &self->fold, error));
    return buffer_reserve(owner, &self->chosen, sizeof(sphere_reading), error);
}
