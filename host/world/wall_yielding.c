// Giving a wall mass, or making it a servo.
#include "geometry/solid.h"
#include "world/walls.h"

prill_status check_servo(const model *contents, prill_shape shape, real3 normal, wall_servo servo,
                         const prill_wall_motion *wanted, prill_error *error) {
    if (!isnormal(length3(servo.direction)) || (contents->dimensions == 2 && servo.direction.z != 0))
        return FAIL(error, PRILL_BAD_INPUT,
                    "a servo's direction must be finite and not zero, and in two dimensions must have z = 0");
    if (!(servo.force > 0 && servo.max_speed > 0) || isinf(servo.force + servo.max_speed))
        return FAIL(error, PRILL_BAD_INPUT, "a servo's force and max_speed must be positive and finite");
    if (length3(wanted->velocity) + length3(wanted->spin) + length3(wanted->amplitude) > 0)
        return FAIL(error, PRILL_BAD_INPUT,
                    "a servo finds its own speed, so it cannot have a velocity, a spin or an oscillate too");
    if (shape == PRILL_SHAPE_PLANE && !(dot3(normal, servo.direction) > 0))
        return FAIL(error, PRILL_BAD_INPUT,
                    "a plane presses only towards its normal's side, and the servo's direction does not point there");
    return PRILL_OK;
}

// `first` is the freedom of the x axis.
static prill_status check_is_free(real3 vector, uint32_t free, uint32_t first, const char *what, prill_error *error) {
    if (!is_finite3(vector))
        return FAIL(error, PRILL_BAD_INPUT, "a wall's %s must be finite", what);
    for (int axis = 0; axis < 3; axis++)
        if (along(vector, axis) != 0 && !(free & first << axis))
            return FAIL(error, PRILL_BAD_INPUT, "the wall has a %s along %c, but its free lacks %s%c", what, 'x' + axis,
                        first == PRILL_FREE_X ? "" : "turn_", 'x' + axis);
    return PRILL_OK;
}

prill_status check_free_motion(uint32_t free, real3 force, const prill_wall_motion *wanted, prill_error *error) {
    if (length3(wanted->amplitude) > 0)
        return FAIL(error, PRILL_BAD_INPUT, "a wall with mass moves as it is pushed, so it cannot oscillate too");
    TRY(check_is_free(force, free, PRILL_FREE_X, "force", error));
    TRY(check_is_free(wanted->velocity, free, PRILL_FREE_X, "velocity", error));
    return check_is_free(wanted->spin, free, PRILL_FREE_TURN_X, "spin", error);
}

static prill_status check_freedom(const model *contents, const prill_wall_def *def, prill_error *error) {
    const uint32_t possible = contents->dimensions == 2 ? PRILL_FREE_X | PRILL_FREE_Y | PRILL_FREE_TURN_Z
                                                        : PRILL_FREE_TO_SHIFT | PRILL_FREE_TO_TURN;
    if (!def->free || def->free & ~possible)
        return FAIL(error, PRILL_BAD_INPUT, "a wall with mass must be free in one or more of %s",
                    contents->dimensions == 2 ? "x, y and turn_z" : "x, y, z, turn_x, turn_y and turn_z");
    return check_free_motion(def->free, def->force, &def->motion, error);
}

static prill_status check_mass(const prill_wall_def *def, prill_error *error) {
    if (!(def->mass >= 0 && def->density >= 0) || isinf(def->mass + def->density))
        return FAIL(error, PRILL_BAD_INPUT, "a wall's mass or density must be positive and finite");
    if (def->density > 0 &&
        (def->shape != PRILL_SHAPE_MESH || def->mass > 0 || length3(def->inertia) != 0 || is_finite3(def->centre)))
        return FAIL(error, PRILL_BAD_INPUT,
                    "a density is for a closed mesh, in place of its mass, inertia and centre of mass");
    const real3 inertia = def->inertia;
    const bool has_inertia = is_finite3(inertia) && inertia.x > 0 && inertia.y > 0 && inertia.z > 0;
    if (def->mass > 0 && def->free & PRILL_FREE_TO_TURN && !has_inertia)
        return FAIL(error, PRILL_BAD_INPUT,
                    "a wall that is free to turn needs an inertia of three positive numbers, or a density");
    return PRILL_OK;
}

prill_status check_yielding(const model *contents, const prill_wall_def *def, prill_error *error) {
    const bool has_mass = def->mass != 0 || def->density != 0;
    const wall_servo servo = {def->servo_direction, def->servo_force, def->servo_speed};
    const bool is_servo = servo.max_speed != 0 || servo.force != 0;
    if (has_mass && is_servo)
        return FAIL(error, PRILL_BAD_INPUT,
                    "a servo cannot have a mass; a wall with mass takes a force in place of one");
    if (!has_mass && (def->free || length3(def->force) != 0 || length3(def->inertia) != 0 || is_finite3(def->centre)))
        return FAIL(error, PRILL_BAD_INPUT,
                    "free, force, inertia and centre_of_mass are for a wall with a mass or a density");
    if (is_servo)
        return check_servo(contents, def->shape, def->normal, servo, &def->motion, error);
    if (has_mass)
        TRY(check_mass(def, error));
    return has_mass ? check_freedom(contents, def, error) : PRILL_OK;
}

// From the wall's point.
static real3 centre_of_shape(const wall *own, bool is_solid) {
    if (own->shape == PRILL_SHAPE_MESH)
        return (is_solid ? solid_centre : sheet_centre)(&own->surface);
    return own->shape == PRILL_SHAPE_CYLINDER && isfinite(own->length) ? scale3(own->normal, own->length / 2) : zero3();
}

static prill_status give_mass(const model *contents, const prill_wall_def *def, wall *added, prill_error *error) {
    const bool is_solid = def->density > 0;
    wall_mass *body = &added->body;
    *body = (wall_mass){.mass = is_solid ? def->density * mesh_volume(&added->surface) : def->mass,
                        .inertia.diagonal = def->inertia,
                        .free = def->free,
                        .force = def->force};
    if (!isnormal(body->mass))
        return FAIL(error, PRILL_BAD_INPUT,
                    "the mesh is not closed, or passes through itself, so a density gives it no mass; give its mass "
                    "and inertia");
    const real3 centre = is_finite3(def->centre) ? subtract3(def->centre, contents->origin)
                                                 : add3(added->point, centre_of_shape(added, is_solid));
    if (def->free & PRILL_FREE_TO_SHIFT && def->free & PRILL_FREE_TO_TURN)
        move_pivot(added, centre);
    body->centre = subtract3(centre, added->pivot);
    if (is_solid) {
        const symmetric3 unit = solid_inertia(&added->surface, subtract3(added->pivot, added->point));
        body->inertia = (symmetric3){scale3(unit.diagonal, def->density), scale3(unit.mixed, def->density)};
    }
    added->yielded.now = (yield_motion){.velocity = added->velocity, .spin = added->spin};
    added->velocity = added->spin = zero3();
    return PRILL_OK;
}

prill_status make_yield(const model *contents, const prill_wall_def *def, wall *added, prill_error *error) {
    added->reports_place = def->servo_speed > 0 || def->mass > 0 || def->density > 0;
    if (def->servo_speed > 0)
        added->servo = (wall_servo){unit3(def->servo_direction), def->servo_force, def->servo_speed};
    return def->mass > 0 || def->density > 0 ? give_mass(contents, def, added, error) : PRILL_OK;
}
