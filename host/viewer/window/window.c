#include "viewer/window/window.h"

#include <GLFW/glfw3.h>
#include <stdio.h>
#include <string.h>

// Moves that follow each other count as one.
static void record(GLFWwindow *handle, event happened) {
    window *self = glfwGetWindowUserPointer(handle);
    happened.x = self->pointer_x;
    happened.y = self->pointer_y;
    if (happened.kind == EVENT_MOVE && self->event_count && self->events[self->event_count - 1].kind == EVENT_MOVE)
        self->event_count--;
    if (self->event_count < MAX_EVENTS)
        self->events[self->event_count++] = happened;
}

static void on_character(GLFWwindow *handle, unsigned character) {
    record(handle, (event){EVENT_KEY, .key = character});
}

static void on_key(GLFWwindow *handle, int key, int scancode, int action, int modifiers) {
    (void)scancode, (void)modifiers;
    static const int named_keys[] = {GLFW_KEY_ESCAPE, GLFW_KEY_LEFT, GLFW_KEY_RIGHT, GLFW_KEY_UP,
                                     GLFW_KEY_DOWN,   GLFW_KEY_HOME, GLFW_KEY_END};
    for (unsigned i = 0; i < COUNT_OF(named_keys); i++)
        if (key == named_keys[i] && action != GLFW_RELEASE)
            record(handle, (event){EVENT_KEY, .key = KEY_ESCAPE + i});
}

static void on_button(GLFWwindow *handle, int button, int action, int modifiers) {
    record(handle, (event){action == GLFW_PRESS ? EVENT_PRESS : EVENT_RELEASE,
                           .is_main_button = button == GLFW_MOUSE_BUTTON_LEFT, .has_shift = modifiers & GLFW_MOD_SHIFT,
                           .has_control = modifiers & GLFW_MOD_CONTROL});
}

static void on_move(GLFWwindow *handle, double x, double y) {
    window *self = glfwGetWindowUserPointer(handle);
    int width, height;
    glfwGetWindowSize(handle, &width, &height);
    const picture_size pixels = window_size(self);
    self->pointer_x = width ? x * pixels.width / width : 0;
    self->pointer_y = height ? y * pixels.height / height : 0;
    record(handle, (event){.kind = EVENT_MOVE});
}

static void on_scroll(GLFWwindow *handle, double sideways, double notches) {
    (void)sideways;
    record(handle, (event){EVENT_SCROLL, .notches = notches});
}

static void on_exposure(GLFWwindow *handle) {
    record(handle, (event){.kind = EVENT_REDRAW});
}

static prill_status explain(prill_error *error) {
    const char *reason = NULL;
    const int code = glfwGetError(&reason);
    const bool lacks_opengl =
        code == GLFW_API_UNAVAILABLE || code == GLFW_VERSION_UNAVAILABLE || code == GLFW_FORMAT_UNAVAILABLE;
    return FAIL(error, PRILL_SYSTEM_FAILURE, "cannot open a window (%s); %s", reason ? reason : "GLFW gives no reason",
                lacks_opengl
                    ? "for OpenGL 4.1, install your GPU's driver, or libgl1 and libgl1-mesa-dri to draw on the CPU"
                    : "--screenshot and --video need none");
}

prill_status window_open(window *self, picture_size size, prill_error *error) {
    *self = (window){0};
    if (!glfwInit())
        return explain(error);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 1);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
    self->handle = glfwCreateWindow(size.width, size.height, "prill", NULL, NULL);
    if (!self->handle)
        return explain(error);
    glfwSetWindowUserPointer(self->handle, self);
    glfwSetCharCallback(self->handle, on_character);
    glfwSetKeyCallback(self->handle, on_key);
    glfwSetMouseButtonCallback(self->handle, on_button);
    glfwSetCursorPosCallback(self->handle, on_move);
    glfwSetScrollCallback(self->handle, on_scroll);
    glfwSetWindowRefreshCallback(self->handle, on_exposure);
    glfwMakeContextCurrent(self->handle);
    glfwSwapInterval(1);
    return graphics_load(error);
}

void window_close(window *self) {
    glfwTerminate();
    self->handle = NULL;
}

void window_gather(window *self, double seconds) {
    self->event_count = 0;
    if (seconds > 0)
        glfwWaitEventsTimeout(seconds);
    else
        glfwPollEvents();
}

picture_size window_size(const window *self) {
    picture_size size;
    glfwGetFramebufferSize(self->handle, &size.width, &size.height);
    return size;
}

bool window_is_closing(const window *self) {
    return glfwWindowShouldClose(self->handle);
}

void window_show(window *self, const char *title) {
    glfwSwapBuffers(self->handle);
    if (strcmp(title, self->title) != 0)
        glfwSetWindowTitle(self->handle, title);
    snprintf(self->title, sizeof self->title, "%s", title);
}
