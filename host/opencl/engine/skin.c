// Trading the length of the lists against how often they are rebuilt. Nothing chosen here changes a result.
#include "opencl/engine/engine.h"

enum { FIRST_PREDICTION = 64, LONGEST_PREDICTION = 1 << 16, REBUILDS_PER_TRIAL = 16 };

#define TOLERANCE_SHARE                                                                                                \
    0.18 // of a list's entries that are there only because of the tolerance, as found in dense flows

// Predicting paths costs a little in every step, so it is done only where they need under half the room that the skin
// gives.
static void set_path_tolerance(engine *self, double path_tolerance) {
    path_tolerance = greatest(path_tolerance, 0.5 * self->least_skin);
    self->set.path_tolerance = self->set.is_soft && !self->set.deforms && path_tolerance < 0.5 * self->set.skin &&
                                       self->set.skin > 4 * self->least_skin
                                   ? (float)path_tolerance
                                   : 0;
}

// `travel` is the spheres' mean in a step.
void choose_first_skin(engine *self, double least_radius, double travel) {
    const bool is_soft = self->set.is_soft;
    self->least_skin = (is_soft ? 0.01 : 0.15) * least_radius;
    self->set.skin =
        (float)greatest(self->least_skin, is_soft ? least(60 * travel, 30 * self->least_skin) : 6 * travel);
    self->set.prediction_steps = FIRST_PREDICTION;
    set_path_tolerance(self, self->set.skin / 6);
}

uint32_t prediction_steps_left(const engine *self) {
    return self->set.path_tolerance > 0 ? self->set.prediction_steps - self->list_age : UINT32_MAX;
}

// The factor by which to widen a skin or a tolerance. A wider one makes lists last longer, and adds pair tests to every
// step. `tests` are those that it added for each sphere over the last lists' life. A rebuild costs about as much as
// 100, so it grows while they are well under that, and shrinks when they are well over. A CPU's quick test of a soft
// pair costs a third as much as the others, and dense pairs have none.
static double growth_for(const engine *self, double tests) {
    tests /= uses_pairs(self) && !self->set.is_dense ? 3 : 1;
    if (self->list_age < 2 || tests < 40)
        return !self->list_age ? 2 : tests < 15 ? 1.5 : 1.15;
    return tests > 160 && self->list_age > 4 ? 1 / 1.15 : 1;
}

// Lists with predicted paths end in one of three ways: a sphere leaves its skin, a sphere leaves its tolerance, or the
// prediction's steps run out. Only the tolerance adds many entries, so it is the one that is traded against rebuilds.
// The skin and the steps are kept just large enough that they seldom end the lists first.
static void adjust_prediction(engine *self) {
    settings *set = &self->set;
    const double growth = growth_for(self, TOLERANCE_SHARE * self->list_age * self->mean_neighbours);
    double path_tolerance = set->path_tolerance;
    if (self->last.has_left_prediction)
        path_tolerance *= growth;
    else if (growth <= 1)
        path_tolerance /= 1.1;
    if (self->last.has_drifted)
        set->skin *= (float)(growth < 1 ? growth : greatest(growth, 1.1));
    else if (self->last.has_left_prediction)
        set->skin = (float)greatest(self->least_skin, set->skin / 1.03);
    const double life = self->list_age;
    set->prediction_steps = (uint32_t)clamped(
        prediction_steps_left(self) ? 0.5 * set->prediction_steps + 0.7 * life : 1.3 * life, 8, LONGEST_PREDICTION);
    set_path_tolerance(self, path_tolerance);
}

static void adjust_skin(engine *self) {
    settings *set = &self->set;
    const double share = 3 * set->skin / (self->bands[self->fullest_level].reach + set->skin);
    const double growth = growth_for(self, self->list_age * self->mean_neighbours * share);
    set->skin = (float)greatest(self->least_skin, set->skin * growth);
    if (self->rebuilds % REBUILDS_PER_TRIAL == 0) {
        set->prediction_steps = (uint32_t)clamped(1.5 * self->list_age, 8, LONGEST_PREDICTION);
        set_path_tolerance(self, set->skin / 3);
    }
}

void retire_lists(engine *self) {
    (self->set.path_tolerance > 0 ? adjust_prediction : adjust_skin)(self);
    self->list_life = self->list_age;
    self->lists_are_stale = true;
}
