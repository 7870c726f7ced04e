// A wall shows only the side that the spheres are on, so it is never in front of them.
in vec3 seen_point;
flat in vec3 seen_normal;

layout(location = 0) out vec4 paint;
layout(location = 1) out vec4 normal;
layout(location = 2) out uint id;

void main() {
    if (dot(seen_normal, sight_of(frame.camera, seen_point)) >= 0.0)
        discard;
    paint = packed_paint(frame.wall_colour, 0.0);
    normal = vec4(0.5 * seen_normal + 0.5, 1.0);
    id = 0u;
    gl_FragDepth = seen_point.z / frame.camera.far;
}
