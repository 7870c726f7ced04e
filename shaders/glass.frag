// A mesh or a cylinder, as a tint over the lit picture that deepens where it is seen aslant. Every layer has the same
// colour, so their order does not matter.
in vec3 seen_point;
flat in vec3 seen_normal;

out vec4 colour;

void main() {
    float open = open_share(seen_point.z - 2.0 * sample_size_at(frame.camera, seen_point.z));
    float aslant = 1.0 - abs(dot(seen_normal, normalize(sight_of(frame.camera, seen_point))));
    float unlit = 1.0 - abs(dot(seen_normal, direction_in(frame.camera, frame.light.back)));
    float strength = 0.06 + 0.05 * unlit + 0.22 * aslant * aslant * aslant;
    vec3 tint = mix(frame.line_colour, vec3(0.2, 0.3, 0.45), 0.6);
    colour = vec4(to_srgb(tint), strength * open);
}
