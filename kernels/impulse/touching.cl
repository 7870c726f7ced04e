// The pairs that touch now, under the impulse solver. Runs after begin_paths and link_strays.
#include "core/tally.h"
#include "impulse/candidates.h"

STAGE(find_touching) {
    FOR_BLOCKS (first, w->set.count) {
        global const uint *home = w->state + HOME(first);
        candidates c = candidates_of_block(w, first, (mask)(-1), REMOVED);
        while (next_sphere(w, &c)) {
            const path other = gather_paths(w, c.name);
            report_touching(w, c.valid & !has_trait(other.traits, REMOVED), WORDS_IN(home, ID), gather_ids(w, c.name),
                            overlap_at_start(pair_spheres(w, c.own, other)));
        }
    }
    if (item == 0)
        w->control->overflow = overflow_of(w, 0);
}
