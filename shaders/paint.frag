// A wall's triangle in the colour of its load. It is lit only a little, so that the legend can still be read from it.
in vec3 seen_point;
in float height;
flat in vec3 ink;

out vec4 colour;

void main() {
    vec3 normal = normalize(cross(dFdx(seen_point), dFdy(seen_point)));
    float open = open_share(seen_point.z - 2.0 * sample_size_at(frame.camera, seen_point.z));
    if (open == 0.0 || (frame.is_cut != 0 && height > 0.0))
        discard;
    float facing = abs(dot(normal, direction_in(frame.camera, frame.light.back)));
    colour = vec4(to_srgb(ink * (0.78 + 0.22 * facing)), open);
    gl_FragDepth = seen_point.z / (seen_point.z + frame.camera.far); // a mesh may reach beyond the far distance
}
