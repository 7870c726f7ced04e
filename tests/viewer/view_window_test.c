// The real window, on an X server of the test's own, driven by real key and mouse events.
#include "support/program.h"

#include <X11/Xlib.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define XDOTOOL(...) xdotool((const char *const[]){"xdotool", __VA_ARGS__, NULL})

enum { POLL_MICROSECONDS = 20000 };

static pid_t server, program;
static Display *display;
static Window shown;

// The server picks a free display, and names it once it is ready.
static void start_server(void) {
    enter_scratch_folder();
    int ends[2];
    cr_assert_eq(pipe(ends), 0);
    const char *const arguments[] = {
        "Xvfb",       "-displayfd", formatted("%d", ends[1]), "-nolisten", "tcp", "-terminate", "-screen", "0",
        "640x480x24", NULL};
    cr_assert_eq(posix_spawnp(&server, arguments[0], NULL, NULL, (char *const *)arguments, environ), 0);
    close(ends[1]);
    char number[16] = "";
    FILE *announcement = fdopen(ends[0], "r");
    cr_assert(announcement && fgets(number, sizeof number, announcement));
    fclose(announcement);
    setenv("DISPLAY", formatted(":%ld", strtol(number, NULL, 10)), 1);
    display = XOpenDisplay(NULL);
    cr_assert_not_null(display);
}

static void stop_server(void) {
    if (program && kill(program, SIGKILL) == 0)
        waitpid(program, NULL, 0);
    if (display)
        XCloseDisplay(display);
    if (server && kill(server, SIGTERM) == 0)
        waitpid(server, NULL, 0);
    leave_scratch_folder();
}

TestSuite(view_window, .init = start_server, .fini = stop_server, .timeout = 600);

static void xdotool(const char *const *arguments) {
    pid_t process;
    int status;
    cr_assert_eq(posix_spawnp(&process, arguments[0], NULL, NULL, (char *const *)arguments, environ), 0);
    cr_assert(waitpid(process, &status, 0) == process && status == 0);
}

// Of the program's window, which is the only one with a name. It follows each picture.
static const char *title(void) {
    Window root, parent, *children;
    unsigned count;
    const char *found = "";
    XQueryTree(display, DefaultRootWindow(display), &root, &parent, &children, &count);
    for (unsigned i = 0; i < count; i++) {
        char *name;
        if (XFetchName(display, children[i], &name)) {
            shown = children[i];
            found = formatted("%s", name);
            XFree(name);
        }
    }
    XFree(children);
    return found;
}

// Returns the step.
static long await_title(const char *part) {
    const char *seen;
    while (!strstr(seen = title(), part)) {
        cr_assert_eq(waitpid(program, NULL, WNOHANG), 0, "ended before \"%s\": %s", part,
                     read_file("program-messages"));
        usleep(POLL_MICROSECONDS);
    }
    return strtol(seen + strlen("prill: step "), NULL, 10);
}

// As a window manager does when its close button is pressed.
static outcome close_window(void) {
    XEvent message = {.xclient = {.type = ClientMessage,
                                  .window = shown,
                                  .message_type = XInternAtom(display, "WM_PROTOCOLS", False),
                                  .format = 32,
                                  .data.l = {(long)XInternAtom(display, "WM_DELETE_WINDOW", False)}}};
    XSendEvent(display, shown, False, NoEventMask, &message);
    XFlush(display);
    const pid_t closing = program;
    program = 0;
    return finish_program(closing);
}

// Seen from -y, sphere 1 is in the middle and hides sphere 2. Both only spin. A quarter orbit, which is a drag of half
// the picture's height, puts the eye on -x: sphere 2 is then 4 to the left at a depth of 8, or 50 pixels.
static void open_window(const char *backend, const char *rasteriser) {
    write_file("pair.yaml", "dt: 0.01\nspheres:\n- {position: [0, 0, 0], radius: 1, spin: [0, 0, 1]}\n"
                            "- {position: [0, 4, 0], radius: 1}\n"
                            "view: {camera: {degrees: [-90, 0], target: [0, 0, 0], distance: 8, field_degrees: 90}}\n");
    program = start_program(
        ARGUMENTS("view", "pair.yaml", "--backend", backend, "--rasteriser", rasteriser, "--size", "300x200", "--json"),
        NULL);
    await_title("step");
    XDOTOOL("windowmove", formatted("%lu", shown), "0", "0", "mousemove", "150", "100");
}

static void use_the_controls(const char *rasteriser) {
    open_window("reference", rasteriser);
    XDOTOOL("key", "space");
    const long paused_at = await_title("paused");
    cr_expect_gt(paused_at, 0);
    XDOTOOL("key", "period", "period", "period");
    await_title(formatted("step %ld, paused", paused_at + 3));

    XDOTOOL("click", "1");
    await_title("sphere 1");
    XDOTOOL("mousemove", "100", "100", "click", "1");
    await_title("paused, 300x200");
    XDOTOOL("mousedown", "1", "mousemove", "150", "100", "mousemove", "200", "100", "mouseup", "1", "key", "r");
    await_title("step 0, paused");
    XDOTOOL("mousemove", "100", "100", "click", "1");
    await_title("sphere 2");

    XDOTOOL("windowsize", formatted("%lu", shown), "400", "320");
    await_title("400x320");
    XDOTOOL("mousemove", "200", "160", "click", "1");
    await_title("sphere 1");
    XDOTOOL("click", "4", "key", "c", "x", "question", "p", "period");
    await_title("step 1, paused");

    const outcome run = close_window();
    const json_t *result = json_result(run);
    cr_expect_eq(json_field(result, "steps"), 1);
    cr_expect_eq(json_field(result, "chosen"), 1);
    cr_expect_eq(json_field(result, "width"), 400);
    expect_text(run.messages, "180, 0], target: [0, 0, 0], distance: 7.04,");
    expect_text(run.messages, "colour: radius, cut: {normal: [-1, 0, 0]");
    cr_expect_str_eq(json_string_value(json_object_get(result, "rasteriser")), rasteriser);
}

Test(view_window, keys_and_the_mouse_pause_step_orbit_pick_resize_and_close) {
    use_the_controls("opengl");
}

Test(view_window, so_they_do_where_opencl_draws) {
    use_the_controls("opencl");
}

// Eleven frames, so that the middle of the time line is frame 5.
Test(view_window, a_recording_plays_to_its_end_and_keys_and_the_mouse_scrub_it) {
    const char *text = "";
    for (int i = 0; i <= 10; i++)
        text = formatted("%s1\nx y z r\n%d 0 0 1\n", text, i);
    program = start_program(ARGUMENTS("view", write_file("a.xyz", text), "--size", "300x200", "--json"), NULL);
    await_title("frame 10, paused");
    XDOTOOL("windowmove", formatted("%lu", shown), "0", "0", "mousemove", "150", "100", "key", "Left", "comma");
    await_title("frame 8, paused");
    XDOTOOL("key", "Home", "Right", "Up");
    await_title("frame 2, paused");
    XDOTOOL("mousemove", "150", "195", "mousedown", "1");
    await_title("frame 5, paused");
    XDOTOOL("mousemove", "0", "50", "mouseup", "1");
    await_title("frame 0, paused");
    XDOTOOL("key", "space");
    await_title("frame 10, paused");
    cr_expect_eq(json_field(json_result(close_window()), "recorded_frames"), 11);
}

Test(view_window, a_window_shares_its_buffer_through_glx) {
    setenv("LD_PRELOAD", PRILL_SHARING_STAND_IN, 1);
    open_window("opencl", "auto");
    XDOTOOL("click", "1");
    await_title("sphere 1");
    const json_t *result = json_result(close_window());
    cr_expect_str_eq(json_string_value(json_object_get(result, "buffer_path")), "shared");
}
