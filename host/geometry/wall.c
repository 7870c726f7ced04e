#include "geometry/wall.h"

#include "geometry/box.h"

#include <stdlib.h>

void wall_release(wall *held) {
    free(held->name);
    mesh_release(&held->surface);
}

double wall_drift_speed(const wall *own) {
    return length3(own->velocity) + 2 * M_PI * own->hertz * length3(own->amplitude);
}

bool wall_moves(const wall *own) {
    return wall_drift_speed(own) > 0 || length3(own->spin) > 0 || wall_yields(own);
}

bool wall_is_plain(const wall *own) {
    return own->shape == PRILL_SHAPE_PLANE && !wall_moves(own) && !wall_slides(own) && !wall_wears(own) &&
           own->from == 0 && isinf(own->until);
}

bool wall_bends(const wall *own) {
    return own->shape == PRILL_SHAPE_CYLINDER || wall_turns(own);
}

static bool are_equal(real3 one, real3 other) {
    return compare_points(&one, &other) == 0;
}

static bool slide_alike(const wall *one, const wall *other) {
    const real3 apart = subtract3(add3(one->pivot, one->sliding.lever), add3(other->pivot, other->sliding.lever));
    return are_equal(one->sliding.velocity, other->sliding.velocity) &&
           are_equal(one->sliding.spin, other->sliding.spin) && length3(cross3(one->sliding.spin, apart)) == 0;
}

bool walls_are_alike(const wall *one, const wall *other) {
    if (one->shape == PRILL_SHAPE_PLANE || other->shape == PRILL_SHAPE_PLANE || one->material != other->material)
        return false;
    if (wall_yields(one) || wall_yields(other) || !slide_alike(one, other))
        return false;
    if (!wall_moves(one) && !wall_moves(other))
        return true;
    return wall_start(one) == wall_start(other) && are_equal(one->velocity, other->velocity) &&
           are_equal(one->amplitude, other->amplitude) && one->hertz == other->hertz && one->phase == other->phase &&
           are_equal(one->spin, other->spin) && length3(cross3(one->spin, subtract3(one->pivot, other->pivot))) == 0;
}

// A plane may have begun or ceased to move, and has another kind of key then.
uint32_t wall_key_after(const wall *own, uint32_t index, uint32_t key) {
    if (wall_is_plain(own))
        return FIRST_WALL_KEY + index;
    return first_key_of_wall(index) + (key < FIRST_FACET_KEY ? normal_code(own->normal) : key & CODE_MASK);
}

tube wall_tube(const wall *own) {
    const real3 across = cross3(own->normal, fabs(own->normal.y) < 0.7 ? make3(0, 1, 0) : make3(1, 0, 0));
    return (tube){.axis = own->normal,
                  .across = unit3(across),
                  .radius = own->radius,
                  .low = isinf(own->length) ? -INFINITY : 0,
                  .high = own->length,
                  .excess = -own->radius * own->radius};
}

bool wall_bounds(const wall *own, box3 *bounds) {
    if (own->shape == PRILL_SHAPE_MESH) {
        *bounds = mesh_bounds(&own->surface);
        return true;
    }
    if (own->shape == PRILL_SHAPE_PLANE)
        return false;
    const real3 axis = own->normal;
    const real3 rim = disc_reach(axis, own->radius);
    const box3 ends = including((box3){zero3(), zero3()}, scale3(axis, isinf(own->length) ? 0 : own->length));
    *bounds = (box3){subtract3(ends.low, rim), add3(ends.high, rim)};
    return true;
}

double wall_extent(const wall *own) {
    box3 bounds;
    if (!wall_bounds(own, &bounds) || (own->shape == PRILL_SHAPE_CYLINDER && isinf(own->length)))
        return 3 * sqrt(ratio(dot3(own->body.inertia.diagonal, make3(1, 1, 1)), 2 * own->body.mass));
    double farthest = 0;
    for (int corner = 0; corner < 8; corner++)
        farthest = greatest(farthest, length3(add3(subtract3(own->point, own->pivot), box_corner(bounds, corner))));
    return farthest;
}

static double speed_of_spin(const wall *own, real3 point) {
    return length3(cross3(own->spin, subtract3(point, own->pivot)));
}

double wall_greatest_speed(const wall *own, box3 spheres) {
    double fastest = 0;
    if (own->shape == PRILL_SHAPE_MESH) {
        const triangle_array *all = &own->surface.triangles;
        for (size_t i = 0; i < 3 * all->count; i++)
            fastest = greatest(fastest, speed_of_spin(own, add3(own->point, all->items[i / 3].corners[i % 3])));
    } else if (own->shape == PRILL_SHAPE_CYLINDER && isfinite(own->length)) {
        fastest = greatest(speed_of_spin(own, own->point),
                           speed_of_spin(own, add_scaled3(own->point, own->normal, own->length)));
    } else {
        for (int corner = 0; corner < 8; corner++) {
            const real3 point = box_corner(spheres, corner);
            const real3 abreast = add_scaled3(own->point, own->normal, dot3(subtract3(point, own->point), own->normal));
            fastest = greatest(fastest, speed_of_spin(own, own->shape == PRILL_SHAPE_PLANE ? point : abreast));
        }
    }
    return wall_drift_speed(own) + fastest + length3(own->spin) * own->radius;
}

double wall_surface_speed(const wall *own, box3 spheres) {
    double speed = wall_greatest_speed(own, spheres) + own->servo.max_speed;
    wall other = *own;
    other.hertz = 0;
    if (own->body.mass > 0) {
        other.velocity = own->yielded.now.velocity;
        other.spin = own->yielded.now.spin;
        speed += wall_greatest_speed(&other, spheres);
    }
    other.velocity = own->sliding.velocity;
    other.spin = own->sliding.spin;
    other.pivot = add3(own->pivot, own->sliding.lever);
    return wall_slides(own) ? speed + wall_greatest_speed(&other, spheres) : speed;
}

static double age_at(const wall *own, double time) {
    return own->is_paused ? own->paused_age : time - wall_start(own);
}

// To a device, either is a jump: the wall is not where its motion would have taken it.
static void set_paused(wall *own, bool is_paused) {
    own->is_paused = is_paused;
    own->moves++;
    own->jumps++;
}

void wall_pause(wall *own, double now) {
    if (own->is_paused || !wall_moves(own) || wall_yields(own))
        return;
    own->paused_age = greatest(age_at(own, now), 0);
    set_paused(own, true);
}

void wall_resume(wall *own, double now) {
    if (!own->is_paused)
        return;
    own->since = now - own->paused_age;
    own->paused_age = 0;
    set_paused(own, false);
}

real3 wall_turn_at(const wall *own, double time) {
    const quaternion turn = own->yielded.now.turn;
    if (wall_yields(own))
        return scale3(turn.axial, ratio(2 * atan2(length3(turn.axial), 1 + turn.dip), length3(turn.axial)));
    return scale3(own->spin, age_at(own, time));
}

real3 wall_shift_at(const wall *own, double time) {
    if (wall_yields(own))
        return add3(own->yielded.now.shift, own->yielded.remainder.shift);
    const double age = age_at(own, time);
    return add_scaled3(scale3(own->velocity, age), own->amplitude,
                       sin(2 * M_PI * own->hertz * age + own->phase) - sin(own->phase));
}

placement wall_placed_at(const wall *own, double time) {
    const real3 turn = wall_turn_at(own, time);
    const real3 arm = subtract3(own->point, own->pivot);
    placement at = {
        .frame = {turned3(make3(1, 0, 0), turn), turned3(make3(0, 1, 0), turn), turned3(make3(0, 0, 1), turn),
                  turned3(arm, turn), .slides = wall_slides(own),
                  .surface_velocity = subtract3(own->sliding.velocity, cross3(own->sliding.spin, own->sliding.lever)),
                  .surface_spin = own->sliding.spin},
        .is_there = wall_is_there(own, time)};
    at.origin = add3(own->point, add3(wall_shift_at(own, time), subtract3(at.frame.lever, arm)));
    return at;
}

placement wall_placed_in_step(const wall *own, uint64_t step, double dt, double share) {
    placement at = wall_placed_at(own, ((double)step + share) * dt);
    const double middle = ((double)step + 0.5) * dt, rate = 2 * M_PI * own->hertz;
    const double angle = rate * age_at(own, middle) + own->phase;
    at.frame.velocity = add_scaled3(own->velocity, own->amplitude, 2 * cos(angle) * ratio(sin(rate * dt / 2), dt));
    at.frame.acceleration = scale3(own->amplitude, -rate * rate * sin(angle));
    at.frame.spin = own->spin;
    if (wall_yields(own)) {
        at.frame.velocity = own->yielded.now.velocity;
        at.frame.spin = own->yielded.now.spin;
    }
    at.is_there = wall_is_there(own, middle);
    return at;
}

static footing nearest_of_image(const wall *own, const placement *at, real3 offset, double reach) {
    const real3 centre = into_wall(at->frame, offset);
    footing under = footing_on_plane(own->normal, dot3(centre, own->normal));
    if (own->shape == PRILL_SHAPE_MESH)
        under = mesh_nearest(&own->surface, centre, reach);
    if (own->shape == PRILL_SHAPE_CYLINDER)
        under = footing_on_tube(tube_from(wall_tube(own), centre));
    under.point = out_of_wall(at->frame, under.point);
    under.normal = out_of_wall(at->frame, under.normal);
    return under;
}

footing wall_nearest(const wall *own, const placement *at, real3 point, double reach) {
    footing nearest = {.distance = INFINITY};
    const real3 first_offset = subtract3(point, at->origin);
    for (image_walk walk = images_along(at->tiles, first_offset, zero3(), reach); at->is_there && walk.is_open;
         walk = next_image(walk)) {
        const real3 offset = subtract3(first_offset, product3(turns_of(walk), at->period));
        const footing under = nearest_of_image(own, at, offset, reach);
        if (under.distance < nearest.distance &&
            !is_cut_off(at->tiles, turns_of(walk), add3(offset, under.point), reach))
            nearest = under;
    }
    return nearest;
}
