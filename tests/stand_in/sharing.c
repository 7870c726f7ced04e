// A stand-in for cl_khr_gl_sharing, preloaded into the program, since no CPU implementation of OpenCL has the
// extension.
//
// The shared buffer is an ordinary OpenCL buffer, whose contents reach OpenGL only when a released buffer's queue is
// finished. A call that breaks the order which the extension's specification lays down ends the program with MISUSE.
// With STAND_IN_OTHER_DEVICE set, no device is the one that draws. With STAND_IN_LOSES set to glFinish or clFinish,
// that call is lost, which shows that the checks bite.
#include <GL/glew.h>

#include <CL/cl_gl.h>
#include <EGL/egl.h>
#include <GL/glx.h>
#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPORTED __attribute__((visibility("default")))
#define REAL(name) (__extension__(__typeof__(name) *) dlsym(RTLD_NEXT, #name))
#define EXTENSION "cl_khr_gl_sharing"

enum { MISUSE = 70 };

static struct {
    cl_context context; // the one that was made for sharing
    cl_device_id device;
    cl_mem memory;
    GLuint name;
    size_t bytes;
    enum { WITH_OPENGL, ACQUIRED, RELEASED } owner;
    bool opengl_is_busy, is_written;
    cl_kernel writer; // has the shared buffer as an argument
    unsigned handovers;
    PFNGLBUFFERDATAPROC buffer_data;
    PFNGLDRAWARRAYSINSTANCEDPROC draw;
} state;

static void require(bool holds, const char *rule) {
    if (holds)
        return;
    fprintf(stderr, "stand-in: %s\n", rule);
    _Exit(MISUSE);
}

static bool is_lost(const char *call) {
    const char *lost = getenv("STAND_IN_LOSES");
    return lost && strcmp(lost, call) == 0;
}

// STAND_IN_FAILS names a call, and STAND_IN_FAILS_AFTER the handovers that succeed before it fails.
static bool fails(const char *call) {
    const char *failing = getenv("STAND_IN_FAILS"), *after = getenv("STAND_IN_FAILS_AFTER");
    return failing && strcmp(failing, call) == 0 && state.handovers >= (after ? strtoul(after, NULL, 10) : 0);
}

static void *refuse(cl_int *code) {
    *code = CL_OUT_OF_RESOURCES;
    return NULL;
}

static cl_context_properties property(const cl_context_properties *list, cl_context_properties name) {
    while (list && *list && *list != name)
        list += 2;
    return list && *list ? list[1] : 0;
}

static void require_current_context(const cl_context_properties *list) {
    const bool is_egl = eglGetCurrentContext() != EGL_NO_CONTEXT;
    const intptr_t context = is_egl ? (intptr_t)eglGetCurrentContext() : (intptr_t)glXGetCurrentContext();
    const intptr_t display = is_egl ? (intptr_t)eglGetCurrentDisplay() : (intptr_t)glXGetCurrentDisplay();
    require(context && property(list, CL_GL_CONTEXT_KHR) == context, "the properties must name the OpenGL context");
    require(property(list, is_egl ? CL_EGL_DISPLAY_KHR : CL_GLX_DISPLAY_KHR) == display,
            "the properties must name the context's display");
    require(!property(list, is_egl ? CL_GLX_DISPLAY_KHR : CL_EGL_DISPLAY_KHR), "only one window system may be named");
    require(property(list, CL_CONTEXT_PLATFORM), "the properties must name the platform");
}

EXPORTED cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, size_t param_value_size,
                                void *param_value, size_t *param_value_size_ret) {
    if (param_name != CL_DEVICE_EXTENSIONS)
        return REAL(clGetDeviceInfo)(device, param_name, param_value_size, param_value, param_value_size_ret);
    state.device = device;
    if (param_value_size_ret)
        *param_value_size_ret = sizeof EXTENSION;
    if (param_value && param_value_size < sizeof EXTENSION)
        return CL_INVALID_VALUE;
    if (param_value)
        memcpy(param_value, EXTENSION, sizeof EXTENSION);
    return CL_SUCCESS;
}

static cl_int describe_context(const cl_context_properties *list, cl_gl_context_info name, size_t room, void *answer,
                               size_t *bytes) {
    require_current_context(list);
    if (fails("query"))
        return CL_OUT_OF_RESOURCES;
    require(name == CL_DEVICES_FOR_GL_CONTEXT_KHR || name == CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR, "unknown query");
    const size_t size = getenv("STAND_IN_OTHER_DEVICE") ? 0 : sizeof(cl_device_id);
    if (bytes)
        *bytes = size;
    if (answer && room >= size)
        memcpy(answer, &state.device, size);
    return CL_SUCCESS;
}

EXPORTED void *clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *func_name) {
    if (strcmp(func_name, "clGetGLContextInfoKHR") == 0)
        return __extension__(void *) describe_context;
    return REAL(clGetExtensionFunctionAddressForPlatform)(platform, func_name);
}

EXPORTED cl_context clCreateContext(const cl_context_properties *properties, cl_uint num_devices,
                                    const cl_device_id *devices,
                                    void(CL_CALLBACK *pfn_notify)(const char *, const void *, size_t, void *),
                                    void *user_data, cl_int *errcode_ret) {
    if (!property(properties, CL_GL_CONTEXT_KHR))
        return REAL(clCreateContext)(properties, num_devices, devices, pfn_notify, user_data, errcode_ret);
    require_current_context(properties);
    if (fails("context"))
        return refuse(errcode_ret);
    const cl_context_properties plain[] = {CL_CONTEXT_PLATFORM, property(properties, CL_CONTEXT_PLATFORM), 0};
    return state.context = REAL(clCreateContext)(plain, num_devices, devices, pfn_notify, user_data, errcode_ret);
}

static void GLAPIENTRY watch_buffer_data(GLenum target, GLsizeiptr size, const void *data, GLenum usage) {
    GLint bound = 0;
    glGetIntegerv(GL_ARRAY_BUFFER_BINDING, &bound);
    require(target != GL_ARRAY_BUFFER || !state.memory || (GLuint)bound != state.name,
            "a buffer must not get new storage while OpenCL has a view of it");
    state.buffer_data(target, size, data, usage);
}

static void GLAPIENTRY watch_draw(GLenum mode, GLint first, GLsizei count, GLsizei instances) {
    require(state.owner == WITH_OPENGL, "OpenGL must not draw until the buffer is released and the queue finished");
    state.opengl_is_busy = true;
    state.draw(mode, first, count, instances);
}

EXPORTED cl_mem clCreateFromGLBuffer(cl_context context, cl_mem_flags flags, cl_GLuint bufobj, cl_int *errcode_ret) {
    require(context == state.context, "the OpenCL context must have been made from the OpenGL context");
    require(!state.memory, "the last view of the buffer was never released");
    require(glIsBuffer(bufobj), "the name must be that of a buffer");
    if (fails("buffer"))
        return refuse(errcode_ret);
    GLint bytes = 0;
    glBindBuffer(GL_COPY_WRITE_BUFFER, bufobj);
    glGetBufferParameteriv(GL_COPY_WRITE_BUFFER, GL_BUFFER_SIZE, &bytes);
    require(bytes > 0, "the buffer must have storage");
    if (!state.draw) {
        state.buffer_data = glBufferData;
        state.draw = glDrawArraysInstanced;
        glBufferData = watch_buffer_data;
        glDrawArraysInstanced = watch_draw;
    }
    state.name = bufobj;
    state.bytes = (size_t)bytes;
    state.opengl_is_busy = true;
    return state.memory = clCreateBuffer(context, flags, state.bytes, NULL, errcode_ret);
}

EXPORTED void glFinish(void) {
    state.opengl_is_busy &= is_lost("glFinish");
    REAL(glFinish)();
}

EXPORTED cl_int clEnqueueAcquireGLObjects(cl_command_queue command_queue, cl_uint num_objects,
                                          const cl_mem *mem_objects, cl_uint num_events_in_wait_list,
                                          const cl_event *event_wait_list, cl_event *event) {
    require(num_objects == 1 && *mem_objects == state.memory, "only a shared buffer can be acquired");
    require(state.owner == WITH_OPENGL, "the buffer is already acquired");
    require(!state.opengl_is_busy, "glFinish must come before acquiring");
    if (fails("acquire"))
        return CL_OUT_OF_RESOURCES;
    state.owner = ACQUIRED;
    state.is_written = false;
    return clEnqueueMarkerWithWaitList(command_queue, num_events_in_wait_list, event_wait_list, event);
}

EXPORTED cl_int clSetKernelArg(cl_kernel kernel, cl_uint arg_index, size_t arg_size, const void *arg_value) {
    if (state.memory && arg_size == sizeof(cl_mem) && arg_value && memcmp(arg_value, &state.memory, arg_size) == 0)
        state.writer = kernel;
    return REAL(clSetKernelArg)(kernel, arg_index, arg_size, arg_value);
}

EXPORTED cl_int clEnqueueNDRangeKernel(cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
                                       const size_t *global_work_offset, const size_t *global_work_size,
                                       const size_t *local_work_size, cl_uint num_events_in_wait_list,
                                       const cl_event *event_wait_list, cl_event *event) {
    require(kernel != state.writer || state.owner == ACQUIRED, "a kernel may use the buffer only while it is acquired");
    state.is_written |= kernel == state.writer;
    return REAL(clEnqueueNDRangeKernel)(command_queue, kernel, work_dim, global_work_offset, global_work_size,
                                        local_work_size, num_events_in_wait_list, event_wait_list, event);
}

EXPORTED cl_int clEnqueueReleaseGLObjects(cl_command_queue command_queue, cl_uint num_objects,
                                          const cl_mem *mem_objects, cl_uint num_events_in_wait_list,
                                          const cl_event *event_wait_list, cl_event *event) {
    require(num_objects == 1 && *mem_objects == state.memory && state.owner == ACQUIRED,
            "only an acquired buffer can be released");
    require(state.is_written, "no kernel wrote the buffer");
    state.owner = fails("release") ? WITH_OPENGL : RELEASED;
    if (fails("release"))
        return CL_OUT_OF_RESOURCES;
    return clEnqueueMarkerWithWaitList(command_queue, num_events_in_wait_list, event_wait_list, event);
}

EXPORTED cl_int clFinish(cl_command_queue command_queue) {
    if (state.owner == RELEASED && !is_lost("clFinish")) {
        glBindBuffer(GL_COPY_WRITE_BUFFER, state.name);
        void *mapped = glMapBuffer(GL_COPY_WRITE_BUFFER, GL_WRITE_ONLY);
        const cl_int code =
            clEnqueueReadBuffer(command_queue, state.memory, CL_TRUE, 0, state.bytes, mapped, 0, NULL, NULL);
        require(code == CL_SUCCESS && glUnmapBuffer(GL_COPY_WRITE_BUFFER), "the buffer could not be handed over");
        state.owner = WITH_OPENGL;
        state.handovers++;
    }
    return REAL(clFinish)(command_queue);
}

EXPORTED cl_int clReleaseMemObject(cl_mem memobj) {
    if (memobj == state.memory) {
        require(state.owner == WITH_OPENGL, "a view must not be destroyed while it is acquired");
        require(glIsBuffer(state.name), "a view must be destroyed before its OpenGL buffer and context");
        fprintf(stderr, "stand-in: %u handovers\n", state.handovers);
        state.memory = NULL;
        state.writer = NULL;
    }
    return REAL(clReleaseMemObject)(memobj);
}
