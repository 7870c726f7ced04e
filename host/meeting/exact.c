#include "meeting/exact.h"

#include "meeting/decide.h"
#include "meeting/polynomial.h"
#include "model/model.h"

enum { TIME_BITS = 56 };

// Two gaps that differ by less than this share of the pair's size are a tie.
static const double TIE = 0x1p-44;

// The pair in whole numbers: each length is multiplied by 2^-unit.
typedef struct whole_pair {
    long unit;
    mpz_t reach;
    polynomial clearance; // the squared distance less the squared reach
    long size_bits;       // the larger of the starting distance and the reach is about 2 to this power
} whole_pair;

// A time, and the gap then as a multiple of 2^size_bits.
typedef struct moment {
    double time, gap;
    double user_gap;
} moment;

static long lower_unit(long unit, double value) {
    const long last_bit = value == 0 ? unit : (long)ilogb(value) - DBL_MANT_DIG; // one spare, for half an acceleration
    return last_bit < unit ? last_bit : unit;
}

static long lower_unit_of_mover(long unit, const prill_mover *mover) {
    for (int axis = 0; axis < 3; axis++) {
        unit = lower_unit(unit, along(mover->position, axis));
        unit = lower_unit(unit, along(mover->velocity, axis));
        unit = lower_unit(unit, along(mover->acceleration, axis));
    }
    return lower_unit(unit, mover->radius);
}

static void add_in_units(mpz_t sum, double value, long unit) {
    if (value == 0)
        return;
    dyadic number;
    dyadic_init(&number, value);
    mpz_mul_2exp(number.whole, number.whole, (mp_bitcnt_t)(number.exponent - unit));
    mpz_add(sum, sum, number.whole);
    mpz_clear(number.whole);
}

// Adds the square of the offset along one axis, which is a quadratic in time.
static void add_axis(whole_pair *whole, const prill_mover_pair *pair, int axis) {
    const real3 from[] = {pair->first.position, pair->first.velocity, pair->first.acceleration};
    const real3 to[] = {pair->second.position, pair->second.velocity, pair->second.acceleration};
    polynomial offset;
    polynomial_init(&offset);
    for (int i = 0; i < 3; i++) {
        add_in_units(offset.terms[i], along(to[i], axis), whole->unit + (i == 2));
        add_in_units(offset.terms[i], -along(from[i], axis), whole->unit + (i == 2));
    }
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            mpz_addmul(whole->clearance.terms[i + j], offset.terms[i], offset.terms[j]);
    polynomial_clear(&offset);
}

static long bits_of(const mpz_t number) {
    return (long)mpz_sizeinbase(number, 2);
}

static void whole_pair_init(whole_pair *whole, const prill_mover_pair *pair) {
    whole->unit = lower_unit_of_mover(lower_unit_of_mover(DBL_MAX_EXP, &pair->first), &pair->second);
    mpz_init(whole->reach);
    add_in_units(whole->reach, pair->first.radius, whole->unit);
    add_in_units(whole->reach, pair->second.radius, whole->unit);
    polynomial_init(&whole->clearance);
    for (int axis = 0; axis < 3; axis++)
        add_axis(whole, pair, axis);
    const long distance_bits = bits_of(whole->clearance.terms[0]) / 2;
    whole->size_bits = distance_bits > bits_of(whole->reach) ? distance_bits : bits_of(whole->reach);
    mpz_submul(whole->clearance.terms[0], whole->reach, whole->reach);
}

// The gap is clearance / (distance + reach), which does not cancel at a graze.
static moment moment_at(const whole_pair *whole, const dyadic *time) {
    dyadic clearance;
    mpz_init(clearance.whole);
    polynomial_evaluate(&whole->clearance, time, &clearance);
    mpf_t gap, reach, sum;
    mpf_init2(gap, 192);
    mpf_init2(reach, 192);
    mpf_init2(sum, 192);
    mpf_set_z(gap, clearance.whole);
    mpf_div_2exp(gap, gap, (mp_bitcnt_t)-clearance.exponent);
    mpf_set_z(reach, whole->reach);
    mpf_mul(sum, reach, reach);
    mpf_add(sum, sum, gap);
    mpf_abs(sum, sum);
    mpf_sqrt(sum, sum);
    mpf_add(sum, sum, reach);
    if (mpf_sgn(sum))
        mpf_div(gap, gap, sum);
    long exponent;
    const double fraction = mpf_get_d_2exp(&exponent, gap);
    mpf_clears(gap, reach, sum, NULL);
    mpz_clear(clearance.whole);
    return (moment){dyadic_to_double(time), scalbln(fraction, exponent - whole->size_bits),
                    scalbln(fraction, exponent + whole->unit)};
}

static moment moment_at_double(const whole_pair *whole, double time) {
    dyadic exact;
    dyadic_init(&exact, time);
    const moment found = moment_at(whole, &exact);
    mpz_clear(exact.whole);
    return found;
}

// By how many bits the largest term of the path at this time exceeds the pair's size. A sphere that goes far and comes
// back needs so many more bits of its time to be placed.
static size_t excursion_bits(const whole_pair *whole, const dyadic *time) {
    long most = 0;
    for (int i = 1; i < POLYNOMIAL_TERMS; i++) {
        const long term = bits_of(whole->clearance.terms[i]) + i * (bits_of(time->whole) + time->exponent);
        if (mpz_sgn(whole->clearance.terms[i]) && term / 2 - whole->size_bits > most)
            most = term / 2 - whole->size_bits;
    }
    return (size_t)most;
}

static moment moment_at_turn(const whole_pair *whole, const sturm_chain *turns, int number) {
    dyadic time;
    mpz_init(time.whole);
    sturm_find_root(turns, number, TIME_BITS, &time);
    const size_t further = excursion_bits(whole, &time);
    if (further > 4)
        sturm_find_root(turns, number, TIME_BITS + further, &time);
    const moment found = moment_at(whole, &time);
    mpz_clear(time.whole);
    return found;
}

// The sign of the polynomial just after time 0.
static int starting_sign(const polynomial *of) {
    for (int i = 0; i < POLYNOMIAL_TERMS; i++)
        if (mpz_sgn(of->terms[i]))
            return mpz_sgn(of->terms[i]);
    return 0;
}

// The ends of the pieces on which the distance is monotone are the candidates. While it falls from the start, each
// replaces the last however little it gains; a later one has to win by more than a tie.
static moment closest_moment(const whole_pair *whole, double until) {
    polynomial rate;
    polynomial_init(&rate);
    polynomial_differentiate(&rate, &whole->clearance);
    sturm_chain turns;
    sturm_init(&turns, &rate);
    const int count = sturm_count_roots(&turns, until);
    moment closest = moment_at_double(whole, 0);
    for (int number = 1; number <= count + !isinf(until); number++) {
        const moment next = number <= count ? moment_at_turn(whole, &turns, number) : moment_at_double(whole, until);
        if ((number == 1 && starting_sign(&rate) < 0) || next.gap < closest.gap - TIE)
            closest = next;
    }
    sturm_clear(&turns);
    polynomial_clear(&rate);
    return closest;
}

// NaN if there is none.
static double first_touch(const whole_pair *whole, double until) {
    if (mpz_sgn(whole->clearance.terms[0]) <= 0)
        return 0;
    sturm_chain touches;
    sturm_init(&touches, &whole->clearance);
    double time = NAN;
    if (sturm_count_roots(&touches, until) > 0) {
        dyadic root;
        mpz_init(root.whole);
        sturm_find_root(&touches, 1, TIME_BITS, &root);
        time = dyadic_to_double(&root);
        mpz_clear(root.whole);
    }
    sturm_clear(&touches);
    return time;
}

prill_meeting meeting_decide_exactly(const prill_mover_pair *pair, double until) {
    whole_pair whole;
    whole_pair_init(&whole, pair);
    const double time = first_touch(&whole, until);
    const moment closest = closest_moment(&whole, until);
    polynomial_clear(&whole.clearance);
    mpz_clear(whole.reach);
    // The closest time is rounded, so the gap there may be a hair on the wrong side of the verdict.
    const double gap = isnan(time) ? greatest(closest.user_gap, DBL_TRUE_MIN) : least(closest.user_gap, 0);
    return meeting_from(time, closest.time, gap);
}
