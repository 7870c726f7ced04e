// A thin, translucent line over the lit picture, hidden where a surface is nearer.
in vec3 seen_point;
in vec3 offset;

out vec4 colour;

void main() {
    float pixel = float(frame.samples) * sample_size_at(frame.camera, seen_point.z);
    float coverage = clamp(0.5 * frame.line_width + 0.5 - length(offset) / pixel, 0.0, 1.0);
    float nearest = texelFetch(depths, ivec2(gl_FragCoord.xy * float(frame.samples)), 0).r;
    bool is_hidden = nearest < 1.0 && nearest * frame.camera.far < seen_point.z - 6.0 * frame.line_width * pixel;
    colour = vec4(to_srgb(frame.line_colour), is_hidden ? 0.0 : 0.55 * coverage);
}
