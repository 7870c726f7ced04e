// Between two sieves, mass is spread evenly over the diameter. So the number of spheres goes as its inverse cube.
#include "world/sources/grading.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>

#define GOLDEN_SECTION UINT64_C(0x9E3779B97F4A7C15) // of 2^64

static int finer_first(const void *first, const void *second) {
    return compare_numbers(((const prill_sieve *)first)->diameter, ((const prill_sieve *)second)->diameter);
}

static prill_status check_sieves(const prill_sieve *rows, size_t count, prill_error *error) {
    for (size_t i = 0; i < count; i++) {
        if (i && rows[i].diameter == rows[i - 1].diameter)
            return FAIL(error, PRILL_BAD_INPUT, "the sieve table has the diameter %g twice", rows[i].diameter);
        if (!(rows[i].passing >= (i ? rows[i - 1].passing : 0)))
            return FAIL(error, PRILL_BAD_INPUT,
                        "the sieve table falls to %g at the diameter %g; it must give the share of the mass that "
                        "passes each sieve, which rises with the diameter",
                        rows[i].passing, rows[i].diameter);
    }
    const double all = rows[count - 1].passing;
    if (!(fabs(all - 1) < 1e-3 || fabs(all - 100) < 0.1))
        return FAIL(error, PRILL_BAD_INPUT,
                    "the sieve table ends at %g; it must be cumulative, and reach 1, or 100 in percent, at the largest "
                    "diameter",
                    all);
    return PRILL_OK;
}

// What passes the finest sieve has that sieve's size.
static void count_by_number(const prill_sieve *rows, size_t count, grading *sizes) {
    const double finest = rows[0].diameter;
    double number = rows[0].passing;
    for (size_t i = 0; i < count; i++) {
        const double below = rows[i ? i - 1 : 0].diameter / finest, above = rows[i].diameter / finest;
        if (i)
            number += (rows[i].passing - rows[i - 1].passing) * (above + below) / (2 * pow(above * below, 2));
        sizes->radii[i] = rows[i].diameter / 2;
        sizes->passing[i] = number;
    }
    for (size_t i = 0; i < count; i++)
        sizes->passing[i] /= number;
    sizes->sieves = (uint32_t)count;
    sizes->min_radius = sizes->radii[0];
    sizes->max_radius = sizes->radii[count - 1];
}

static prill_status read_sieves(const prill_sieve *given, size_t count, grading *sizes, prill_error *error) {
    if (count > MOST_SIEVES)
        return FAIL(error, PRILL_BAD_INPUT, "a sieve table has at most %d rows", MOST_SIEVES);
    for (size_t i = 0; i < count; i++)
        if (!isnormal(given[i].diameter) || given[i].diameter < 0)
            return FAIL(error, PRILL_BAD_INPUT, "a sieve's diameter must be positive and finite");
    prill_sieve rows[MOST_SIEVES];
    memcpy(rows, given, count * sizeof *rows);
    qsort(rows, count, sizeof *rows, finer_first);
    TRY(check_sieves(rows, count, error));
    size_t first = 0;
    while (count > 1 && rows[count - 2].passing == rows[count - 1].passing)
        count--;
    while (first + 1 < count && rows[first + 1].passing == 0)
        first++;
    count_by_number(rows + first, count - first, sizes);
    return PRILL_OK;
}

prill_status read_grading(const prill_fill_def *def, grading *sizes, prill_error *error) {
    *sizes = (grading){.min_radius = def->min_radius, .max_radius = def->max_radius};
    if (def->sieve_count)
        return read_sieves(def->sieves, def->sieve_count, sizes, error);
    if (!(def->min_radius > 0 && def->min_radius <= def->max_radius) || isinf(def->max_radius))
        return FAIL(error, PRILL_BAD_INPUT, "a fill's radii must be positive and finite, with the smaller first");
    return PRILL_OK;
}

// The radius below which lie a `share` of the spheres that pass this sieve and not the one before.
static double radius_under(const grading *sizes, uint32_t sieve, double share) {
    if (!sizes->sieves)
        return sizes->min_radius + (sizes->max_radius - sizes->min_radius) * share;
    const double below = sizes->radii[sieve ? sieve - 1 : 0], above = sizes->radii[sieve];
    return least(below / sqrt(1 - share * (1 - pow(below / above, 2))), above);
}

// A few large spheres hold much of a table's mass. So its draws step by the golden section, which covers the table
// evenly with far fewer spheres than chance would need.
double draw_radius(const grading *sizes, random_key key, uint64_t index) {
    if (sizes->min_radius == sizes->max_radius)
        return sizes->min_radius;
    if (!sizes->sieves)
        return radius_under(sizes, 0, random_uniform(key, index).values[0]);
    const uint64_t start = (uint64_t)(random_uniform(key, 0).values[0] * 0x1p64);
    const double share = (double)((start + index * GOLDEN_SECTION) >> 11) * 0x1p-53;
    uint32_t sieve = 0;
    while (sizes->passing[sieve] <= share)
        sieve++;
    const double finer = sieve ? sizes->passing[sieve - 1] : 0;
    return radius_under(sizes, sieve, (share - finer) / (sizes->passing[sieve] - finer));
}

// Simpson's rule is exact for a uniform range, and the rest is integrated in closed form.
double mean_cover(const grading *sizes, uint32_t dimensions) {
    if (!sizes->sieves) {
        const double middle = covered_by(dimensions, (sizes->min_radius + sizes->max_radius) / 2);
        return (covered_by(dimensions, sizes->min_radius) + 4 * middle + covered_by(dimensions, sizes->max_radius)) / 6;
    }
    double mean = sizes->passing[0] * covered_by(dimensions, sizes->radii[0]);
    for (uint32_t sieve = 1; sieve < sizes->sieves; sieve++) {
        const double below = sizes->radii[sieve - 1], above = sizes->radii[sieve];
        const double reduced = below * above / (below + above);
        const double cover = dimensions == 2 ? 2 * M_PI * reduced * below * above * log(above / below) / (above - below)
                                             : 8 * M_PI / 3 * reduced * below * above;
        mean += (sizes->passing[sieve] - sizes->passing[sieve - 1]) * cover;
    }
    return mean;
}
