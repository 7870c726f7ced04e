// Trading the length of the lists against how often they are rebuilt. Nothing chosen here changes a result.
#include "opencl/engine/engine.h"

enum { FIRST_HORIZON = 64, LONGEST_HORIZON = 1 << 16, REBUILDS_PER_TRIAL = 16 };

#define LEEWAY_SHARE 0.18 // of a list that is there for its leeway, as found in dense flows

// Courses are worth following only where they need much less room than the skin.
static void set_leeway(engine *self, double leeway) {
    leeway = greatest(leeway, 0.25 * self->least_skin);
    self->set.leeway =
        self->set.is_soft && leeway < 0.5 * self->set.skin && self->set.skin > 2 * self->least_skin ? (float)leeway : 0;
}

// `travel` is the spheres' mean in a step.
void choose_first_skin(engine *self, double least_radius, double travel) {
    const bool is_soft = self->set.is_soft;
    self->least_skin = (is_soft ? 0.02 : 0.15) * least_radius;
    self->set.skin =
        (float)greatest(self->least_skin, is_soft ? least(60 * travel, 15 * self->least_skin) : 6 * travel);
    self->set.horizon = FIRST_HORIZON;
    set_leeway(self, self->set.skin / 6);
}

uint32_t steps_to_horizon(const engine *self) {
    return self->set.leeway > 0 ? self->set.horizon - self->list_age : UINT32_MAX;
}

// What to scale a skin or a leeway by. `tests` are those that it added for each sphere over the lists' life, and a
// rebuild costs about as much as 100.
static double growth_for(const engine *self, double tests) {
    if (self->list_age < 2 || tests < 40)
        return !self->list_age ? 2 : tests < 15 ? 1.5 : 1.15;
    return tests > 160 && self->list_age > 4 ? 1 / 1.15 : 1;
}

// The lists ended by the skin, the leeway or the horizon. The first and the last cost little, so they are kept a
// little ahead of the leeway.
static void adjust_courses(engine *self) {
    settings *set = &self->set;
    const double growth = growth_for(self, LEEWAY_SHARE * self->list_age * self->mean_neighbours);
    double leeway = set->leeway;
    if (self->last.is_off_course)
        leeway *= growth;
    else if (growth <= 1)
        leeway /= 1.1;
    if (self->last.has_drifted)
        set->skin *= (float)(growth < 1 ? growth : greatest(growth, 1.1));
    else if (self->last.is_off_course)
        set->skin = (float)greatest(self->least_skin, set->skin / 1.03);
    const double life = self->list_age;
    set->horizon =
        (uint32_t)clamped(steps_to_horizon(self) ? 0.5 * set->horizon + 0.7 * life : 1.3 * life, 8, LONGEST_HORIZON);
    set_leeway(self, leeway);
}

static void adjust_skin(engine *self) {
    settings *set = &self->set;
    const double share = 3 * set->skin / (self->bands[self->fullest_level].reach + set->skin);
    const double growth = growth_for(self, self->list_age * self->mean_neighbours * share);
    set->skin = (float)greatest(self->least_skin, set->skin * growth);
    if (self->rebuilds % REBUILDS_PER_TRIAL == 0) {
        set->horizon = (uint32_t)clamped(1.5 * self->list_age, 8, LONGEST_HORIZON);
        set_leeway(self, set->skin / 3);
    }
}

void retire_lists(engine *self) {
    (self->set.leeway > 0 ? adjust_courses : adjust_skin)(self);
    self->list_life = self->list_age;
    self->lists_are_stale = true;
}
