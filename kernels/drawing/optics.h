// The geometry of a picture: view space, a sphere's outline, and where a ray meets a sphere. Compiled as OpenCL C after
// pixel_lanes.h, and as GLSL after shaders/language.glsl, so that both rasterisers draw by the same formulas.

FORMULA real3 from_triple(triple parts) {
    return make3(parts.x, parts.y, parts.z);
}

FORMULA real3 normalised(real3 vector) {
    return scale3(vector, inverse_root(dot3(vector, vector)));
}

FORMULA real3 direction_in(lens_block lens, real3 direction) {
    return make3(dot3(direction, from_triple(lens.right)), dot3(direction, from_triple(lens.up)),
                 -dot3(direction, from_triple(lens.back)));
}

FORMULA real3 direction_from(lens_block lens, real3 direction) {
    const real3 across = add_scaled3(scale3(from_triple(lens.right), direction.x), from_triple(lens.up), direction.y);
    return add_scaled3(across, from_triple(lens.back), -direction.z);
}

FORMULA real3 point_in(lens_block lens, real3 point) {
    return direction_in(lens, subtract3(point, from_triple(lens.eye)));
}

// How the view widens with depth.
FORMULA real spread_at(lens_block lens, real depth) {
    return lens.is_parallel != 0 ? REAL(1.0) : depth;
}

// The point at a depth behind a place in the picture, which is given in samples from the bottom left.
FORMULA real3 point_behind(lens_block lens, real2 place, real depth) {
    const real spread = spread_at(lens, depth);
    return make3((place.x - 0.5f * lens.width) * (2.0f * lens.half_width / lens.width) * spread,
                 (place.y - 0.5f * lens.height) * (2.0f * lens.half_height / lens.height) * spread, depth);
}

// The reverse, for a point at depth 1.
FORMULA real2 place_of(lens_block lens, real2 point) {
    return make2(point.x * (0.5f * lens.width / lens.half_width) + 0.5f * lens.width,
                 point.y * (0.5f * lens.height / lens.half_height) + 0.5f * lens.height);
}

FORMULA real sample_size_at(lens_block lens, real depth) {
    return spread_at(lens, depth) * (2.0f * lens.half_height / lens.height);
}

// The direction in which the eye sees a point of view space; not of unit length.
FORMULA real3 sight_of(lens_block lens, real3 point) {
    if (lens.is_parallel != 0)
        return make3(0.0f, 0.0f, 1.0f);
    return point;
}

// Where a sphere starts and ends along one axis of the picture. With perspective these are the slopes of the two
// tangents from the eye, and a tangent that points backwards bounds nothing.
FORMULA real2 extent(lens_block lens, real offset, real depth, real radius) {
    if (lens.is_parallel != 0)
        return make2(offset - radius, offset + radius);
    const real unbounded = 1e30f, tangent = sqrt(greatest(offset * offset + depth * depth - radius * radius, 0.0f));
    const real low_ahead = depth * tangent + offset * radius, high_ahead = depth * tangent - offset * radius;
    return make2(tangent > 0.0f && low_ahead > 0.0f ? (offset * tangent - depth * radius) / low_ahead : -unbounded,
                 tangent > 0.0f && high_ahead > 0.0f ? (offset * tangent + depth * radius) / high_ahead : unbounded);
}

// A sphere in view space.
STRUCTURE(ball) {
    real3 centre;
    real radius;
    real height; // of the centre, over the cut
};

FORMULA ball ball_in(frame_block frame, real3 centre, real radius) {
    ball seen;
    seen.centre = point_in(frame.camera, centre);
    seen.radius = radius;
    seen.height = dot3(from_triple(frame.cut_normal), centre) - frame.cut_offset;
    return seen;
}

// The smallest upright rectangle that holds a sphere's outline, in samples. It may reach beyond the picture.
STRUCTURE(outline) {
    real2 low, high;
    mask is_hidden;
};

FORMULA outline outline_of(lens_block lens, ball seen) {
    const real2 across = extent(lens, seen.centre.x, seen.centre.z, seen.radius);
    const real2 upwards = extent(lens, seen.centre.y, seen.centre.z, seen.radius);
    const real2 low = place_of(lens, make2(across.x, upwards.x)), high = place_of(lens, make2(across.y, upwards.y));
    const scalar margin = 0.125f; // OpenGL may snap a corner by a sixteenth of a sample
    outline found;
    found.low = make2(low.x - margin, low.y - margin);
    found.high = make2(high.x + margin, high.y + margin);
    found.is_hidden = seen.radius == 0.0f || seen.centre.z <= -seen.radius || seen.height >= seen.radius;
    return found;
}

STRUCTURE(hit) {
    real3 offset; // from the centre
    real depth;
    mask is_hit, is_on_cut;
};

// Where the ray through a place first meets what the cut leaves of a sphere. A ray that starts inside misses.
FORMULA hit first_hit(frame_block frame, ball seen, real2 place) {
    const real3 ahead = point_behind(frame.camera, place, 1.0f), direction = sight_of(frame.camera, ahead);
    const real3 start = subtract3(ahead, direction), to_centre = subtract3(seen.centre, start);
    // Taken from the ray's nearest point to the centre, since the textbook discriminant cancels for a distant sphere.
    const real inverse_square = reciprocal(dot3(direction, direction));
    const real nearest = dot3(to_centre, direction) * inverse_square;
    const real3 miss = subtract3(scale3(direction, nearest), to_centre);
    const real half_chord_squared = (seen.radius * seen.radius - dot3(miss, miss)) * inverse_square;
    const real half_chord = sqrt(greatest(half_chord_squared, 0.0f));

    // `entry` counts from that nearest point.
    real depth = nearest - half_chord, entry = -half_chord;
    hit found;
    found.is_hit = half_chord_squared >= 0.0f;
    found.is_on_cut = NEVER;
    if (frame.is_cut != 0) {
        const real3 normal = direction_in(frame.camera, from_triple(frame.cut_normal));
        const real height = seen.height + dot3(normal, miss), climb = dot3(normal, direction);
        found.is_on_cut = height - half_chord * climb > 0.0f;
        found.is_hit = found.is_hit && !(found.is_on_cut && height + half_chord * climb >= 0.0f);
        entry = found.is_on_cut ? -height / climb : entry;
        // Spheres that overlap would flicker on the cut, unless it has the very same depth in each.
        const real eye_height = dot3(from_triple(frame.cut_normal), from_triple(frame.camera.eye)) - frame.cut_offset;
        const real of_cut = -(eye_height + dot3(normal, start)) / climb;
        depth = found.is_on_cut ? clamped(of_cut, depth, nearest + half_chord) : depth;
    }
    found.offset = add_scaled3(miss, direction, entry);
    found.depth = depth * (1.0f / frame.camera.far);
    found.is_hit = found.is_hit && found.depth > 0.0f;
    return found;
}
