// A mesh or a cylinder, as a tint over the lit picture that deepens where it is seen aslant. Every layer has the same
// colour, so their order does not matter.
in vec3 seen_point;
flat in vec3 seen_normal;

uniform sampler2D depths;

out vec4 colour;

void main() {
    float open = 0.0;
    for (int index = 0; index < samples * samples; index++) {
        ivec2 place = ivec2(gl_FragCoord.xy) * samples + ivec2(index % samples, index / samples);
        float depth = texelFetch(depths, place, 0).r;
        open += depth < 1.0 && depth * camera.far < seen_point.z - 2.0 * pixel_size_at(seen_point.z) ? 0.0 : 1.0;
    }
    float aslant = 1.0 - abs(dot(seen_normal, normalize(sight_of(seen_point))));
    float unlit = 1.0 - abs(dot(seen_normal, direction_in(camera, light.back)));
    float strength = 0.06 + 0.05 * unlit + 0.22 * aslant * aslant * aslant;
    colour = vec4(to_srgb(mix(line_colour, vec3(0.2, 0.3, 0.45), 0.6)), strength * open / float(samples * samples));
}
