#include "viewer/video.h"

#include <errno.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

// H.264 in the form that every player takes, which needs even sides.
#define FILTERS "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709,format=yuv420p"

// Returns an error number. The protocol before the path keeps ffmpeg from reading anything into the name.
static int start_encoder(int input, const char *path, picture_size size, pid_t *encoder) {
    char sides[32], *target;
    snprintf(sides, sizeof sides, "%dx%d", size.width, size.height);
    if (asprintf(&target, "file:%s", path) < 0)
        return ENOMEM;
    // clang-format off
    const char *const arguments[] = {
        "ffmpeg", "-loglevel", "error", "-y",
        "-f", "rawvideo", "-pixel_format", "rgb24", "-video_size", sides, "-framerate", "30", "-i", "pipe:0",
        "-vf", FILTERS, "-colorspace", "bt709", "-c:v", "libx264", "-crf", "18", "-f", "mp4", target, NULL};
    // clang-format on
    posix_spawn_file_actions_t files;
    int cause = posix_spawn_file_actions_init(&files);
    if (!cause) {
        cause = posix_spawn_file_actions_adddup2(&files, input, STDIN_FILENO);
        if (!cause)
            cause = posix_spawnp(encoder, arguments[0], &files, NULL, (char *const *)arguments, environ);
        posix_spawn_file_actions_destroy(&files);
    }
    free(target);
    return cause;
}

// Frames go through a socket, because writing to a pipe whose reader has died would end the program with SIGPIPE.
prill_status video_open(video *self, const char *path, picture_size size, prill_error *error) {
    *self = (video){.frame_bytes = 3 * (size_t)size.width * (size_t)size.height};
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return FAIL(error, PRILL_SYSTEM_FAILURE, "cannot connect to ffmpeg: %s", strerror(errno));
    pid_t encoder;
    const int cause = start_encoder(ends[0], path, size, &encoder);
    close(ends[0]);
    if (cause) {
        close(ends[1]);
        return FAIL(error, PRILL_SYSTEM_FAILURE, "cannot start ffmpeg, which a video needs: %s", strerror(cause));
    }
    self->encoder = encoder;
    self->socket = ends[1];
    return PRILL_OK;
}

prill_status video_add(video *self, const unsigned char *pixels, prill_error *error) {
    for (size_t sent = 0; sent < self->frame_bytes;) {
        const ssize_t count = send(self->socket, pixels + sent, self->frame_bytes - sent, MSG_NOSIGNAL);
        if (count < 0 && errno != EINTR)
            return FAIL(error, PRILL_SYSTEM_FAILURE, "ffmpeg stopped taking frames: %s", strerror(errno));
        sent += count > 0 ? (size_t)count : 0;
    }
    return PRILL_OK;
}

prill_status video_close(video *self, prill_status status, prill_error *error) {
    if (!self->encoder)
        return status;
    close(self->socket);
    int outcome = 0;
    const bool has_ended = TEMP_FAILURE_RETRY(waitpid(self->encoder, &outcome, 0)) == self->encoder;
    self->encoder = 0;
    if (status == PRILL_OK && (!has_ended || outcome != 0))
        return FAIL(error, PRILL_SYSTEM_FAILURE, "ffmpeg failed to write the video");
    return status;
}
