// The colour of a sample: its paint, ambient occlusion, soft shadows and light. Compiled as optics.h is, and after it.

#define SKY_DIRECTIONS 5
#define SKY_STEPS 4
#define BLOCKER_TAPS 4
#define SHADOW_TAPS 8
#define GOLDEN_TURN 0.381966f
#define LIGHT_SLOPE 0.09f // the light's radius over its distance

// What a sample shows, before it is lit.
STRUCTURE(surface) {
    real3 paint, normal;
    real gloss;
    mask is_wall;
};

FORMULA real3 grey(real level) {
    return make3(level, level, level);
}

FORMULA real3 tinted(real3 a, real3 b) {
    return make3(a.x * b.x, a.y * b.y, a.z * b.z);
}

FORMULA real3 blend(real3 from, real3 to, real share) {
    return add_scaled3(from, subtract3(to, from), share);
}

FORMULA real brightest(real3 channels) {
    return greatest(greatest(channels.x, channels.y), greatest(channels.z, 1e-4f));
}

FORMULA real fraction_of(real value) {
    return value - whole_part(value);
}

FORMULA real2 rotated(real2 vector, real2 by) {
    return make2(vector.x * by.x - vector.y * by.y, vector.x * by.y + vector.y * by.x);
}

FORMULA real palette_place(frame_block frame, real value) {
    const scalar colours = SCALE_COLOURS;
    const real place = clamped((value - frame.least_value) * frame.inverse_value_span * colours, 0.0f, colours - 1.0f);
    return value > 0.5f * NO_VALUE ? place : REAL(0.0) + colours;
}

// Whether a direction from the centre lies in one of the four darker octants, which turn with the sphere.
FORMULA mask is_marked(real3 outwards, real3 turn_vector, real turn_scalar) {
    const real3 axis = scale3(turn_vector, -1.0f);
    const real3 own =
        add_scaled3(outwards, cross3(axis, add_scaled3(cross3(axis, outwards), outwards, turn_scalar)), 2.0f);
    return own.x * own.y * own.z < 0.0f;
}

// The sphere's orientation is a quaternion, in its two parts.
FORMULA surface sphere_surface(frame_block frame, hit found, real radius, real3 colour, mask is_chosen,
                               real3 turn_vector, real turn_scalar) {
    const real3 outwards = scale3(found.offset, reciprocal(radius));
    surface made;
    made.paint = choose3(is_chosen, make3(0.1f, 1.0f, 0.25f), colour);
    made.normal = outwards;
    made.gloss = found.is_on_cut ? REAL(0.0) : REAL(1.0);
    made.is_wall = NEVER;
    if (frame.shows_spin != 0) {
        const mask is_dark = is_marked(direction_from(frame.camera, outwards), turn_vector, turn_scalar);
        made.paint = scale3(made.paint, is_dark ? REAL(0.3) : REAL(1.0));
    }
    if (any_lane(found.is_on_cut)) { // a darker rim tells neighbouring discs of one colour apart
        const real rim = clamped(1.0f - (1.0f - length3(outwards)) / least(0.2f, 0.4f / radius), 0.0f, 1.0f);
        made.paint = scale3(made.paint, found.is_on_cut ? 1.0f - 0.45f * rim * rim * (3.0f - 2.0f * rim) : REAL(1.0));
        made.normal = choose3(found.is_on_cut, direction_in(frame.camera, from_triple(frame.cut_normal)), outwards);
    }
    return made;
}

// The middle of the sample that holds a place, or of the nearest one in the picture.
FORMULA real2 sample_at(lens_block lens, real2 place) {
    return make2(whole_part(clamped(place.x, 0.0f, lens.width - 1.0f)) + 0.5f,
                 whole_part(clamped(place.y, 0.0f, lens.height - 1.0f)) + 0.5f);
}

// The sine of the angle by which what is drawn at a sample rises over a surface. It fades with distance.
FORMULA real horizon_at(frame_block frame, real2 middle, real depth, real3 point, real3 normal) {
    const real3 way = subtract3(point_behind(frame.camera, middle, depth * frame.camera.far), point);
    const real squared = dot3(way, way);
    const real fading = greatest(1.0f - squared * (0.25f / (frame.occlusion_reach * frame.occlusion_reach)), 0.0f);
    return depth < 1.0f ? dot3(way, normal) * inverse_root(squared + 1e-4f) * fading : REAL(0.0);
}

// Taps are placed, read and weighed in three loops, because in one a CPU would wait for each before it began the next.
// A GPU has registers only for those of one direction.
#ifdef HAS_CPU_BUILTINS
#define DIRECTIONS_AT_ONCE SKY_DIRECTIONS
#else
#define DIRECTIONS_AT_ONCE 1
#endif

// The share of the sky that a point sees. Steps grow in proportion, to find both a neighbour and a distant bank.
FORMULA real open_sky(frame_block frame, depth_map depths, real2 place, real3 point, real3 normal, real2 chance) {
    const scalar directions = SKY_DIRECTIONS, steps = SKY_STEPS;
    const real inverse_size = reciprocal(sample_size_at(frame.camera, point.z));
    const real last = least(frame.occlusion_reach * inverse_size, 0.4f * frame.camera.height);
    const real first = clamped(0.3f * inverse_size, 1.5f, 0.1f * last + 1.5f);
    const real octaves = log_two(greatest(last / first, 1.0f)) / steps, growth = two_to(octaves);
    real2 direction = unit_at(chance.x / directions);
    real hidden = 0.0f, head_start = chance.y;
    for (int done = 0; done < SKY_DIRECTIONS; done += DIRECTIONS_AT_ONCE) {
        real2 taps[DIRECTIONS_AT_ONCE * SKY_STEPS];
        real tapped[DIRECTIONS_AT_ONCE * SKY_STEPS];
        for (int turn = 0; turn < DIRECTIONS_AT_ONCE; turn++) {
            real stride = first * two_to(octaves * fraction_of(head_start));
            for (int tap = 0; tap < SKY_STEPS; tap++) {
                const real2 there = make2(place.x + stride * direction.x, place.y + stride * direction.y);
                taps[turn * SKY_STEPS + tap] = sample_at(frame.camera, there);
                stride *= growth;
            }
            head_start += 0.4f;
            direction = rotated(direction, unit_at(1.0f / directions));
        }
        for (int tap = 0; tap < DIRECTIONS_AT_ONCE * SKY_STEPS; tap++)
            tapped[tap] = depth_at(frame.camera, depths, taps[tap]);
        for (int turn = 0; turn < DIRECTIONS_AT_ONCE; turn++) {
            real horizon = 0.0f;
            for (int tap = turn * SKY_STEPS; tap < (turn + 1) * SKY_STEPS; tap++)
                horizon = greatest(horizon_at(frame, taps[tap], tapped[tap], point, normal) - 0.03f, horizon);
            hidden += horizon;
        }
    }
    return 1.0f - hidden / directions;
}

// How far in front of the receiving plane the light is stopped, at an offset from a point in the light's view.
FORMULA real blocker_gap(lens_block light, depth_map depths, real3 point, real2 slope, real2 direction, real reach) {
    const real2 place = place_of(light, make2(point.x + reach * direction.x, point.y + reach * direction.y));
    const real depth = depth_at(light, depths, sample_at(light, place));
    const real receiver = point.z + reach * (slope.x * direction.x + slope.y * direction.y);
    return depth < 1.0f ? receiver - depth * light.far : REAL(0.0);
}

// The share of the main light that reaches a point. A shadow blurs with the distance from what casts it. Both searches
// follow a spiral that fills a disc evenly.
FORMULA real open_light(frame_block frame, depth_map depths, real3 seen_point, real3 seen_normal, real2 chance) {
    const scalar texel = 2.0f * frame.light.half_height / frame.light.height;
    const scalar widest = 0.4f * LIGHT_SLOPE * frame.light.half_height;
    const scalar blocker_taps = BLOCKER_TAPS, shadow_taps = SHADOW_TAPS;
    const real3 normal = direction_in(frame.light, direction_from(frame.camera, seen_normal));
    const real3 in_world = add3(from_triple(frame.camera.eye), direction_from(frame.camera, seen_point));
    const real3 point = add_scaled3(point_in(frame.light, in_world), normal, 1.5f * texel);
    const real steepness = reciprocal(greatest(-normal.z, 0.15f));
    const real2 slope = make2(normal.x * steepness, normal.y * steepness), start = unit_at(chance.x);
    real2 direction = start;
    real gaps = 0.0f, weights = 1e-6f, open = 0.0f;
    for (scalar tap = 0.0f; tap < blocker_taps; tap += 1.0f) {
        const scalar reach = widest * sqrt(tap / blocker_taps);
        const real gap = blocker_gap(frame.light, depths, point, slope, direction, reach);
        const real weight = gap * LIGHT_SLOPE > reach ? REAL(1.0) : REAL(0.0);
        gaps += weight * gap;
        weights += weight;
        direction = rotated(direction, unit_at(GOLDEN_TURN));
    }
    const real blur = clamped(LIGHT_SLOPE * gaps / weights, texel, greatest(widest, texel));
    direction = start;
    for (scalar tap = 0.0f; tap < shadow_taps; tap += 1.0f) {
        const real reach = blur * sqrt((tap + chance.y) / shadow_taps);
        open += blocker_gap(frame.light, depths, point, slope, direction, reach) > texel ? REAL(0.0) : REAL(1.0);
        direction = rotated(direction, unit_at(GOLDEN_TURN));
    }
    return open / shadow_taps;
}

// A warm main light, a cool sky and a weak light at the eye. Walls take little shape from them, and stay quiet.
FORMULA real3 shade(surface shown, real3 to_light, real3 to_eye, real sky, real lit) {
    const real facing = greatest(dot3(shown.normal, to_light), 0.0f);
    const real head_on = greatest(dot3(shown.normal, to_eye), 0.0f);
    const real3 on_wall = scale3(shown.paint, 0.62f * sky + 0.4f * sqrt(facing) * lit);
    const real3 ambient =
        add3(blend(make3(0.26f, 0.24f, 0.23f), make3(0.48f, 0.51f, 0.56f), 0.5f + 0.5f * shown.normal.y),
             grey(0.16f * head_on));
    const real3 direct = scale3(make3(0.80f, 0.75f, 0.68f), facing * lit * (0.25f + 0.8f * sky));
    // Below a half there is no glint to see, and the high power would be a denormal, which slows a CPU.
    const real halfway = log_two(greatest(dot3(shown.normal, normalised(add3(to_light, to_eye))), 0.5f));
    const real glint = (0.42f * two_to(90.0f * halfway) + 0.05f * two_to(12.0f * halfway)) * lit;
    const real aslant = 1.0f - least(head_on, 1.0f), sheen = 0.07f * aslant * aslant * aslant * aslant * sky * sky;
    // Light in a crevice has bounced off neighbours of a like colour, which deepens the hue there.
    const real3 bounced =
        blend(scale3(shown.paint, reciprocal(brightest(shown.paint))), grey(1.0f), 0.35f + 0.65f * sky);
    const real3 diffuse = tinted(tinted(shown.paint, bounced), add_scaled3(direct, ambient, 1.2f * sky * sky));
    return choose3(shown.is_wall, on_wall, add3(diffuse, grey(shown.gloss * (glint + sheen))));
}

// Dims the brightest light in place of clipping it, mostly without a change of hue.
FORMULA real3 compressed(real3 linear) {
    const real peak = brightest(linear), excess = greatest(peak - 0.8f, 0.0f);
    const real dimmed = least(peak, 0.8f) + 0.2f * excess / (0.2f + excess);
    return blend(scale3(linear, dimmed / peak), grey(dimmed), least(0.35f * excess * excess, 1.0f));
}

// Two numbers from 0 to 1, by which a sample turns and stretches its searches. The samples of a pixel each take their
// own part of that range, and two low-discrepancy patterns over the pixels turn what would be bands into a fine grain.
FORMULA real2 chance_of(real2 pixel, int column, int row, int samples) {
    const scalar count = samples * samples;
    const scalar first = row * samples + column, second = column * samples + (row + column) % samples;
    return make2((first + fraction_of(0.7548777f * pixel.x + 0.5698403f * pixel.y)) / count,
                 (second + fraction_of(0.381966f * pixel.x + 0.7236068f * pixel.y)) / count);
}

FORMULA real3 lit_sample(frame_block frame, depth_map depths, depth_map shadow_depths, real2 place, real depth,
                         surface shown, real2 chance) {
    const real3 point = point_behind(frame.camera, place, depth * frame.camera.far);
    const real sky = open_sky(frame, depths, place, point, shown.normal, chance);
    real lit = sky;
    if (frame.has_shadows != 0)
        lit = open_light(frame, shadow_depths, point, shown.normal, chance);
    const real3 to_eye = scale3(normalised(sight_of(frame.camera, point)), -1.0f);
    return compressed(shade(shown, direction_in(frame.camera, from_triple(frame.light.back)), to_eye, sky, lit));
}

FORMULA real srgb_channel(real linear) {
    const scalar knee = 0.0031308f;
    return linear < knee ? 12.92f * linear : 1.055f * two_to(log_two(greatest(linear, knee)) * (1.0f / 2.4f)) - 0.055f;
}

FORMULA real3 to_srgb(real3 linear) {
    return make3(srgb_channel(linear.x), srgb_channel(linear.y), srgb_channel(linear.z));
}
