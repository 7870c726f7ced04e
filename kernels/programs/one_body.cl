// One user's force on single spheres. As a rule does, it has a program of its own and works in the user's units. The
// host supplies the user's source, and then RULE_IS_FIRST and FORCE_ON, which has a bit for each material.
typedef struct prill_body {
    float3 position, velocity, spin;
    float radius, mass, temperature;
    uint material;
} prill_body;

#include "supplied"

#include "core/entry.h"
#include "force/half_step.h"

// `numbers` holds the members in order, a stride apart, with the material as a float.
FORMULA float3 force_on_body(const float *numbers, uint stride, float time) {
#define AT(k) numbers[(k)*stride]
#define THREE_AT(k) (float3)(AT(k), AT((k) + 1), AT((k) + 2))
    const prill_body sphere = {THREE_AT(0), THREE_AT(3), THREE_AT(6), AT(9), AT(10), AT(11), (uint)AT(12)};
#undef THREE_AT
#undef AT
    return force(sphere, time);
}

// Takes a body's numbers and the time; leaves the force in their place.
kernel INLINES_ITS_CALLS void evaluate_force(global float *given) {
    if (!is_work_item())
        return;
    float numbers[BODY_NUMBERS];
    for (uint k = 0; k < BODY_NUMBERS; k++)
        numbers[k] = given[k];
    vstore3(force_on_body(numbers, 1, given[BODY_NUMBERS]), 0, given);
}

// In the device's units.
FORMULA real3 pull_of_force(const world *w, uint first, recorded start) {
    const half_step_state own = at_half_step(w, start);
    const float length = w->set.unit_length, time = w->set.unit_time;
    const real3 place = add_scaled3(SPREAD(w->set.origin), add3(own.position, own.remainder), length);
    const real3 velocity = scale3(own.velocity, length / time), spin = scale3(start.spin, 1.0f / time);
    const word_lanes materials = {material_of(own.traits)};
    const union {
        real all[BODY_NUMBERS];
        float each[BODY_NUMBERS * LANES];
    } numbers = {{place.x, place.y, place.z, velocity.x, velocity.y, velocity.z, spin.x, spin.y, spin.z,
                  own.radius * length, w->set.unit_mass / own.inverse_mass, temperature_of(w, first),
                  real_from_word(materials.all)}};
    real_lanes x = {REAL(0.0)}, y = {REAL(0.0)}, z = {REAL(0.0)};
    FOR_LANES (lane, lane_bits(!has_trait(own.traits, FIXED))) {
        if (!(FORCE_ON >> materials.lane[lane] & 1))
            continue;
        const float3 applied = force_on_body(numbers.each + lane, LANES, w->set.rule_time);
        x.lane[lane] = applied.x;
        y.lane[lane] = applied.y;
        z.lane[lane] = applied.z * w->set.depth_axis;
    }
    const real inverse_mass = unless_fixed(own.traits, own.inverse_mass / w->set.unit_mass);
    return scale3(scale3(make3(x.all, y.all, z.all), inverse_mass), time / length * time);
}

// Between sorts, the force solver keeps its spheres in records.
STAGE(apply_force) {
    FOR_BLOCKS (first, w->set.count) {
        const real3 added =
            pull_of_force(w, first, w->set.is_soft ? own_records(w, first) : recorded_in_state(w, first));
        global uint *pulls = pulls_of(w, first);
        write3(pulls, PULL, add3(RULE_IS_FIRST ? zero3() : read3(pulls, PULL), added));
        if (RULE_IS_FIRST)
            write1(pulls, PULL_VIRIAL, REAL(0.0));
    }
}

AS_NUMBERED_KERNEL(apply_force)
