#include "viewer/loads/chains.h"

#include "model/drawing/fragments.h"
#include "world/world.h"

#include <stdlib.h>

#define GREATEST_RADIUS 0.42 // of a line, in typical radii
#define BOND_RADIUS 0.17     // likewise
#define HAZE 0.7             // the share of the background in the colour of the furthest line
#define FURTHEST_TOUCH 1.5   // of two centres, over the sum of their radii

void chains_release(chains *self) {
    free(self->links.items);
    free(self->drawn.items);
}

static void clear(chains *self, bool is_known) {
    self->links.count = 0;
    self->forces = empty_summary();
    self->is_known = is_known;
}

static bool is_in_touch(const prill_sphere *first, const prill_sphere *second, real3 apart) {
    return length3(apart) < FURTHEST_TOUCH * (first->radius + second->radius);
}

// `normal` points from the second sphere's nearest image to the first. A pair that pulls is in no chain.
static prill_status add_pair(chains *self, const prill_sphere *first, const prill_sphere *second, real3 origin,
                             real3 normal, real3 force, prill_error *error) {
    const double pressing = dot3(force, normal);
    if (!(pressing > 0))
        return PRILL_OK;
    summary_add_size(&self->forces, pressing);
    const real3 one = add3(first->position, origin), other = add3(second->position, origin);
    const real3 apart = subtract3(one, other);
    if (dot3(apart, normal) > 0 && is_in_touch(first, second, apart))
        return ARRAY_PUSH(self->links, ((chain_link){one, other, pressing}), error);
    TRY(ARRAY_PUSH(self->links, ((chain_link){one, add_scaled3(one, normal, -first->radius), pressing}), error));
    return ARRAY_PUSH(self->links, ((chain_link){other, add_scaled3(other, normal, second->radius), pressing}), error);
}

prill_status chains_of_world(chains *self, prill_world *world, prill_error *error) {
    clear(self, world_backend(world));
    const model *contents = world_model(world);
    const prill_contact_force *pairs;
    size_t count = 0;
    if (self->is_known)
        TRY(prill_world_contact_forces(world, &pairs, &count, error));
    for (size_t k = 0; k < count; k++)
        TRY(add_pair(self, model_find_sphere(contents, pairs[k].first), model_find_sphere(contents, pairs[k].second),
                     contents->origin, pairs[k].normal, pairs[k].force, error));
    return PRILL_OK;
}

static int compare_with_id(const void *id, const void *sphere) {
    return compare_words(*(const uint32_t *)id, ((const prill_sphere *)sphere)->id);
}

static const prill_sphere *sphere_in(const recorded_frame *frame, uint32_t id) {
    return frame->count ? bsearch(&id, frame->spheres, frame->count, sizeof *frame->spheres, compare_with_id) : NULL;
}

prill_status chains_of_recording(chains *self, const model *setting, const recorded_frame *frame,
                                 const recorded_pair_array *pairs, prill_error *error) {
    clear(self, pairs);
    const periods box = model_periods(setting);
    for (size_t k = 0; pairs && k < pairs->count; k++) {
        const recorded_pair *pair = &pairs->items[k];
        const prill_sphere *first = sphere_in(frame, pair->first), *second = sphere_in(frame, pair->second);
        if (!first || !second)
            return FAIL(error, PRILL_BAD_INPUT, "the contacts name the sphere %u, which their frame lacks",
                        first ? pair->second : pair->first);
        // A table has no box, so where that deforms it cannot say which images touch.
        const real3 apart = nearest_separation(first->position, second->position, &box);
        if (is_in_touch(first, second, apart))
            TRY(add_pair(self, first, second, zero3(), unit3(apart), pair->force, error));
    }
    return PRILL_OK;
}

// Across a periodic face, each sphere has its own half.
static prill_status add_bond(chains *self, real3 one, real3 other, const periods *box, prill_error *error) {
    const real3 apart = nearest_separation(one, other, box);
    if (length3(subtract3(subtract3(one, other), apart)) < length3(apart))
        return ARRAY_PUSH(self->links, ((chain_link){one, other, 0}), error);
    TRY(ARRAY_PUSH(self->links, ((chain_link){one, add_scaled3(one, apart, -0.5), 0}), error));
    return ARRAY_PUSH(self->links, ((chain_link){other, add_scaled3(other, apart, 0.5), 0}), error);
}

static prill_status take_bonds(chains *self, const model *setting, const recorded_frame *frame, real3 origin,
                               prill_error *error) {
    clear(self, frame->bonds);
    self->are_bonds = true;
    const periods box = model_periods(setting);
    for (size_t k = 0; frame->bonds && k < frame->bonds->count; k++) {
        size_t places[2];
        TRY(find_bonded_spheres(frame->spheres, frame->count, frame->bonds->items[k], places, error));
        TRY(add_bond(self, add3(frame->spheres[places[0]].position, origin),
                     add3(frame->spheres[places[1]].position, origin), &box, error));
    }
    return PRILL_OK;
}

prill_status bonds_of_world(chains *self, prill_world *world, prill_error *error) {
    TRY(world_refresh(world, error));
    const model *contents = world_model(world);
    recorded_pair_array pairs = {0};
    const recorded_frame now = {contents->spheres.items, .count = contents->spheres.count, .bonds = &pairs};
    prill_status status = list_bonded_pairs(contents, &pairs, error);
    if (status == PRILL_OK)
        status = take_bonds(self, contents, &now, contents->origin, error);
    free(pairs.items);
    return status;
}

prill_status bonds_of_recording(chains *self, const model *setting, const recorded_frame *frame, prill_error *error) {
    return take_bonds(self, setting, frame, zero3(), error);
}

void chains_choose_scale(chains *self, const view_settings *view, double noise, bool keeps_scale) {
    self->scale = scale_for_sizes(CHAIN_MAP, "normal force of a pair", view->chain_forces, &self->forces, noise,
                                  keeps_scale ? &self->scale : NULL);
}

static bool is_shown(const chains *self, const view_settings *view, const chain_link *link) {
    const real3 middle = scale3(add3(link->from, link->to), 0.5);
    return link->force >= self->scale.values.least &&
           !(view->is_cut && dot3(subtract3(middle, view->cut_point), view->cut_normal) > 0);
}

static drawn_link drawn_as(const chains *self, const chain_link *link, const theme *colours, const lens *seen,
                           const snapshot_frame *frame) {
    drawn_link drawn = {.radius = (float)(GREATEST_RADIUS * least(ratio(link->force, self->scale.values.greatest), 1)),
                        .paint = scale_colour(&self->scale, scale_share(&self->scale, link->force), colours)};
    if (self->are_bonds)
        drawn = (drawn_link){.radius = (float)BOND_RADIUS, .paint = colours->line};
    to_floats(into_frame(frame, link->from), drawn.from);
    to_floats(into_frame(frame, link->to), drawn.to);
    drawn.depth = (float)(-0.5 * dot3(add3(from_floats(drawn.from), from_floats(drawn.to)), seen->back));
    return drawn;
}

// In a flat picture the thicker line is the nearer.
static int furthest_first(const void *a, const void *b) {
    const drawn_link *one = a, *other = b;
    const int order = compare_numbers(other->depth, one->depth);
    return order ? order : compare_numbers(one->radius, other->radius);
}

// With no shadows between the lines, it is haze that tells the near ones from the far.
static void add_haze(chains *self, const lens *seen, const snapshot_frame *frame, box3 bounds) {
    const double middle = -dot3(into_frame(frame, box_middle(bounds)), seen->back);
    const real3 sides = divide3(subtract3(bounds.high, bounds.low), frame->length);
    const double depth = fabs(sides.x * seen->back.x) + fabs(sides.y * seen->back.y) + fabs(sides.z * seen->back.z);
    for (drawn_link *link = self->drawn.items; link < self->drawn.items + self->drawn.count; link++) {
        const double far = clamped(0.5 + (link->depth - middle) / depth, 0, 1);
        link->paint.alpha = (float)(1 - HAZE * far * far);
    }
}

static prill_status set_up(chains *self, prill_error *error) {
    TRY(graphics_program("chain.vert", "chain.frag", &self->program, error));
    graphics_vertex_buffer(&self->array, &self->buffer);
    const size_t offsets[] = {offsetof(drawn_link, from), offsetof(drawn_link, to), offsetof(drawn_link, paint)};
    for (GLuint location = 0; location < COUNT_OF(offsets); location++) {
        graphics_attribute(location, 4, GL_FLOAT, sizeof(drawn_link), offsets[location]);
        glVertexAttribDivisor(location, 1);
    }
    return PRILL_OK;
}

prill_status chains_draw(chains *self, const view_settings *view, const lens *seen, const snapshot_frame *frame,
                         box3 bounds, bool is_flat, prill_error *error) {
    self->drawn.count = 0;
    for (const chain_link *link = self->links.items; link < self->links.items + self->links.count; link++)
        if (is_shown(self, view, link))
            TRY(ARRAY_PUSH(self->drawn, drawn_as(self, link, theme_for(view), seen, frame), error));
    if (!self->drawn.count)
        return PRILL_OK;
    qsort(self->drawn.items, self->drawn.count, sizeof(drawn_link), furthest_first);
    if (!is_flat)
        add_haze(self, seen, frame, bounds);
    if (!self->array)
        TRY(set_up(self, error));
    glUseProgram(self->program);
    glUniform1i(glGetUniformLocation(self->program, "is_over_spheres"), is_flat);
    glBindVertexArray(self->array);
    glBindBuffer(GL_ARRAY_BUFFER, self->buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(self->drawn.count * sizeof(drawn_link)), self->drawn.items,
                 GL_STREAM_DRAW);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, (GLsizei)self->drawn.count);
    return graphics_check("drawing force chains", error);
}
