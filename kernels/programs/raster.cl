// The rasteriser: from the records of a snapshot to a lit picture, with no OpenGL.
#include "drawing/canvas.h"
#include "drawing/lighting.cl"

#if LANES == 1
#include "drawing/splats.cl"
#else
#include "drawing/bands.cl"
#endif
