#include "world/sources/packing_lattice.h"

enum { COUNTS_TRIED = 40, PITCH_HALVINGS = 20, MAX_PLANES = 1 << 28 };

struct lattice_pattern {
    unsigned repeat[3]; // in planes
    unsigned count;
    unsigned sites[4][3];
};

// Stretched suitably, each is a closest packing. Which holds the most depends on how the layers fall in the box.
static const lattice_pattern patterns[] = {
    {{2, 2, 2}, 4, {{0, 0, 0}, {1, 1, 0}, {1, 0, 1}, {0, 1, 1}}}, // face-centred
    {{2, 2, 2}, 2, {{0, 0, 0}, {1, 1, 1}}},                       // body-centred
    {{2, 6, 2}, 4, {{0, 0, 0}, {1, 3, 0}, {1, 1, 1}, {0, 4, 1}}}, // hexagonal, turned three ways
    {{6, 2, 2}, 4, {{0, 0, 0}, {3, 1, 0}, {1, 1, 1}, {4, 0, 1}}},
    {{2, 2, 6}, 4, {{0, 0, 0}, {1, 0, 3}, {1, 1, 1}, {0, 1, 4}}},
};

// The length over which sites may spread.
static double span(const fill_box *box, int axis, double pitch) {
    return box->wraps[axis] ? box->size[axis] : greatest(box->size[axis] - pitch, 0);
}

// A lone plane has no neighbour to be near.
static double spacing(const lattice *grid, const fill_box *box, int axis) {
    if (grid->planes[axis] == 1)
        return INFINITY;
    return span(box, axis, grid->pitch) / (double)(grid->planes[axis] - !box->wraps[axis]);
}

// The most planes, at most `wanted`, that let the pattern join up across a periodic face.
static uint64_t allowed_planes(const lattice *grid, const fill_box *box, int axis, uint64_t wanted) {
    const uint64_t planes = box->wraps[axis] ? wanted - wanted % grid->pattern->repeat[axis] : wanted;
    return planes ? planes : 1;
}

static uint64_t most_planes(const lattice *grid, const fill_box *box, int axis, double least_spacing) {
    const double gaps = least(span(box, axis, grid->pitch) / least_spacing, MAX_PLANES);
    return allowed_planes(grid, box, axis, (uint64_t)gaps + !box->wraps[axis]);
}

static unsigned planes_apart(const lattice_pattern *pattern, unsigned first, unsigned second, int axis) {
    const unsigned repeat = pattern->repeat[axis];
    const unsigned forward = (pattern->sites[first][axis] + repeat - pattern->sites[second][axis]) % repeat;
    return 2 * forward > repeat ? repeat - forward : forward;
}

// How close the planes across z may be, given those across x and y. Zero if sites in one plane are already too close.
static double least_layer_spacing(const lattice *grid, const fill_box *box) {
    const lattice_pattern *pattern = grid->pattern;
    const double spacings[2] = {spacing(grid, box, 0) / grid->pitch, spacing(grid, box, 1) / grid->pitch};
    double needed = 1.0 / pattern->repeat[2];
    for (unsigned first = 0; first < pattern->count; first++)
        for (unsigned second = 0; second < first; second++) {
            double lacking = 1;
            for (int axis = 0; axis < 2; axis++) {
                const unsigned apart = planes_apart(pattern, first, second, axis);
                lacking -= apart ? apart * apart * spacings[axis] * spacings[axis] : 0;
            }
            const unsigned layers = planes_apart(pattern, first, second, 2);
            if (lacking > 0 && !layers)
                return 0;
            if (lacking > 0)
                needed = greatest(needed, sqrt(lacking) / layers);
        }
    return needed * grid->pitch;
}

static double count_sites(const lattice *grid) {
    double total = 0;
    for (unsigned site = 0; site < grid->pattern->count; site++) {
        double copies = 1;
        for (int axis = 0; axis < 3; axis++) {
            const unsigned repeat = grid->pattern->repeat[axis];
            const uint64_t along_axis = (grid->planes[axis] + repeat - 1 - grid->pattern->sites[site][axis]) / repeat;
            copies *= (double)along_axis;
        }
        total += copies;
    }
    return total;
}

static void try_pattern(const fill_box *box, lattice trial, lattice *best) {
    const uint64_t most_x = most_planes(&trial, box, 0, trial.pitch / trial.pattern->repeat[0]);
    const uint64_t most_y = most_planes(&trial, box, 1, trial.pitch / trial.pattern->repeat[1]);
    for (uint64_t fewer_x = 0; fewer_x < most_x; fewer_x += 1 + most_x / COUNTS_TRIED)
        for (uint64_t fewer_y = 0; fewer_y < most_y; fewer_y += 1 + most_y / COUNTS_TRIED) {
            trial.planes[0] = allowed_planes(&trial, box, 0, most_x - fewer_x);
            trial.planes[1] = allowed_planes(&trial, box, 1, most_y - fewer_y);
            const double layer_spacing = least_layer_spacing(&trial, box);
            if (layer_spacing == 0)
                continue;
            trial.planes[2] = most_planes(&trial, box, 2, layer_spacing);
            trial.sites = count_sites(&trial);
            if (trial.sites > best->sites)
                *best = trial;
        }
}

static lattice fullest_lattice(const fill_box *box, double pitch) {
    lattice best = {.pattern = patterns, .planes = {1, 1, 1}, .pitch = pitch, .sites = 1};
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        try_pattern(box, (lattice){.pattern = &patterns[i], .pitch = pitch}, &best);
    return best;
}

lattice lattice_fit(const fill_box *box, double diameter, double sites) {
    lattice best = fullest_lattice(box, diameter);
    double too_wide = greatest(greatest(box->size[0], box->size[1]), greatest(box->size[2], diameter));
    for (int i = 0; i < PITCH_HALVINGS && best.sites >= sites; i++) {
        const lattice trial = fullest_lattice(box, sqrt(best.pitch) * sqrt(too_wide));
        if (trial.sites >= sites)
            best = trial;
        else
            too_wide = trial.pitch;
    }
    return best;
}

uint64_t lattice_crossings(const lattice *grid) {
    return grid->planes[0] * grid->planes[1] * grid->planes[2];
}

static bool is_site(const lattice_pattern *pattern, const uint64_t planes[3]) {
    const uint64_t x = planes[0] % pattern->repeat[0], y = planes[1] % pattern->repeat[1],
                   z = planes[2] % pattern->repeat[2];
    for (unsigned site = 0; site < pattern->count; site++)
        if (pattern->sites[site][0] == x && pattern->sites[site][1] == y && pattern->sites[site][2] == z)
            return true;
    return false;
}

bool lattice_site(const lattice *grid, const fill_box *box, uint64_t crossing, real3 *site) {
    const uint64_t row = crossing / grid->planes[0];
    const uint64_t planes[3] = {crossing % grid->planes[0], row % grid->planes[1], row / grid->planes[1]};
    if (!is_site(grid->pattern, planes))
        return false;
    for (int axis = 0; axis < 3; axis++) {
        const double from_middle = (double)planes[axis] - 0.5 * (double)(grid->planes[axis] - 1);
        const double offset = grid->planes[axis] > 1 ? from_middle * spacing(grid, box, axis) : 0;
        *component(site, axis) = box->min[axis] + 0.5 * box->size[axis] + offset;
    }
    return true;
}
