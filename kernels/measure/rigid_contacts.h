// A sphere's contacts under the impulse solver. Their forces are the loads that they carried in the last step.
// It reads the partners from their paths, so it runs after begin_paths and link_strays.
#ifndef PRILL_MEASURE_RIGID_CONTACTS_H
#define PRILL_MEASURE_RIGID_CONTACTS_H

#include "measure/pairs.h"
#include "measure/shapes.h"
#include "physics/impact.h"
#include "walls/facets.h"

FORMULA striker striker_in(const world *w, placed_sphere sphere) {
    const striker made = {gather_records(path_plane(w, PATH_SPIN), sphere.slot).xyz, sphere.radius,
                          unless_fixed(sphere.traits, gather_inverse_masses(w, sphere.slot))};
    return made;
}

// The mean force, over the time ahead, of an impact that is about to happen.
FORMULA real3 force_of_impact(const world *w, placed_pair pair, real3 separation, real3 velocity) {
    const real3 with = surface_between(w, pair.own.traits, pair.other.traits);
    const surface between = {with.x, with.y, with.z};
    return divide3(collide(striker_in(w, pair.own), striker_in(w, pair.other), separation, velocity, between).impulse,
                   (real)(w->measuring->ahead));
}

FORMULA void add_pair(const world *w, load_sum *sum, const partners *each, placed_sphere own, path own_path,
                      history_cursor past) {
    const path other_path = gather_paths(w, each->slot);
    const placed_sphere other = {other_path.position, other_path.remainder,      other_path.radius,
                                 other_path.traits,   gather_ids(w, each->slot), each->slot};
    placed_pair pair = pair_of(w, own, other, each->valid);
    const real3 velocity =
        relative_velocity_in(w, subtract3(own.position, other.position), own_path.velocity, other_path.velocity);
    real3 force = zero3();
    coming_impact coming = {(mask)(0), zero3()};
    if (w->measuring->wants_forces) {
        const mask remembers = find_pair_entry(w, pair, &past);
        if (any_lane(remembers))
            force = scale3(recall3(&past, FORCE, remembers), pair.is_turned ? REAL(-1.0) : REAL(1.0));
    }
    const mask is_stretched =
        w->set.is_wet ? !pair_touches(pair) & (dot3(force, pair.separation) < REAL(0.0)) : (mask)(0);
    if (w->measuring->ahead > 0) {
        real pull = greatest(length3(own_path.acceleration), length3(other_path.acceleration));
        if (any_lane(is_stretched))
            pull += is_stretched
                        ? length3(force) * (striker_in(w, own).inverse_mass + striker_in(w, other).inverse_mass)
                        : REAL(0.0);
        coming = foreseen_impact(pair.separation, velocity, own.radius + other.radius,
                                 impact_threshold(pull, w->set.dt), w->measuring->ahead);
    }
    const mask is_borne = pair_touches(pair) | is_nonzero(force);
    const mask strikes = pair.exists & coming.happens & (!is_borne | is_stretched);
    pair.exists &= (is_borne | strikes) & !is_repeated(w, each, is_borne | strikes);
    count_pair(sum, pair);
    if (!w->measuring->wants_forces || !any_lane(pair.exists))
        return;
    real3 normal = normal_of_pair(w, pair, velocity);
    if (any_lane(strikes & is_stretched))
        add_force(sum, pair.exists & strikes & is_stretched, is_borne, normal, arm_of_pair(pair), force);
    if (any_lane(strikes)) {
        normal = choose3(strikes, divide3(coming.separation, own.radius + other.radius), normal);
        force = choose3(strikes, force_of_impact(w, pair, coming.separation, velocity), force);
    }
    add_force(sum, pair.exists, is_borne & !strikes, normal, strikes ? REAL(1.0) : arm_of_pair(pair), force);
}

FORMULA void add_wall_loads(const world *w, load_sum *sum, history_cursor past) {
    for (skip_to(&past, (word)(FIRST_WALL_KEY), (mask)(-1), HISTORY_STRIDE); any_lane(past.left > 0u);
         next_entry(w, &past)) {
        const mask carries = is_kept(&past, past.left > 0u), is_plain = past.key < FIRST_FACET_KEY;
        if (!any_lane(carries))
            continue;
        const real3 normal =
            choose3(is_plain, gather_planes(w, carries & is_plain, past.key).normal, normal_in_key(past.key));
        add_force(sum, carries, carries, normal, REAL(1.0), recall3(&past, FORCE, carries));
    }
}

// The walls that a sphere touches and puts no load on.
FORMULA word idle_plain_walls(const world *w, placed_sphere own, history_cursor past) {
    word count = 0;
    for (uint index = 0; index < w->set.wall_count; index++) {
        if (shape_number(w, index))
            continue;
        const mask touches = !has_trait(own.traits, FIXED) &
                             (height_above(own.position, own.remainder, plane_at(w, index)) <= own.radius);
        if (any_lane(touches))
            count += one_if(touches & !is_kept(&past, find_entry(w, &past, (word)(FIRST_WALL_KEY + index), touches)));
    }
    return count;
}

FORMULA word idle_facets(const world *w, uint first, placed_sphere own, history_cursor history) {
    word count = 0;
    const travellers who =
        standing_spheres(w, first, own, standing_trip(own.radius, read3(w->state + HOME(first), VELOCITY)));
    for (uint number = 0; any_lane(who.near != 0u) && number < w->set.shape_count; number++) {
        shape_touches met;
        const uint facets = standing_touches(w, number, who, &met);
        for (uint k = 0; k < facets; k++) {
            const mask touches = (met.keys[k] != NONE) & (met.lists[0].slots[k].height <= own.radius);
            history_cursor past = history;
            count += one_if(touches & !find_facet_entry(w, &past, met.keys[k], touches));
        }
    }
    return count;
}

FORMULA void sum_contacts_of(const world *w, uint first, load_sum *sum) {
    const placed_sphere own = placed_block(w, first);
    const path own_path = load_paths(w, first);
    const history_cursor past = history_in(w, own.slot, !has_trait(own.traits, FIXED));
    do {
        for (partners each = partners_of(w, first, !has_trait(own.traits, UNCOUNTED)); next_partner(w, &each);)
            add_pair(w, sum, &each, own, own_path, past);
        if (w->measuring->wants_forces)
            add_wall_loads(w, sum, past);
    } while (needs_another_pass(sum));
    if (w->measuring->wants_loads)
        sum->contacts += idle_plain_walls(w, own, past);
    if (MEETS_SHAPES && w->measuring->wants_loads)
        sum->contacts += idle_facets(w, first, own, past);
}

#endif
