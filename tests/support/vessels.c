#include "support/vessels.h"

#include "geometry/box.h"
#include "support/walls.h"

static void add_side(vessel *own, real3 normal, double distance) {
    cr_assert(own->side_count < MOST_SIDES);
    own->sides[own->side_count].normal = normal;
    own->sides[own->side_count++].distance = distance;
}

static void add_triangle(vessel *own, real3 a, real3 b, real3 c) {
    const real3 doubled = cross3(subtract3(b, a), subtract3(c, a));
    if (length3(doubled) < 1e-9 * own->size * own->size)
        return;
    const real3 normal = scale3(unit3(doubled), dot3(doubled, a) > 0 ? -1 : 1);
    add_side(own, normal, -dot3(normal, a));
    own->triangles[own->triangle_count++] = (prill_triangle){{a, b, c}};
}

// A corner of a surface of revolution about the vertical. The rings run from the bottom to the top.
static real3 corner_of(const vessel *own, size_t ring, size_t rings, size_t side, size_t sides) {
    const double latitude = M_PI * (double)ring / (double)rings;
    const double longitude = 2 * M_PI * ((double)(side % sides) + 0.5) / (double)sides;
    const bool is_box = own->kind == MESH_BOX, is_pole = ring == 0 || ring == rings;
    const double span = is_pole ? 0 : is_box ? sqrt(2) : own->kind == CONE ? 1.4 : sin(latitude);
    const double height = is_box ? (2 * ring < rings ? -1 : 1) : -cos(latitude);
    const real3 across = make3(1, 0, 0), along = cross3(own->up, across);
    return scale3(
        add_scaled3(add_scaled3(scale3(own->up, height), across, span * cos(longitude)), along, span * sin(longitude)),
        own->size);
}

static void add_mesh(vessel *own, size_t rings, size_t sides) {
    for (size_t cell = 0; cell < rings * sides; cell++) {
        real3 corners[4];
        for (size_t k = 0; k < 4; k++)
            corners[k] = corner_of(own, cell / sides + k / 2, rings, cell % sides + k % 2, sides);
        add_triangle(own, corners[0], corners[1], corners[3]);
        add_triangle(own, corners[0], corners[3], corners[2]);
    }
}

static void close_axis(vessel *own, int axis, bool is_periodic, prill_world_def *def) {
    if (is_periodic) {
        *component(&own->period, axis) = 2 * own->size;
        def->domain.boundary[axis][0] = def->domain.boundary[axis][1] = PRILL_BOUNDARY_PERIODIC;
        return;
    }
    add_side(own, axis_vector(axis), own->size);
    add_side(own, scale3(axis_vector(axis), -1), own->size);
}

static void draw_shape(unsigned short state[3], vessel *own, prill_world_def *def) {
    const int vertical = (int)def->dimensions - 1;
    const bool is_periodic = uniform(state, 0, 1) < 0.4;
    if (own->kind == PLANES)
        for (int axis = 0; axis <= vertical; axis++)
            close_axis(own, axis, is_periodic && axis < vertical, def);
    if (own->kind == CAN || own->kind == DRUM) {
        const int axis = def->dimensions == 2 || own->kind == CAN ? 2 : 1;
        own->tube_axis = axis_vector(axis);
        if (def->dimensions == 3)
            close_axis(own, axis, is_periodic && own->kind == DRUM, def);
    }
    if (own->kind >= BOWL)
        add_mesh(own, own->kind == BOWL ? 12 : own->kind == CONE ? 2 : 3, own->kind == MESH_BOX ? 4 : 20);
}

// Half stand still. The rest are shaken at up to twice gravity, or turn at up to half the speed that centrifuges.
static void draw_motion(unsigned short state[3], vessel *own, const prill_world_def *def) {
    const double choice = uniform(state, 0, 1), rate = sqrt(length3(def->gravity) / own->size);
    if (choice < 0.25) {
        const double pace = rate * uniform(state, 3, 8);
        own->motion.hertz = pace / (2 * M_PI);
        own->motion.amplitude = scale3(add_scaled3(own->up, axis_vector(0), uniform(state, -1, 1)),
                                       uniform(state, 0.3, 1.4) * length3(def->gravity) / (pace * pace));
    } else if (choice < 0.5 && !(own->kind == PLANES && length3(own->period) > 0)) {
        const real3 axis = length3(own->tube_axis) > 0 ? own->tube_axis : axis_vector(def->dimensions == 2 ? 2 : 1);
        own->motion.spin = scale3(axis, rate * uniform(state, 0.1, 0.5));
    }
}

void draw_vessel(unsigned short state[3], double size, prill_world_def *def, vessel *drawn) {
    *drawn = (vessel){.kind = (vessel_kind)uniform(state, 0, VESSEL_KINDS),
                      .size = size,
                      .up = axis_vector((int)def->dimensions - 1),
                      .motion = prill_default_wall_def().motion};
    def->gravity = scale3(drawn->up, -length3(def->gravity));
    draw_shape(state, drawn, def);
    if (length3(drawn->period) > 0) {
        def->domain.min = make3(-size, -size, -size);
        def->domain.max = make3(size, size, size);
    }
    draw_motion(state, drawn, def);
}

void add_vessel(prill_world *world, const vessel *drawn) {
    prill_wall_def def = prill_default_wall_def();
    def.motion = drawn->motion;
    add_vessel_like(world, drawn, def);
}

void add_vessel_like(prill_world *world, const vessel *drawn, prill_wall_def def) {
    for (size_t k = 0; k < drawn->side_count && !drawn->triangle_count; k++) {
        def.normal = drawn->sides[k].normal;
        def.point = scale3(def.normal, -drawn->sides[k].distance);
        add_wall_to(world, def);
    }
    if (length3(drawn->tube_axis) > 0) {
        def.shape = PRILL_SHAPE_CYLINDER;
        def.point = zero3();
        def.normal = drawn->tube_axis;
        def.radius = drawn->size;
        def.length = INFINITY;
        add_wall_to(world, def);
    }
    if (drawn->triangle_count) {
        def.shape = PRILL_SHAPE_MESH;
        def.triangles = drawn->triangles;
        def.triangle_count = drawn->triangle_count;
        add_wall_to(world, def);
    }
}

double depth_in_vessel(const vessel *drawn, real3 point, double time) {
    const prill_wall_motion *moving = &drawn->motion;
    point = turned3(add_scaled3(point, moving->amplitude, -sin(2 * M_PI * moving->hertz * time)),
                    scale3(moving->spin, -time));
    double depth =
        length3(drawn->tube_axis) > 0 ? drawn->size - length3(tangential3(point, drawn->tube_axis)) : INFINITY;
    for (size_t k = 0; k < drawn->side_count; k++) {
        const real3 normal = drawn->sides[k].normal;
        const double share = drawn->up.z > 0 ? 1 : hypot(normal.x, normal.y); // in two dimensions, a side is a line
        depth = least(depth, ratio(dot3(point, normal) + drawn->sides[k].distance, share));
    }
    return depth;
}

double distance_in_vessel(const vessel *drawn, real3 one, real3 other) {
    real3 apart = subtract3(one, other);
    for (int axis = 0; axis < 3; axis++)
        if (along(drawn->period, axis) > 0)
            *component(&apart, axis) = remainder(along(apart, axis), along(drawn->period, axis));
    return length3(apart);
}
