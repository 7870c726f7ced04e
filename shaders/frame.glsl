#version 410 core
// Comes before every other shader. Lengths are in typical radii. View space has x to the right, y up and z ahead, and
// the depth buffer holds z over the far distance, which is linear and needs no near plane.

struct Lens {
    vec3 eye;
    float far;
    vec3 right;
    float half_width; // a slope, or with parallel rays a length
    vec3 up;
    float half_height;
    vec3 back;
    float is_parallel;
    vec2 pixels;
};

// Matches frame_block in host/viewer/drawing/renderer.c.
layout(std140) uniform Frame {
    Lens camera;
    Lens light;
    vec4 cut; // what lies where dot(cut.xyz, point) > cut.w is taken away
    vec3 background;
    float least_value;
    vec3 wall_colour;
    float inverse_value_span;
    vec3 line_colour;
    float line_width; // in pixels of the finished picture
    int samples;      // along each side of such a pixel
    uint chosen_id;
    bool shows_spin;
    bool has_shadows;
    float occlusion_reach;
};

vec3 direction_in(Lens lens, vec3 direction) {
    return vec3(dot(direction, lens.right), dot(direction, lens.up), -dot(direction, lens.back));
}

vec3 direction_from(Lens lens, vec3 direction) {
    return direction.x * lens.right + direction.y * lens.up - direction.z * lens.back;
}

vec3 point_in(Lens lens, vec3 point) {
    return direction_in(lens, point - lens.eye);
}

vec2 half_size(Lens lens) {
    return vec2(lens.half_width, lens.half_height);
}

// How the view widens with depth.
float spread_at(float depth) {
    return camera.is_parallel > 0.0 ? 1.0 : depth;
}

// The point at a depth behind a place in the picture, which is given in pixels.
vec3 point_behind(vec2 pixel, float depth) {
    return vec3((2.0 * pixel / camera.pixels - 1.0) * half_size(camera) * spread_at(depth), depth);
}

float pixel_size_at(float depth) {
    return 2.0 * camera.half_height * spread_at(depth) / camera.pixels.y;
}

// The direction in which the eye sees a point of view space; not of unit length.
vec3 sight_of(vec3 point) {
    return camera.is_parallel > 0.0 ? vec3(0.0, 0.0, 1.0) : point;
}

// Clips only what is behind the eye, or all but at it.
vec4 clip_position(vec3 point) {
    return vec4(point.xy / half_size(camera), camera.is_parallel > 0.0 ? 0.0 : -1e-3, spread_at(point.z));
}

// Surfaces are kept as the square root of their colour, so that eight bits hold the dark ones, and their gloss.
vec4 packed_surface(vec3 colour, float gloss) {
    return vec4(sqrt(colour), gloss);
}

vec3 to_srgb(vec3 linear) {
    return mix(12.92 * linear, 1.055 * pow(linear, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, linear));
}
