// A sphere's path through the step. After an impact, the new path is extrapolated back to the start of the step, so
// that all paths share one origin of time. Impacts change paths and leave the state alone.
#ifndef PRILL_IMPULSE_PATHS_H
#define PRILL_IMPULSE_PATHS_H

#include "core/state.h"
#include "physics/sphere.h"

typedef struct {
    real3 position, remainder, velocity, acceleration;
    real reach, time, radius;
    word traits;
} path;

FORMULA path path_from(real8 sweep, real8 detail) {
    const path made = {sweep.first.xyz, detail.first.xyz, sweep.second.xyz, detail.second.xyz,
                       sweep.first.w,   sweep.second.w,   detail.first.w,   as_word(detail.second.w)};
    return made;
}

FORMULA path choose_path(mask condition, path one, path other) {
    const path made = {choose3(condition, one.position, other.position),
                       choose3(condition, one.remainder, other.remainder),
                       choose3(condition, one.velocity, other.velocity),
                       choose3(condition, one.acceleration, other.acceleration),
                       condition ? one.reach : other.reach,
                       condition ? one.time : other.time,
                       condition ? one.radius : other.radius,
                       condition ? one.traits : other.traits};
    return made;
}

FORMULA pair_lanes sweep_of(path own) {
    return to_pairs(own.position, own.reach, own.velocity, own.time);
}

FORMULA pair_lanes detail_of(path own) {
    return to_pairs(own.remainder, own.radius, own.acceleration, as_real(own.traits));
}

FORMULA path gather_paths(const world *w, word spheres) {
    return path_from(gather_pairs(path_pairs(w, PATH_SWEEP), spheres),
                     gather_pairs(path_pairs(w, PATH_DETAIL), spheres));
}

// A GPU reads a path again from its cache, where holding it would take a fifth of its registers.
FORMULA path read_again(const world *w, word spheres, path held) {
    return LANES == 1 ? gather_paths(w, spheres) : held;
}

FORMULA path load_paths(const world *w, uint first) {
    return path_from(load_pairs(path_pairs(w, PATH_SWEEP), first), load_pairs(path_pairs(w, PATH_DETAIL), first));
}

// The quick tests ignore the positions' remainders, so the reach is widened by the error that this can cause. Each
// sphere of a pair reaches half way across a bridge.
FORMULA real reach_along(const world *w, path own) {
    const real dry = reach_of(own.radius, length3(own.acceleration), w->set.dt) + rounding_at(w, own.position);
    return w->set.is_wet ? dry + 0.5f * w->set.bridge_reach : dry;
}

// A sphere that carries a load is held up by it, and is taken not to accelerate until the contacts are solved.
FORMULA real3 free_acceleration(path own) {
    return choose3(has_trait(own.traits, LOADED), zero3(), own.acceleration);
}

FORMULA real3 separation_of(const world *w, path own, path other) {
    return separation_between(w, own.position, other.position, subtract3(own.remainder, other.remainder));
}

FORMULA pairing pairing_from(const world *w, path own, path other, real3 separation) {
    const real pull_squared =
        greatest(dot3(own.acceleration, own.acceleration), dot3(other.acceleration, other.acceleration));
    const pairing pair = {{separation, subtract3(own.velocity, other.velocity),
                           subtract3(free_acceleration(own), free_acceleration(other))},
                          greatest(own.time, other.time),
                          own.radius + other.radius,
                          smaller_radius(own.radius, other.radius),
                          sqrt(pull_squared),
                          own.acceleration,
                          other.acceleration,
                          surface_between(w, own.traits, other.traits).x < (is_hurried(w) ? NEVER : NEARLY_ELASTIC),
                          has_trait(own.traits | other.traits, LOADED | CROWDED),
                          has_trait(own.traits | other.traits, PILED),
                          has_trait(own.traits, LOADED | FIXED) & has_trait(other.traits, LOADED | FIXED) &
                              (other.radius > REAL(0.0)),
                          REAL(0.0)};
    return pair;
}

FORMULA real3 image_velocity_of(const world *w, path own, path other) {
    return image_velocity_in(w, subtract3(own.position, other.position));
}

// Both spheres must reach the same bits, so the image's velocity is taken from the difference of theirs.
FORMULA pairing with_image_velocity(const world *w, pairing pair, real3 velocity) {
    if (w->set.deforms)
        pair.relative.velocity = subtract3(pair.relative.velocity, velocity);
    return pair;
}

FORMULA pairing pair_spheres(const world *w, path own, path other) {
    return with_image_velocity(w, pairing_from(w, own, other, separation_of(w, own, other)),
                               image_velocity_of(w, own, other));
}

FORMULA mask leaves_ball(const world *w, path own, real3 centre, real radius) {
    const real3 start = nearest_in(w, subtract3(own.position, centre));
    const real3 end = add_scaled3(start, own.velocity, w->set.dt);
    const real room = radius - own.reach - cell_slack(w);
    return (room < REAL(0.0)) | (greatest(dot3(start, start), dot3(end, end)) > room * room);
}

// Lists cover a path that stays within its anchor's ball. Any other is a stray, and is queued for link_strays.
FORMULA void queue_strays(const world *w, uint round, mask changed, word spheres, path own, real4 anchor) {
    const mask strays = changed & leaves_ball(w, own, anchor.xyz, anchor.w);
    if (!any_lane(strays))
        return;
    const uint lanes = lane_bits(strays);
    uint place = strays_before(w, round) + atomic_add(&w->control->strays[round], popcount(lanes));
    const real3 half_travel = scale3(own.velocity, 0.5f * w->set.dt);
    const real3 middle = add3(own.position, half_travel);
    const record_lanes balls = to_records(middle, own.reach + 2.0f * cell_slack(w) + 1.000001f * length3(half_travel) +
                                                      0x1p-22f * length3(middle));
    const word_lanes sphere = {spheres};
    FOR_LANES (lane, lanes) {
        if (place < w->set.stray_capacity) {
            w->strays[place] = sphere.lane[lane];
            w->stray_balls[place] = balls.lane[lane];
        }
        place++;
    }
}

#endif
