// Planes that close a drum. They are endless, but are drawn only as far as the drum reaches.
#ifndef PRILL_VIEWER_DRAWING_CAPS_H
#define PRILL_VIEWER_DRAWING_CAPS_H

#include "model/walls/outline.h"

typedef struct cap {
    size_t plane, drum; // among the walls
} cap;

typedef ARRAY(cap) cap_array;

// A drum is a cylinder or a mesh that holds the spheres. A plane caps it if it cuts across one of its ends, unless it
// is a floor with no lid: the spheres may yet spread over that.
prill_status find_caps(const wall_moment *moment, box3 spheres, box3 stage, cap_array *caps, prill_error *error);

// Cuts a cap's outline down to the convex hull of the drum's section. Where they have parted, it stays as it is.
prill_status clip_to_drum(const wall_moment *moment, cap which, box3 stage, polygon *shape, prill_error *error);

#endif
