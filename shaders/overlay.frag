// Letters, and plain rectangles, which have a negative place in the font.
in vec2 font_place;
in vec4 ink;

uniform sampler2D font;

out vec4 colour;

void main() {
    colour = vec4(to_srgb(ink.rgb), ink.a * (font_place.x < 0.0 ? 1.0 : textureLod(font, font_place, 0.0).r));
}
