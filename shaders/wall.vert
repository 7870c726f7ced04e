layout(location = 0) in vec3 position;
layout(location = 1) in vec3 direction; // the wall's normal

uniform mat4 placing;

out vec3 seen_point;
flat out vec3 seen_normal;

void main() {
    seen_point = point_in(frame.camera, (placing * vec4(position, 1.0)).xyz);
    seen_normal = direction_in(frame.camera, mat3(placing) * direction);
    gl_Position = clip_position(seen_point);
}
