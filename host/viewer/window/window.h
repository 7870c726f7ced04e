// A window with an OpenGL context, and the events that reach it.
#ifndef PRILL_VIEWER_WINDOW_WINDOW_H
#define PRILL_VIEWER_WINDOW_WINDOW_H

#include "viewer/drawing/graphics.h"

enum { MAX_EVENTS = 256 };

// A key is the character that it types, or one of these.
enum key { KEY_ESCAPE = 0x110000, KEY_LEFT, KEY_RIGHT, KEY_UP, KEY_DOWN, KEY_HOME, KEY_END };

typedef enum event_kind { EVENT_KEY, EVENT_PRESS, EVENT_RELEASE, EVENT_MOVE, EVENT_SCROLL, EVENT_REDRAW } event_kind;

typedef struct event {
    event_kind kind;
    unsigned key;
    double x, y;    // of the pointer, in pixels of the picture from its top left
    double notches; // of the wheel, away from the user
    bool is_main_button, has_shift, has_control;
} event;

typedef struct window {
    struct GLFWwindow *handle;
    event events[MAX_EVENTS];
    size_t event_count;
    double pointer_x, pointer_y;
    char title[128];
} window;

// Makes its context current. The window must stay where it is in memory. Close it whether or not it opens.
prill_status window_open(window *self, picture_size size, prill_error *error);
void window_close(window *self);

// Replaces the events with those that have come since, waiting up to so long for the first.
void window_gather(window *self, double seconds);

// In pixels, which on a dense screen are smaller than the window's own units. Zero when it is minimised.
picture_size window_size(const window *self);

bool window_is_closing(const window *self);
void window_show(window *self, const char *title);

#endif
