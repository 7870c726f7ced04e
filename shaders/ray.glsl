// Where a pixel's ray first meets what the cut leaves of a sphere.
flat in vec4 seen_ball;

struct Hit {
    vec3 point, normal;
    bool is_on_cut;
};

// Discards the fragment if the ray misses, or starts inside.
Hit first_hit() {
    vec3 origin = point_behind(gl_FragCoord.xy, 0.0);
    vec3 direction = normalize(sight_of(point_behind(gl_FragCoord.xy, 1.0)));
    // Taken from the ray's nearest point to the centre, since the textbook discriminant cancels for a distant sphere.
    float nearest = dot(seen_ball.xyz - origin, direction);
    vec3 miss = origin + nearest * direction - seen_ball.xyz;
    float half_chord_squared = seen_ball.w * seen_ball.w - dot(miss, miss);
    float half_chord = sqrt(max(half_chord_squared, 0.0));

    // Distances along the ray count from that nearest point.
    vec3 cut_normal = direction_in(camera, cut.xyz);
    float height = dot(cut_normal, seen_ball.xyz + miss) + dot(cut.xyz, camera.eye) - cut.w;
    float climb = dot(cut_normal, direction);
    bool is_on_cut = height - half_chord * climb > 0.0;
    bool is_all_cut = is_on_cut && height + half_chord * climb >= 0.0;
    float entry = is_on_cut ? -height / climb : -half_chord;
    if (half_chord_squared < 0.0 || is_all_cut || nearest + entry <= 0.0)
        discard;
    vec3 offset = miss + entry * direction;
    return Hit(seen_ball.xyz + offset, is_on_cut ? cut_normal : offset / seen_ball.w, is_on_cut);
}
