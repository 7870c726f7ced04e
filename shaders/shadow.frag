// A sphere as the light sees it: only its depth.
void main() {
    gl_FragDepth = first_hit().point.z / camera.far;
}
