#include "viewer/raster/choice.h"

#include <string.h>

// Software OpenGL takes about as long over a sphere as over this many samples.
#define SAMPLES_PER_SPHERE 32.0

// It draws this many spheres in a few hundredths of a second, which is not worth seconds of compiling kernels.
#define FEW_SPHERES 20000

static bool is_drawn_in_software(void) {
    static const char *const names[] = {"llvmpipe", "softpipe", "SWR", "Software"};
    const char *renderer = (const char *)glGetString(GL_RENDERER);
    for (size_t i = 0; renderer && i < COUNT_OF(names); i++)
        if (strstr(renderer, names[i]))
            return true;
    return false;
}

// On a GPU that cannot share, OpenGL needs every record copied through the host, and OpenCL a colour and a depth for
// each sample.
static const char *reason_for_opengl(const raster_choice *self, const packer *source, double spheres, double samples) {
    if (self->wishes.rasteriser != RASTERISER_AUTO)
        return self->wishes.rasteriser == RASTERISER_OPENGL ? "OpenGL was asked for" : NULL;
    if (source->is_shared)
        return "the spheres' buffer is shared with OpenGL";
    if (source->world && source->world->def.backend == PRILL_BACKEND_REFERENCE)
        return "the reference back end uses no OpenCL";
    if (is_drawn_in_software())
        return spheres + samples / SAMPLES_PER_SPHERE < FEW_SPHERES ? "the picture is small, with few spheres" : NULL;
    const device *home = packer_device(source);
    if (!home || home->is_cpu)
        return "OpenGL has a GPU, and the spheres are not on one";
    const bool pixels_are_less = samples * 2 * sizeof(uint32_t) < spheres * sizeof(drawn_sphere);
    return pixels_are_less ? NULL : "the spheres take less copying than the picture would";
}

prill_status raster_choice_review(raster_choice *self, packer *source, double samples, prill_error *error) {
    if (self->is_opencl || self->has_failed)
        return PRILL_OK;
    size_t spheres;
    TRY(packer_prepare(source, &spheres, error));
    const char *reason = reason_for_opengl(self, source, (double)spheres, samples);
    if (reason) {
        error_write(&self->obstacle, "%s", reason);
        return PRILL_OK;
    }
    const prill_status status =
        rasteriser_open(&self->opencl, source, self->wishes.device, self->wishes.lanes, &self->obstacle);
    self->is_opencl = status == PRILL_OK;
    return self->is_opencl ? PRILL_OK : raster_choice_give_up(self, status, error);
}

prill_status raster_choice_give_up(raster_choice *self, prill_status status, prill_error *error) {
    if (self->wishes.rasteriser == RASTERISER_OPENCL)
        return FAIL(error, status, "cannot draw with OpenCL: %s", self->obstacle.message);
    rasteriser_close(&self->opencl);
    self->is_opencl = false;
    self->has_failed = true;
    return PRILL_OK;
}
