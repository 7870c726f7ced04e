// Comes before every shader, and after the formulas of kernels/drawing.
layout(std140) uniform Frame {
    frame_block frame;
};

// Clips only what is behind the eye, or all but at it.
vec4 clip_position(vec3 point) {
    vec2 half_size = vec2(frame.camera.half_width, frame.camera.half_height);
    return vec4(point.xy / half_size, frame.camera.is_parallel != 0 ? 0.0 : -1e-3, spread_at(frame.camera, point.z));
}

// Surfaces are kept as the square root of their colour, so that eight bits hold the dark ones, and their gloss.
vec4 packed_paint(vec3 colour, float gloss) {
    return vec4(sqrt(colour), gloss);
}
