// The sum over the power cells, in closed form. On a unit ball's surface g = (|x|² - 1) / 2 is zero, so the divergence
// theorem, applied to g and to x g, leaves a cell's moments as integrals over its flat faces alone.
#include "geometry/sphere_union.h"

#include "base/error.h"
#include "geometry/power_cell.h"
#include "geometry/principal.h"
#include "physics/mobility.h"

// Over a face, in the wedges that its edges make with the foot of its normal. Points are measured from that foot.
typedef struct face_sums {
    real3 normal;
    double distance, disc; // the latter is the square of the radius in which the plane cuts the ball
    double area, g;        // within the disc
    real3 moment_of_g;
    double solid_angle; // of the rest
} face_sums;

// The integrands are cubic along the edge, so Simpson's rule is exact.
static void add_within_disc(face_sums *sums, real3 from, real3 to) {
    const double area = dot3(cross3(from, to), sums->normal) / 2;
    const real3 points[3] = {from, scale3(add3(from, to), 0.5), to};
    sums->area += area;
    for (int k = 0; k < 3; k++) {
        const double weight = area * (k == 1 ? 4 : 1) / 6, square = dot3(points[k], points[k]);
        sums->g += weight * (square / 4 - sums->disc / 2);
        sums->moment_of_g = add_scaled3(sums->moment_of_g, points[k], weight * (square / 5 - sums->disc / 3));
    }
}

// The wedge holds a sector of the disc. Its solid angle is Van Oosterom and Strackee's.
static void add_beyond_disc(face_sums *sums, real3 from, real3 to) {
    const double crossed = dot3(cross3(from, to), sums->normal), angle = atan2(crossed, dot3(from, to));
    const double disc = sums->disc, height = fabs(sums->distance);
    const real3 turned = subtract3(scale3(to, ratio(1, length3(to))), scale3(from, ratio(1, length3(from))));
    sums->area += disc * angle / 2;
    sums->g -= disc * disc * angle / 8;
    sums->moment_of_g = add_scaled3(sums->moment_of_g, cross3(turned, sums->normal), -disc * disc * sqrt(disc) / 15);
    const double first = hypot(length3(from), height), second = hypot(length3(to), height);
    const double wedge = 2 * atan2(crossed, (first + height) * (second + height) + dot3(from, to));
    sums->solid_angle += copysign(1, sums->distance) * (wedge - angle * (1 - height));
}

static void add_edge(face_sums *sums, real3 from, real3 to) {
    const real3 edge = subtract3(to, from);
    const double square = dot3(edge, edge);
    if (square == 0)
        return;
    const double nearest = -dot3(from, edge) / square;
    const real3 closest = add_scaled3(from, edge, nearest);
    const double half_chord = sqrt(greatest(sums->disc - dot3(closest, closest), 0) / square);
    const double enters = clamped(nearest - half_chord, 0, 1), leaves = clamped(nearest + half_chord, 0, 1);
    if (enters > 0)
        add_beyond_disc(sums, from, add_scaled3(from, edge, enters));
    add_within_disc(sums, add_scaled3(from, edge, enters), add_scaled3(from, edge, leaves));
    if (leaves < 1)
        add_beyond_disc(sums, add_scaled3(from, edge, leaves), to);
}

static face_sums sum_face(const power_cell *cell, const cell_face *face) {
    face_sums sums = {.normal = face->normal, .distance = face->distance, .disc = 1 - face->distance * face->distance};
    const real3 *corners = cell->corners.items + face->first;
    for (size_t k = 0; k < face->count; k++)
        add_edge(&sums, tangential3(corners[k], face->normal),
                 tangential3(corners[(k + 1) % face->count], face->normal));
    return sums;
}

// The integrals of 1, of x and of the products of its components.
typedef struct raw_moments {
    double volume;
    real3 first;
    symmetric3 second;
} raw_moments;

// Adds a b + b a.
static symmetric3 with_pair(symmetric3 sum, real3 a, real3 b) {
    return (symmetric3){add_scaled3(sum.diagonal, product3(a, b), 2),
                        add3(sum.mixed, make3(a.y * b.z + a.z * b.y, a.z * b.x + a.x * b.z, a.x * b.y + a.y * b.x))};
}

static raw_moments moments_of_cell(const power_cell *cell) {
    raw_moments sum = {0};
    for (size_t f = 0; f < cell->faces.count; f++) {
        const face_sums face = sum_face(cell, &cell->faces.items[f]);
        sum.volume += (face.distance * face.area + face.solid_angle) / 3;
        sum.first = add_scaled3(sum.first, face.normal, face.g);
        sum.second = with_pair(with_dyad(sum.second, face.normal, face.distance * face.g), scale3(face.normal, 0.5),
                               face.moment_of_g);
    }
    sum.second.diagonal = add_scaled3(sum.second.diagonal, make3(1, 1, 1), (sum.volume - trace_of(sum.second)) / 5);
    return sum;
}

// Returns the cell's volume.
static double add_cell(raw_moments *sum, const power_cell *cell, real3 centre, double radius) {
    const raw_moments own = moments_of_cell(cell);
    const double cube = radius * radius * radius, volume = own.volume * cube;
    const real3 first = scale3(own.first, cube * radius);
    sum->volume += volume;
    sum->first = add_scaled3(add3(sum->first, first), centre, volume);
    sum->second = with_pair(with_dyad(sum->second, centre, volume), centre, first);
    sum->second.diagonal = add_scaled3(sum->second.diagonal, own.second.diagonal, cube * radius * radius);
    sum->second.mixed = add_scaled3(sum->second.mixed, own.second.mixed, cube * radius * radius);
    return volume;
}

prill_status measure_union(const prill_member *members, size_t count, mass_properties *whole, double *parts,
                           prill_error *error) {
    box3 centres = {members[0].centre, members[0].centre};
    for (size_t i = 1; i < count; i++)
        centres = including(centres, members[i].centre);
    const real3 middle = box_middle(centres);
    raw_moments sum = {0};
    power_cell cell = {0};
    prill_status status = PRILL_OK;
    for (size_t i = 0; i < count && (status = find_power_cell(members, count, i, &cell, error)) == PRILL_OK; i++)
        parts[i] = add_cell(&sum, &cell, subtract3(members[i].centre, middle), members[i].radius);
    power_cell_release(&cell);
    TRY(status);
    const real3 offset = divide3(sum.first, sum.volume);
    const symmetric3 spread = with_dyad(sum.second, offset, -sum.volume);
    const real3 squares = spread.diagonal;
    *whole = (mass_properties){
        sum.volume,
        add3(middle, offset),
        {{squares.y + squares.z, squares.z + squares.x, squares.x + squares.y}, scale3(spread.mixed, -1)}};
    return PRILL_OK;
}
