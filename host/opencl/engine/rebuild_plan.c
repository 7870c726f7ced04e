// The lists of a rigid gas last only a few steps, and a GPU stands idle whenever the host reads. So once the skin has
// settled, rebuilds are queued among the steps, as often as the last lists ran out. Strays keep a late one harmless.
#include "opencl/engine/engine.h"

// The plan is dropped when the oldest lists have this many times the limit of strays, or this small a share of it.
enum { STRAYS_LEEWAY = 16 };

// A planned rebuild keeps the grid and the number of slots, and does nothing for shapes, rules, a pile or a cell that
// deforms.
bool plans_rebuilds(const engine *self) {
    const settings *set = &self->set;
    return self->planned_life && set->takes_few && !set->deforms && set->parts == 1 && !set->is_regrouped &&
           !orders_lists(self) && set->count - self->present < self->slice + set->count / 16;
}

static uint32_t first_rebuild(const engine *self) {
    return self->list_age < self->planned_life ? self->planned_life - self->list_age : 0;
}

// Of those that are planned before each of a batch's first steps.
static uint32_t count_rebuilds(const engine *self, uint32_t steps) {
    const uint32_t first = first_rebuild(self);
    return steps > first ? (uint32_t)count_pieces(steps - first, self->planned_life) : 0;
}

bool is_rebuild_planned(const engine *self, uint32_t step) {
    return plans_rebuilds(self) && count_rebuilds(self, step + 1) > count_rebuilds(self, step);
}

// A step that halts has had its rebuild, unless it is the end of the one before that halted.
void follow_plan(engine *self, uint32_t batch) {
    control *last = &self->last;
    if (!last->plans_rebuilds) {
        self->list_age += last->steps_done;
        return;
    }
    const uint32_t begun = last->steps_done + (last->halt != RUNNING && last->halt != DIVERGED);
    const uint32_t made = count_rebuilds(self, begun), life = self->planned_life;
    if ((count_rebuilds(self, batch) - made) % 2)
        swap_states(self);
    self->list_age =
        made ? last->steps_done - first_rebuild(self) - (made - 1) * life : self->list_age + last->steps_done;
    self->rebuilds += made;
    if (last->rows[NEIGHBOUR_ROWS] > self->set.list_capacity) // whatever else has halted the step first
        last->halt = LISTS_OVERFLOW;
    const uint32_t limit = self->set.stray_limit;
    if (last->most_strays > STRAYS_LEEWAY * limit ||
        (last->steps_done >= life && STRAYS_LEEWAY * last->most_strays < limit))
        self->planned_life = 0;
}

void renew_lists(engine *self, uint32_t halt) {
    const float skin = self->set.skin;
    retire_lists(self);
    self->planned_life = halt == LISTS_STALE && self->set.skin == skin ? self->list_life : 0;
}
