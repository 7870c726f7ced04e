// Emitters, as plain data that a checkpoint can hold. Their places are in the user's frame.
#ifndef PRILL_MODEL_SOURCES_H
#define PRILL_MODEL_SOURCES_H

#include "physics/motion.h"
#include "prill/fill.h"

enum { MOST_SIEVES = 64 };

typedef struct fill_region {
    prill_region_shape shape;
    box3 bounds;
    double measure;                        // its volume or, in two dimensions, its area
    real3 centre, axis;                    // of a cylinder; the axis has unit length
    double radius, length;                 // likewise
    uint64_t first_corner, triangle_count; // of a mesh, among the model's region_corners
} fill_region;

// How radii are drawn: uniformly between the extremes, unless there are sieves.
typedef struct grading {
    double min_radius, max_radius;
    uint32_t sieves;
    double radii[MOST_SIEVES];
    double passing[MOST_SIEVES]; // the share of the spheres, by number, that are no larger
} grading;

// What a fill or an emitter places, and where.
typedef struct recipe {
    fill_region where;
    grading sizes;
    double random_speed;
    prill_sphere prototype;

    // Each clump is drawn as the sphere of its volume, so `sizes` has the radii of those.
    bool has_clump;
    uint32_t shape;
    double min_size, max_size;
} recipe;

typedef struct emitter {
    recipe makes;
    double rate, mass_rate; // one is zero
    double from, until;     // `until` may be infinite
    double every;           // the time between batches; zero to have it chosen
    uint64_t limit;         // on the number of spheres, or of clumps; zero for none

    bool has_temperature;
    double temperature;

    uint32_t entry; // its place among a scene's `spheres`, from 1; zero if it has none

    // Zero unless its pace has changed since it began: when it last did, and how much was due by then.
    double since, spheres_due, mass_due;

    // All that stepping changes.
    uint64_t emitted; // also numbers the next sphere's random draws
    double emitted_mass;
    uint32_t has_warned;
} emitter;

#endif
