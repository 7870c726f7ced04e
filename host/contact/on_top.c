// A law with a pull on top, on the host. Its coefficients say which law and which pull.
#include "contact/head_on.h"

static real base_reach(const coefficients *with, real radius, real other_radius) {
    return with->law->reach(with, radius, other_radius);
}

static mask base_acts(const coefficients *with, soft_pair pair, const soft_history *history) {
    return with->law->acts(with, pair, history);
}

static soft_contact base_force(const coefficients *with, soft_pair pair, soft_history *history, bool rolls, real dt) {
    return with->law->force(with, pair, history, rolls, dt);
}

static real cohesion_reach(const coefficients *with, real radius, real other_radius) {
    return with->on_top->reach(&with->pull, radius, other_radius);
}

static real cohesion_pull(const coefficients *with, real radius, real other_radius, real overlap) {
    return with->on_top->pull(&with->pull, radius, other_radius, overlap);
}

#define BASE_OF(with) (with)
#define PULL_OF(with) (with)
#define OUTLASTS(with) ((with)->on_top->outlasts_touch)
#define BASE_HISTORY(with) ((int)own_history_width((with)->law))
#include "cohesion/on_top.h"

// The pull drives even the gentlest impact to about twice the overlap at which it would rest, so the law is asked about
// a blow that goes as deep. A pair that a bridge can just catch must take 50 steps to stretch it.
static time_scale time_scale_of(const coefficients *with, head_on_impact hit) {
    const double depth = 2 * overlap_at_rest(with, hit.radius, 0), gap = cohesion_reach(with, hit.radius, hit.radius);
    hit.speed = sqrt(hit.speed * hit.speed + depth * cohesion_pull(with, hit.radius, 0, depth) / hit.reduced_mass);
    time_scale scale = with->law->time_scale(with, hit);
    const double crossing = sqrt(hit.reduced_mass * gap / cohesion_pull(with, hit.radius, hit.radius, 0));
    scale.duration = fmin(scale.duration, crossing / 2);
    return scale;
}

const contact_law law_with_pull = {
    .time_scale = time_scale_of, .reach = law_reach, .acts = law_acts, .force = law_force};
