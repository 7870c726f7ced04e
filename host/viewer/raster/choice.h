// Which rasteriser draws the spheres: OpenGL's, or prill's own in OpenCL.
#ifndef PRILL_VIEWER_RASTER_CHOICE_H
#define PRILL_VIEWER_RASTER_CHOICE_H

#include "viewer/raster/rasteriser.h"

typedef enum rasteriser_kind { RASTERISER_AUTO, RASTERISER_OPENCL, RASTERISER_OPENGL } rasteriser_kind;

// All zeros leave everything to the viewer.
typedef struct drawing_wishes {
    sharing_choice sharing;
    rasteriser_kind rasteriser;
    const char *device; // these two are as in prill_world_def, and serve where the spheres are on the host
    uint32_t lanes;
} drawing_wishes;

typedef struct raster_choice {
    drawing_wishes wishes;
    bool is_opencl, has_failed;
    prill_error obstacle; // why it is not OpenCL
    rasteriser opencl;
} raster_choice;

// Turns to OpenCL if that is demanded, or would be quicker for a picture of so many samples. It is asked before each
// packing, since both a world and a window can grow. It never turns back unless OpenCL fails.
prill_status raster_choice_review(raster_choice *self, packer *source, double samples, prill_error *error);

// After OpenCL has failed with `status`, for the reason in `obstacle`: turns to OpenGL, unless OpenCL was demanded.
prill_status raster_choice_give_up(raster_choice *self, prill_status status, prill_error *error);

#endif
