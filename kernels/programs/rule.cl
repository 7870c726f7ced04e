// One user's rule. Each has a program of its own, so that two rules may use the same names. The host supplies the
// user's source, and then RULE_SCOPE and RULE_IS_FIRST. A rule works in the user's units.
typedef struct prill_pair {
    float3 normal, velocity;
    float distance, overlap, volume, radius_to, radius_by, mass_to, mass_by;
    uint material_to, material_by;
} prill_pair;

#include "supplied"

#define DEFORMS // one build serves any cell
#include "core/entry.h"
#include "force/half_step.h"
#include "physics/rule.h"

// `numbers` holds the members in order, a stride apart, with the materials as floats.
FORMULA prill_pair pair_from(const float *numbers, uint stride) {
#define AT(k) numbers[(k)*stride]
    const prill_pair pair = {(float3)(AT(0), AT(1), AT(2)),
                             (float3)(AT(3), AT(4), AT(5)),
                             AT(6),
                             AT(7),
                             AT(8),
                             AT(9),
                             AT(10),
                             AT(11),
                             AT(12),
                             (uint)AT(13),
                             (uint)AT(14)};
#undef AT
    return pair;
}

// Takes a pair's numbers and the time; leaves the force in their place.
kernel INLINES_ITS_CALLS void evaluate_rule(global float *given) {
    if (!is_work_item())
        return;
    float numbers[PAIR_NUMBERS];
    for (uint k = 0; k < PAIR_NUMBERS; k++)
        numbers[k] = given[k];
    vstore3(rule(pair_from(numbers, 1), given[PAIR_NUMBERS]), 0, given);
}

// The force on `own`, in the device's units.
FORMULA real3 force_of_rule(const world *w, mask acts, half_step_state own, half_step_state other, real3 normal,
                            real distance, float time) {
    const rule_scope scope = RULE_SCOPE;
    const mask turned = acts & (scope.symmetric ? own.id > other.id : (word)(0) > 0u);
    const real sign = turned ? REAL(-1.0) : REAL(1.0);
    const float length = w->set.unit_length, mass = w->set.unit_mass, speed = length / w->set.unit_time;
    const real overlap = own.radius + other.radius - distance;
    const real3 way = scale3(normal, sign), velocity = scale3(half_step_velocity(w, own, other), sign * speed);
#define TO_AND_BY(own_value, other_value) turned ? (other_value) : (own_value), turned ? (own_value) : (other_value)
    const union {
        real all[PAIR_NUMBERS];
        float each[PAIR_NUMBERS * LANES];
    } numbers = {{way.x, way.y, way.z, velocity.x, velocity.y, velocity.z, distance * length, overlap * length,
                  lens_volume(own.radius, other.radius, overlap) * length * length * length,
                  TO_AND_BY(own.radius * length, other.radius * length),
                  TO_AND_BY(mass / own.inverse_mass, mass / other.inverse_mass),
                  TO_AND_BY(real_from_word(material_of(own.traits)), real_from_word(material_of(other.traits)))}};
#undef TO_AND_BY
    real_lanes x = {REAL(0.0)}, y = {REAL(0.0)}, z = {REAL(0.0)};
    FOR_LANES (lane, lane_bits(acts)) {
        const float3 force = rule(pair_from(numbers.each + lane, LANES), time);
        x.lane[lane] = force.x;
        y.lane[lane] = force.y;
        z.lane[lane] = force.z * w->set.depth_axis;
    }
    return scale3(make3(x.all, y.all, z.all), sign * (w->set.unit_time / speed / mass));
}

STAGE(apply_rule) {
    const rule_scope scope = RULE_SCOPE;
    FOR_BLOCKS (first, w->set.count) {
        const soft_rows rows = soft_rows_of(w, first);
        const half_step_state own = at_half_step(w, own_records(w, first));
        real3 force = zero3();
        real virial = 0.0f;
        for (uint slot = 0; slot < rows.longest; slot++) {
            const half_step_state other = listed_half_step(w, entry_place(rows, slot));
            const real3 separation = half_step_separation(w, own, other);
            const real distance = length3(separation), touch_distance = own.radius + other.radius;
            const mask acts = is_partner(rows, slot, other) & !has_trait(own.traits, FIXED) &
                              is_in_scope(scope, material_of(own.traits), material_of(other.traits),
                                          (touch_distance - distance) * w->set.unit_length);
            if (!any_lane(acts))
                continue;
            const real3 normal = normal_along(separation, subtract3(own.velocity, other.velocity), touch_distance,
                                              own.id, other.id, w->set.depth_axis);
            const real3 added = force_of_rule(w, acts, own, other, normal, distance, w->set.rule_time);
            force = add3(force, added);
            virial += acts ? REAL(0.5) * distance * dot3(added, normal) : REAL(0.0);
        }
        global uint *pulls = pulls_of(w, first);
        write3(pulls, PULL, add_scaled3(RULE_IS_FIRST ? zero3() : read3(pulls, PULL), force, own.inverse_mass));
        write1(pulls, PULL_VIRIAL, (RULE_IS_FIRST ? REAL(0.0) : REALS_IN(pulls, PULL_VIRIAL)) + virial);
    }
}

AS_NUMBERED_KERNEL(apply_rule)
