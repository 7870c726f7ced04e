// Lights each sample of a pixel, and averages them. The samples of a pixel search in different directions for what
// shades them, so together they cover many.
uniform sampler2D depths, surfaces, normals, shadow_depths;

out vec4 colour;

const float TURN = 6.2831853, GOLDEN_ANGLE = 2.3999632;
const int DIRECTIONS = 5, STEPS = 4, BLOCKER_TAPS = 4, SHADOW_TAPS = 8;
const float LIGHT_SLOPE = 0.09; // the light's radius over its distance

vec2 unit_at(float angle) {
    return vec2(cos(angle), sin(angle));
}

vec2 rotated(vec2 vector, vec2 by) {
    return vec2(vector.x * by.x - vector.y * by.y, vector.x * by.y + vector.y * by.x);
}

// The sine of the angle by which what is drawn at `pixel` rises over a surface. It fades with distance.
float horizon_at(vec2 pixel, vec3 point, vec3 normal) {
    pixel = clamp(floor(pixel), vec2(0.0), camera.pixels - 1.0);
    float depth = texelFetch(depths, ivec2(pixel), 0).r;
    vec3 way = point_behind(pixel + 0.5, depth * camera.far) - point;
    float squared = dot(way, way), reach_squared = 4.0 * occlusion_reach * occlusion_reach;
    return depth < 1.0 ? dot(way, normal) * inversesqrt(squared + 1e-4) * max(1.0 - squared / reach_squared, 0.0) : 0.0;
}

// The share of the sky that a point sees. Steps grow in proportion, to find both a neighbour and a distant bank.
float open_sky(vec2 pixel, vec3 point, vec3 normal, vec2 chance) {
    float size = pixel_size_at(point.z);
    float last = min(occlusion_reach / size, 0.4 * camera.pixels.y), first = clamp(0.3 / size, 1.5, 0.1 * last + 1.5);
    float growth = pow(max(last / first, 1.0), 1.0 / float(STEPS)), hidden = 0.0;
    vec2 direction = unit_at(TURN * chance.x / float(DIRECTIONS));
    for (int turn = 0; turn < DIRECTIONS; turn++) {
        float stride = first * pow(growth, fract(chance.y + 0.4 * float(turn))), horizon = 0.0;
        for (int tap = 0; tap < STEPS; tap++, stride *= growth)
            horizon = max(horizon, horizon_at(pixel + stride * direction, point, normal) - 0.03);
        hidden += horizon;
        direction = rotated(direction, unit_at(TURN / float(DIRECTIONS)));
    }
    return 1.0 - hidden / float(DIRECTIONS);
}

// How far in front of the receiving plane the light is stopped, at an offset from a point in the light's view.
float blocker_gap(vec3 point, vec2 slope, vec2 offset) {
    vec2 place = 0.5 + 0.5 * (point.xy + offset) / half_size(light);
    float depth = textureLod(shadow_depths, place, 0.0).r;
    return depth < 1.0 ? point.z + dot(slope, offset) - depth * light.far : 0.0;
}

// A point of a spiral that fills the unit disc evenly.
vec2 spiral(int tap, int taps, vec2 start, float chance) {
    return sqrt((float(tap) + chance) / float(taps)) * rotated(start, unit_at(GOLDEN_ANGLE * float(tap)));
}

// The share of the main light that reaches a point. A shadow blurs with the distance from what casts it.
float open_light(vec3 seen_point, vec3 seen_normal, vec2 chance) {
    float texel = 2.0 * light.half_height / light.pixels.y;
    vec3 normal = direction_in(light, direction_from(camera, seen_normal));
    vec3 point = point_in(light, camera.eye + direction_from(camera, seen_point)) + 1.5 * texel * normal;
    vec2 slope = normal.xy / max(-normal.z, 0.15), start = unit_at(TURN * chance.x);
    float widest = 0.4 * LIGHT_SLOPE * light.half_height, gaps = 0.0, weights = 1e-6;
    for (int tap = 0; tap < BLOCKER_TAPS; tap++) {
        vec2 offset = widest * spiral(tap, BLOCKER_TAPS, start, 0.0);
        float gap = blocker_gap(point, slope, offset), weight = gap * LIGHT_SLOPE > length(offset) ? 1.0 : 0.0;
        gaps += weight * gap;
        weights += weight;
    }
    float blur = clamp(LIGHT_SLOPE * gaps / weights, texel, max(widest, texel)), open = 0.0;
    for (int tap = 0; tap < SHADOW_TAPS; tap++)
        open += blocker_gap(point, slope, blur * spiral(tap, SHADOW_TAPS, start, chance.y)) > texel ? 0.0 : 1.0;
    return open / float(SHADOW_TAPS);
}

float brightest(vec3 channels) {
    return max(max(channels.r, channels.g), max(channels.b, 1e-4));
}

// A warm main light, a cool sky and a weak light at the eye. Walls take little shape from them, and stay quiet.
vec3 shade(vec4 surface, vec3 normal, bool is_wall, vec3 to_eye, float sky, float lit) {
    vec3 paint = surface.rgb * surface.rgb, to_light = direction_in(camera, light.back);
    float facing = max(dot(normal, to_light), 0.0), head_on = max(dot(normal, to_eye), 0.0);
    if (is_wall)
        return paint * (0.62 * sky + 0.4 * sqrt(facing) * lit);
    vec3 ambient = mix(vec3(0.26, 0.24, 0.23), vec3(0.48, 0.51, 0.56), 0.5 + 0.5 * normal.y) + 0.16 * head_on;
    vec3 direct = vec3(0.80, 0.75, 0.68) * facing * lit * (0.25 + 0.8 * sky);
    float halfway = max(dot(normal, normalize(to_light + to_eye)), 0.0);
    float glint = (0.42 * pow(halfway, 90.0) + 0.05 * pow(halfway, 12.0)) * lit;
    float sheen = 0.07 * pow(1.0 - min(head_on, 1.0), 4.0) * sky * sky;
    // Light in a crevice has bounced off neighbours of a like colour, which deepens the hue there.
    paint *= mix(paint / brightest(paint), vec3(1.0), 0.35 + 0.65 * sky);
    return paint * (1.2 * ambient * sky * sky + direct) + surface.a * (glint + sheen);
}

// Dims the brightest light in place of clipping it, mostly without a change of hue.
vec3 compressed(vec3 linear) {
    float peak = brightest(linear), excess = max(peak - 0.8, 0.0);
    float dimmed = min(peak, 0.8) + 0.2 * excess / (0.2 + excess);
    return mix(linear * (dimmed / peak), vec3(dimmed), min(0.35 * excess * excess, 1.0));
}

vec3 lit_sample(ivec2 place, vec2 chance) {
    float depth = texelFetch(depths, place, 0).r;
    if (depth >= 1.0)
        return background;
    vec2 pixel = vec2(place) + 0.5;
    vec4 packed_normal = texelFetch(normals, place, 0);
    vec3 point = point_behind(pixel, depth * camera.far), normal = normalize(2.0 * packed_normal.xyz - 1.0);
    float sky = open_sky(pixel, point, normal, chance), lit = sky;
    if (has_shadows)
        lit = open_light(point, normal, chance);
    vec3 to_eye = -normalize(sight_of(point));
    return compressed(shade(texelFetch(surfaces, place, 0), normal, packed_normal.a > 0.5, to_eye, sky, lit));
}

void main() {
    // Two low-discrepancy patterns over the pixels turn what would be bands into a fine, even grain.
    vec2 grain = fract(gl_FragCoord.xy * mat2(0.7548777, 0.5698403, 0.381966, 0.7236068));
    int count = samples * samples;
    vec3 sum = vec3(0.0);
    for (int index = 0; index < count; index++) {
        ivec2 within = ivec2(index % samples, index / samples);
        vec2 stratum = vec2(index, within.x * samples + (within.y + within.x) % samples);
        sum += lit_sample(ivec2(gl_FragCoord.xy) * samples + within, (stratum + grain) / float(count));
    }
    colour = vec4(to_srgb(sum / float(count)), 1.0);
}
