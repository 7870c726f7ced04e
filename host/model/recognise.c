#include "model/recognise.h"

#include "model/cell.h"

// Of a clump's reach. It allows for a file with six digits, a thousand reaches from the origin.
#define TOLERANCE 5e-3
#define STRAIGHT 1e-9 // likewise: members that are this near to a line have no turn about it

typedef struct comparison {
    const model *world;
    const prill_sphere *members;
    size_t count;
    triangular edges;
    clump grain;
    double reach;
} comparison;

// From the first member, in the principal axes.
static real3 expected_offset(const comparison *self, size_t number) {
    return subtract3(member_offset(self->world, &self->grain, number), member_offset(self->world, &self->grain, 0));
}

// The same as it was found. A long clump's far end need not be the nearest image, so its distance decides.
static real3 found_offset(const comparison *self, size_t number) {
    const double distance = length3(expected_offset(self, number));
    const real3 apart = subtract3(self->members[number].position, self->members[0].position);
    if (fabs(length3(apart) - distance) <= TOLERANCE * self->reach)
        return apart;
    const real3 turns = times_vector(triangular_inverse(self->edges), apart);
    real3 best = apart;
    for (int x = -1; x <= 1; x++)
        for (int y = -1; y <= 1; y++)
            for (int z = -1; z <= 1; z++) {
                const real3 whole = make3(rint(turns.x) + x, rint(turns.y) + y, rint(turns.z) + z);
                const real3 image = subtract3(apart, times_vector(self->edges, whole));
                best = fabs(length3(image) - distance) < fabs(length3(best) - distance) ? image : best;
            }
    return best;
}

// About a unit axis, from one vector towards another.
static quaternion turn_about(real3 axis, real3 from, real3 to) {
    const double angle = atan2(dot3(axis, cross3(from, to)), dot3(tangential3(from, axis), to));
    return (quaternion){scale3(axis, sin(angle / 2)), cos(angle / 2) - 1};
}

static quaternion shortest_turn(real3 from, real3 to) {
    const real3 way = unit3(from);
    real3 axis = tangential3(cross3(way, divide3(to, length3(from))), way);
    if (length3(axis) < STRAIGHT * STRAIGHT)
        axis = cross3(way, fabs(way.x) < 0.5 ? make3(1, 0, 0) : make3(0, 1, 0));
    return turn_about(unit3(axis), from, to);
}

// The member that is farthest from the line through the first along `way`, or with a way of zero from the first itself.
static size_t farthest_from(const comparison *self, real3 way, double *distance) {
    size_t farthest = 0;
    *distance = 0;
    for (size_t number = 1; number < self->count; number++) {
        const double own = length3(tangential3(expected_offset(self, number), way));
        farthest = own > *distance ? number : farthest;
        *distance = greatest(*distance, own);
    }
    return farthest;
}

static quaternion find_turn(const comparison *self) {
    double distance;
    const size_t end = farthest_from(self, zero3(), &distance);
    if (distance < STRAIGHT * self->reach)
        return template_of(self->world, &self->grain)->axes;
    const real3 way = unit3(expected_offset(self, end));
    const quaternion aligned = shortest_turn(expected_offset(self, end), found_offset(self, end));
    const size_t side = farthest_from(self, way, &distance);
    if (distance < STRAIGHT * self->reach)
        return aligned;
    const real3 aside = rotated_by(aligned, expected_offset(self, side));
    return composed_rotation(turn_about(rotated_by(aligned, way), aside, found_offset(self, side)), aligned);
}

// The worst error in a member's place or radius, as a share of the reach. It stops at one that is too great.
static double misfit(comparison *self, uint32_t index) {
    const clump_template *shape = &self->world->templates.items[index];
    const prill_member *given = self->world->members.items + shape->first_member;
    size_t largest = 0;
    for (size_t number = 1; number < self->count; number++)
        largest = given[number].radius > given[largest].radius ? number : largest;
    self->grain = (clump){.shape = index, .size = self->members[largest].radius / given[largest].radius};
    self->reach = self->grain.size * shape->reach;
    self->grain.turn = find_turn(self);
    double worst = 0;
    for (size_t number = 0; number < self->count && worst <= TOLERANCE; number++) {
        const real3 off =
            subtract3(rotated_by(self->grain.turn, expected_offset(self, number)), found_offset(self, number));
        const double share =
            (length3(off) + fabs(self->members[number].radius - self->grain.size * given[number].radius)) / self->reach;
        worst = share <= worst ? worst : share; // so that NaN fits nothing
    }
    return worst;
}

// Of templates that fit alike, to within rounding, the first is taken.
bool recognise_clump(const model *world, const prill_sphere *members, size_t count, triangular edges, clump *found) {
    comparison self = {world, members, count, edges, .reach = 0};
    double best = INFINITY;
    for (uint32_t index = 0; index < world->templates.count; index++) {
        const double own = world->templates.items[index].member_count == count ? misfit(&self, index) : INFINITY;
        if (own <= TOLERANCE && own < best - STRAIGHT) {
            best = own;
            *found = self.grain;
        }
    }
    return isfinite(best);
}
