// One scene at a time, shown off screen from a scratch folder.
#ifndef PRILL_TESTS_VIEWER_FIXTURE_H
#define PRILL_TESTS_VIEWER_FIXTURE_H

#include "support/worlds.h"

#include "io/scene/scene.h"
#include "viewer/drawing/offscreen.h"
#include "viewer/viewer.h"

static offscreen context;
static scene loaded;
static viewer shown;

static void set_up(void) {
    enter_scratch_folder();
    SUCCEEDS(offscreen_open(&context, &last_error));
}

static void close_scene(void) {
    viewer_close(&shown);
    scene_release(&loaded);
    shown = (viewer){0};
}

static void tear_down(void) {
    close_scene();
    offscreen_close(&context);
    leave_scratch_folder();
}

#endif
