// The keys of a wall that can change as a world runs.
#include "io/scene/changeable.h"
#include "io/text/spelling.h"
#include "world/heat.h"

#include <string.h>

static prill_status take_velocity(update *self, node *given, const value_type *type, prill_error *error) {
    return update_take_vector(self, given, type, &self->wall->motion.velocity, error);
}

// Turns `vector`, which lies along `direction`, with it.
static prill_status take_direction(const update *self, node *given, const value_type *type, real3 *direction,
                                   real3 *vector, prill_error *error) {
    TRY(update_check_value(self, given, type, error));
    const real3 before = *direction;
    TRY(node_direction(given, direction, error));
    if (compare_points(&before, direction) != 0)
        *vector = scale3(*direction, dot3(*vector, before));
    return PRILL_OK;
}

static prill_status take_axis(update *self, node *given, const value_type *type, prill_error *error) {
    return take_direction(self, given, type, &self->wall->spin_axis, &self->wall->motion.spin, error);
}

static prill_status take_rate(const update *self, node *given, const value_type *type, real3 axis, real3 *spin,
                              prill_error *error) {
    double rpm = dot3(*spin, axis) / spin_of_rpm(1);
    TRY(update_take_number(self, given, type, &rpm, error));
    *spin = scale3(axis, spin_of_rpm(rpm));
    return PRILL_OK;
}

static prill_status take_rpm(update *self, node *given, const value_type *type, prill_error *error) {
    return take_rate(self, given, type, self->wall->spin_axis, &self->wall->motion.spin, error);
}

static prill_status take_pivot(update *self, node *given, const value_type *type, prill_error *error) {
    TRY(update_check_value(self, given, type, error));
    self->wall->motion.pivot = node_vector(given, zero3());
    self->wall->has_new_pivot = !update_is_repeated(self); // the pivot travels with the wall from then on
    return PRILL_OK;
}

static prill_status take_spin(update *self, node *given, const value_type *type, prill_error *error) {
    static const changeable rows[] = {{"rpm", take_rpm}, {"axis", take_axis}, {"point", take_pivot}, {0}};
    return update_take_keys(self, given, type, rows, "walls.drum.spin.rpm=30", error);
}

static prill_status take_swing_direction(update *self, node *given, const value_type *type, prill_error *error) {
    return take_direction(self, given, type, &self->wall->swing_direction, &self->wall->motion.amplitude, error);
}

static prill_status take_amplitude(update *self, node *given, const value_type *type, prill_error *error) {
    double amplitude = dot3(self->wall->motion.amplitude, self->wall->swing_direction);
    TRY(update_take_number(self, given, type, &amplitude, error));
    self->wall->motion.amplitude = scale3(self->wall->swing_direction, amplitude);
    return PRILL_OK;
}

static prill_status take_hertz(update *self, node *given, const value_type *type, prill_error *error) {
    return update_take_number(self, given, type, &self->wall->motion.hertz, error);
}

static prill_status take_phase(update *self, node *given, const value_type *type, prill_error *error) {
    double degrees = self->wall->phase / radians(1);
    TRY(update_take_number(self, given, type, &degrees, error));
    self->wall->phase = radians(degrees);
    return PRILL_OK;
}

// A first swing must be given whole, as in a scene.
static prill_status take_swing(update *self, node *given, const value_type *type, prill_error *error) {
    static const changeable rows[] = {{"direction", take_swing_direction},
                                      {"amplitude", take_amplitude},
                                      {"hertz", take_hertz},
                                      {"phase_degrees", take_phase},
                                      {0}};
    if (length3(self->wall->swing_direction) == 0) {
        TRY(schema_check(given, type, "a wall's first oscillate", self->contents->dimensions, error));
        TRY(node_direction(node_child(given, "direction"), &self->wall->swing_direction, error));
    }
    return update_take_keys(self, given, type, rows, "walls.table.oscillate.hertz=30", error);
}

static prill_status take_surface_velocity(update *self, node *given, const value_type *type, prill_error *error) {
    return update_take_vector(self, given, type, &self->wall->sliding.velocity, error);
}

static prill_status take_surface_rpm(update *self, node *given, const value_type *type, prill_error *error) {
    return take_rate(self, given, type, self->wall->sliding.axis, &self->wall->sliding.spin, error);
}

static prill_status take_surface_axis(update *self, node *given, const value_type *type, prill_error *error) {
    return take_direction(self, given, type, &self->wall->sliding.axis, &self->wall->sliding.spin, error);
}

static prill_status take_surface_point(update *self, node *given, const value_type *type, prill_error *error) {
    prill_wall_state now = {.size = sizeof now};
    TRY(update_check_value(self, given, type, error));
    if (!update_is_repeated(self) && prill_world_wall(self->changes.world, self->wall->index, &now))
        self->wall->sliding.lever = subtract3(node_vector(given, zero3()), now.motion.pivot);
    return PRILL_OK;
}

static prill_status take_surface_spin(update *self, node *given, const value_type *type, prill_error *error) {
    static const changeable rows[] = {
        {"rpm", take_surface_rpm}, {"axis", take_surface_axis}, {"point", take_surface_point}, {0}};
    return update_take_keys(self, given, type, rows, "walls.disc.surface_spin.rpm=30", error);
}

static prill_status take_force(update *self, node *given, const value_type *type, prill_error *error) {
    return update_take_vector(self, given, type, &self->wall->force, error);
}

static prill_status take_servo_direction(update *self, node *given, const value_type *type, prill_error *error) {
    TRY(update_check_value(self, given, type, error));
    return node_direction(given, &self->wall->servo.direction, error);
}

static prill_status take_servo_force(update *self, node *given, const value_type *type, prill_error *error) {
    return update_take_number(self, given, type, &self->wall->servo.force, error);
}

static prill_status take_servo_speed(update *self, node *given, const value_type *type, prill_error *error) {
    return update_take_at_once(self, given, type, &self->wall->servo.max_speed, error);
}

// A first servo must be given whole, as in a scene. It ends the velocity that the wall had, but not one that is set
// with it.
static prill_status take_servo(update *self, node *given, const value_type *type, prill_error *error) {
    static const changeable rows[] = {
        {"direction", take_servo_direction}, {"force", take_servo_force}, {"max_speed", take_servo_speed}, {0}};
    wall_revision *draft = self->wall;
    if (given->kind != NODE_MAP) {
        draft->servo = (wall_servo){0};
        return update_check_value(self, given, type, error);
    }
    if (draft->servo.max_speed == 0) {
        TRY(schema_check(given, type, "a wall's first servo", self->contents->dimensions, error));
        if (compare_points(&draft->motion.velocity, &self->contents->walls.items[draft->index].velocity) == 0)
            draft->motion.velocity = zero3();
    }
    return update_take_keys(self, given, type, rows, "walls.piston.servo.force=100", error);
}

static prill_status take_wall_from(update *self, node *given, const value_type *type, prill_error *error) {
    return update_take_at_once(self, given, type, &self->wall->from, error);
}

static prill_status take_wall_until(update *self, node *given, const value_type *type, prill_error *error) {
    return update_take_at_once(self, given, type, &self->wall->until, error);
}

// A wall that is absent keeps its `from` where it can, so that its motion need not begin again.
static prill_status take_present(update *self, node *given, const value_type *type, prill_error *error) {
    TRY(update_check_value(self, given, type, error));
    wall_revision *draft = self->wall;
    const double now = model_time(self->contents);
    if (update_is_repeated(self))
        return PRILL_OK;
    if (node_flag(given, true)) {
        draft->from = 0;
        draft->until = draft->until > greatest(now, NEVER_UNTIL) ? draft->until : INFINITY;
    } else if (draft->from < now) {
        draft->until = least(draft->until, now);
    } else {
        draft->from = NEVER_FROM;
        draft->until = NEVER_UNTIL;
    }
    return PRILL_OK;
}

// stats.csv has no columns for one that began without.
static prill_status take_wall_temperature(update *self, node *given, const value_type *type, prill_error *error) {
    if (!self->contents->walls.items[self->wall->index].has_temperature)
        return NODE_FAIL(given, error, "this wall has no temperature to change; give it one in the scene's walls");
    TRY(update_take_number(self, given, type, &self->wall->temperature, error));
    return node_blame(given, check_new_temperature(self->changes.world, self->wall->temperature, error), error);
}

static const changeable wall_rows[] = {
    {"velocity", take_velocity},
    {"spin", take_spin},
    {"oscillate", take_swing},
    {"surface_velocity", take_surface_velocity},
    {"surface_spin", take_surface_spin},
    {"force", take_force},
    {"servo", take_servo},
    {"from", take_wall_from},
    {"until", take_wall_until},
    {"present", take_present},
    {"temperature", take_wall_temperature},
    {0},
};

// By its name or else by its index among the scene's `walls`, which do not count the domain's faces.
static prill_status find_wall(const model *contents, const node *entry, size_t *index, prill_error *error) {
    const size_t faces = count_faces(contents), listed = update_index_below(entry, contents->walls.count - faces);
    for (*index = 0; *index < contents->walls.count; ++*index)
        if (strcmp(contents->walls.items[*index].name, entry->key) == 0)
            return PRILL_OK;
    if (listed != SIZE_MAX) {
        *index = faces + listed;
        return PRILL_OK;
    }
    suggestion search = {.typed = entry->key};
    name_list known = {0};
    for (size_t w = faces; w < contents->walls.count; w++) {
        suggestion_consider(&search, contents->walls.items[w].name);
        name_list_add(&known, contents->walls.items[w].name);
    }
    if (near_spelling(&search))
        return NODE_FAIL(entry, error, "there is no wall \"%.60s\"; did you mean \"%s\"?", entry->key, search.nearest);
    return NODE_FAIL(entry, error, "there is no wall \"%.60s\"; the walls that can change are: %s", entry->key,
                     *known.text ? known.text : "none");
}

prill_status update_walls(update *self, node *given, const value_type *type, prill_error *error) {
    static const char example[] = "walls.gate.velocity=[1,0,0]";
    TRY(update_check_is_map(given, example, error));
    for (size_t i = 0; i < node_count(given); i++) {
        const node *entry = given->children.items[i];
        size_t index;
        TRY(find_wall(self->contents, entry, &index, error));
        TRY(check_present(entry, error));
        TRY(node_blame(entry, revised_wall(&self->changes, index, &self->wall, error), error));
        self->wall->changes_motion |= node_count(entry) > 1 || !node_child(entry, "temperature");
        TRY(update_take_keys(self, entry, type->item, wall_rows, example, error));
    }
    return PRILL_OK;
}
