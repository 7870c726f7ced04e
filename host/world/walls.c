// Walls: the domain's faces, and the user's own.
#include "world/walls.h"

#include "geometry/box.h"
#include "world/changes.h"
#include "world/deforming.h"
#include "world/heat.h"
#include "world/running/heating.h"

#include <stdio.h>
#include <string.h>

static prill_status append_wall(model *contents, const char *name, wall added, prill_error *error) {
    if (contents->walls.count == PRILL_MAX_WALLS)
        return FAIL(error, PRILL_BAD_INPUT, "a world has at most %u walls", PRILL_MAX_WALLS);
    for (size_t i = 0; i < contents->walls.count; i++)
        if (strcmp(contents->walls.items[i].name, name) == 0)
            return FAIL(error, PRILL_BAD_INPUT, "there is already a wall \"%s\"", name);
    TRY(ARRAY_RESERVE(contents->walls, contents->walls.count + 1, error));
    if (contents->walls.count)
        added.first_patch = contents->walls.items[contents->walls.count - 1].first_patch +
                            wall_patches(&contents->walls.items[contents->walls.count - 1]);
    if (contents->patches.count || contents->sums_patches || wall_wears(&added))
        TRY(ARRAY_RESERVE(contents->patches, added.first_patch + wall_patches(&added), error));
    TRY(copy_text(name, &added.name, error));
    contents->walls.items[contents->walls.count++] = added;
    return contents->patches.capacity ? allot_patches(contents, error) : PRILL_OK;
}

// Zero along an axis that is not bounded both ways.
static real3 middle_of_domain(const prill_domain *domain) {
    real3 middle = box_middle((box3){domain->min, domain->max});
    for (int axis = 0; axis < 3; axis++)
        if (!domain->boundary[axis][0] || !domain->boundary[axis][1])
            *component(&middle, axis) = 0;
    return middle;
}

prill_status world_add_faces(prill_world *world, prill_error *error) {
    static const char *const names[3][2] = {{"xmin", "xmax"}, {"ymin", "ymax"}, {"zmin", "zmax"}};
    const prill_domain *domain = &world->model.domain;
    for (int axis = 0; axis < 3; axis++) {
        for (int side = 0; side < 2; side++) {
            wall plane = {.material = domain->material, .pivot = middle_of_domain(domain), .until = INFINITY};
            *component(&plane.pivot, axis) = along(side ? domain->max : domain->min, axis);
            plane.point = plane.pivot; // a device takes moments about it, in floats
            *component(&plane.normal, axis) = side ? -1 : 1;
            if (domain->boundary[axis][side] == PRILL_BOUNDARY_WALL)
                TRY(append_wall(&world->model, names[axis][side], plane, error));
        }
    }
    return PRILL_OK;
}

static prill_status check_plane(const model *contents, const prill_wall_def *def, prill_error *error) {
    if (!is_finite3(def->point) || !isnormal(length3(def->normal)))
        return FAIL(error, PRILL_BAD_INPUT, "a plane needs a finite point, and a finite normal that is not zero");
    if (contents->dimensions == 2 && def->normal.z != 0)
        return FAIL(error, PRILL_BAD_INPUT, "in two dimensions a plane's normal must have z = 0");
    return PRILL_OK;
}

static prill_status check_cylinder(const model *contents, const prill_wall_def *def, prill_error *error) {
    if (!is_finite3(def->point) || !isnormal(length3(def->normal)))
        return FAIL(error, PRILL_BAD_INPUT, "a cylinder needs a finite point, and a finite axis that is not zero");
    if (!(def->radius > 0) || isinf(def->radius) || !(def->length > 0))
        return FAIL(error, PRILL_BAD_INPUT, "a cylinder needs a positive, finite radius and a positive length");
    if (contents->dimensions == 2 && (def->normal.x != 0 || def->normal.y != 0))
        return FAIL(error, PRILL_BAD_INPUT, "in two dimensions a cylinder's axis must be along z");
    return PRILL_OK;
}

static prill_status check_mesh(const model *contents, const prill_wall_def *def, prill_error *error) {
    if (def->triangle_count > PRILL_MAX_TRIANGLES - model_triangles(contents))
        return FAIL(error, PRILL_BAD_INPUT, "the walls of a world have at most %u triangles", PRILL_MAX_TRIANGLES);
    for (size_t i = 0; i < def->triangle_count; i++)
        for (int k = 0; k < 3; k++)
            if (!(length3(def->triangles[i].corners[k]) < 1e60))
                return FAIL(error, PRILL_BAD_INPUT, "triangle %zu has a corner that is not finite", i + 1);
    return PRILL_OK;
}

prill_status check_motion(const model *contents, const prill_wall_motion *wanted, prill_error *error) {
    if (!is_finite3(wanted->pivot) || !isfinite(length3(wanted->velocity)) || !isfinite(length3(wanted->spin)) ||
        !(wanted->hertz >= 0) || !isfinite(wanted->hertz * wanted->hertz * length3(wanted->amplitude)))
        return FAIL(error, PRILL_BAD_INPUT, "a wall's motion must be finite, and its hertz zero or more");
    if (contents->dimensions == 2 &&
        (wanted->velocity.z != 0 || wanted->amplitude.z != 0 || wanted->spin.x != 0 || wanted->spin.y != 0))
        return FAIL(error, PRILL_BAD_INPUT, "in two dimensions a wall must move in the plane, and spin about z");
    return PRILL_OK;
}

prill_status check_presence(double from, double until, prill_error *error) {
    if (!(from >= 0) || !(until > from))
        return FAIL(error, PRILL_BAD_INPUT,
                    "a wall is there from %g until %g; from must be zero or more, and until later", from, until);
    return PRILL_OK;
}

prill_status check_sliding(const model *contents, surface_motion sliding, prill_error *error) {
    if (!isfinite(length3(sliding.velocity) + length3(sliding.spin) + length3(sliding.lever)))
        return FAIL(error, PRILL_BAD_INPUT, "the motion of a wall's surface must be finite");
    if (contents->dimensions == 2 && (sliding.velocity.z != 0 || sliding.spin.x != 0 || sliding.spin.y != 0))
        return FAIL(error, PRILL_BAD_INPUT,
                    "in two dimensions a wall's surface must move in the plane, and spin about z");
    return PRILL_OK;
}

prill_status check_wall_index(const model *contents, size_t index, prill_error *error) {
    if (index >= contents->walls.count)
        return FAIL(error, PRILL_BAD_INPUT, "there is no wall %zu; the world has %zu", index, contents->walls.count);
    return PRILL_OK;
}

void move_pivot(wall *own, real3 pivot) {
    own->sliding.lever = add3(own->sliding.lever, subtract3(own->pivot, pivot));
    own->pivot = pivot;
}

real3 direction_along(real3 vector, real3 known) {
    const bool is_parallel = length3(known) > 0 && length3(cross3(vector, known)) <= 1e-12 * length3(vector);
    return is_parallel || !isnormal(length3(vector)) ? known : unit3(vector);
}

void give_motion(const model *contents, wall *own, const prill_wall_motion *wanted) {
    move_pivot(own, subtract3(wanted->pivot, contents->origin));
    own->phase = 0;
    own->velocity = wanted->velocity;
    own->spin = wanted->spin;
    own->amplitude = wanted->amplitude;
    own->hertz = wanted->hertz;
    own->spin_axis = direction_along(own->spin, own->spin_axis);
    own->swing_direction = direction_along(own->amplitude, own->swing_direction);
}

// Its lever is measured from the motion's pivot.
static surface_motion sliding_of(const prill_wall_def *def) {
    return (surface_motion){def->surface_velocity, def->surface_spin, subtract3(def->surface_point, def->motion.pivot),
                            direction_along(def->surface_spin, make3(0, 0, 1))};
}

static prill_status check_wall(const model *contents, const prill_wall_def *def, prill_error *error) {
    if (def->shape > PRILL_SHAPE_MESH)
        return FAIL(error, PRILL_BAD_INPUT, "there is no shape %d", def->shape);
    TRY((def->shape == PRILL_SHAPE_PLANE      ? check_plane
         : def->shape == PRILL_SHAPE_CYLINDER ? check_cylinder
                                              : check_mesh)(contents, def, error));
    TRY(refuse_if_deforming(contents, "a wall", error));
    TRY(check_presence(def->from, def->until, error));
    if (!(def->archard >= 0 && def->finnie >= 0) || !isfinite(def->archard + def->finnie + def->phase))
        return FAIL(error, PRILL_BAD_INPUT,
                    "a wall's phase must be finite, and its coefficients of wear also zero or more");
    TRY(check_motion(contents, &def->motion, error));
    TRY(check_sliding(contents, sliding_of(def), error));
    return check_yielding(contents, def, error);
}

// The triangles are measured from the middle of those that are kept, where floats are densest.
static prill_status take_mesh(const prill_wall_def *def, real3 origin, wall *added, prill_error *error) {
    TRY(mesh_create(&added->surface, def->triangles, def->triangle_count, error));
    if (!added->surface.triangles.count)
        return FAIL(error, PRILL_BAD_INPUT, "the mesh has no triangle with any area");
    added->triangles_given = def->triangle_count;
    added->point = subtract3(mesh_centre(&added->surface), origin);
    return PRILL_OK;
}

static wall wall_from(const model *contents, const prill_wall_def *def) {
    const bool is_tube = def->shape == PRILL_SHAPE_CYLINDER;
    return (wall){.material = def->material,
                  .shape = def->shape,
                  .point = subtract3(def->point, contents->origin),
                  .normal = def->shape == PRILL_SHAPE_MESH ? make3(0, 0, 1) : unit3(def->normal),
                  .radius = is_tube ? def->radius : 0,
                  .length = is_tube && contents->dimensions == 3 ? def->length : INFINITY,
                  .from = def->from,
                  .until = def->until,
                  .archard = def->archard,
                  .finnie = def->finnie,
                  .reports_power = def->reports_power,
                  .has_temperature = def->has_temperature,
                  .temperature = def->has_temperature ? def->temperature : 0};
}

// A swing is about the place that the shape gives, so with a phase it starts off that.
static prill_status make_wall(const model *contents, const prill_wall_def *def, wall *added, prill_error *error) {
    *added = wall_from(contents, def);
    give_motion(contents, added, &def->motion);
    added->sliding = sliding_of(def);
    added->since = model_time(contents);
    if (def->shape == PRILL_SHAPE_MESH)
        TRY(take_mesh(def, contents->origin, added, error));
    added->phase = def->phase;
    added->point = add_scaled3(added->point, added->amplitude, sin(def->phase));
    added->pivot = add_scaled3(added->pivot, added->amplitude, sin(def->phase));
    return make_yield(contents, def, added, error);
}

prill_status prill_world_add_wall(prill_world *world, const prill_wall_def *def, prill_error *error) {
    model *contents = &world->model;
    prill_wall_def whole = prill_default_wall_def();
    TRY(read_sized(&whole, def, error));
    TRY(check_wall(contents, &whole, error));
    TRY(world_check_material(world, whole.material, error));
    TRY(world_fault(world, error));
    TRY(world_check_new_columns(world, "a wall", error));
    if (whole.has_temperature)
        TRY(check_new_temperature(world, whole.temperature, error));
    TRY(disturb_if_frozen(world, error));
    char numbered[32];
    snprintf(numbered, sizeof numbered, "wall%u", world->unnamed_walls + 1);
    wall added;
    prill_status status = make_wall(contents, &whole, &added, error);
    if (status == PRILL_OK)
        status = append_wall(contents, whole.name ? whole.name : numbered, added, error);
    if (status != PRILL_OK) {
        wall_release(&added);
        return status;
    }
    end_wall_change(world, &contents->walls.items[contents->walls.count - 1]);
    world->unnamed_walls += !whole.name;
    world->has_stand_in_material = false;
    return world_send_scenery(world, error);
}

bool prill_world_wall(const prill_world *world, size_t index, prill_wall_state *state) {
    if (index >= world->model.walls.count)
        return false;
    const wall *own = &world->model.walls.items[index];
    const double now = greatest(model_time(&world->model), own->from);
    const real3 shift = wall_shift_at(own, now);
    const prill_wall_state found = {.size = sizeof found,
                                    .name = own->name,
                                    .motion = {add3(add3(own->pivot, shift), world->model.origin),
                                               add3(own->velocity, own->yielded.now.velocity),
                                               add3(own->spin, own->yielded.now.spin), own->amplitude, own->hertz},
                                    .force = own->force,
                                    .torque = own->torque,
                                    .impulse = own->impulse,
                                    .angular_impulse = own->angular_impulse,
                                    .turn = wall_turn_at(own, now),
                                    .power = own->power,
                                    .work = own->work.value,
                                    .wear = own->wear.value,
                                    .temperature = own->has_temperature ? own->temperature : NAN,
                                    .heat_flow = own->heat_flow,
                                    .heat = own->heat.value};
    return write_sized(state, &found, NULL) == PRILL_OK;
}
