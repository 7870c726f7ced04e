#include "model/firmness.h"

enum { SUBSTEP_REVIEW = 16, QUICK_REVIEW = 2 }; // in steps; tied to the step count, so that results repeat

// A heavy sphere on light ones sinks in a few steps, so there firmness may rise between the full reviews.
uint32_t steps_to_review(const model *world) {
    const uint32_t interval = world->masses.greatest > 100 * world->masses.least ? QUICK_REVIEW : SUBSTEP_REVIEW;
    return interval - (uint32_t)(world->steps % interval);
}

// Contacts that relax in the time that a pile takes to sway through a radian damp it most. Without a weight to measure
// the sway by, it is that of a pile that needs this firmness at the automatic dt.
double relaxation_time(firmness contacts) {
    const double count = substeps_for(contacts), usual = 8 / count + 2 * count;
    return contacts.sway > 0 ? clamped(contacts.sway, 32 / count, 32 * usual) : usual;
}

// A load that sways makes its own measure swing, so that is averaged over about a period.
static void follow_sway(firmness *contacts, double sway) {
    const double share = contacts->sway > 0 ? least(SUBSTEP_REVIEW / (2 * M_PI * relaxation_time(*contacts)), 1) : 1;
    contacts->sway = sqrt((1 - share) * contacts->sway * contacts->sway + share * sway * sway);
}

// Strain falls as the square of the firmness, which rises at once when needed. Softening a pile in time with its sway
// would drive it, and softening it suddenly would jolt it. So firmness sinks, slowly, only to what has sufficed for
// longer than a period.
void review_firmness(model *world, strain last) {
    firmness *contacts = &world->stiffness;
    const bool is_full = world->steps % SUBSTEP_REVIEW == 0;
    if (is_full)
        follow_sway(contacts, last.sway / world->dt);
    const double now = contacts->now;
    const double needed = now * sqrt(greatest(last.mean / 0.004, last.greatest / 0.028));
    if (needed > (is_full ? now : 1.2 * now)) {
        const double raised = least(ceil(least(needed, 2 * now)), MOST_SUBSTEPS);
        *contacts = (firmness){.now = raised, .goal = raised, .sway = contacts->sway};
        return;
    }
    if (!is_full)
        return;
    const double memory = greatest(now, 8 * relaxation_time(*contacts) / SUBSTEP_REVIEW); // in reviews
    contacts->now = greatest(contacts->goal, now * (1 - 0.025 * least(2 * now / memory, 1)));
    contacts->demand = greatest(contacts->demand, needed);
    if (++contacts->reviews >= memory)
        *contacts = (firmness){.now = contacts->now,
                               .goal = least(ceil(greatest(1.04 * contacts->demand, 4)), ceil(contacts->now)),
                               .sway = contacts->sway};
}
