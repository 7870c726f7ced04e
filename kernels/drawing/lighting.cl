// From each sample's depth and winner to the picture. A surface is worked out only here, once it is known to be seen.
#include "drawing/canvas.h"

#include "drawing/shading.h"

// One of the two signed 16-bit shares in a word.
FORMULA real share_in(real packed, uint shift) {
    return whole_real(((as_word(packed) >> shift) & 0xffff) ^ 0x8000) * (1.0f / 32767) - 32768.0f / 32767;
}

FORMULA surface surface_of_spheres(const canvas *on, word sphere, real2 place, word *id) {
    const real4 shape = gather_records(on->records, 2 * sphere), rest = gather_records(on->records, 2 * sphere + 1);
    const real value = rest.xyz.x, turn_xy = rest.xyz.z, turn_zw = rest.w;
    *id = as_word(rest.xyz.y);
    const real3 colour = gather_records(on->palette, whole_word(palette_place(on->frame, value))).xyz;
    const hit found = first_hit(on->frame, ball_in(on->frame, shape.xyz, shape.w), place);
    return sphere_surface(on->frame, found, shape.w, colour, *id == (uint)on->frame.chosen_id,
                          make3(share_in(turn_xy, 0), share_in(turn_xy, 16), share_in(turn_zw, 0)),
                          share_in(turn_zw, 16));
}

// A lane that shows no sphere works on one that another lane shows, so that it meets no empty record.
FORMULA surface surface_of(const canvas *on, word winner, real2 place, word *id) {
    const mask is_sphere = winner < FIRST_FACE, is_wall = !is_sphere && winner != NO_WINNER;
    surface shown = {zero3(), zero3(), 0.0f, NEVER};
    if (any_lane(is_sphere)) {
        const uint stand_in = greatest_lane(is_sphere ? winner : (word)(0));
        shown = surface_of_spheres(on, is_sphere ? winner : (word)(stand_in), place, id);
        shown.normal = choose3(is_sphere, shown.normal, zero3());
        *id = is_sphere ? *id : (word)(0);
    }
    if (any_lane(is_wall)) {
        const real3 normal = gather_records(on->faces, is_wall ? 4 * (winner - FIRST_FACE) + 3 : (word)(3)).xyz;
        shown.paint = choose3(is_wall, from_triple(on->frame.wall_colour), shown.paint);
        shown.normal = choose3(is_wall, normal, shown.normal);
        shown.is_wall = is_wall;
    }
    return shown;
}

// One sample of each of the lanes' pixels.
FORMULA word samples_from(global const uint *first, int samples) {
    return samples == 1 ? load_words(first) : gather_words(first, LANE_NUMBERS * (uint)samples);
}

FORMULA word to_byte(real share) {
    return whole_word(255.0f * clamped(share, 0.0f, 1.0f) + 0.5f);
}

FORMULA word to_pixel(real3 linear) {
    const real3 colour = to_srgb(linear);
    return to_byte(colour.x) | to_byte(colour.y) << 8 | to_byte(colour.z) << 16 | 0xff000000u;
}

FORMULA void light_pixels(const canvas *on, uint x, uint y, word empty_pixel) {
    const frame_block frame = on->frame;
    const int samples = frame.samples;
    const real2 pixel = places_from(x, y);
    real3 sum = zero3();
    word middle_id = 0;
    bool is_empty = true;
    for (int row = 0; row < samples; row++) {
        for (int column = 0; column < samples; column++) {
            const uint at = (y * samples + row) * frame.camera.pitch + x * samples + column;
            const real depth = as_real(samples_from(on->depths + at, samples));
            real3 colour = from_triple(frame.background);
            if (any_lane(depth < 1.0f)) {
                const real2 place =
                    make2((pixel.x - 0.5f) * (float)samples + (float)column + 0.5f, (float)(y * samples + row) + 0.5f);
                word id = 0;
                const surface shown = surface_of(on, samples_from(on->winners + at, samples), place, &id);
                const real2 chance = chance_of(pixel, column, row, samples);
                colour = choose3(depth < 1.0f, lit_sample(frame, on->depths, on->shadows, place, depth, shown, chance),
                                 colour);
                middle_id = row == samples / 2 && column == samples / 2 ? id : middle_id;
                is_empty = false;
            }
            sum = add3(sum, colour);
        }
    }
    const uint at = y * on->pass.picture_pitch + x;
    WORDS_AT(on->picture, at) = is_empty ? empty_pixel : to_pixel(scale3(sum, 1.0f / (samples * samples)));
    if (!is_empty) // an id is asked for only where the depth shows something
        WORDS_AT(on->ids, at) = middle_id;
}

// A work-item takes one pixel on a GPU. On a CPU it takes a tile, whose taps then mostly stay in the core's cache.
FORMULA void light_picture_item(const canvas *on, uint item) {
    const uint tile_width = LANES == 1 ? 1 : TILE_WIDTH, tile_height = LANES == 1 ? 1 : TILE_HEIGHT;
    const uint pitch = on->pass.picture_pitch, across = (pitch + tile_width - 1) / tile_width;
    const uint left = item % across * tile_width, right = min(left + tile_width, pitch);
    const uint bottom = item / across * tile_height;
    const uint top = min(bottom + tile_height, (uint)on->frame.camera.height / on->frame.samples);
    const word empty_pixel = to_pixel(from_triple(on->frame.background));
    for (uint y = bottom; y < top; y++)
        for (uint x = left; x < right; x += LANES)
            light_pixels(on, x, y, empty_pixel);
}

RASTER_KERNEL(light_picture)
