// Lasting contacts: one Jacobi pass per sub-step over forces that are carried from one sub-step to the next.
//
// Each sphere of a pair works out the contact for itself, and both must reach the same bits. So no expression here
// adds a product of the sphere's to one of the partner's: a fused multiply-add would round only one of them.
#ifndef PRILL_PHYSICS_CONTACT_H
#define PRILL_PHYSICS_CONTACT_H

#include "physics/encounter.h"
#include "physics/sphere.h"

typedef struct {
    real length, inverse_length;
    real yielding;   // (dt / firmness)^2, which turns an acceleration into an overlap
    real relaxation; // the share of a wrong overlap that one sub-step sets out to mend
    real share;      // of the whole step
    bool is_divided, unloads;
    real remaining; // time from the start of this sub-step to the end of the step
} substep;

// How firm contacts are through a whole step.
typedef struct {
    real dt;
    real firm;            // at most the count of sub-steps
    real relaxation_time; // in steps
    bool is_divided, unloads;
} tempo;

// `dt` is that of the whole step or of a part, whose contacts yield and relax at the same rates.
FORMULA substep substep_of(tempo whole, real dt, real count, real index) {
    const real length = dt / count, share = length / whole.dt;
    const substep made = {length,
                          count / dt,
                          whole.dt * whole.dt / (whole.firm * whole.firm),
                          share / whole.relaxation_time,
                          share,
                          whole.is_divided,
                          whole.unloads,
                          dt - index * length};
    return made;
}

// What a sphere shows its partners. The velocities are those that it would reach if no force changed.
typedef struct {
    real3 velocity;
    real split_inverse_mass;
    real3 rim; // radius times spin
    real radius;
    real3 travel; // since the start of the step
    real inverse_mass;
} body;

// A wall as a sphere of this radius sees it in a sub-step. `velocity` is its mean over the step: were that its velocity
// throughout, a floor that slows down would drop its load at the start of each step.
FORMULA body wall_body(real3 velocity, real3 acceleration, real3 spin, real radius, substep step, real dt) {
    const real time = dt - step.remaining;
    const body shown = {add_scaled3(velocity, acceleration, time + REAL(0.5) * (step.length - dt)),
                        REAL(0.0),
                        scale3(spin, rim_lever(radius, REAL(0.0))),
                        REAL(0.0),
                        scale3(add_scaled3(velocity, acceleration, REAL(-0.5) * step.remaining), time),
                        REAL(0.0)};
    return shown;
}

// Of a full correction, the shares that friction and rolling friction take in one sub-step.
#define GRIP_RATE REAL(0.5)
#define ROLLING_RATE REAL(0.25)

// The sum of n n^T over a sphere's contact normals.
typedef struct {
    real3 diagonal, mixed;
} fabric;

FORMULA fabric with_normal(fabric sum, real3 n) {
    sum.diagonal = add3(sum.diagonal, make3(n.x * n.x, n.y * n.y, n.z * n.z));
    sum.mixed = add3(sum.mixed, make3(n.y * n.z, n.z * n.x, n.x * n.y));
    return sum;
}

// Contacts that are solved at once must share the sphere's mass: carried forces are stable only while the corrections
// along any one direction, or about any one axis, add to less than 4/3. The bounds on those sums come from bounds on
// the fabric's eigenvalues. A friction row puts 2/7 of its effect into translation and 5/7 into spin, each doubled
// here because the two may add.
FORMULA body body_at_start(real radius, real inverse_mass, fabric normals, real has_rolling) {
    const real count = normals.diagonal.x + normals.diagonal.y + normals.diagonal.z;
    const real mean = count / REAL(3.0);
    const real3 uneven = subtract3(normals.diagonal, make3(mean, mean, mean));
    const real spread = sqrt((dot3(uneven, uneven) + REAL(2.0) * dot3(normals.mixed, normals.mixed)) / REAL(1.5));
    const real sliding = REAL(2.0) * GRIP_RATE / (REAL(1.0) + SPIN_EASE);
    const real moving = sliding * count + (REAL(1.0) - sliding) * (mean + spread);
    const real spinning =
        SPIN_EASE * sliding * least(count - mean + spread, count) + has_rolling * ROLLING_RATE * count;
    const real shares = REAL(0.2) + REAL(0.8) * greatest(moving, spinning);
    const body shown = {zero3(), inverse_mass * shares, zero3(), radius, zero3(), inverse_mass};
    return shown;
}

// Through a step, a contact is the plane that parts the two when they first touch or come closest. So a near miss is
// not taken for a hit.
typedef struct {
    real3 normal;
    real gap; // at the start of the step
} contact_shape;

typedef struct {
    real3 force, rolling_torque;
} load;

// About the centre of the sphere that carries the load.
FORMULA real3 torque_of(load carried, real3 normal, real radius) {
    return add_scaled3(carried.rolling_torque, turning(carried.force, normal), radius);
}

FORMULA contact_shape shape_along(pairing pair, real3 normal) {
    const contact_shape shape = {normal, dot3(pair.relative.position, normal) - pair.touch_distance};
    return shape;
}

FORMULA real3 unit_along(real3 way) {
    return scale3(way, REAL(1.0) / length3(way));
}

FORMULA contact_shape shape_at_rest(pairing pair) {
    return shape_along(pair, unit_along(pair.relative.position));
}

// The way in which two spheres part: their separation. Those with one centre part along their relative velocity or, at
// rest, along a direction drawn from their ids. `depth_axis` is 1 in three dimensions and 0 in two.
FORMULA real3 way_apart(real3 way, real3 velocity, real touch_distance, word id, word other_id, real depth_axis) {
    const mask coincide = coincides(way, touch_distance);
    if (any_lane(coincide)) {
        const word hash = pair_hash(id, other_id);
        const real3 drawn =
            make3(real_from_word(hash & 1023u) - REAL(511.5), real_from_word((hash >> 10) & 1023u) - REAL(511.5),
                  (real_from_word((hash >> 20) & 1023u) - REAL(511.5)) * depth_axis);
        way = choose3(coincide,
                      choose3(dot3(velocity, velocity) > REAL_TINY, velocity,
                              scale3(drawn, id < other_id ? REAL(1.0) : REAL(-1.0))),
                      way);
    }
    return way;
}

FORMULA real3 normal_along(real3 way, real3 velocity, real touch_distance, word id, word other_id, real depth_axis) {
    return unit_along(way_apart(way, velocity, touch_distance, id, other_id, depth_axis));
}

FORMULA contact_shape shape_between(pairing pair, real time, periods box, word id, word other_id, real depth_axis) {
    pair.relative = image_at(pair.relative, time, box);
    return shape_along(pair, normal_along(position_at(pair.relative, time), pair.relative.velocity, pair.touch_distance,
                                          id, other_id, depth_axis));
}

// The sums over one sphere's contacts.
typedef struct {
    real3 force, turn, rolling_torque;          // the turn is torque per unit of radius
    real3 push;                                 // a shift of position per unit of split mass; it changes no velocity
    real normal_force, normal_force_of_spheres; // normal forces: of all partners, and of spheres alone
} resultant;

FORMULA resultant no_resultant(void) {
    const resultant none = {zero3(), zero3(), zero3(), zero3(), REAL(0.0), REAL(0.0)};
    return none;
}

FORMULA resultant with_load(resultant sum, load carried, real3 normal) {
    sum.force = add3(sum.force, carried.force);
    sum.turn = add3(sum.turn, turning(carried.force, normal));
    sum.rolling_torque = add3(sum.rolling_torque, carried.rolling_torque);
    return sum;
}

// A contact is updated in three short steps, so that a CPU can take each for several contacts in turn. In one long
// chain of dependent operations it would mostly wait. First, all that depends on the partner:
typedef struct {
    real gap, rise; // along the normal
    real3 slip;
    real inverse_mass, split; // sums over the two
    real radius;              // the smaller
    real other_radius, other_inverse_mass;
} contact_motion;

FORMULA contact_motion motion_at_contact(body own, body other, contact_shape shape) {
    const real3 velocity = subtract3(own.velocity, other.velocity);
    const contact_motion made = {shape.gap + dot3(subtract3(own.travel, other.travel), shape.normal),
                                 dot3(velocity, shape.normal),
                                 slip_velocity(velocity, add3(own.rim, other.rim), shape.normal),
                                 own.inverse_mass + other.inverse_mass,
                                 own.split_inverse_mass + other.split_inverse_mass,
                                 smaller_radius(own.radius, other.radius),
                                 other.radius,
                                 other.inverse_mass};
    return made;
}

// The same, with a partner's image that has this velocity on top of the partner's own.
FORMULA contact_motion with_moving_image(contact_motion pair, real3 normal, real3 velocity, substep step, real dt) {
    const real closing = dot3(velocity, normal);
    pair.gap -= closing * (dt - step.remaining);
    pair.rise -= closing;
    pair.slip = subtract3(pair.slip, tangential3(velocity, normal));
    return pair;
}

// Then the normal force. The last step is `gripping`.
typedef struct {
    real3 grip; // not yet capped
    real normal_force;
    real push;   // along the normal
    real strain; // the overlap that the load accounts for, in smaller diameters
    real stored; // the sphere's share of the force times its give
} solved_contact;

// The tangential part of a contact's force or impulse, `before`, corrected against the slip. Its normal part was
// `pressed`. `stiffness` is the force or impulse that cancels a unit of relative speed.
FORMULA real3 corrected_grip(real3 before, real pressed, real3 normal, real3 slip, real stiffness) {
    return add_scaled3(add_scaled3(before, normal, -pressed), slip, stiffness * (-GRIP_RATE / (REAL(1.0) + SPIN_EASE)));
}

// The whole force or impulse, with its grip capped by Coulomb's limit.
FORMULA real3 gripping(real3 grip, real normal_force, real3 normal, real friction) {
    return add_scaled3(capped3(grip, friction * normal_force), normal, normal_force);
}

#define MOST_GIVE REAL(0.06) // in radii

// While a divided step gains energy, contacts are giving back a blow that they have stored. Then a load also falls by a
// factor of e for each thousandth of a diameter that its contact opens. At other times that would let a trembling pile
// sink, and keep it from rest.
FORMULA real unloaded(real normal_force, real opening, real radius) {
    const real span = REAL(0.002) * radius;
    return normal_force * ratio(span, span + greatest(opening, REAL(0.0)));
}

// How far a sub-step parts a pair by position, at up to a tenth of a radius a step. That may drive a sphere into
// another partner, so in a step that has had to be divided the deepest contacts push much the hardest.
FORMULA real push_out(real overlap, real give, real radius, substep step) {
    const real excess = greatest(overlap - REAL(2.0) * give, REAL(0.0)), limit = REAL(0.1) * radius;
    if (!step.is_divided)
        return least(REAL(0.5) * excess, step.share * limit);
    const real too_deep = clamped(overlap - REAL(0.07) * radius, REAL(0.0), REAL(0.03) * radius);
    return step.share * least(excess, limit) + least(REAL(20.0) * step.share, REAL(0.25)) * too_deep;
}

// One Jacobi update of a contact. Correcting the force of the last sub-step acts as a stiff spring, on which a pile
// would ring. To damp that, the contact creeps towards `give`, the overlap that a softer spring would have under the
// same force. That spring stiffens under large forces, to keep their overlaps small. The creep back outwards is
// limited, so that it cannot throw a sphere. Overlap beyond twice `give` is not due to the force, so it is removed by
// moving the spheres, which adds no speed.
FORMULA solved_contact solve_contact(contact_motion pair, real3 normal, real3 force, substep step) {
    const real gap = pair.gap, rise = pair.rise, radius = pair.radius;
    const real mass = ratio(REAL(1.0), pair.split);
    const real stiffness = mass * step.inverse_length; // force per unit of speed
    const real pressed = dot3(force, normal);

    const real yield = greatest(pressed, REAL(0.0)) * step.yielding;
    const real softness = greatest(REAL(5.0) * pair.inverse_mass, REAL(1.3) * pair.split);
    const real wanted = least(yield * softness, yield * REAL(1.05) * pair.split + REAL(0.005) * radius);
    const real give = least(wanted, MOST_GIVE * radius);
    const real beyond = greatest(-gap - MOST_GIVE * radius, REAL(0.0));
    const real creep = greatest(step.relaxation * (give + clamped(gap, REAL(-2.0) * give, REAL(0.0))),
                                REAL(-0.0005) * step.share * radius - step.relaxation * beyond);
    const real allowed = (greatest(gap, REAL(0.0)) + creep) * step.inverse_length;

    solved_contact solved;
    solved.normal_force = greatest(pressed - stiffness * (rise + allowed), REAL(0.0));
    if (step.unloads)
        solved.normal_force = unloaded(solved.normal_force, (rise + allowed) * step.length, radius);
    solved.grip = corrected_grip(force, pressed, normal, pair.slip, stiffness);
    solved.push = mass * push_out(-gap - greatest(rise, REAL(0.0)) * step.remaining, give, radius, step);
    const real accounted = -gap > REAL(0.9) * MOST_GIVE * radius ? wanted : clamped(-gap, REAL(0.0), give);
    solved.strain = solved.normal_force > REAL(0.0) ? accounted / (REAL(2.0) * radius) : REAL(0.0);
    solved.stored = solved.normal_force * give * (pair.other_inverse_mass > REAL(0.0) ? REAL(0.5) : REAL(1.0));
    return solved;
}

// A sphere's term in the denominator of Rayleigh's quotient. The sum of the contacts' `stored`, over the sum of these
// terms, estimates 1 / omega^2 for the pile's slowest mode.
FORMULA real sway_weight(resultant sum, real3 acceleration, real inverse_mass) {
    return sum.normal_force > REAL(0.0) ? ratio(dot3(acceleration, acceleration), inverse_mass) : REAL(0.0);
}

// The torque that resists relative spin, corrected against it and not yet capped.
FORMULA real3 corrected_rolling(body own, body other, real3 before, substep step) {
    const real3 rolling = relative_spin(own.rim, own.radius, other.rim, other.radius);
    const real ease = ratio(own.split_inverse_mass, own.radius * own.radius) +
                      ratio(other.split_inverse_mass, other.radius * other.radius);
    return add_scaled3(before, rolling, ratio(-ROLLING_RATE * step.inverse_length, SPIN_EASE * ease));
}

FORMULA real3 capped_rolling(real3 torque, real radius, real other_radius, real normal_force, real rolling_friction) {
    return capped3(torque, rolling_friction * reduced_radius(radius, other_radius) * normal_force);
}

FORMULA resultant with_normal_force(resultant sum, solved_contact solved, real3 normal, real other_radius) {
    sum.push = add_scaled3(sum.push, normal, solved.push);
    sum.normal_force += solved.normal_force;
    sum.normal_force_of_spheres += other_radius > REAL(0.0) ? solved.normal_force : REAL(0.0);
    return sum;
}

// What only a sphere itself needs through the sub-steps.
typedef struct {
    real3 start_velocity, acceleration;
    real3 gained; // velocity, kept apart from the start's so that small kicks are not rounded away
    real3 spin;
    real virial;
    real lifted; // the energy that pushing it out of overlaps has added
} mover;

FORMULA mover kicked(mover self, body shown, resultant sum, substep step) {
    const real3 torque = add_scaled3(sum.rolling_torque, sum.turn, shown.radius);
    self.gained = add_scaled3(self.gained, add_scaled3(self.acceleration, sum.force, shown.inverse_mass), step.length);
    self.spin = add_scaled3(self.spin, torque, inverse_inertia(shown.inverse_mass, shown.radius) * step.length);
    self.virial += shown.radius * sum.normal_force_of_spheres * step.length;
    self.lifted -= dot3(self.acceleration, sum.push);
    return self;
}

// Moves a sphere that has been kicked. One that nothing presses keeps to the exact parabola.
FORMULA body moved(body shown, mover self, resultant sum, substep step) {
    const real lag = sum.normal_force > REAL(0.0) ? REAL(0.0) : REAL(-0.5) * step.length;
    const real3 velocity = add_scaled3(add3(self.start_velocity, self.gained), self.acceleration, lag);
    shown.travel = add_scaled3(add_scaled3(shown.travel, velocity, step.length), sum.push, shown.inverse_mass);
    return shown;
}

FORMULA body foreseen(body shown, mover self, resultant sum, substep step) {
    const mover next = kicked(self, shown, sum, step);
    shown.velocity = add3(next.start_velocity, next.gained);
    shown.rim = scale3(next.spin, shown.radius);
    return shown;
}

#endif
