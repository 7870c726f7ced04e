layout(location = 0) in vec3 position;
layout(location = 1) in vec3 paint;

out vec3 seen_point;
out float height; // over the cut
flat out vec3 ink;

void main() {
    seen_point = point_in(frame.camera, position);
    height = dot(frame.cut_normal, position) - frame.cut_offset;
    ink = paint;
    gl_Position = clip_position(seen_point);
}
