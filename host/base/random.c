#include "base/random.h"

#include <Random123/threefry.h>
#include <math.h>

random_draw random_uniform(random_key key, uint64_t index) {
    const threefry4x64_ctr_t counter = {{index}};
    const threefry4x64_key_t words = {{key.seed, key.stream, key.purpose}};
    const threefry4x64_ctr_t bits = threefry4x64(counter, words);
    random_draw draw;
    for (int i = 0; i < 4; i++)
        draw.values[i] = ((double)(bits.v[i] >> 12) + 0.5) * 0x1p-52;
    return draw;
}

// The Box-Muller transform.
random_draw random_normal(random_key key, uint64_t index) {
    random_draw draw = random_uniform(key, index);
    for (int i = 0; i < 4; i += 2) {
        const double length = sqrt(-2 * log(draw.values[i])), angle = 2 * M_PI * draw.values[i + 1];
        draw.values[i] = length * cos(angle);
        draw.values[i + 1] = length * sin(angle);
    }
    return draw;
}
