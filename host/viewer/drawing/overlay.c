#include "viewer/drawing/overlay.h"

#include "base/embedded.h"

#include <stdlib.h>

extern const embedded_file font_files[];

enum { FONT_SIDE_IN_LETTERS = 12 };

prill_status overlay_create(overlay *self, prill_error *error) {
    TRY(graphics_program("overlay.vert", "overlay.frag", &self->program, error));
    graphics_vertex_buffer(&self->array, &self->buffer);
    graphics_attribute(0, 4, GL_FLOAT, sizeof(overlay_vertex), offsetof(overlay_vertex, places));
    graphics_attribute(1, 4, GL_FLOAT, sizeof(overlay_vertex), offsetof(overlay_vertex, paint));
    return graphics_check("setting up text", error);
}

void overlay_release(overlay *self) {
    free(self->vertices.items);
}

static prill_status bake_font(overlay *self, float height, prill_error *error) {
    const int side = FONT_SIDE_IN_LETTERS * (int)height;
    unsigned char *texels;
    TRY(ALLOCATE(texels, (size_t)side * (size_t)side, error));
    const int rows = stbtt_BakeFontBitmap((const unsigned char *)font_files[0].text, 0, height, texels, side, side,
                                          FIRST_LETTER, LETTERS, self->letters);
    graphics_texture(&self->font, UNIT_FONT, GL_R8, (picture_size){side, side}, texels);
    free(texels);
    if (rows <= 0)
        return FAIL(error, PRILL_SYSTEM_FAILURE, "cannot draw the letters of the built-in font");
    self->letter_height = height;
    self->font_side = side;
    return graphics_check("taking up the font", error);
}

prill_status overlay_begin(overlay *self, picture_size size, prill_error *error) {
    const float height = (float)round(clamped(least(size.height / 44.0, size.width / 60.0), 12, 128));
    self->vertices.count = 0;
    return height == self->letter_height ? PRILL_OK : bake_font(self, height, error);
}

static const int corners[] = {0, 1, 2, 2, 1, 3}; // of the two triangles that make four sides

static prill_status add_rectangle(overlay *self, rectangle area, rectangle in_font, colour paint, prill_error *error) {
    for (size_t i = 0; i < COUNT_OF(corners); i++) {
        const bool is_right = corners[i] & 1, is_low = corners[i] & 2;
        const overlay_vertex vertex = {{is_right ? area.right : area.left, is_low ? area.bottom : area.top,
                                        is_right ? in_font.right : in_font.left, is_low ? in_font.bottom : in_font.top},
                                       paint};
        TRY(ARRAY_PUSH(self->vertices, vertex, error));
    }
    return PRILL_OK;
}

prill_status overlay_fill(overlay *self, rectangle area, colour paint, prill_error *error) {
    return add_rectangle(self, area, (rectangle){-1, -1, -1, -1}, paint, error);
}

// Three strips along it: the two outer ones are a pixel wide, and fade.
prill_status overlay_line(overlay *self, rectangle ends, float width, colour paint, prill_error *error) {
    const float right = ends.right - ends.left, down = ends.bottom - ends.top, length = hypotf(right, down);
    const float core = fmaxf(width - 1, 0) / 2, offsets[] = {-core - 1, -core, core, core + 1};
    for (size_t i = 0; i < 3 * COUNT_OF(corners); i++) {
        const int corner = corners[i % COUNT_OF(corners)];
        const size_t edge = i / COUNT_OF(corners) + (size_t)(corner & 1);
        const float aside = offsets[edge] / length, along = (float)(corner >> 1);
        overlay_vertex vertex = {
            {ends.left + along * right - aside * down, ends.top + along * down + aside * right, -1, -1}, paint};
        vertex.paint.alpha = edge % 3 ? paint.alpha : 0;
        TRY(ARRAY_PUSH(self->vertices, vertex, error));
    }
    return PRILL_OK;
}

static int letter_index(char letter) {
    return (letter >= FIRST_LETTER && letter < FIRST_LETTER + LETTERS ? letter : '?') - FIRST_LETTER;
}

prill_status overlay_write(overlay *self, float left, float baseline, const char *text, colour paint,
                           prill_error *error) {
    for (; *text; text++) {
        stbtt_aligned_quad quad;
        stbtt_GetBakedQuad(self->letters, self->font_side, self->font_side, letter_index(*text), &left, &baseline,
                           &quad, true);
        TRY(add_rectangle(self, (rectangle){quad.x0, quad.y0, quad.x1, quad.y1},
                          (rectangle){quad.s0, quad.t0, quad.s1, quad.t1}, paint, error));
    }
    return PRILL_OK;
}

float overlay_width(const overlay *self, const char *text) {
    float width = 0;
    for (; *text; text++)
        width += self->letters[letter_index(*text)].xadvance;
    return width;
}

prill_status overlay_draw(const overlay *self, prill_error *error) {
    glUseProgram(self->program);
    glBindVertexArray(self->array);
    glBindBuffer(GL_ARRAY_BUFFER, self->buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(self->vertices.count * sizeof(overlay_vertex)), self->vertices.items,
                 GL_STREAM_DRAW);
    glDrawArrays(GL_TRIANGLES, 0, (GLsizei)self->vertices.count);
    return graphics_check("drawing text", error);
}
