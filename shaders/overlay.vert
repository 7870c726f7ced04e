layout(location = 0) in vec4 places; // in pixels from the top left, then in the font's picture
layout(location = 1) in vec4 paint;

out vec2 font_place;
out vec4 ink;

void main() {
    vec2 share = places.xy * float(frame.samples) / vec2(frame.camera.width, frame.camera.height);
    gl_Position = vec4(2.0 * share.x - 1.0, 1.0 - 2.0 * share.y, 0.0, 1.0);
    font_place = places.zw;
    ink = paint;
}
