#include "geometry/mesh.h"

#include "base/error.h"
#include "geometry/box.h"

#include <stdlib.h>
#include <string.h>

enum { BRANCHES = 4 };

int compare_points(const void *a, const void *b) {
    const real3 *one = a, *other = b;
    return one->x != other->x   ? compare_numbers(one->x, other->x)
           : one->y != other->y ? compare_numbers(one->y, other->y)
                                : compare_numbers(one->z, other->z);
}

static int compare_triangles(const void *a, const void *b) {
    int order = 0;
    for (int k = 0; k < 3 && !order; k++)
        order = compare_points(&((const prill_triangle *)a)->corners[k], &((const prill_triangle *)b)->corners[k]);
    return order;
}

real3 doubled_area(const prill_triangle *own) {
    return cross3(subtract3(own->corners[1], own->corners[0]), subtract3(own->corners[2], own->corners[0]));
}

// Corners that are in line as written are not quite so once they have been rounded to floats.
static bool has_area(const prill_triangle *own) {
    const box3 bounds = bounds_of_triangles(own, 1);
    const real3 diagonal = subtract3(bounds.high, bounds.low);
    return length3(doubled_area(own)) > 1e-6 * dot3(diagonal, diagonal);
}

static void keep_distinct(triangle_array *all) {
    for (size_t i = 0; i < all->count; i++)
        qsort(all->items[i].corners, 3, sizeof(real3), compare_points);
    qsort(all->items, all->count, sizeof *all->items, compare_triangles);
    size_t kept = 0;
    for (size_t i = 0; i < all->count; i++)
        if (!kept || compare_triangles(&all->items[i], &all->items[kept - 1]) != 0)
            all->items[kept++] = all->items[i];
    all->count = kept;
}

static real3 middle_of(const prill_triangle *own) {
    return box_middle(bounds_of_triangles(own, 1));
}

// Moves the `wanted` triangles that come first along a direction to the front: Hoare's selection.
static void select_first(prill_triangle *all, ptrdiff_t count, ptrdiff_t wanted, real3 direction) {
    for (ptrdiff_t low = 0, high = count - 1; low < high;) {
        const double pivot = dot3(middle_of(&all[low + scrambled((uint32_t)high) % (high - low + 1)]), direction);
        ptrdiff_t left = low, right = high;
        while (left <= right) {
            while (dot3(middle_of(&all[left]), direction) < pivot)
                left++;
            while (dot3(middle_of(&all[right]), direction) > pivot)
                right--;
            if (left > right)
                break;
            const prill_triangle swapped = all[left];
            all[left++] = all[right];
            all[right--] = swapped;
        }
        low = right < wanted ? left : low;
        high = wanted < left ? right : high;
    }
}

static void arrange(prill_triangle *all, size_t count) {
    if (count <= BRANCHES)
        return;
    box3 middles = {middle_of(all), middle_of(all)};
    for (size_t i = 1; i < count; i++)
        middles = including(middles, middle_of(&all[i]));
    const real3 size = subtract3(middles.high, middles.low);
    const real3 longest = size.x >= greatest(size.y, size.z) ? make3(1, 0, 0)
                          : size.y >= size.z                 ? make3(0, 1, 0)
                                                             : make3(0, 0, 1);
    size_t first = 1;
    while (2 * first < count)
        first *= 2;
    select_first(all, (ptrdiff_t)count, (ptrdiff_t)first, longest);
    arrange(all, first);
    arrange(all + first, count - first);
}

static int compare_places(const void *a, const void *b, void *triangles) {
    const prill_triangle *all = triangles;
    return compare_triangles(&all[*(const uint32_t *)a], &all[*(const uint32_t *)b]);
}

// `order` has the places of the mesh's triangles, sorted. The triangle must be among them.
static uint32_t place_of(const mesh *held, const uint32_t *order, prill_triangle wanted) {
    qsort(wanted.corners, 3, sizeof(real3), compare_points);
    size_t low = 0;
    for (size_t high = held->triangles.count - 1; low < high;) {
        const size_t middle = (low + high) / 2;
        if (compare_triangles(&held->triangles.items[order[middle]], &wanted) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return order[low];
}

static prill_status number_triangles(mesh *made, const prill_triangle *given, size_t count, prill_error *error) {
    const size_t kept = made->triangles.count;
    uint32_t *order;
    TRY(ARRAY_RESERVE(made->numbers, kept + 1, error));
    TRY(ALLOCATE(order, kept + 1, error));
    made->numbers.count = kept;
    for (uint32_t i = 0; i < kept; i++)
        order[i] = i;
    qsort_r(order, kept, sizeof *order, compare_places, made->triangles.items);
    for (size_t i = count; i-- > 0;)
        if (has_area(&given[i]))
            made->numbers.items[place_of(made, order, given[i])] = (uint32_t)i;
    free(order);
    return PRILL_OK;
}

prill_status mesh_create(mesh *made, const prill_triangle *triangles, size_t count, prill_error *error) {
    *made = (mesh){0};
    triangle_array *all = &made->triangles;
    TRY(ARRAY_RESERVE(*all, count + 1, error));
    for (size_t i = 0; i < count; i++)
        if (has_area(&triangles[i]))
            all->items[all->count++] = triangles[i];
    keep_distinct(all);
    arrange(all->items, all->count);
    TRY(number_triangles(made, triangles, count, error));
    return mesh_restore(made, error);
}

static size_t count_below(const mesh *held, int level) {
    return level ? held->first_box[level] - held->first_box[level - 1] : held->triangles.count;
}

static box3 bounds_below(const mesh *held, int level, size_t index) {
    return level ? held->boxes[held->first_box[level - 1] + index]
                 : bounds_of_triangles(&held->triangles.items[index], 1);
}

static void fit_boxes(mesh *held) {
    for (int level = 0; level < held->levels; level++) {
        for (size_t i = 0; i < count_below(held, level); i++) {
            const box3 part = bounds_below(held, level, i);
            box3 *whole = &held->boxes[held->first_box[level] + i / BRANCHES];
            *whole = i % BRANCHES ? including(including(*whole, part.low), part.high) : part;
        }
    }
}

prill_status mesh_restore(mesh *held, prill_error *error) {
    held->first_box[0] = 0;
    for (held->levels = 0; !held->levels || count_below(held, held->levels) > 1; held->levels++)
        held->first_box[held->levels + 1] =
            held->first_box[held->levels] + count_pieces(count_below(held, held->levels), BRANCHES);
    TRY(ALLOCATE(held->boxes, held->first_box[held->levels] + 1, error));
    fit_boxes(held);
    return PRILL_OK;
}

real3 mesh_centre(mesh *held) {
    const real3 middle = box_middle(mesh_bounds(held));
    for (size_t i = 0; i < held->triangles.count; i++)
        for (int k = 0; k < 3; k++)
            held->triangles.items[i].corners[k] = subtract3(held->triangles.items[i].corners[k], middle);
    for (size_t i = 0; i < held->first_box[held->levels]; i++)
        held->boxes[i] = (box3){subtract3(held->boxes[i].low, middle), subtract3(held->boxes[i].high, middle)};
    return middle;
}

void mesh_turn(mesh *held, real3 turn) {
    for (size_t i = 0; i < held->triangles.count; i++)
        for (int k = 0; k < 3; k++)
            held->triangles.items[i].corners[k] = turned3(held->triangles.items[i].corners[k], turn);
    fit_boxes(held);
}

void mesh_release(mesh *held) {
    free(held->triangles.items);
    free(held->numbers.items);
    free(held->boxes);
    *held = (mesh){0};
}

box3 bounds_of_triangles(const prill_triangle *triangles, size_t count) {
    const real3 first = count ? triangles->corners[0] : zero3();
    box3 bounds = {first, first};
    for (size_t i = 0; i < count; i++)
        for (int k = 0; k < 3; k++)
            bounds = including(bounds, triangles[i].corners[k]);
    return bounds;
}

box3 mesh_bounds(const mesh *held) {
    return bounds_below(held, held->levels, 0);
}

real3 triangle_normal(const prill_triangle *own) {
    return unit3(doubled_area(own));
}

static plate_side side_of(const prill_triangle *own, int k, real3 origin) {
    const real3 start = subtract3(own->corners[k], origin), way = subtract3(own->corners[(k + 1) % 3], own->corners[k]);
    return (plate_side){start, way, cross3(start, way)};
}

static plate plate_of(const prill_triangle *own, real3 origin) {
    plate made = {side_of(own, 0, origin), side_of(own, 1, origin), side_of(own, 2, origin), triangle_normal(own), 0};
    made.depth = dot3(made.a.start, made.normal);
    return made;
}

static bool boxes_meet(box3 one, box3 other) {
    return one.low.x <= other.high.x && one.low.y <= other.high.y && one.low.z <= other.high.z &&
           other.low.x <= one.high.x && other.low.y <= one.high.y && other.low.z <= one.high.z;
}

static void visit_below(const mesh *held, int level, size_t parent, const box3 *within, triangle_visitor *visit,
                        void *context) {
    for (size_t i = parent * BRANCHES; i < (parent + 1) * BRANCHES && i < count_below(held, level); i++) {
        if (!boxes_meet(bounds_below(held, level, i), *within))
            continue;
        if (level)
            visit_below(held, level - 1, i, within, visit, context);
        else
            visit(&held->triangles.items[i], context);
    }
}

void mesh_visit(const mesh *held, box3 within, triangle_visitor *visit, void *context) {
    visit_below(held, held->levels, 0, &within, visit, context);
}

typedef struct nearest_search {
    real3 centre;
    box3 within;
    double reach;
    footing found;
} nearest_search;

static void keep_if_nearer(const prill_triangle *corners, void *context) {
    nearest_search *search = context;
    const footing under = footing_on_plate(plate_of(corners, search->centre));
    if (under.distance > search->reach)
        return;
    search->found = under;
    search->reach = under.distance;
    search->within = widened((box3){search->centre, search->centre}, search->reach);
}

footing mesh_nearest(const mesh *held, real3 centre, double reach) {
    nearest_search search = {centre, widened((box3){centre, centre}, reach), reach, {.distance = INFINITY}};
    visit_below(held, held->levels, 0, &search.within, keep_if_nearer, &search);
    return search.found;
}

static double squared_distance_to(box3 box, real3 point) {
    const real3 apart =
        subtract3(point, make3(clamped(point.x, box.low.x, box.high.x), clamped(point.y, box.low.y, box.high.y),
                               clamped(point.z, box.low.z, box.high.z)));
    return dot3(apart, apart);
}

// The nearest box goes first, so that the others can often be passed over.
static double distance_below(const mesh *held, int level, size_t parent, real3 point, double reach) {
    const size_t first = parent * BRANCHES;
    double squares[BRANCHES];
    for (size_t k = 0; k < BRANCHES; k++)
        squares[k] = first + k < count_below(held, level)
                         ? squared_distance_to(bounds_below(held, level, first + k), point)
                         : INFINITY;
    for (;;) {
        size_t next = 0;
        for (size_t k = 1; k < BRANCHES; k++)
            next = squares[k] < squares[next] ? k : next;
        if (!(squares[next] < reach * reach))
            return reach;
        squares[next] = INFINITY;
        reach = level ? distance_below(held, level - 1, first + next, point, reach)
                      : least(footing_on_plate(plate_of(&held->triangles.items[first + next], point)).distance, reach);
    }
}

double mesh_distance(const mesh *held, real3 point) {
    return distance_below(held, held->levels, 0, point, INFINITY);
}

typedef struct facet_search {
    const prill_triangle *first_triangle;
    real3 centre;
    route along;
    bool is_flat;
    facet_choice choice;
    facet first; // of those that are new
} facet_search;

static void offer(facet_search *search, facet met) {
    if (met.rank < search->first.rank && is_new_facet(&search->choice, met, search->along.radius))
        search->first = met;
}

static void offer_triangle(const prill_triangle *corners, void *context) {
    facet_search *search = context;
    const plate on = plate_of(corners, search->centre);
    if (search->is_flat && !cuts_plane(on, search->along.radius))
        return;
    facet met = facet_of_plate(on, search->along);
    met.patch = (uint32_t)(corners - search->first_triangle);
    offer(search, met);
    if (met.rank < search->first.rank && length3(search->along.travel) > 0)
        offer(search, facet_at_end(on, search->along, met));
}

int mesh_facets(const mesh *held, real3 centre, route along, uint32_t dimensions, facet found[MOST_FACETS]) {
    const box3 swept = including((box3){centre, centre}, add3(centre, along.travel));
    facet_search search = {
        .first_triangle = held->triangles.items, .centre = centre, .along = along, .is_flat = dimensions == 2};
    while (search.choice.count < MOST_FACETS) {
        search.first = no_facet();
        mesh_visit(held, widened(swept, along.radius + along.margin), offer_triangle, &search);
        if (search.first.rank == NEVER)
            break;
        take_facet(&search.choice, search.first, along.radius);
    }
    memcpy(found, search.choice.found, (size_t)search.choice.count * sizeof *found);
    return search.choice.count;
}
