// Widens an edge into a ribbon that faces the eye.
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 direction; // along the edge, and reversed on the ribbon's other side

uniform mat4 placing;

out vec3 seen_point;
out vec3 offset;

void main() {
    seen_point = point_in(frame.camera, (placing * vec4(position, 1.0)).xyz);
    vec3 along = direction_in(frame.camera, mat3(placing) * direction);
    vec3 across = cross(along, sight_of(frame.camera, seen_point));
    float pixel = float(frame.samples) * sample_size_at(frame.camera, seen_point.z);
    float half_ribbon = (0.5 * frame.line_width + 1.0) * pixel;
    offset = half_ribbon * across / max(length(across), 1e-20);
    gl_Position = clip_position(seen_point + offset);
}
