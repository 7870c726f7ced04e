// Impacts on heavy spheres.
#include "core/entry.h"
#include "impulse/followers.cl"

AS_KERNEL(serve_followers)
