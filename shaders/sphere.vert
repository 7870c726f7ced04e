// Covers a sphere with the smallest upright rectangle that holds its outline.
layout(location = 0) in vec4 ball;
layout(location = 1) in float value;
layout(location = 2) in uint id;
layout(location = 3) in vec4 orientation;

uniform sampler2D palette;

flat out vec4 seen_ball; // in view space
flat out vec4 seen_orientation;
flat out vec3 colour;
flat out uint sphere_id;

const float UNBOUNDED = 1e30;

// Where the sphere starts and ends along one axis of the picture. With perspective these are the slopes of the two
// tangents from the eye, and a tangent that points backwards bounds nothing.
vec2 extent(float offset, float depth, float radius) {
    if (camera.is_parallel > 0.0)
        return vec2(offset - radius, offset + radius);
    float tangent_squared = offset * offset + depth * depth - radius * radius;
    if (tangent_squared <= 0.0)
        return vec2(-UNBOUNDED, UNBOUNDED);
    vec2 along = vec2(offset, depth) * sqrt(tangent_squared), across = vec2(depth, -offset) * radius;
    vec2 low = along - across, high = along + across;
    return vec2(low.y > 0.0 ? low.x / low.y : -UNBOUNDED, high.y > 0.0 ? high.x / high.y : UNBOUNDED);
}

void main() {
    vec3 centre = point_in(camera, ball.xyz);
    float radius = ball.w;
    vec2 side = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    vec2 across = extent(centre.x, centre.z, radius), upwards = extent(centre.y, centre.z, radius);
    vec2 corner = vec2(side.x > 0.0 ? across.y : across.x, side.y > 0.0 ? upwards.y : upwards.x) / half_size(camera);
    corner += (side - 0.5) * 0.25 / camera.pixels; // corners snap to a sixteenth of a pixel, at worst
    bool is_hidden = radius == 0.0 || centre.z <= -radius || dot(cut.xyz, ball.xyz) - cut.w >= radius;
    gl_Position = vec4(is_hidden ? vec2(2.0) : clamp(corner, -1.0, 1.0), 0.0, 1.0);

    int colours = textureSize(palette, 0).x;
    float place = clamp((value - least_value) * inverse_value_span * float(colours), 0.0, float(colours - 1));
    colour = texelFetch(palette, ivec2(place, 0), 0).rgb;
    seen_ball = vec4(centre, radius);
    seen_orientation = orientation;
    sphere_id = id;
}
