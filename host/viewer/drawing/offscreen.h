// An OpenGL context that needs no display, through EGL.
#ifndef PRILL_VIEWER_DRAWING_OFFSCREEN_H
#define PRILL_VIEWER_DRAWING_OFFSCREEN_H

#include "prill/base.h"

typedef struct offscreen {
    void *display, *context;
} offscreen;

// Makes the context current, on the first device that has OpenGL 4.1. Close it whether or not it opens.
prill_status offscreen_open(offscreen *self, prill_error *error);
void offscreen_close(offscreen *self);

#endif
