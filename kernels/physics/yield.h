// How a wall with mass, or a servo, moves under the spheres' loads.
#ifndef PRILL_PHYSICS_YIELD_H
#define PRILL_PHYSICS_YIELD_H

#include "core/compensated.h"
#include "physics/audit.h"
#include "physics/mobility.h"
#include "physics/pose.h"

FORMULA screw velocity_of_wall(yield_state state) {
    const screw made = {state.now.velocity, state.now.spin};
    return made;
}

FORMULA yield_state advanced(yield_state state, screw travel, screw gained) {
    const quaternion change = change_of_rotation(state.now.turn, travel.angular);
    accumulate3(&state.now.shift, &state.remainder.shift, travel.linear);
    accumulate3(&state.now.velocity, &state.remainder.velocity, gained.linear);
    accumulate3(&state.now.turn.axial, &state.remainder.turn.axial, change.axial);
    accumulate(&state.now.turn.dip, &state.remainder.turn.dip, change.dip);
    accumulate3(&state.now.spin, &state.remainder.spin, gained.angular);
    return state;
}

FORMULA yield_state drifted(yield_state state, real time) {
    return advanced(state, scaled_screw(velocity_of_wall(state), time), no_screw());
}

// The pose of a wall that was placed with this one. Its origin moves by the shift, and by the change in its lever.
FORMULA pose yielded_pose(pose placed, quaternion turn, screw velocity, real3 acceleration) {
    placed.x = rotated_by(turn, placed.x);
    placed.y = rotated_by(turn, placed.y);
    placed.z = rotated_by(turn, placed.z);
    placed.lever = rotated_by(turn, placed.lever);
    placed.velocity = velocity.linear;
    placed.spin = velocity.angular;
    placed.acceleration = acceleration;
    return placed;
}

FORMULA symmetric3 rotated_tensor(quaternion turn, symmetric3 tensor) {
    const quaternion back = inverse_rotation(turn);
#define ROTATED_COLUMN(x, y, z)                                                                                        \
    rotated_by(turn, times_symmetric(tensor, rotated_by(back, make3(REAL(x), REAL(y), REAL(z)))))
    const real3 x = ROTATED_COLUMN(1.0, 0.0, 0.0), y = ROTATED_COLUMN(0.0, 1.0, 0.0), z = ROTATED_COLUMN(0.0, 0.0, 1.0);
#undef ROTATED_COLUMN
    const symmetric3 made = {make3(x.x, y.y, z.z), make3(y.z, z.x, x.y)};
    return made;
}

// Mobility and acceleration are taken in the middle of the step, the gyroscopic torque too.
FORMULA wall_step free_step(wall_drive drive, yield_state state, real dt) {
    const quaternion turn = drifted(state, REAL(0.5) * dt).now.turn;
    wall_step made;
    made.inertia = rotated_tensor(turn, drive.inertia);
    made.seen.ease.linear = drive.inverse_mass;
    made.seen.ease.angular = inverse_among(made.inertia, drive.turns);
    const real3 torque = cross3(rotated_by(turn, drive.centre), drive.weight);
    real3 spin = state.now.spin;
    for (int pass = 0; pass < 2; pass++) {
        const screw applied = {drive.force, subtract3(torque, cross3(spin, times_symmetric(made.inertia, spin)))};
        made.seen.acceleration = response_to(made.seen.ease, applied);
        spin = add_scaled3(state.now.spin, made.seen.acceleration.angular, REAL(0.5) * dt);
    }
    made.seen.lead = made.seen.shift = made.seen.shown = made.seen.travel = no_screw();
    made.posed = made.kick = made.gained = made.carried = no_screw();
    made.seen.shares = REAL(1.0);
    return made;
}

// The force solver

// The shares of the force's error that a step sets out to mend, and that it adds to the steady speed. Without the
// second a servo would lag behind a bed that gives way, by as much as its dashpots would resist that speed.
#define SERVO_GAIN REAL(0.5)
#define SERVO_MEMORY REAL(0.03)

// `impulse` is the spheres' on the wall in this step. `resistance` is the force that a unit of the wall's speed adds in
// a step, through their springs and dashpots. A servo keeps its speed through a step, and then takes a new one.
FORMULA yield_state after_soft_step(wall_drive drive, yield_state state, wall_step step, screw impulse, real resistance,
                                    real dt) {
    const real lacking = dot3(add_scaled3(drive.force, impulse.linear, REAL(1.0) / dt), drive.direction);
    const real mending = ratio(lacking, resistance), steady = dot3(state.carried.linear, drive.direction);
    const real speed = clamped(steady + SERVO_GAIN * mending, -drive.max_speed, drive.max_speed);
    state.carried.linear = add_scaled3(state.carried.linear, drive.direction,
                                       fabs(speed) < drive.max_speed ? SERVO_MEMORY * mending : REAL(0.0));
    const mask is_servo = drive.max_speed > REAL(0.0);
    const screw gained = plus_screw(response_to(step.seen.ease, impulse), step.seen.acceleration, dt);
    state = advanced(state, scaled_screw(plus_screw(velocity_of_wall(state), gained, REAL(0.5)), dt), gained);
    state.now.velocity = choose3(is_servo, scale3(drive.direction, speed), state.now.velocity);
    return state;
}

// The impulse solver

// Rigid spheres have no stiffness to set a servo's speed by. So a servo is a wall with mass, which its force takes so
// many steps to bring to its greatest speed, and whose speed decays over so many. The two make it settle.
#define SERVO_RISE 4.0
#define SERVO_DECAY REAL(32.0)

// The pose has the mean velocity that the wall would have if no load changed.
FORMULA wall_step begin_wall_step(wall_drive drive, yield_state state, real dt, real whole_dt) {
    wall_step made = free_step(drive, state, dt);
    const screw held = response_to(made.seen.ease, state.carried);
    const real speed = dot3(state.now.velocity, drive.direction);
    const real pull = dot3(add3(made.seen.acceleration.linear, held.linear), drive.direction);
    const real reached =
        clamped(speed + (pull - speed / (SERVO_DECAY * whole_dt)) * dt, -drive.max_speed, drive.max_speed);
    made.seen.acceleration.linear =
        add_scaled3(made.seen.acceleration.linear, drive.direction, (reached - speed) / dt - pull);
    made.posed = scaled_screw(plus_screw(made.seen.acceleration, held, REAL(1.0)), REAL(0.5) * dt);
    return made;
}

// A round's impacts are taken to come together, at their mean time.
FORMULA wall_step after_round(wall_step step, screw impulse, real time) {
    const screw change = response_to(step.seen.ease, impulse);
    step.kick = step.seen.lead = plus_screw(step.kick, change, REAL(1.0));
    step.seen.shift = plus_screw(step.seen.shift, change, -time);
    return step;
}

FORMULA screw velocity_past_pose(wall_step step) {
    return plus_screw(plus_screw(step.kick, step.gained, REAL(1.0)), step.posed, REAL(-1.0));
}

FORMULA wall_step foreseen_wall(wall_step step, real length) {
    const screw rate = plus_screw(step.seen.acceleration, response_to(step.seen.ease, step.carried), REAL(1.0));
    step.seen.shown = plus_screw(velocity_past_pose(step), rate, length);
    return step;
}

// With the load that its lasting contacts carried in the last step, and their number.
FORMULA wall_step with_contacts(wall_step step, screw carried, real count, real length) {
    step.carried = carried;
    step.seen.shares = REAL(0.2) + REAL(0.8) * greatest(count, REAL(1.0));
    return foreseen_wall(step, length);
}

FORMULA wall_step after_pass(wall_step step, screw impulse) {
    step.seen.lead = plus_screw(step.kick, response_to(step.seen.ease, impulse), REAL(1.0));
    return step;
}

FORMULA wall_step after_blow(wall_step step, screw impulse, real length) {
    step.gained = response_to(step.seen.ease, impulse);
    return foreseen_wall(step, length);
}

// As a sphere is kicked and moved.
FORMULA wall_step after_substep(wall_step step, screw impulse, real length) {
    step.gained = plus_screw(plus_screw(step.gained, step.seen.acceleration, length),
                             response_to(step.seen.ease, impulse), REAL(1.0));
    step.carried = scaled_screw(impulse, REAL(1.0) / length);
    const real lag = dot3(impulse.linear, impulse.linear) > REAL(0.0) ? REAL(0.0) : REAL(-0.5) * length;
    step.seen.travel =
        plus_screw(step.seen.travel, plus_screw(velocity_past_pose(step), step.seen.acceleration, lag), length);
    return foreseen_wall(step, length);
}

// For the audit, its path becomes the straight one to where the sub-steps have left it.
FORMULA wall_step after_substeps(wall_step step, real dt) {
    step.seen.lead = scaled_screw(step.seen.travel, REAL(1.0) / dt);
    return step;
}

FORMULA real inertial_product(wall_drive drive, wall_step step, screw a, screw b) {
    return drive.mass * dot3(a.linear, b.linear) + dot3(a.angular, times_symmetric(step.inertia, b.angular));
}

typedef struct {
    real energy_made, energy_at_stake;
    real deviation; // as in a step's findings
} wall_findings;

// Spheres count the work of the wall's pose, so the energy here is the wall's gain, less the work of its own forces,
// plus that. A sphere that was not searched again may end as deep in the wall as that has left its pose. So a step
// fails if that passes a fiftieth of the least diameter.
FORMULA wall_findings findings_of_wall(wall_drive drive, yield_state state, wall_step step, real least_radius) {
    const screw change = plus_screw(step.kick, step.gained, REAL(1.0)), velocity = velocity_of_wall(state);
    const screw astray = plus_screw(step.seen.shift, step.seen.travel, REAL(1.0));
    const wall_findings made = {
        inertial_product(drive, step, change, plus_screw(scaled_screw(change, REAL(0.5)), step.posed, REAL(-1.0))) -
            inertial_product(drive, step, step.seen.acceleration, astray),
        REAL(0.5) * inertial_product(drive, step, velocity, velocity) + length3(drive.force) * least_radius,
        (length3(astray.linear) + length3(astray.angular) * drive.extent) / (REAL(0.08) * least_radius)};
    return made;
}

FORMULA yield_state after_rigid_step(wall_drive drive, yield_state state, wall_step step, real dt) {
    const screw astray = plus_screw(step.seen.shift, step.seen.travel, REAL(1.0));
    state = advanced(state, plus_screw(astray, plus_screw(velocity_of_wall(state), step.posed, REAL(1.0)), dt),
                     plus_screw(step.kick, step.gained, REAL(1.0)));
    state.now.velocity = capped3(state.now.velocity, drive.max_speed > REAL(0.0) ? drive.max_speed : (real)(INFINITY));
    state.carried = step.carried;
    return state;
}

#endif
