// Covers a link of a force chain, with its round ends, by a rectangle along it.
layout(location = 0) in vec4 from; // and the radius
layout(location = 1) in vec4 to;
layout(location = 2) in vec4 paint; // and the share of it that the haze leaves

flat out vec4 ends; // in pixels
flat out vec2 end_depths;
flat out vec2 radius; // in pixels, and as a length
flat out vec4 ink;

vec2 pixel_of(vec3 point) {
    return place_of(frame.camera, point.xy / spread_at(frame.camera, point.z)) / float(frame.samples);
}

void main() {
    vec3 first = point_in(frame.camera, from.xyz), second = point_in(frame.camera, to.xyz);
    ends = vec4(pixel_of(first), pixel_of(second));
    end_depths = vec2(first.z, second.z);
    float pixel = float(frame.samples) * sample_size_at(frame.camera, 0.5 * (first.z + second.z));
    radius = vec2(from.w / pixel, from.w);
    ink = paint;

    vec2 span = ends.zw - ends.xy, along = length(span) > 1e-3 ? normalize(span) : vec2(1.0, 0.0);
    vec2 side = vec2(-along.y, along.x) * ((gl_VertexID & 1) != 0 ? 1.0 : -1.0);
    vec2 corner = gl_VertexID > 1 ? ends.zw + (along + side) * (radius.x + 1.0) : ends.xy + (side - along) * (radius.x + 1.0);
    vec2 share = corner * float(frame.samples) / vec2(frame.camera.width, frame.camera.height);
    bool is_at_eye = frame.camera.is_parallel == 0 && min(first.z, second.z) < 1.0;
    gl_Position = vec4(is_at_eye ? vec2(2.0) : 2.0 * share - 1.0, 0.0, 1.0);
}
