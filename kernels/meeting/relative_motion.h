// The motion of one sphere as seen from another, in units that bring it near 1, and its distance with an error bound.
//
// The bounds here and in the other meeting headers count roundings. They allow the input one rounding to `real` after
// one to double, a square root 3 ulp and a division 2.5, and hold whether or not products and sums are fused.
#ifndef PRILL_MEETING_RELATIVE_MOTION_H
#define PRILL_MEETING_RELATIVE_MOTION_H

#include "physics/real.h"

#define UNBOUNDED ((real)(INFINITY))
#define MEETING_TOLERANCE REAL(0.98e-5) // 1e-5, less the roundings of testing it

#ifdef __OPENCL_VERSION__
#define ROUNDING REAL(0x1p-24)        // the relative error of one operation
#define CONVERGED REAL(0x1p-12)       // after a relative step this small, the next would be lost in rounding
#define LEAST_COMPONENT REAL(0x1p-48) // a product of two, times ROUNDING, does not underflow
#define GREATEST_UNIT REAL(0x1p60)
#define MOST_ITERATIONS 16

FORMULA real power_of_two_below(real value) {
    return as_real(as_word(value) & 0x7f800000u);
}

// Exact, which a device's division need not be.
FORMULA real inverse_power_of_two(real power) {
    return as_real(0x7f000000u - as_word(power));
}
#else
#define ROUNDING 0x1p-53
#define CONVERGED 0x1p-27
#define LEAST_COMPONENT 0x1p-200
#define GREATEST_UNIT 0x1p200
#define MOST_ITERATIONS 80

FORMULA real power_of_two_below(real value) {
    union {
        double value;
        uint64_t bits;
    } number = {value};
    number.bits &= 0x7ff0000000000000u;
    return number.value;
}

FORMULA real inverse_power_of_two(real power) {
    return 1 / power;
}
#endif

// Second sphere minus first, in the user's units. The two products are taken in double, because they cancel when the
// closest approach or the touch is near the start.
typedef struct {
    real3 offset, velocity, acceleration;
    real reach;     // the summed radii
    real receding;  // offset . velocity
    real clearance; // offset . offset - reach^2
    real until;
} relative_motion;

// The centres are offset + velocity t + bend t^2 apart.
typedef struct {
    real3 offset, velocity, bend;
    real reach, receding, clearance, until;
    real distance, speed, bending; // the lengths of the three vectors
    real length_unit, time_unit;   // powers of two, so scaling rounds nothing
    mask in_range;                 // if not, overflow or underflow may void every bound
} scaled_motion;

// A distance of the centres, which is within `error` of the truth even after the reach is taken from it.
typedef struct {
    real distance, error;
} bounded_distance;

FORMULA real3 magnitudes3(real3 a) {
    return make3(magnitude(a.x), magnitude(a.y), magnitude(a.z));
}

FORMULA real greatest_component(real3 a) {
    const real3 size = magnitudes3(a);
    return greatest(greatest(size.x, size.y), size.z);
}

FORMULA mask survives_scaling(real given, real scaled) {
    return (given == REAL(0.0)) | (magnitude(scaled) >= LEAST_COMPONENT);
}

FORMULA mask survives_scaling3(real3 given, real3 scaled) {
    return survives_scaling(given.x, scaled.x) & survives_scaling(given.y, scaled.y) &
           survives_scaling(given.z, scaled.z);
}

FORMULA mask is_usable_unit(real unit) {
    return (unit < GREATEST_UNIT) & (unit * GREATEST_UNIT > REAL(1.0));
}

FORMULA scaled_motion scale_motion(const relative_motion *given) {
    const real length = power_of_two_below(greatest(greatest_component(given->offset), given->reach));
    const real pace =
        greatest(greatest_component(given->velocity), sqrt(greatest_component(given->acceleration) * length));
    const real speed = pace > REAL(0.0) ? power_of_two_below(pace) : length;
    const real per_length = inverse_power_of_two(length), per_speed = inverse_power_of_two(speed);
    scaled_motion path;
    path.length_unit = length;
    path.time_unit = length * per_speed;
    path.offset = scale3(given->offset, per_length);
    path.velocity = scale3(given->velocity, per_speed);
    path.bend = scale3(scale3(given->acceleration, per_speed), REAL(0.5) * path.time_unit);
    path.reach = given->reach * per_length;
    path.receding = given->receding * per_length * per_speed;
    path.clearance = given->clearance * per_length * per_length;
    path.until = given->until * (speed * per_length);
    path.distance = length3(path.offset);
    path.speed = length3(path.velocity);
    path.bending = length3(path.bend);
    path.in_range = is_usable_unit(length) & is_usable_unit(speed) & is_usable_unit(path.time_unit) &
                    survives_scaling3(given->offset, path.offset) & survives_scaling3(given->velocity, path.velocity) &
                    survives_scaling3(given->acceleration, path.bend) & survives_scaling(given->reach, path.reach) &
                    survives_scaling(given->receding, path.receding) & survives_scaling(given->until, path.until);
    return path;
}

FORMULA real3 offset_at(const scaled_motion *path, real time) {
    return add_scaled3(path->offset, add_scaled3(path->velocity, path->bend, time), time);
}

// The offset passes through 2 roundings, the velocity 5 and the bend 7, if the time is a rounded `until`. Taking the
// length and then the reach from it adds 8.5 of the distance and 2 of the reach.
FORMULA bounded_distance distance_at(const scaled_motion *path, real time) {
    const real distance = length3(offset_at(path, time));
    const real travel = time * (REAL(5.1) * path->speed + time * REAL(7.1) * path->bending);
    const real roundings = REAL(2.1) * (path->distance + path->reach) + travel + REAL(8.6) * distance;
    const bounded_distance apart = {distance, ROUNDING * roundings};
    return apart;
}

FORMULA mask surely_overlaps(const scaled_motion *path, bounded_distance apart) {
    return path->reach - apart.distance > apart.error;
}

FORMULA mask surely_clear(const scaled_motion *path, bounded_distance apart) {
    return apart.distance - path->reach > apart.error;
}

#endif
