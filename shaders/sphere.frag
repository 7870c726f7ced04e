// A sphere's surface, before it is lit.
flat in vec4 seen_ball;
flat in float seen_height;
flat in vec4 seen_orientation;
flat in vec3 colour;
flat in uint sphere_id;

layout(location = 0) out vec4 paint;
layout(location = 1) out vec4 normal;
layout(location = 2) out uint id;

void main() {
    hit found = first_hit(frame, ball(seen_ball.xyz, seen_ball.w, seen_height), gl_FragCoord.xy);
    if (!found.is_hit)
        discard;
    surface shown = sphere_surface(frame, found, seen_ball.w, colour, sphere_id == uint(frame.chosen_id),
                                   seen_orientation.xyz, seen_orientation.w);
    paint = packed_paint(shown.paint, shown.gloss);
    normal = vec4(0.5 * shown.normal + 0.5, 0.0);
    id = sphere_id;
    gl_FragDepth = found.depth;
}
