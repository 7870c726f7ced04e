// Comes before every fragment shader, and after frame.glsl.
uniform sampler2D depths;

// The share of this pixel's samples at which nothing of the lit picture is nearer than a depth.
float open_share(float front) {
    int samples = frame.samples;
    float open = 0.0;
    for (int index = 0; index < samples * samples; index++) {
        ivec2 place = ivec2(gl_FragCoord.xy) * samples + ivec2(index % samples, index / samples);
        float depth = texelFetch(depths, place, 0).r;
        open += depth < 1.0 && depth * frame.camera.far < front ? 0.0 : 1.0;
    }
    return open / float(samples * samples);
}
