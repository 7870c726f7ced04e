// A sphere as the light sees it: only its depth.
flat in vec4 seen_ball;
flat in float seen_height;

void main() {
    hit found = first_hit(frame, ball(seen_ball.xyz, seen_ball.w, seen_height), gl_FragCoord.xy);
    if (!found.is_hit)
        discard;
    gl_FragDepth = found.depth;
}
