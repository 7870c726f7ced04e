layout(location = 0) in vec3 position;
layout(location = 1) in vec3 direction; // the wall's normal

out vec3 seen_point;
flat out vec3 seen_normal;

void main() {
    seen_point = point_in(camera, position);
    seen_normal = direction_in(camera, direction);
    gl_Position = clip_position(seen_point);
}
