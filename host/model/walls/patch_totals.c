#include "model/walls/patch_totals.h"

#include "model/model.h"

static patch_load load_on(const model *contents, const wall *own, size_t patch) {
    return contents->patches.count ? contents->patches.items[own->first_patch + patch] : (patch_load){0};
}

patch_total patch_total_of(const model *contents, const wall *own, size_t patch) {
    const patch_load sums = load_on(contents, own, patch);
    const real3 counted = make3(sums.impulse[0].value, sums.impulse[1].value, sums.impulse[2].value);
    return (patch_total){sums.normal_impulse, sums.shear_impulse,
                         own->shape == PRILL_SHAPE_PLANE ? subtract3(own->impulse, counted) : zero3()};
}

double patch_wear(const model *contents, const wall *own, size_t patch) {
    return load_on(contents, own, patch).wear.value;
}

static double gain_of(long_sum now, long_sum before) {
    return (now.value - before.value) + (now.remainder - before.remainder);
}

double normal_gain(const wall *own, patch_total now, patch_total before) {
    return gain_of(now.normal_impulse, before.normal_impulse) -
           dot3(subtract3(now.plain_impulse, before.plain_impulse), own->normal);
}

double shear_gain(const wall *own, patch_total now, patch_total before) {
    return gain_of(now.shear_impulse, before.shear_impulse) +
           length3(tangential3(subtract3(now.plain_impulse, before.plain_impulse), own->normal));
}

bool triangle_section(const prill_triangle *own, real3 ends[2]) {
    int count = 0;
    for (int k = 0; k < 3; k++) {
        const real3 from = own->corners[k], to = own->corners[(k + 1) % 3];
        if (from.z == 0)
            ends[count++ % 2] = from;
        else if (to.z != 0 && (from.z < 0) != (to.z < 0))
            ends[count++ % 2] = add_scaled3(from, subtract3(to, from), from.z / (from.z - to.z));
    }
    return count == 2;
}

double loaded_area(const model *contents, const prill_triangle *own) {
    real3 ends[2];
    if (contents->dimensions == 3)
        return length3(doubled_area(own)) / 2;
    return triangle_section(own, ends) ? length3(subtract3(ends[1], ends[0])) : 0;
}
