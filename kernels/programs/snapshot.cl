// Packs the engine's state, for drawing or for the user. It is a program of its own, and only reads that state.
#undef LANES
#define LANES 1 // the engine's width comes in the settings, as the size of a slice
#include "drawing/drawn.h"

// A work-item takes a chunk of spheres, then the chunk that lies a whole launch further on. These loops differ between
// work-items, so they need no is_work_item.
#define FOR_SPHERES(sphere, set)                                                                                       \
    for (uint first = get_global_id(0) * set.chunk; first < set.count; first += get_global_size(0) * set.chunk)        \
        for (uint sphere = first; sphere < min(first + set.chunk, set.count); sphere++)

#define SNAPSHOT_PARAMETERS                                                                                            \
    const snapshot_settings set, global const uint *state, global const uint *history, global sphere_mark *marks

FORMULA real3 vector_in(global const uint *home, uint column, uint slice) {
    return make3(as_float(home[column * slice]), as_float(home[(column + 1) * slice]),
                 as_float(home[(column + 2) * slice]));
}

// Between sorts, a sphere may lie a little outside a periodic domain, which starts at zero.
FORMULA float coordinate_of(const snapshot_settings *set, global const uint *home, uint axis) {
    const float leading = as_float(home[(POSITION + axis) * set->slice]), period = set->period[axis];
    const float remainder = as_float(home[(POSITION + 3 + axis) * set->slice]) - set->centre_remainder[axis];
    const float wrapped = period > 0 ? leading - period * floor(leading / period) : leading;
    return (wrapped - set->centre[axis] + remainder) * set->length;
}

FORMULA sphere_reading read_sphere(const snapshot_settings *set, global const uint *home, global const uint *history) {
    const uint slice = set->slice, traits = home[TRAITS * slice];
    sphere_reading sphere = {.id = home[ID * slice], .material = traits & MATERIAL_BITS};
    to_floats(make3(coordinate_of(set, home, 0), coordinate_of(set, home, 1), coordinate_of(set, home, 2)),
              sphere.position);
    to_floats(scale3(vector_in(home, VELOCITY, slice), set->length * set->rate), sphere.velocity);
    to_floats(scale3(vector_in(home, SPIN, slice), set->rate), sphere.spin);
    sphere.radius = as_float(home[RADIUS * slice]) * set->length;
    sphere.mass = traits & FIXED ? 0 : set->mass / as_float(home[INVERSE_MASS * slice]);
    if (set->is_soft) {
        sphere.force = as_float(home[NORMAL_FORCE * slice]);
        sphere.contacts = home[TOUCHING * slice];
    } else if (set->colouring == BY_CONTACTS || set->colouring == BY_FORCE || sphere.id == set->chosen_id) {
        for (uint k = 0; k < home[HISTORY_COUNT * slice]; k++)
            add_contact(&sphere,
                        vector_in(history + home[HISTORY_ROW * slice] + k * set->history_stride, FORCE, slice));
    }
    sphere.force *= set->mass * set->length * set->rate * set->rate;
    return sphere;
}

kernel void pack_snapshot(SNAPSHOT_PARAMETERS, global drawn_sphere *drawn, global snapshot_tally *tallies,
                          global sphere_reading *chosen, global const sphere_value *values) {
    const snapshot_settings own = set;
    const drawn_sphere nothing = {{0}};
    snapshot_tally tally = empty_tally();
    FOR_SPHERES (index, set) {
        global const uint *home = state + HOME_FOR(index, set.slice);
        if (home[TRAITS * set.slice] & REMOVED) {
            drawn[index] = nothing;
            continue;
        }
        const sphere_reading sphere = read_sphere(&own, home, history);
        drawn[index] =
            pack_sphere(&sphere, mark_of(marks, set.mark_count, sphere.id),
                        value_of(values, set.value_count, sphere.id), set.colouring, set.sphere_size, &tally);
        if (sphere.id == set.chosen_id)
            *chosen = sphere;
    }
    tallies[get_global_id(0)] = tally;
}

// Leaves in each work-item's tally the sum of those that lie whole launches further on.
kernel void fold_tallies(global snapshot_tally *tallies, uint folds) {
    const uint own = get_global_id(0), stride = get_global_size(0);
    snapshot_tally sum = tallies[own];
    for (uint other = own + stride; other < folds * stride; other += stride)
        join_tally(&sum, tallies[other]);
    tallies[own] = sum;
}

// A record is a prill_packed_sphere, of prill/opencl.h. Its words are integers, so that no id is taken for a denormal.
kernel void pack_for_user(SNAPSHOT_PARAMETERS, global uint4 *records) {
    const snapshot_settings own = set;
    FOR_SPHERES (index, set) {
        global const uint *home = state + HOME_FOR(index, set.slice);
        global uint4 *record = records + 4 * (size_t)index;
        if (home[TRAITS * set.slice] & REMOVED) {
            record[0] = record[1] = record[2] = record[3] = 0;
            continue;
        }
        const sphere_reading sphere = read_sphere(&own, home, history);
        record[0] = as_uint4((float4)(sphere.position[0], sphere.position[1], sphere.position[2], sphere.radius));
        record[1] = as_uint4((float4)(sphere.velocity[0], sphere.velocity[1], sphere.velocity[2], sphere.mass));
        record[2] = (uint4)(as_uint(sphere.spin[0]), as_uint(sphere.spin[1]), as_uint(sphere.spin[2]), sphere.id);
        record[3] = (uint4)(sphere.material, 0, 0, 0);
    }
}

kernel void turn_marks(SNAPSHOT_PARAMETERS) {
    FOR_SPHERES (index, set) {
        global const uint *home = state + HOME_FOR(index, set.slice);
        if (!(home[TRAITS * set.slice] & REMOVED))
            turn_mark(marks, set.mark_count, home[ID * set.slice],
                      scale3(vector_in(home, SPIN, set.slice), set.rate * set.duration));
    }
}
