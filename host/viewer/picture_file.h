#ifndef PRILL_VIEWER_PICTURE_FILE_H
#define PRILL_VIEWER_PICTURE_FILE_H

#include "viewer/drawing/graphics.h"

#include <stdio.h>

// Both take three bytes a pixel, from the top row down. A failure to write is left in the stream.
prill_status png_write(FILE *stream, picture_size size, const unsigned char *pixels, prill_error *error);
void ppm_write(FILE *stream, picture_size size, const unsigned char *pixels); // the binary kind, P6

#endif
