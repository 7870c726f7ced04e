// The render workload: the spheres of `pile`, packed and drawn as a window's draft is.
#include "bench/trial.h"

#ifndef PRILL_HAS_VIEWER
prill_status measure_drawing(const trial *asked, bench_result *result, prill_error *error) {
    (void)asked, (void)error;
    SET_TEXT(result->note, "this prill was built without the viewer");
    return PRILL_OK;
}
#else

#include "viewer/drawing/offscreen.h"
#include "viewer/viewer.h"

enum { WIDTH = 1920, HEIGHT = 1080, RAYS_ACROSS = 6 };

static prill_status repeat_frames(void *subject, uint64_t times, prill_error *error) {
    viewer *shown = subject;
    for (; times; times--) {
        shown->is_packed = false;
        TRY(viewer_draw(shown, true, NULL, 0, error));
        glFinish();
    }
    return PRILL_OK;
}

// The id of the first sphere behind a pixel, or zero.
static uint32_t cast_ray(const viewer *shown, int x, int y) {
    const model *world = world_model(shown->world);
    const real3 start = viewer_point(shown, x + 0.5, y + 0.5, 0), from = subtract3(start, world->origin);
    const real3 way = unit3(subtract3(viewer_point(shown, x + 0.5, y + 0.5, shown->lens.far), start));
    double nearest = INFINITY;
    uint32_t id = 0;
    for (const prill_sphere *each = world->spheres.items; each < world->spheres.items + world->spheres.count; each++) {
        const real3 centre = subtract3(each->position, from);
        const double ahead = dot3(centre, way);
        const double inside = each->radius * each->radius + ahead * ahead - dot3(centre, centre);
        if (inside > 0 && ahead - sqrt(inside) < nearest) {
            nearest = ahead - sqrt(inside);
            id = each->id;
        }
    }
    return id;
}

// The rays cover the middle of the picture, where the spheres are. One on an outline may go either way.
static prill_status check_picture(const viewer *shown, bench_result *result, prill_error *error) {
    double wrong = 0, hits = 0;
    for (int ray = 0; ray < RAYS_ACROSS * RAYS_ACROSS; ray++) {
        const int x = WIDTH / 2 + 37 * (ray % RAYS_ACROSS - RAYS_ACROSS / 2);
        const int y = HEIGHT / 2 + 23 * (ray / RAYS_ACROSS - RAYS_ACROSS / 2);
        uint32_t drawn;
        double depth;
        TRY(viewer_pick(shown, x, y, &drawn, &depth, error));
        const uint32_t right = cast_ray(shown, x, y);
        hits += right != 0;
        wrong += drawn != right;
    }
    result_check(result, "the share of pixels that show another sphere than their ray hits", wrong / hits, 0.1);
    return PRILL_OK;
}

static prill_status draw(const trial *asked, viewer *shown, bench_result *result, prill_error *error) {
    const size_t count = world_model(shown->world)->spheres.count;
    if (!world_backend(shown->world)->device)
        return time_reference(asked, repeat_frames, shown, count, result, error);
    TRY(time_samples(asked, repeat_frames, shown, 1, (double)count, &result->rate, error));
    result->spheres = count;
    SET_TEXT(result->note, "%.3g frames a second, drawn by %s, on %s", result->rate.overall / (double)count,
             viewer_way(shown),
             shown->raster.is_opencl ? shown->raster.opencl.owner->info.name : (const char *)glGetString(GL_RENDERER));
    return check_picture(shown, result, error);
}

static prill_status draw_from(const trial *asked, prill_backend kind, bench_result *result, prill_error *error) {
    offscreen hidden;
    if (offscreen_open(&hidden, error) != PRILL_OK) {
        offscreen_close(&hidden);
        SET_TEXT(result->note, "%.500s", error->message);
        return PRILL_OK;
    }
    view_settings view = default_view();
    view.shows_walls = view.shows_text = false;
    view.samples = 1; // as in a draft, for the choice of the rasteriser
    view.colouring = BY_RADIUS;
    scene pile = {0};
    viewer shown = {0};
    prill_status status = load_workload(asked, "pile", kind, asked->spheres, &pile, error);
    if (status == PRILL_OK)
        status = viewer_open(&shown, pile.world, &view, (picture_size){WIDTH, HEIGHT}, (drawing_wishes){0}, error);
    if (status == PRILL_OK)
        status = draw(asked, &shown, result, error);
    viewer_close(&shown);
    scene_release(&pile);
    offscreen_close(&hidden);
    return status;
}

// Pixels cost as well as spheres, so here the reference draws the whole size. It uses no OpenCL, even to draw.
prill_status measure_drawing(const trial *asked, bench_result *result, prill_error *error) {
    TRY(draw_from(asked, PRILL_BACKEND_REFERENCE, result, error));
    return draw_from(asked, PRILL_BACKEND_OPENCL, result, error);
}
#endif
