// The nearest sphere at each sample, on a GPU. OpenCL 1.2 has no atomics of 64 bits, so the spheres are gone through
// twice: first each takes the atomic minimum of its depths, and then, where its own has won, that of its index. The
// same kernel makes both passes, so that both find the same bits.
#include "drawing/canvas.h"

// A work-item covers a small sphere alone, a team a wide one, and the whole launch a huge one. The limits keep any
// work-item's share of a sphere to some hundreds of samples.
enum { MOST_SAMPLES_ALONE = 64, MOST_SAMPLES_IN_TEAM = 512 * TEAM };

// `outlines` starts with the lengths of two queues. The wide spheres follow, and the huge ones run back from the end.
enum { WIDE_COUNT, HUGE_COUNT, QUEUES };

FORMULA global uint *wide_entry(const canvas *on, uint index) {
    return on->outlines + QUEUES + index;
}

FORMULA global uint *huge_entry(const canvas *on, uint index) {
    return wide_entry(on, on->pass.sphere_count - 1 - index);
}

FORMULA void draw_backdrops_item(const canvas *on, uint item) {
    const uint pitch = on->frame.camera.pitch;
    if (item < QUEUES)
        on->outlines[item] = 0;
    if (item / pitch < (uint)on->frame.camera.height)
        draw_backdrop(on, item % pitch, item / pitch);
}

FORMULA uint area_of(sample_box box) {
    return (box.right - box.left) * (box.top - box.bottom);
}

// Takes one in every `sharers` of the box's samples.
FORMULA void cover(const canvas *on, uint sphere, ball seen, sample_box box, uint first, uint sharers) {
    const uint width = box.right - box.left;
    for (uint index = first; index < area_of(box); index += sharers) {
        const uint column = box.left + index % width, row = box.bottom + index / width;
        const uint at = row * on->frame.camera.pitch + column;
        const hit found = first_hit(on->frame, seen, places_from(column, row));
        if (found.is_hit && !on->pass.names_winners)
            atomic_min(on->depths + at, as_uint(found.depth));
        else if (found.is_hit && as_uint(found.depth) <= on->depths[at])
            atomic_min(on->winners + at, sphere);
    }
}

FORMULA void draw_small_spheres_item(const canvas *on, uint sphere) {
    if (sphere >= on->pass.sphere_count)
        return;
    const ball seen = ball_of(on, sphere);
    const sample_box box = samples_under(on->frame.camera, seen);
    if (area_of(box) <= MOST_SAMPLES_ALONE)
        cover(on, sphere, seen, box, 0, 1);
    else if (!on->pass.names_winners && area_of(box) <= MOST_SAMPLES_IN_TEAM)
        *wide_entry(on, atomic_inc(on->outlines + WIDE_COUNT)) = sphere;
    else if (!on->pass.names_winners)
        *huge_entry(on, atomic_inc(on->outlines + HUGE_COUNT)) = sphere;
}

FORMULA void share_sphere(const canvas *on, uint sphere, uint first, uint sharers) {
    const ball seen = ball_of(on, sphere);
    cover(on, sphere, seen, samples_under(on->frame.camera, seen), first, sharers);
}

// The launch has a fixed size, so the host need not read the queues' lengths.
FORMULA void draw_large_spheres_item(const canvas *on, uint item) {
    const uint items = get_global_size(0);
    for (uint index = item / TEAM; index < on->outlines[WIDE_COUNT]; index += items / TEAM)
        share_sphere(on, *wide_entry(on, index), item % TEAM, TEAM);
    for (uint index = 0; index < on->outlines[HUGE_COUNT]; index++)
        share_sphere(on, *huge_entry(on, index), item, items);
}

RASTER_KERNEL(draw_backdrops)
RASTER_KERNEL(draw_small_spheres)
RASTER_KERNEL(draw_large_spheres)
