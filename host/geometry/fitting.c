// Each sphere touches the mesh from inside, and is the one that covers most of what is left. It is chosen among
// candidates at open points of a lattice, and then improved by random steps.
#include "geometry/fitting.h"

#include "base/error.h"
#include "base/random.h"
#include "geometry/box.h"
#include "geometry/lattice.h"

#include <stdlib.h>

enum {
    CANDIDATES = 1024,
    SPHERES_A_ROUND = 128, // for which the same candidates serve
    STEPS_IN_FIRST_ROUND = 160,
    STEPS_LATER = 32,
};

typedef struct candidate {
    prill_member sphere;
    size_t gain; // the open points in it when they were last counted; it can only have fallen
} candidate;

typedef struct fitter {
    const mesh *surface;
    double volume;
    lattice points;
    real3 places[CANDIDATES];
    candidate candidates[CANDIDATES];
    size_t candidate_count;
} fitter;

static candidate inscribed_at(const fitter *work, real3 centre) {
    const prill_member sphere = {centre, mesh_distance(work->surface, centre)};
    return (candidate){sphere, lattice_open_within(&work->points, sphere)};
}

static void draw_candidates(fitter *work) {
    work->candidate_count = lattice_sample(&work->points, work->places, CANDIDATES);
    for (size_t k = 0; k < work->candidate_count; k++)
        work->candidates[k] = inscribed_at(work, work->places[k]);
}

static bool is_better(const candidate *one, const candidate *other) {
    return one->gain != other->gain ? one->gain > other->gain : one->sphere.radius > other->sphere.radius;
}

static candidate best_candidate(fitter *work) {
    candidate best = {0};
    for (candidate *own = work->candidates; own < work->candidates + work->candidate_count; own++) {
        if (!own->gain || !is_better(own, &best))
            continue;
        own->gain = lattice_open_within(&work->points, own->sphere);
        best = is_better(own, &best) ? *own : best;
    }
    return best;
}

// No step leaves the sphere, so none leaves the mesh.
static prill_member improved(const fitter *work, candidate best, size_t number) {
    double stride = 0.5; // in radii
    for (uint64_t k = 0; k < (number < SPHERES_A_ROUND ? STEPS_IN_FIRST_ROUND : STEPS_LATER); k++) {
        const random_draw draw = random_normal((random_key){.stream = number, .purpose = 1}, k);
        const real3 step =
            scale3(unit3(make3(draw.values[0], draw.values[1], draw.values[2])), stride * best.sphere.radius);
        const candidate tried = inscribed_at(work, add3(best.sphere.centre, step));
        const bool gains = is_better(&tried, &best);
        stride = gains ? least(1.4 * stride, 0.9) : 0.94 * stride;
        best = gains ? tried : best;
    }
    return best.sphere;
}

// A lattice that is shifted anew finds what the spheres so far have left between the points of the last.
static prill_status lay_points(fitter *work, const prill_member *members, size_t count, prill_error *error) {
    const random_draw draw = random_uniform((random_key){.purpose = 2}, count);
    TRY(lattice_lay(&work->points, work->surface, work->volume, make3(draw.values[0], draw.values[1], draw.values[2]),
                    error));
    for (size_t i = 0; i < count; i++)
        lattice_cover(&work->points, members[i]);
    return PRILL_OK;
}

static prill_status fit(fitter *work, prill_member *members, size_t *count, prill_error *error) {
    const size_t wanted = *count;
    for (*count = 0; *count < wanted; ++*count) {
        candidate best = *count % SPHERES_A_ROUND ? best_candidate(work) : (candidate){0};
        if (!best.gain) {
            if (!work->points.open)
                TRY(lay_points(work, members, *count, error));
            draw_candidates(work);
            best = best_candidate(work);
        }
        if (!best.gain)
            break;
        members[*count] = improved(work, best, *count);
        lattice_cover(&work->points, members[*count]);
    }
    return *count ? PRILL_OK : FAIL(error, PRILL_BAD_INPUT, "the mesh is too thin to fit spheres inside it");
}

prill_status fit_spheres(const mesh *surface, double volume, prill_member *members, size_t *count, prill_error *error) {
    fitter *work;
    TRY(ALLOCATE(work, 1, error));
    work->surface = surface;
    work->volume = volume;
    const prill_status status = fit(work, members, count, error);
    free(work->points.open_before);
    free(work);
    return status;
}

prill_status measure_coverage(const mesh *surface, double volume, const prill_member *members, size_t count,
                              double *share, prill_error *error) {
    lattice points = {0};
    TRY(lattice_lay(&points, surface, volume, make3(0.5, 0.5, 0.5), error));
    const size_t inside = points.open;
    for (size_t i = 0; i < count; i++)
        lattice_cover(&points, members[i]);
    *share = ratio((double)(inside - points.open), (double)inside);
    free(points.open_before);
    return PRILL_OK;
}
