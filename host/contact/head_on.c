#include "contact/head_on.h"

enum { HALVINGS = 40, SAMPLES = 1000, FINE_STEPS = 1000, MOST_STEPS = 1000000 };

static soft_pair pair_along_x(double radius, double other_radius, double inverse_mass, double overlap, double closing) {
    return (soft_pair){{.velocity.x = -closing, .radius = radius, .inverse_mass = inverse_mass},
                       {.radius = other_radius},
                       make3(1, 0, 0),
                       overlap};
}

static double force_after_touching(const coefficients *with, double radius, double other_radius, double overlap) {
    soft_history history = {0};
    soft_pair pair = pair_along_x(radius, other_radius, 1, greatest(overlap, DBL_EPSILON * radius), 0);
    soft_contact_of(with, pair, &history, false, 0);
    pair.overlap = overlap;
    return law_acts_on(with, pair, &history) ? soft_contact_of(with, pair, &history, false, 0).normal_force : 0;
}

double overlap_at_rest(const coefficients *with, double radius, double other_radius) {
    double low = 0, high = 0x1p-40 * radius;
    for (; high < radius && force_after_touching(with, radius, other_radius, high) < 0; high *= 2)
        low = high;
    for (int k = 0; k < HALVINGS && low > 0; k++) {
        const double middle = (low + high) / 2;
        *(force_after_touching(with, radius, other_radius, middle) < 0 ? &low : &high) = middle;
    }
    return low;
}

double pull_off_force(const coefficients *with, double radius, double other_radius) {
    const double depth = overlap_at_rest(with, radius, other_radius), gap = soft_reach(with, radius, other_radius);
    double pull = 0;
    for (int k = 0; k < SAMPLES; k++) {
        pull = greatest(pull, -force_after_touching(with, radius, other_radius, depth * k / SAMPLES));
        pull = greatest(pull, -force_after_touching(with, radius, other_radius, -gap * k / SAMPLES));
    }
    return pull;
}

double work_to_part(const coefficients *with, double radius, double other_radius) {
    const double stride = soft_reach(with, radius, other_radius) / SAMPLES;
    double work = 0;
    for (int k = 0; k < SAMPLES; k++)
        work -= stride * force_after_touching(with, radius, other_radius, -stride * (k + 0.5));
    return work;
}

// The steps are the force solver's: the force in the middle of each, with the velocity at its start. A pair that turns
// back before it has parted can only lose more energy, and so has stuck.
double rebound_of(const coefficients *with, head_on_impact hit, double dt, double phase) {
    soft_history history = {0};
    double overlap = hit.speed * dt * phase, closing = hit.speed;
    for (int step = 0; step < MOST_STEPS; step++) {
        const soft_pair pair = pair_along_x(hit.radius, hit.radius, 1 / hit.reduced_mass, overlap, closing);
        if (!law_acts_on(with, pair, &history))
            return -closing / hit.speed;
        const double before = closing;
        closing -= soft_contact_of(with, pair, &history, false, dt).normal_force / hit.reduced_mass * dt;
        overlap += closing * dt;
        if (before < 0 && closing >= 0)
            break;
    }
    return 0;
}

static bool sticks_at(const coefficients *with, head_on_impact hit, double speed) {
    hit.speed = speed;
    return rebound_of(with, hit, soft_time_scale(with, hit).duration / FINE_STEPS, 0.5) == 0;
}

double sticking_speed(const coefficients *with, head_on_impact hit) {
    const double span = overlap_at_rest(with, hit.radius, hit.radius) + soft_reach(with, hit.radius, hit.radius);
    const double scale = sqrt(pull_off_force(with, hit.radius, hit.radius) * span / hit.reduced_mass);
    double low = scale / 64, high = scale * 4096;
    if (!(scale > 0) || !sticks_at(with, hit, low))
        return 0;
    while (high > 1.0001 * low) {
        const double middle = sqrt(low * high);
        *(sticks_at(with, hit, middle) ? &low : &high) = middle;
    }
    return low;
}
