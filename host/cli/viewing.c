#include "cli/viewing.h"

#include "base/clock.h"
#include "cli/interrupt.h"
#include "cli/playback.h"
#include "cli/progress.h"
#include "cli/stepping.h"
#include "cli/summary.h"
#include "io/formats/formats.h"
#include "io/text/output.h"
#include "io/text/spelling.h"
#include "viewer/drawing/offscreen.h"
#include "viewer/picture_file.h"
#include "viewer/video.h"
#include "viewer/window/session.h"

#include <stdlib.h>

enum { GREATEST_SIDE = 16384, USUAL_FRAMES = 240, MOST_FRAMES = 1000000 };

typedef struct viewing {
    const options *given;
    drawing_wishes wishes;
    loaded_scene loaded;
    playback played;
    viewer shown;
    unsigned char *pixels;
    uint64_t frames;
    double drawing_seconds; // after the first frame, which includes the driver's own compiling
} viewing;

static bool is_headless(const options *given) {
    return given->screenshot || given->video;
}

static bool is_film(const options *given) {
    return given->video || !given->screenshot;
}

static prill_status parse_size(const options *given, picture_size *size, prill_error *error) {
    const char *text = given->size ? given->size : is_headless(given) ? "1920x1080" : "1280x720";
    char *end;
    const long width = strtol(text, &end, 10), height = *end == 'x' ? strtol(end + 1, &end, 10) : 0;
    if (*end || width < 1 || height < 1 || width > GREATEST_SIDE || height > GREATEST_SIDE)
        return FAIL(error, PRILL_BAD_INPUT, "--size must be like 1920x1080, with sides from 1 to %d, not \"%s\"",
                    GREATEST_SIDE, text);
    *size = (picture_size){(int)width, (int)height};
    return PRILL_OK;
}

// Counts through the words, of which the first is the default; if none fits, it gives `count`.
static unsigned word_number(const char *given, const char *const *words, unsigned count) {
    unsigned number = 0;
    while (given && number < count && !same_letters(given, words[number]))
        number++;
    return number;
}

static prill_status parse_wishes(const options *given, drawing_wishes *wishes, prill_error *error) {
    static const char *const sharings[] = {[SHARING_AUTO] = "auto", [SHARING_ON] = "on", [SHARING_OFF] = "off"};
    static const char *const rasterisers[] = {
        [RASTERISER_AUTO] = "auto", [RASTERISER_OPENCL] = "opencl", [RASTERISER_OPENGL] = "opengl"};
    *wishes = (drawing_wishes){.sharing = word_number(given->sharing, sharings, COUNT_OF(sharings)),
                               .rasteriser = word_number(given->rasteriser, rasterisers, COUNT_OF(rasterisers)),
                               .device = given->device,
                               .lanes = isnan(given->lanes) ? 0 : (uint32_t)given->lanes};
    if (wishes->sharing == COUNT_OF(sharings))
        return FAIL(error, PRILL_BAD_INPUT, "--sharing must be on, off or auto, not \"%s\"", given->sharing);
    if (wishes->rasteriser == COUNT_OF(rasterisers))
        return FAIL(error, PRILL_BAD_INPUT, "--rasteriser must be opencl, opengl or auto, not \"%s\"",
                    given->rasteriser);
    if (wishes->sharing == SHARING_ON && wishes->rasteriser == RASTERISER_OPENCL)
        return FAIL(error, PRILL_BAD_INPUT,
                    "--rasteriser opencl gives OpenGL no spheres, so --sharing on has none to share");
    return PRILL_OK;
}

static bool has_extension(const char *path, const char *extension) {
    return extension && same_letters(path_extension(path), extension);
}

// `other` is a second extension that will do, or null.
static prill_status check_file(const char *path, const char *option, const char *extension, const char *other,
                               prill_error *error) {
    if (path && !has_extension(path, extension) && !has_extension(path, other))
        return FAIL(error, PRILL_BAD_INPUT, "--%s writes a .%s file, %s%s%snot \"%s\"", option, extension,
                    other ? "or a ." : "", other ? other : "", other ? " file, " : "", path);
    return path ? output_check(path, error) : PRILL_OK;
}

// A screenshot with no end in the options shows the start, and a window with none at all runs on.
static prill_status find_end(const viewing *self, uint64_t *last, prill_error *error) {
    const options *given = self->given;
    const scene *contents = &self->loaded.contents;
    const bool is_given = !isnan(given->steps) || !isnan(given->time);
    const bool scene_ends = scene_has_end(contents) && viewer_can_step(&self->shown);
    *last = is_given || given->screenshot ? 0 : UINT64_MAX;
    if (given->video || given->steps > 0 || given->time > 0 || (*last && scene_ends))
        return find_last_step(contents, given, last, error);
    return PRILL_OK;
}

static prill_status capture(viewing *self, prill_error *error) {
    const double began = clock_seconds();
    TRY(viewer_capture(&self->shown, self->pixels, error));
    self->drawing_seconds += self->frames++ ? clock_seconds() - began : 0;
    return PRILL_OK;
}

static prill_status step_viewer(void *shown, uint64_t steps, prill_error *error) {
    return viewer_step(shown, steps, error);
}

// The first frame is the start, and the last is the end. Each place is a step, or a frame of a recording.
static prill_status film(viewing *self, video *encoder, uint64_t last, prill_error *error) {
    viewer *shown = &self->shown;
    const uint64_t first = shown->played ? 0 : world_steps(shown->world), span = last > first ? last - first : 0;
    const double usual = least((double)span + 1, shown->played ? MOST_FRAMES : USUAL_FRAMES);
    const double frames = isnan(self->given->frames) ? usual : self->given->frames, began = clock_seconds();
    for (uint64_t frame = 0; frame < (uint64_t)frames; frame++) {
        const uint64_t done = (uint64_t)round((double)span * (frames > 1 ? (double)frame / (frames - 1) : 1));
        TRY(shown->played ? viewer_seek(shown, done, error)
                          : viewer_step(shown, first + done - world_steps(shown->world), error));
        TRY(capture(self, error));
        progress_erase();
        print_new_warnings(&self->loaded);
        if (interrupt_exit_code())
            return FAIL(error, PRILL_SYSTEM_FAILURE, "interrupted at frame %d of %.0f", (int)frame + 1, frames);
        TRY(video_add(encoder, self->pixels, error));
        if (done < span)
            progress_draw(first + done, last, (double)(done + 1) / (clock_seconds() - began));
    }
    return PRILL_OK;
}

static prill_status write_video(viewing *self, uint64_t last, prill_error *error) {
    output file;
    video encoder = {0};
    prill_status status = output_open(&file, self->given->video, error);
    if (status == PRILL_OK)
        status = video_open(&encoder, file.draft ? file.draft : file.name, self->shown.size, error);
    if (status == PRILL_OK)
        status = film(self, &encoder, last, error);
    progress_erase();
    return output_close(&file, video_close(&encoder, status, error), error);
}

static prill_status write_screenshot(const viewing *self, prill_error *error) {
    output file;
    prill_status status = output_open(&file, self->given->screenshot, error);
    if (status == PRILL_OK && has_extension(self->given->screenshot, "ppm"))
        ppm_write(file.stream, self->shown.size, self->pixels);
    else if (status == PRILL_OK)
        status = png_write(file.stream, self->shown.size, self->pixels, error);
    return output_close(&file, status, error);
}

static prill_status record(viewing *self, uint64_t last, prill_error *error) {
    TRY(ALLOCATE(self->pixels, 3 * (size_t)self->shown.size.width * (size_t)self->shown.size.height, error));
    if (self->given->video) {
        if (!self->shown.played)
            TRY(foresee_last_step(&self->loaded, &last, error));
        TRY(write_video(self, last, error));
    } else {
        TRY(self->shown.played ? viewer_seek(&self->shown, last, error)
                               : step_until(&self->loaded, last, step_viewer, &self->shown, error));
        TRY(capture(self, error));
    }
    return self->given->screenshot ? write_screenshot(self, error) : PRILL_OK;
}

static prill_status explore(viewing *self, window *screen, uint64_t last, prill_error *error) {
    session live;
    prill_status status = session_begin(&live, &self->shown, screen, last, error);
    while (status == PRILL_OK && !live.is_over && !interrupt_exit_code()) {
        status = session_frame(&live, error);
        print_new_warnings(&self->loaded);
        if (live.wants_description)
            fprintf(stderr, "--set 'view=%s'\n", viewer_describe(&self->shown).text);
        live.wants_description = false;
    }
    session_release(&live);
    return status;
}

static json_t *unstepped_as_json(const viewer *shown) {
    const timeline *played = shown->played;
    json_t *result = json_with_count(json_object(), "spheres", shown->summary.count);
    if (!played)
        return result;
    result = json_with_count(result, "frame", played->index);
    result = json_with_count(result, "recorded_frames", played->count);
    result =
        json_with_field(result, "steps", isnan(played->step) ? json_null() : json_integer((json_int_t)played->step));
    return json_with_number(result, "time", played->time);
}

static prill_status report(viewing *self, prill_error *error) {
    const viewer *shown = &self->shown;
    prill_stats stats = {.size = sizeof stats};
    if (viewer_can_step(shown))
        TRY(prill_world_stats(shown->world, &stats, error));
    json_t *result = viewer_can_step(shown) ? summary_as_json(shown->world, &stats) : unstepped_as_json(shown);
    const bool is_shared = shown->source.is_shared;
    result = json_with_field(result, "buffer_path", json_string(is_shared ? "shared" : "copy"));
    result = json_with_field(result, "why_not_shared",
                             is_shared ? json_null() : json_from_text(shown->source.obstacle.message));
    const bool is_opencl = shown->raster.is_opencl;
    result = json_with_field(result, "rasteriser", json_string(is_opencl ? "opencl" : "opengl"));
    result = json_with_field(result, "why_not_opencl",
                             is_opencl ? json_null() : json_from_text(shown->raster.obstacle.message));
    result = json_with_field(result, "renderer", json_from_text((const char *)glGetString(GL_RENDERER)));
    result = json_with_count(result, "width", (uint64_t)shown->size.width);
    result = json_with_count(result, "height", (uint64_t)shown->size.height);
    result = json_with_count(result, "frames", self->frames);
    result = json_with_number(result, "frames_per_second",
                              self->frames > 1 ? (double)(self->frames - 1) / self->drawing_seconds : NAN);
    result = json_with_number(result, "chosen", shown->chosen_id ? (double)shown->chosen_id : NAN);
    return json_print(json_with_field(result, "view", json_from_text(viewer_describe(shown).text)), error);
}

static prill_status open_simulation(viewing *self, picture_size size, uint64_t *last, prill_error *error) {
    const scene *contents = &self->loaded.contents;
    TRY(viewer_open(&self->shown, contents->world, contents->view, size, self->wishes, error));
    self->shown.will_move = viewer_can_step(&self->shown) && is_film(self->given);
    if (viewer_can_step(&self->shown) && contents->output.every > 0)
        self->shown.meter.interval =
            (uint64_t)clamped(step_at(contents->output.every, world_model(contents->world)->dt), 1, GREATEST_WHOLE);
    return find_end(self, last, error);
}

// A window may go to any frame, and plays from the first unless the options choose one.
static prill_status open_recording(viewing *self, picture_size size, uint64_t *last, prill_error *error) {
    playback *played = &self->played;
    const bool has_window = !is_headless(self->given);
    TRY(playback_choose(played, self->given, &self->loaded.contents, error));
    *last = has_window ? played->source.count - 1 : played->chosen;
    TRY(playback_show(played, &self->loaded.contents, *last, is_film(self->given), size, self->wishes, &self->shown,
                      error));
    self->shown.view.is_paused = played->is_chosen;
    played->line.is_drawn = has_window;
    return has_window ? viewer_seek(&self->shown, played->is_chosen ? played->chosen : 0, error) : PRILL_OK;
}

// `screen` is null for a picture or a video.
static prill_status show(viewing *self, window *screen, picture_size size, prill_error *error) {
    uint64_t last;
    TRY(self->played.is_wanted ? open_recording(self, size, &last, error) : open_simulation(self, size, &last, error));
    print_new_warnings(&self->loaded);
    interrupt_later();
    TRY(screen ? explore(self, screen, last, error) : record(self, last, error));
    for (size_t i = 0; viewer_lack(&self->shown, i); i++)
        fprintf(stderr, "prill: warning: %s\n", viewer_lack(&self->shown, i));
    return self->given->json && !interrupt_exit_code() ? report(self, error) : PRILL_OK;
}

// An OpenCL context that shares with OpenGL must go first, so the world goes before the OpenGL context does.
static prill_status show_in_context(viewing *self, picture_size size, prill_error *error) {
    const options *given = self->given;
    offscreen hidden;
    window screen;
    prill_status status = is_headless(given) ? offscreen_open(&hidden, error) : window_open(&screen, size, error);
    if (status == PRILL_OK)
        status = show(self, is_headless(given) ? NULL : &screen, size, error);
    free(self->pixels);
    viewer_close(&self->shown);
    unload_scene(&self->loaded);
    if (is_headless(given))
        offscreen_close(&hidden);
    else
        window_close(&screen);
    return status;
}

static prill_status load_and_show(viewing *self, picture_size size, prill_error *error) {
    options setting;
    TRY(playback_open(&self->played, self->given, &setting, error));
    TRY(load_scene(&setting, &self->loaded, error));
    return show_in_context(self, size, error);
}

// What can be refused is refused before the scene is read.
prill_status view_scene(const options *given, prill_error *error) {
    picture_size size;
    drawing_wishes wishes;
    TRY(check_end(given, error));
    TRY(parse_size(given, &size, error));
    TRY(parse_wishes(given, &wishes, error));
    if (!isnan(given->frames) && (!given->video || given->frames < 1 || given->frames > MOST_FRAMES))
        return FAIL(error, PRILL_BAD_INPUT, "--frames goes with --video, and must be from 1 to %d", MOST_FRAMES);
    TRY(check_file(given->screenshot, "screenshot", "png", "ppm", error));
    TRY(check_file(given->video, "video", "mp4", NULL, error));
    viewing self = {.given = given, .wishes = wishes};
    const prill_status status = load_and_show(&self, size, error);
    unload_scene(&self.loaded);
    playback_close(&self.played);
    return status;
}
