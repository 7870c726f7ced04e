// The loads and the wear on each patch of a wall. They are summed in fixed point, so that the order does not matter.
#ifndef PRILL_WALLS_PATCHES_H
#define PRILL_WALLS_PATCHES_H

#include "core/tally.h"

FORMULA void add_to_patch(global uint *words, float amount) {
    if (amount == 0.0f)
        return;
    const float scaled = fmin(fabs(amount) * (float)(1 << (PATCH_DIGITS - 32)), 0x1p62f), whole = floor(scaled);
    uint low = (uint)((scaled - whole) * 0x1p32f);
    ulong high = (ulong)whole;
    if (amount < 0.0f) {
        high = ~high + (low == 0);
        low = -low;
    }
    high += atomic_add(words, low) + low < low;
    if (high)
        add_wide(words + 1, high);
}

// The impulse is the sphere's. `shear` is the size of its tangential part, or the sum of several such.
FORMULA void load_patches(const world *w, mask wanted, word patches, real3 impulse, real3 normal, real shear,
                          real wear) {
    const word_lanes at = {patches};
    const real_lanes sums[PATCH_SUMS] = {{-impulse.x}, {-impulse.y}, {-impulse.z}, {dot3(impulse, normal)},
                                         {shear},      {wear}};
    FOR_LANES (lane, lane_bits(wanted))
        for (uint sum = w->set.sums_patches ? 0 : PATCH_WEAR; sum < PATCH_SUMS; sum++)
            add_to_patch(w->patches + at.lane[lane] * (size_t)PATCH_WORDS + sum * PATCH_SUM_WORDS,
                         sums[sum].lane[lane]);
}

#endif
