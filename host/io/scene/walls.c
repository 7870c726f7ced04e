// A scene's walls: their shapes, where those are placed, and how they move.
#include "geometry/box.h"
#include "io/formats/mesh_file.h"
#include "io/scene/machines.h"
#include "world/world.h"

#include <stdlib.h>

// Scaling and rotating are about the origin.
typedef struct placing {
    double scale;
    real3 turn, shift;
} placing;

prill_status node_direction(const node *given, real3 *unit, prill_error *error) {
    const real3 direction = node_vector(given, make3(0, 0, 1));
    if (!isnormal(length3(direction)))
        return NODE_FAIL(given, error, "%s must not be zero", given->key);
    *unit = unit3(direction);
    return PRILL_OK;
}

double spin_of_rpm(double rpm) {
    return rpm * M_PI / 30;
}

// A vector of that length along the child with this key.
static prill_status take_direction(const node *map, const char *key, double length, real3 *vector, prill_error *error) {
    TRY(node_direction(node_child(map, key), vector, error));
    *vector = scale3(*vector, length);
    return PRILL_OK;
}

static prill_status take_placing(const node *entry, placing *place, prill_error *error) {
    const node *rotate = node_child(entry, "rotate");
    place->scale = node_number(node_child(entry, "scale"), 1);
    place->shift = node_vector(node_child(entry, "translate"), zero3());
    return take_direction(rotate, "axis", radians(node_number(node_child(rotate, "degrees"), 0)), &place->turn, error);
}

// A right angle should leave what was along an axis along one: in two dimensions nothing else will do.
static real3 rotated(placing place, real3 vector) {
    real3 turned = turned3(vector, place.turn);
    for (int axis = 0; axis < 3; axis++)
        if (fabs(along(turned, axis)) < 1e-15 * length3(vector))
            *component(&turned, axis) = 0;
    return turned;
}

static real3 placed(placing place, real3 point) {
    return add_scaled3(place.shift, rotated(place, point), place.scale);
}

prill_status read_placed_mesh(const scene_loader *loader, const node *entry, triangle_array *triangles,
                              prill_error *error) {
    const node *name = node_child(entry, "mesh");
    placing place;
    char *path;
    *triangles = (triangle_array){0};
    TRY(take_placing(entry, &place, error));
    TRY(resolve_path(loader, name, &path, error));
    const prill_status status = mesh_file_read(path, triangles, error);
    free(path);
    for (size_t i = 0; i < triangles->count; i++)
        for (int k = 0; k < 3; k++)
            triangles->items[i].corners[k] = placed(place, triangles->items[i].corners[k]);
    return loader->is_lone_file ? status : node_blame(name, status, error);
}

static prill_status take_shape(const node *entry, prill_wall_def *def, prill_error *error) {
    const node *plane = node_child(entry, "plane"), *cylinder = node_child(entry, "cylinder");
    placing place;
    TRY(take_placing(entry, &place, error));
    def->shape = plane ? PRILL_SHAPE_PLANE : cylinder ? PRILL_SHAPE_CYLINDER : PRILL_SHAPE_MESH;
    def->point = placed(place, node_vector(node_child(plane ? plane : cylinder, "point"), zero3()));
    def->normal =
        rotated(place, node_vector(plane ? node_child(plane, "normal") : node_child(cylinder, "axis"), def->normal));
    def->radius = place.scale * node_number(node_child(cylinder, "radius"), 0);
    def->length = place.scale * node_number(node_child(cylinder, "length"), INFINITY);
    return PRILL_OK;
}

static prill_status take_motion(const node *entry, prill_wall_def *def, prill_error *error) {
    const node *spin = node_child(entry, "spin"), *swing = node_child(entry, "oscillate");
    def->motion.pivot = node_vector(node_child(spin, "point"), def->point);
    def->motion.velocity = node_vector(node_child(entry, "velocity"), zero3());
    def->motion.hertz = node_number(node_child(swing, "hertz"), 0);
    def->phase = radians(node_number(node_child(swing, "phase_degrees"), 0));
    TRY(check_present(entry, error));
    const bool is_present = node_flag(node_child(entry, "present"), true);
    def->from = node_number(node_child(entry, "from"), is_present ? 0 : NEVER_FROM);
    def->until = node_number(node_child(entry, "until"), is_present ? INFINITY : NEVER_UNTIL);
    TRY(take_direction(spin, "axis", spin_of_rpm(node_number(node_child(spin, "rpm"), 0)), &def->motion.spin, error));
    return take_direction(swing, "direction", node_number(node_child(swing, "amplitude"), 0), &def->motion.amplitude,
                          error);
}

// The vectors of a motion do not tell these where its rate is zero or negative.
static prill_status keep_directions(const node *entry, wall *added, prill_error *error) {
    const node *swing = node_child(entry, "oscillate");
    TRY(node_direction(node_child(node_child(entry, "spin"), "axis"), &added->spin_axis, error));
    TRY(node_direction(node_child(node_child(entry, "surface_spin"), "axis"), &added->sliding.axis, error));
    return swing ? node_direction(node_child(swing, "direction"), &added->swing_direction, error) : PRILL_OK;
}

prill_status add_wall(const scene_loader *loader, const node *entry, prill_error *error) {
    prill_wall_def def = prill_default_wall_def();
    def.name = node_text(node_child(entry, "name"), NULL);
    TRY(material_named_by(loader, node_child(entry, "material"), &def.material, error));
    def.has_temperature = node_child(entry, "temperature");
    def.temperature = node_number(node_child(entry, "temperature"), 0);
    TRY(take_shape(entry, &def, error));
    TRY(take_motion(entry, &def, error));
    TRY(take_machine(loader, entry, &def, error));
    triangle_array triangles = {0};
    prill_status status = def.shape == PRILL_SHAPE_MESH ? read_placed_mesh(loader, entry, &triangles, error) : PRILL_OK;
    def.triangles = triangles.items;
    def.triangle_count = triangles.count;
    if (status == PRILL_OK)
        status = node_blame(entry, prill_world_add_wall(loader->result->world, &def, error), error);
    free(triangles.items);
    TRY(status);
    model *contents = world_model_to_load(loader->result->world);
    return keep_directions(entry, &contents->walls.items[contents->walls.count - 1], error);
}

// The greatest radius, and how far the spheres and the places that they are emitted in spread.
static range scale_of_spheres(const model *contents) {
    const box3 centres = model_bounds(contents);
    range sizes = {radius_range(contents).greatest, 2 * box_radius(centres)};
    for (size_t i = 0; i < contents->emitters.count; i++) {
        const recipe *makes = &contents->emitters.items[i].makes;
        sizes = (range){greatest(sizes.least, makes->sizes.max_radius),
                        greatest(sizes.greatest, 2 * box_radius(makes->where.bounds))};
    }
    return sizes;
}

// STL and OBJ have no units, and a mesh drawn in millimetres is a thousand times too large for a scene in metres.
prill_status check_mesh_units(const scene_loader *loader, const node *entries, prill_error *error) {
    const model *contents = world_model(loader->result->world);
    const range spheres = scale_of_spheres(contents);
    for (size_t i = 0; i < node_count(entries) && spheres.least > 0; i++) {
        const wall *own = &contents->walls.items[contents->walls.count - node_count(entries) + i];
        if (own->shape != PRILL_SHAPE_MESH || node_child(entries->children.items[i], "scale"))
            continue;
        const double size = 2 * box_radius(mesh_bounds(&own->surface));
        const bool is_huge = size > 2000 * spheres.least && size > 20 * spheres.greatest;
        if (is_huge || size < spheres.least / 2)
            TRY(notes_add(&loader->result->notes, error,
                          "the mesh \"%s\" is %g across, and the greatest radius is %g; if the file is in other units, "
                          "give the wall a scale, such as scale: %s, or scale: 1 if it is right",
                          own->name, size, spheres.least, is_huge ? "0.001" : "1000"));
    }
    return PRILL_OK;
}
