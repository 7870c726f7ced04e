#include "io/scene/machines.h"

#include "geometry/box.h"

static prill_status take_surface(const node *entry, prill_wall_def *def, prill_error *error) {
    const node *spin = node_child(entry, "surface_spin");
    def->surface_velocity = node_vector(node_child(entry, "surface_velocity"), zero3());
    def->surface_point = node_vector(node_child(spin, "point"), def->point);
    TRY(node_direction(node_child(spin, "axis"), &def->surface_spin, error));
    def->surface_spin = scale3(def->surface_spin, spin_of_rpm(node_number(node_child(spin, "rpm"), 0)));
    const real3 velocity = def->surface_velocity;
    if (def->shape == PRILL_SHAPE_PLANE && length3(velocity) > 0 && length3(cross3(velocity, def->normal)) == 0)
        return NODE_FAIL(node_child(entry, "surface_velocity"), error,
                         "a surface moves only along itself, and this velocity is at right angles to the plane; "
                         "velocity moves the plane");
    return PRILL_OK;
}

static uint32_t freedom_of(const node *entry, uint32_t dimensions) {
    const node *given = node_child(entry, "free");
    uint32_t free = 0;
    for (size_t i = 0; i < node_count(given); i++)
        free |= 1U << node_word(given->children.items[i], freedom_words, 0);
    if (given || !(node_child(entry, "mass") || node_child(entry, "density")))
        return free;
    free = dimensions == 2 ? PRILL_FREE_X | PRILL_FREE_Y | PRILL_FREE_TURN_Z : PRILL_FREE_TO_SHIFT | PRILL_FREE_TO_TURN;
    return node_child(entry, "inertia") || node_child(entry, "density") ? free : free & PRILL_FREE_TO_SHIFT;
}

static prill_status take_pivot(const node *entry, prill_wall_def *def, prill_error *error) {
    const node *pivot = node_child(entry, "pivot"), *on_axis = node_child(node_child(entry, "spin"), "point");
    if (pivot && on_axis)
        return NODE_FAIL(pivot, error, "give the pivot or the spin's point, not both: they are the same");
    def->motion.pivot = node_vector(pivot, def->motion.pivot);
    if (!(pivot || on_axis) || !(def->free & PRILL_FREE_TO_SHIFT) || !(def->free & PRILL_FREE_TO_TURN))
        return PRILL_OK;
    return NODE_FAIL(pivot ? pivot : on_axis, error,
                     "a wall that is free to shift and to turn does so about its centre of mass, so it takes no "
                     "pivot; for a hinge, give free only turns, such as [turn_y]");
}

static prill_status take_mass(const node *entry, uint32_t dimensions, prill_wall_def *def, prill_error *error) {
    def->mass = node_number(node_child(entry, "mass"), 0);
    def->density = node_number(node_child(entry, "density"), 0);
    def->inertia = node_vector(node_child(entry, "inertia"), zero3());
    def->centre = node_vector(node_child(entry, "centre_of_mass"), def->centre);
    def->force = node_vector(node_child(entry, "force"), zero3());
    def->free = freedom_of(entry, dimensions);
    static const char *const for_turning[] = {"inertia", "centre_of_mass"};
    for (size_t k = 0; k < COUNT_OF(for_turning) && def->mass > 0 && !(def->free & PRILL_FREE_TO_TURN); k++)
        if (node_child(entry, for_turning[k]))
            return NODE_FAIL(node_child(entry, for_turning[k]), error,
                             "%s is for a wall that is free to turn, and this one is not", for_turning[k]);
    return take_pivot(entry, def, error);
}

static prill_status take_servo(const node *entry, prill_wall_def *def, prill_error *error) {
    const node *servo = node_child(entry, "servo");
    if (!node_count(servo))
        return PRILL_OK;
    static const char *const motions[] = {"velocity", "spin", "oscillate"};
    for (size_t k = 0; k < COUNT_OF(motions); k++)
        if (node_child(entry, motions[k]))
            return NODE_FAIL(node_child(entry, motions[k]), error,
                             "a servo finds its own speed, so a wall takes servo or %s, not both", motions[k]);
    def->servo_force = node_number(node_child(servo, "force"), 0);
    def->servo_speed = node_number(node_child(servo, "max_speed"), 0);
    return node_direction(node_child(servo, "direction"), &def->servo_direction, error);
}

prill_status take_machine(const scene_loader *loader, const node *entry, prill_wall_def *def, prill_error *error) {
    const node *wear = node_child(entry, "wear");
    def->archard = node_number(node_child(wear, "archard"), 0);
    def->finnie = node_number(node_child(wear, "finnie"), 0);
    if (wear && def->archard + def->finnie == 0)
        return NODE_FAIL(wear, error, "wear needs archard or finnie to be above zero");
    def->reports_power = node_flag(node_child(entry, "power"), false);
    TRY(take_surface(entry, def, error));
    TRY(take_mass(entry, loader->dimensions, def, error));
    return take_servo(entry, def, error);
}
