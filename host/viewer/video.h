// An MP4 file, encoded by ffmpeg as a child process.
#ifndef PRILL_VIEWER_VIDEO_H
#define PRILL_VIEWER_VIDEO_H

#include "viewer/drawing/graphics.h"

#include <sys/types.h>

typedef struct video {
    pid_t encoder; // zero unless it is running
    int socket;
    size_t frame_bytes;
} video;

// Close the video whether or not it opens.
prill_status video_open(video *self, const char *path, picture_size size, prill_error *error);

// Takes three bytes a pixel, from the top row down.
prill_status video_add(video *self, const unsigned char *pixels, prill_error *error);

// Waits for ffmpeg. Returns the first failure, which may be `status`.
prill_status video_close(video *self, prill_status status, prill_error *error);

#endif
