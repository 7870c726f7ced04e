#include "world/timing.h"

firmness first_firmness(void) {
    return (firmness){.now = 6, .goal = 6};
}

// Strain falls as the square of the firmness, which rises at once when needed. Softening a pile in time with its sway
// would drive it, and softening it suddenly would jolt it. A pile that needs n sub-steps sways once in about n reviews,
// so firmness sinks, slowly, only to what has sufficed for that long.
bool review_firmness(firmness *contacts, strain last) {
    const double now = contacts->now;
    const double needed = now * sqrt(greatest(last.mean / 0.004, last.greatest / 0.028));
    if (needed > now) {
        const double raised = least(ceil(least(needed, 2 * now)), MOST_SUBSTEPS);
        *contacts = (firmness){.now = raised, .goal = raised};
        return now < MOST_SUBSTEPS;
    }
    contacts->now = greatest(contacts->goal, 0.975 * now);
    contacts->demand = greatest(contacts->demand, needed);
    if (++contacts->reviews >= now)
        *contacts = (firmness){.now = contacts->now,
                               .goal = least(ceil(greatest(1.04 * contacts->demand, 4)), ceil(contacts->now))};
    return true;
}
