#include "world/sources/clump_space.h"

#include "base/error.h"
#include "geometry/box.h"
#include "geometry/unit_quaternion.h"

prill_status clump_space_create(clump_space *space, const model *world, sphere_index *index, const recipe *makes,
                                const mesh *surface, size_t count, prill_error *error) {
    const clump_template *shape = template_in(world, makes);
    *space = (clump_space){.members = world->members.items + shape->first_member,
                           .member_count = shape->member_count,
                           .centre = shape->centre,
                           .reach = shape->reach,
                           .swell = (RELAXING_SWELL - 1) * equivalent_radius(shape)};
    range radii = {INFINITY, 0};
    for (size_t number = 0; number < space->member_count; number++)
        radii = (range){least(radii.least, space->members[number].radius),
                        greatest(radii.greatest, space->members[number].radius)};
    radii = (range){makes->min_size * radii.least, makes->max_size * (radii.greatest + space->swell)};
    TRY(space_create(&space->room, world, index, &makes->where, radii, surface, count * space->member_count, error));
    space->first_occupant = space->room.occupants.count;
    return PRILL_OK;
}

static bool is_in_box(const fill_box *box, occupant own) {
    for (int axis = 0; axis < 3; axis++) {
        const double offset = along(own.position, axis) - box->min[axis];
        if (!box->wraps[axis] && least(offset, box->size[axis] - offset) < own.radius * PACKING_SNUGNESS)
            return false;
    }
    return true;
}

bool clump_is_free(const clump_space *space, const clump_pose *grain, double scale) {
    for (size_t number = 0; number < space->member_count; number++) {
        const occupant own = member_of_pose(space, grain, number, scale);
        if (!is_in_box(&space->room.box, own) || !space_is_free(&space->room, own.position, own.radius))
            return false;
    }
    return true;
}

// Four normal numbers point evenly in all directions, so as a quaternion they make every turn equally likely.
static quaternion random_turn(random_key key, uint64_t index) {
    const random_draw draw = random_normal(key, index);
    return unit_quaternion(draw.values[0], make3(draw.values[1], draw.values[2], draw.values[3]));
}

// The place is drawn among those that keep this turn within the box, so that the box's faces favour no turn that fits.
static void draw_pose(clump_space *space, random_key key, double scale, clump_pose *grain) {
    const fill_box *box = &space->room.box;
    grain->turn = random_turn(key, 2 * space->draws);
    grain->position = zero3();
    box3 extent = {zero3(), zero3()};
    for (size_t number = 0; number < space->member_count; number++) {
        const occupant own = member_of_pose(space, grain, number, scale);
        const box3 bounds = widened((box3){own.position, own.position}, own.radius);
        extent = including(including(extent, bounds.low), bounds.high);
    }
    const random_draw draw = random_uniform(key, 2 * space->draws++ + 1);
    for (int axis = 0; axis < 3; axis++) {
        const double low = box->wraps[axis] ? 0 : along(extent.low, axis),
                     high = box->wraps[axis] ? 0 : along(extent.high, axis);
        *component(&grain->position, axis) =
            box->min[axis] - low + (box->size[axis] - (high - low)) * draw.values[axis];
    }
}

bool find_pose(clump_space *space, random_key key, int tries, uint64_t last_draw, double scale, clump_pose *grain) {
    const double draws = space_draws_for(&space->room, tries);
    for (int i = 0; i < draws && space->draws < last_draw; i++) {
        draw_pose(space, key, scale, grain);
        if (clump_is_free(space, grain, scale))
            return true;
    }
    return false;
}

prill_status clump_occupy(clump_space *space, const clump_pose *grain, double scale, prill_error *error) {
    for (size_t number = 0; number < space->member_count; number++)
        TRY(space_occupy_as(&space->room, member_of_pose(space, grain, number, scale), error));
    return PRILL_OK;
}

void clump_space_empty(clump_space *space) {
    space->room.occupants.count = space->first_occupant;
    space_rehash(&space->room);
}
