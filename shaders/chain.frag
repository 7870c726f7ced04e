// A link of a force chain, shaded as a rod. One that is thinner than a pixel is fainter instead.
flat in vec4 ends;
flat in vec2 end_depths;
flat in vec2 radius;
flat in vec4 ink;

uniform bool is_over_spheres;

out vec4 colour;

void main() {
    vec2 span = ends.zw - ends.xy, way = gl_FragCoord.xy - ends.xy;
    float along = clamp(dot(way, span) / max(dot(span, span), 1e-6), 0.0, 1.0);
    vec2 offset = way - along * span;
    float drawn = max(radius.x, 0.5), coverage = clamp(drawn + 0.5 - length(offset), 0.0, 1.0) * radius.x / drawn;

    vec2 across = offset / max(drawn + 0.5, length(offset));
    vec3 normal = vec3(across, -sqrt(max(1.0 - dot(across, across), 0.0)));
    float facing = max(dot(normal, direction_in(frame.camera, frame.light.back)), 0.0);
    vec3 lit = is_over_spheres ? ink.rgb : ink.rgb * (0.45 + 0.85 * facing) + 0.1 * pow(facing, 8.0);
    float open = is_over_spheres ? 1.0 : open_share(mix(end_depths.x, end_depths.y, along) + radius.y * normal.z);
    colour = vec4(mix(to_srgb(frame.background), to_srgb(lit), ink.a), coverage * open);
}
