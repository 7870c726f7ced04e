// Lights each sample of a pixel, and averages them.
uniform sampler2D surfaces, normals, shadow_depths;

out vec4 colour;

vec3 colour_of(ivec2 place, vec2 chance) {
    float depth = texelFetch(depths, place, 0).r;
    if (depth >= 1.0)
        return frame.background;
    vec4 paint = texelFetch(surfaces, place, 0), normal = texelFetch(normals, place, 0);
    surface shown = surface(paint.rgb * paint.rgb, normalize(2.0 * normal.xyz - 1.0), paint.a, normal.a > 0.5);
    return lit_sample(frame, depths, shadow_depths, vec2(place) + 0.5, depth, shown, chance);
}

void main() {
    int samples = frame.samples;
    vec3 sum = vec3(0.0);
    for (int index = 0; index < samples * samples; index++) {
        ivec2 within = ivec2(index % samples, index / samples);
        vec2 chance = chance_of(gl_FragCoord.xy, within.x, within.y, samples);
        sum += colour_of(ivec2(gl_FragCoord.xy) * samples + within, chance);
    }
    colour = vec4(to_srgb(sum / float(samples * samples)), 1.0);
}
