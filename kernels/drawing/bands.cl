// The nearest sphere at each sample, on a CPU. A work-item owns a band of rows, which stays in its cache, so there are
// no atomics. It finds its spheres by looking through the outlines of all, a set of lanes at a time.
#include "drawing/canvas.h"

// The outlines are three arrays: each sphere's rows and its columns, as a start and an end of 16 bits each, and the
// least depth that any part of it has.
enum { ROWS, COLUMNS, FRONTS };

FORMULA global uint *outline_array(const canvas *on, uint which) {
    return on->outlines + which * ((on->pass.sphere_count + OUTLINE_CHUNK - 1) / OUTLINE_CHUNK * OUTLINE_CHUNK);
}

FORMULA void outline_spheres_item(const canvas *on, uint item) {
    const uint count = on->pass.sphere_count;
    for (uint first = item * OUTLINE_CHUNK; first < min((item + 1) * OUTLINE_CHUNK, count); first += LANES) {
        const mask is_sphere = first + LANE_NUMBERS < count;
        const real4 record = gather_records(on->records, is_sphere ? 2 * (first + LANE_NUMBERS) : (word)(0));
        const ball seen = ball_in(on->frame, record.xyz, is_sphere ? record.w : REAL(0.0));
        const sample_box box = samples_under(on->frame.camera, seen);
        // The margin is well above the rounding of a hit's depth, so that no hit is in front of this.
        const real front = seen.centre.z - seen.radius - 1e-5f * (magnitude(seen.centre.z) + seen.radius);
        WORDS_AT(outline_array(on, ROWS), first) = box.bottom | box.top << 16;
        WORDS_AT(outline_array(on, COLUMNS), first) = box.left | box.right << 16;
        WORDS_AT(outline_array(on, FRONTS), first) = as_word(front / on->frame.camera.far);
    }
}

// Whether anything in a strip of the lanes' width is as deep as a sphere's front. Most of a crowd fails this.
FORMULA bool may_show(const canvas *on, float front, uint left, uint right, uint bottom, uint top) {
    real deepest = 0.0f;
    for (uint row = bottom; row < top; row++)
        deepest = greatest(deepest, as_real(load_words(on->depths + row * on->frame.camera.pitch + left)));
    return any_lane(deepest >= front && left + LANE_NUMBERS < right);
}

// Lanes beyond the outline miss the sphere, or fall in the padding of their row. The earlier record wins a tie.
FORMULA void draw_strip(const canvas *on, uint sphere, uint left, uint bottom, uint top) {
    const ball seen = ball_of(on, sphere);
    for (uint row = bottom; row < top; row++) {
        const uint at = row * on->frame.camera.pitch + left;
        const hit found = first_hit(on->frame, seen, places_from(left, row));
        const real old = as_real(load_words(on->depths + at));
        store_words(on->depths + at, as_word(found.is_hit && found.depth < old ? found.depth : old));
        if (on->pass.is_from_light)
            continue;
        const word rival = load_words(on->winners + at);
        const mask wins = found.is_hit && (found.depth < old || (found.depth == old && sphere < rival));
        store_words(on->winners + at, wins ? (word)(sphere) : rival);
    }
}

// A band draws its spheres a batch at a time, and each batch roughly from front to back, so that the first hide the
// rest. The order changes no sample. A batch is sorted into slabs of depth, each of which is a linked list.
#ifdef HAS_CPU_BUILTINS
enum { BATCH = 16384 };
#else
enum { BATCH = 1024 }; // a GPU that is told to use lanes sets a batch aside for every work-item that it can hold
#endif
enum { SLABS = 512, END_OF_SLAB = BATCH };

typedef struct {
    uint count, spheres[BATCH];
    ushort first[SLABS], next[BATCH];
} batch;

FORMULA void empty_batch(batch *waiting) {
    waiting->count = 0;
    for (uint slab = 0; slab < SLABS; slab++)
        waiting->first[slab] = END_OF_SLAB;
}

FORMULA void add_to_batch(const canvas *on, batch *waiting, uint sphere) {
    const float front = as_float(outline_array(on, FRONTS)[sphere]);
    const uint slab = front > 0.0f ? (int)((front < 1.0f ? front : 1.0f) * (SLABS - 1)) : 0;
    waiting->spheres[waiting->count] = sphere;
    waiting->next[waiting->count] = waiting->first[slab];
    waiting->first[slab] = waiting->count++;
    prefetch(outline_array(on, COLUMNS) + sphere);
}

FORMULA void draw_in_band(const canvas *on, uint sphere, uint band_bottom, uint band_top) {
    const uint rows = outline_array(on, ROWS)[sphere], columns = outline_array(on, COLUMNS)[sphere];
    const uint bottom = max(rows & 0xffff, band_bottom), top = min(rows >> 16, band_top), right = columns >> 16;
    const float front = as_float(outline_array(on, FRONTS)[sphere]);
    for (uint left = columns & 0xffff; left < right; left += LANES)
        if (may_show(on, front, left, right, bottom, top))
            draw_strip(on, sphere, left, bottom, top);
}

FORMULA void draw_bands_item(const canvas *on, uint band) {
    const lens_block lens = on->frame.camera;
    const uint bottom = band * on->pass.band_rows, top = min(bottom + on->pass.band_rows, (uint)lens.height);
    for (uint row = bottom; row < top; row++)
        for (uint column = 0; column < lens.pitch; column += LANES)
            draw_backdrop(on, column, row);
    batch waiting;
    for (uint first = 0; first < on->pass.sphere_count;) {
        empty_batch(&waiting);
        for (; first < on->pass.sphere_count && waiting.count + LANES <= BATCH; first += LANES) {
            const word rows = WORDS_AT(outline_array(on, ROWS), first);
            const mask crosses = (rows & 0xffff) < top && rows >> 16 > bottom;
            if (any_lane(crosses))
                FOR_LANES (lane, lane_bits(crosses))
                    add_to_batch(on, &waiting, first + lane);
        }
        for (uint slab = 0; slab < SLABS; slab++)
            for (uint entry = waiting.first[slab]; entry != END_OF_SLAB; entry = waiting.next[entry])
                draw_in_band(on, waiting.spheres[entry], bottom, top);
    }
}

RASTER_KERNEL(outline_spheres)
RASTER_KERNEL(draw_bands)
