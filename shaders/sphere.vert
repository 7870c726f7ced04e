// Covers a sphere with the smallest upright rectangle that holds its outline.
layout(location = 0) in vec4 shape; // the centre and the radius
layout(location = 1) in float value;
layout(location = 2) in uint id;
layout(location = 3) in vec4 orientation;

uniform sampler2D palette;

flat out vec4 seen_ball; // in view space
flat out float seen_height;
flat out vec4 seen_orientation;
flat out vec3 colour;
flat out uint sphere_id;

void main() {
    ball seen = ball_in(frame, shape.xyz, shape.w);
    outline box = outline_of(frame.camera, seen);
    vec2 corner = vec2((gl_VertexID & 1) != 0 ? box.high.x : box.low.x, gl_VertexID > 1 ? box.high.y : box.low.y);
    corner = clamp(2.0 * corner / vec2(frame.camera.width, frame.camera.height) - 1.0, -1.0, 1.0);
    gl_Position = vec4(box.is_hidden ? vec2(2.0) : corner, 0.0, 1.0);

    colour = texelFetch(palette, ivec2(palette_place(frame, value), 0), 0).rgb;
    seen_ball = vec4(seen.centre, seen.radius);
    seen_height = seen.height;
    seen_orientation = orientation;
    sphere_id = id;
}
