#include "validate/meeting_oracle.h"

#include <gmp.h>
#include <math.h>

enum { BITS = 448, ROOT_BITS = 200, GRAZE_BITS = 200, MOST_KNOTS = 5 };

typedef struct problem {
    mpf_t derivatives[5][5]; // of the squared distance less the squared reach, by order and then by power
    mpf_t knots[MOST_KNOTS], next_knots[MOST_KNOTS], values[MOST_KNOTS];
    mpf_t path[3], reach, size, low, high, value, slope, scratch;
    int knot_count;
} problem;

static void for_each_number(problem *work, void (*apply)(mpf_ptr)) {
    for (int i = 0; i < MOST_KNOTS; i++) {
        for (int power = 0; power < 5; power++)
            apply(work->derivatives[i][power]);
        apply(work->knots[i]), apply(work->next_knots[i]), apply(work->values[i]);
    }
    mpf_ptr singles[] = {work->path[0], work->path[1], work->path[2], work->reach, work->size,
                         work->low,     work->high,    work->value,   work->slope, work->scratch};
    for (size_t i = 0; i < sizeof singles / sizeof *singles; i++)
        apply(singles[i]);
}

static void start_number(mpf_ptr number) {
    mpf_init2(number, BITS);
}

static void set_difference(problem *work, mpf_t difference, double a, double b) {
    mpf_set_d(difference, a);
    mpf_set_d(work->scratch, b);
    mpf_sub(difference, difference, work->scratch);
}

static double coordinate(prill_vec3 vector, int axis) {
    return (double[]){vector.x, vector.y, vector.z}[axis];
}

static void pose(problem *work, const prill_mover *a, const prill_mover *b) {
    mpf_t *quartic = work->derivatives[0];
    for (int axis = 0; axis < 3; axis++) {
        set_difference(work, work->path[0], coordinate(a->position, axis), coordinate(b->position, axis));
        set_difference(work, work->path[1], coordinate(a->velocity, axis), coordinate(b->velocity, axis));
        set_difference(work, work->path[2], coordinate(a->acceleration, axis), coordinate(b->acceleration, axis));
        mpf_div_2exp(work->path[2], work->path[2], 1);
        for (int i = 0; i < 9; i++) {
            mpf_mul(work->scratch, work->path[i / 3], work->path[i % 3]);
            mpf_add(quartic[i / 3 + i % 3], quartic[i / 3 + i % 3], work->scratch);
        }
    }
    set_difference(work, work->reach, a->radius, -b->radius);
    mpf_sqrt(work->size, quartic[0]);
    if (mpf_cmp(work->size, work->reach) < 0)
        mpf_set(work->size, work->reach);
    mpf_mul(work->scratch, work->reach, work->reach);
    mpf_sub(quartic[0], quartic[0], work->scratch);
    for (int order = 1; order < 5; order++)
        for (unsigned power = 0; power < 4; power++)
            mpf_mul_ui(work->derivatives[order][power], work->derivatives[order - 1][power + 1], power + 1);
}

static int evaluate(const problem *work, int order, const mpf_t time, mpf_t value) {
    mpf_set(value, work->derivatives[order][4 - order]);
    for (int power = 3 - order; power >= 0; power--) {
        mpf_mul(value, value, time);
        mpf_add(value, value, work->derivatives[order][power]);
    }
    return mpf_sgn(value);
}

static long exponent_of(const mpf_t number) {
    long exponent;
    mpf_get_d_2exp(&exponent, number);
    return mpf_sgn(number) ? exponent : -100000;
}

// By exponent where the ends are far apart.
static void bisect(problem *work, mpf_t middle) {
    const long span = exponent_of(work->high) - exponent_of(work->low);
    mpf_add(middle, work->low, work->high);
    mpf_div_2exp(middle, middle, span < 4 ? 1 : span > 16 ? 8 : (mp_bitcnt_t)span / 2);
}

// Newton's method on a monotone piece, bisecting whenever it leaves the bracket or slows down.
static void solve(problem *work, int order, const mpf_t from, const mpf_t to, mpf_t root) {
    mpf_set(work->low, from);
    mpf_set(work->high, to);
    const int sign_before = evaluate(work, order, from, work->value);
    bisect(work, root);
    for (long last_step = 100000; evaluate(work, order, root, work->value) != 0;) {
        mpf_set(mpf_sgn(work->value) == sign_before ? work->low : work->high, root);
        if (evaluate(work, order + 1, root, work->slope) != 0)
            mpf_div(work->value, work->value, work->slope);
        mpf_sub(work->scratch, work->high, work->low);
        const long step = exponent_of(work->value), enough = exponent_of(root) - ROOT_BITS;
        if ((mpf_sgn(work->slope) && step < enough) || exponent_of(work->scratch) < enough)
            return;
        mpf_sub(root, root, work->value);
        if (step >= last_step - 1 || mpf_cmp(root, work->low) <= 0 || mpf_cmp(root, work->high) >= 0)
            bisect(work, root);
        last_step = step;
    }
}

// Replaces the inner knots, between which this derivative is monotone, with the places where it changes sign.
static void refine_knots(problem *work, int order) {
    int count = 1;
    for (int i = 1; i < work->knot_count; i++)
        if (evaluate(work, order, work->knots[i - 1], work->value) *
                evaluate(work, order, work->knots[i], work->value) <
            0)
            solve(work, order, work->knots[i - 1], work->knots[i], work->next_knots[count++]);
        else if (i < work->knot_count - 1 && evaluate(work, order, work->knots[i], work->value) == 0)
            mpf_set(work->next_knots[count++], work->knots[i]);
    mpf_set(work->next_knots[count++], work->knots[work->knot_count - 1]);
    for (int i = 1; i < count; i++)
        mpf_set(work->knots[i], work->next_knots[i]);
    work->knot_count = count;
}

// Past this time the path's leading term alone outweighs the others and the reach, and the distance only grows.
static void set_horizon(problem *work, mpf_t horizon) {
    mpf_t *quartic = work->derivatives[0];
    const int degree = mpf_sgn(quartic[4]) ? 4 : mpf_sgn(quartic[2]) ? 2 : 0;
    long exponent = -5000;
    for (int power = 0; power < degree; power++) {
        const long bound = (exponent_of(quartic[power]) - exponent_of(quartic[degree])) / (degree - power) + 3;
        exponent = bound > exponent ? bound : exponent;
    }
    mpf_set_ui(horizon, degree != 0);
    mpf_mul_2exp(horizon, horizon, (mp_bitcnt_t)(exponent + 5000));
    mpf_div_2exp(horizon, horizon, 5000);
}

static void find_touch(problem *work, true_meeting *truth) {
    for (int i = 0; i < work->knot_count && !truth->meets; i++) {
        const bool grazes = exponent_of(work->values[i]) < 2 * exponent_of(work->size) - GRAZE_BITS;
        truth->meets = mpf_sgn(work->values[i]) <= 0 || (i > 0 && grazes);
        mpf_set(work->next_knots[1], work->knots[i]);
        if (truth->meets && i > 0 && !grazes)
            solve(work, 0, work->knots[i - 1], work->knots[i], work->next_knots[1]);
        truth->time = mpf_get_d(work->next_knots[1]);
    }
}

static double gap_at_knot(problem *work, int knot) {
    mpf_mul(work->scratch, work->reach, work->reach);
    mpf_add(work->scratch, work->scratch, work->values[knot]);
    mpf_abs(work->scratch, work->scratch);
    mpf_sqrt(work->scratch, work->scratch);
    mpf_sub(work->scratch, work->scratch, work->reach);
    return mpf_get_d(work->scratch);
}

static void find_closest(problem *work, true_meeting *truth) {
    double gaps[MOST_KNOTS];
    for (int i = 0; i < work->knot_count; i++)
        truth->closest_gap = fmin(truth->closest_gap, gaps[i] = gap_at_knot(work, i));
    for (int i = 0; i < work->knot_count; i++) {
        const bool falls_to_it = i == 0 || mpf_cmp(work->values[i - 1], work->values[i]) >= 0;
        const bool rises_from_it = i == work->knot_count - 1 || mpf_cmp(work->values[i + 1], work->values[i]) >= 0;
        if (falls_to_it && rises_from_it && gaps[i] - truth->closest_gap <= 1e-12 * truth->size)
            truth->closest_times[truth->closest_count++] = mpf_get_d(work->knots[i]);
    }
}

true_meeting oracle_meeting(const prill_mover_pair *pair, double until) {
    problem work = {.knot_count = 2};
    for_each_number(&work, start_number);
    pose(&work, &pair->first, &pair->second);
    set_horizon(&work, work.knots[1]);
    if (mpf_cmp_d(work.knots[1], until) > 0)
        mpf_set_d(work.knots[1], until);
    for (int order = 3; order > 0; order--)
        refine_knots(&work, order);
    for (int i = 0; i < work.knot_count; i++)
        evaluate(&work, 0, work.knots[i], work.values[i]);
    true_meeting truth = {.closest_gap = INFINITY, .size = mpf_get_d(work.size)};
    find_touch(&work, &truth);
    find_closest(&work, &truth);
    if (truth.meets)
        truth.closest_gap = fmin(truth.closest_gap, 0);
    for_each_number(&work, mpf_clear);
    return truth;
}

static bool times_agree(double time, double truth) {
    return fabs(time - truth) <= 1e-5 * truth;
}

const char *broken_promise(const prill_meeting *answer, const true_meeting *truth) {
    if (answer->meets != truth->meets)
        return "the verdict";
    if (answer->meets ? !times_agree(answer->time, truth->time) : !isnan(answer->time))
        return "the time";
    if (answer->meets != (answer->closest_gap <= 0))
        return "the sign of the gap";
    if (!(fabs(answer->closest_gap - truth->closest_gap) <= 1e-5 * truth->size + 0x1p-1074))
        return "the gap";
    for (int i = 0; i < truth->closest_count; i++)
        if (times_agree(answer->closest_time, truth->closest_times[i]))
            return NULL;
    return "the closest time";
}
