// A sphere's surface, before it is lit.
flat in vec4 seen_orientation;
flat in vec3 colour;
flat in uint sphere_id;

layout(location = 0) out vec4 surface;
layout(location = 1) out vec4 normal;
layout(location = 2) out uint id;

// Whether a direction from the centre lies in one of the four darker octants, which turn with the sphere.
bool is_marked(vec3 outwards) {
    vec3 axis = -seen_orientation.xyz, turned = direction_from(camera, outwards);
    vec3 own = turned + 2.0 * cross(axis, cross(axis, turned) + seen_orientation.w * turned);
    return own.x * own.y * own.z < 0.0;
}

void main() {
    Hit hit = first_hit();
    vec3 outwards = (hit.point - seen_ball.xyz) / seen_ball.w;
    vec3 paint = sphere_id == chosen_id ? vec3(0.1, 1.0, 0.25) : colour;
    if (shows_spin && is_marked(outwards))
        paint *= 0.3;
    if (hit.is_on_cut) // a darker rim tells neighbouring discs of one colour apart
        paint *= 1.0 - 0.45 * smoothstep(1.0 - min(0.2, 0.4 / seen_ball.w), 1.0, length(outwards));
    surface = packed_surface(paint, hit.is_on_cut ? 0.0 : 1.0);
    normal = vec4(0.5 * hit.normal + 0.5, 0.0);
    id = sphere_id;
    gl_FragDepth = hit.point.z / camera.far;
}
