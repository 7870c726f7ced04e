#include "model/ranks/territories.h"

#include "base/error.h"
#include "base/random.h"
#include "model/cell.h"

#include <stdlib.h>

// Points of no weight to speak of, for each rank, so that every cut has something on both sides.
enum { FILLERS = 8 };
#define FILLER_WEIGHT 1e-3F

// A device compares positions without their remainders.
#define ROUNDING 0x1p-19

void territories_shape(territories *self, triangular edges) {
    self->period = edges.diagonal;
    self->upright = length3(edges.tilt) > 0 ? upright_shear(edges) : (triangular){.diagonal = {1, 1, 1}};
    self->stretch = 1 + length3(self->upright.tilt);
}

static real3 upright_point(const territories *self, real3 point) {
    point = times_vector(self->upright, point);
    for (int axis = 0; axis < 3; axis++) {
        const double period = along(self->period, axis);
        double *coordinate = component(&point, axis);
        if (period > 0 && !(*coordinate >= 0 && *coordinate < period))
            *coordinate = clamped(*coordinate - period * floor(*coordinate / period), 0, nextafter(period, 0));
    }
    return point;
}

static double sum_of_sizes(real3 vector) {
    return fabs(vector.x) + fabs(vector.y) + fabs(vector.z);
}

ball upright_ball(const territories *self, real3 centre, double radius) {
    return (ball){upright_point(self, centre),
                  self->stretch * (radius + ROUNDING * (sum_of_sizes(centre) + sum_of_sizes(self->period)))};
}

// It has some size along every axis.
static box3 bounds_of_all(const territories *self, const real3 *points, size_t count) {
    double most[6] = {-INFINITY, -INFINITY, -INFINITY, -INFINITY, -INFINITY, -INFINITY};
    for (size_t k = 0; k < 3 * count; k++) {
        const double coordinate = along(points[k / 3], (int)(k % 3));
        most[k % 3] = greatest(most[k % 3], -coordinate);
        most[3 + k % 3] = greatest(most[3 + k % 3], coordinate);
    }
    ranks_take_greatest(self->ranks, most, COUNT_OF(most));
    const box3 all = isfinite(most[0]) ? (box3){make3(-most[0], -most[1], -most[2]), make3(most[3], most[4], most[5])}
                                       : (box3){zero3(), self->period};
    return widened(all, 1e-3 * box_radius(all) + 1e-6 * length3(all.low) + (box_radius(all) == 0));
}

static prill_status cut_with(territories *self, real3 *points, float *weights, size_t count, uint32_t dimensions,
                             prill_error *error) {
    const box3 all = bounds_of_all(self, points, count);
    for (size_t k = 0; k < FILLERS; k++) {
        const random_draw draw = random_uniform((random_key){0, self->ranks->rank, 0}, k);
        const real3 shares = make3(draw.values[0], draw.values[1], draw.values[2]);
        points[count + k] = add3(all.low, product3(shares, subtract3(all.high, all.low)));
        weights[count + k] = FILLER_WEIGHT;
    }
    TRY(ARRAY_RESERVE(self->boxes, self->ranks->size, error));
    self->boxes.count = self->ranks->size;
    self->ranks->cut(self->ranks, points, weights, count + FILLERS, dimensions, (real3 *)self->boxes.items);
    return PRILL_OK;
}

prill_status territories_cut(territories *self, const real3 *sample, size_t count, double weight, uint32_t dimensions,
                             prill_error *error) {
    real3 *points;
    float *weights;
    TRY(ALLOCATE(points, count + FILLERS, error));
    prill_status status = ALLOCATE(weights, count + FILLERS, error);
    for (size_t k = 0; status == PRILL_OK && k < count; k++) {
        points[k] = upright_point(self, sample[k]);
        weights[k] = (float)weight;
    }
    if (status == PRILL_OK)
        status = cut_with(self, points, weights, count, dimensions, error);
    free(points);
    free(weights);
    return status;
}

// Between a point and a span along one axis, the shorter way round.
static double gap_along(double coordinate, double low, double high, double period) {
    if (period == 0)
        return greatest(greatest(low - coordinate, coordinate - high), 0);
    low = greatest(low, 0);
    high = least(high, period);
    const double offset = fabs(coordinate - (low + high) / 2);
    return low > high ? INFINITY : greatest(least(offset, period - offset) - (high - low) / 2, 0);
}

static bool meets_box(const territories *self, ball own, box3 box, double margin) {
    const real3 gap = make3(gap_along(own.centre.x, box.low.x, box.high.x, self->period.x),
                            gap_along(own.centre.y, box.low.y, box.high.y, self->period.y),
                            gap_along(own.centre.z, box.low.z, box.high.z, self->period.z));
    return dot3(gap, gap) <= (own.radius + margin) * (own.radius + margin);
}

static bool balls_meet(const territories *self, ball one, ball other) {
    return meets_box(self, one, (box3){other.centre, other.centre}, other.radius);
}

static bool are_boxes_near(const territories *self, box3 one, box3 other, double distance) {
    for (int axis = 0; axis < 3; axis++) {
        const double low = along(one.low, axis), high = along(one.high, axis), period = along(self->period, axis);
        const double from = along(other.low, axis), to = along(other.high, axis);
        const bool overlap = low <= to + distance && from <= high + distance;
        const bool wrap_round = period > 0 && least(low, from) <= distance && greatest(high, to) >= period - distance;
        if (!overlap && !wrap_round)
            return false;
    }
    return true;
}

prill_status territories_survey(territories *self, double usual_radius, prill_error *error) {
    const uint32_t own = self->ranks->rank;
    self->usual_radius = self->stretch * usual_radius;
    self->near.count = 0;
    for (uint32_t rank = 0; rank < self->boxes.count; rank++)
        if (rank != own &&
            are_boxes_near(self, self->boxes.items[own], self->boxes.items[rank], 3 * self->usual_radius))
            TRY(ARRAY_PUSH(self->near, rank, error));
    for (outpost *each = self->outposts.items; each < self->outposts.items + self->outposts.count; each++)
        each->rank = owner_of(self, upright_point(self, each->position));
    return PRILL_OK;
}

// A box has its low faces and not its high ones.
static bool holds(box3 box, real3 point) {
    return box.low.x <= point.x && point.x < box.high.x && box.low.y <= point.y && point.y < box.high.y &&
           box.low.z <= point.z && point.z < box.high.z;
}

uint32_t owner_of(const territories *self, real3 centre) {
    if (holds(self->boxes.items[self->ranks->rank], centre))
        return self->ranks->rank;
    for (size_t k = 0; k < self->near.count; k++)
        if (holds(self->boxes.items[self->near.items[k]], centre))
            return self->near.items[k];
    uint32_t rank = (uint32_t)self->boxes.count - 1;
    while (rank && !holds(self->boxes.items[rank], centre))
        rank--;
    return rank;
}

static size_t with_rank(uint32_t *ranks, size_t count, uint32_t rank) {
    for (size_t k = 0; k < count; k++)
        if (ranks[k] == rank)
            return count;
    ranks[count] = rank;
    return count + 1;
}

static size_t with_ranks_met(const territories *self, ball own, bool is_local, uint32_t *ranks, size_t count) {
    for (size_t k = 0; k < (is_local ? self->near.count : self->boxes.count); k++) {
        const uint32_t rank = is_local ? self->near.items[k] : (uint32_t)k;
        if (meets_box(self, own, self->boxes.items[rank], self->usual_radius))
            count = with_rank(ranks, count, rank);
    }
    for (const outpost *each = self->outposts.items; each < self->outposts.items + self->outposts.count; each++)
        if (each->rank != ranks[0] && balls_meet(self, own, each->covers))
            count = with_rank(ranks, count, each->rank);
    return count;
}

size_t holders_of(const territories *self, uint32_t id, ball own, uint32_t *ranks) {
    ranks[0] = owner_of(self, own.centre);
    const bool is_local = ranks[0] == self->ranks->rank && own.radius < 2 * self->usual_radius;
    size_t count = with_ranks_met(self, own, is_local, ranks, 1);
    for (const outpost *each = self->outposts.items; each < self->outposts.items + self->outposts.count; each++)
        if (each->id == id)
            count = with_ranks_met(self, each->covers, false, ranks, count);
    return count;
}

// A periodic face is as good as a cut, unless the box goes all the way round.
box3 heartland(const territories *self) {
    box3 box = self->boxes.items[self->ranks->rank];
    for (int axis = 0; axis < 3; axis++) {
        double *low = component(&box.low, axis), *high = component(&box.high, axis);
        if (along(self->period, axis) > 0 && !(isinf(*low) && isinf(*high))) {
            *low = greatest(*low, 0);
            *high = least(*high, along(self->period, axis));
        }
    }
    return widened(box, -self->usual_radius);
}

bool is_safe_for(const territories *self, uint32_t id, ball within) {
    bool is_undisputed = holds(widened(heartland(self), -within.radius), within.centre);
    for (const outpost *each = self->outposts.items; each < self->outposts.items + self->outposts.count; each++) {
        const ball inner = {each->covers.centre, each->covers.radius - within.radius};
        if (each->rank != self->ranks->rank)
            is_undisputed &= !balls_meet(self, within, each->covers);
        else if (each->id == id && inner.radius >= 0 && balls_meet(self, (ball){within.centre, 0}, inner))
            return true;
    }
    return is_undisputed;
}

void territories_release(territories *self) {
    free(self->boxes.items);
    free(self->outposts.items);
    free(self->near.items);
}
