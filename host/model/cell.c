#include "model/cell.h"

#include "model/extremes.h"

const char *const stress_part_names[STRESS_PARTS] = {"xx", "yy", "zz", "xy", "xz", "yz"};

triangular triangular_product(triangular first, triangular second) {
    const real3 a = times_vector(first, make3(second.diagonal.x, 0, 0));
    const real3 b = times_vector(first, make3(second.tilt.x, second.diagonal.y, 0));
    const real3 c = times_vector(first, make3(second.tilt.y, second.tilt.z, second.diagonal.z));
    return (triangular){{a.x, b.y, c.z}, {b.x, c.x, c.y}};
}

static double inverse_or_zero(double value) {
    return value == 0 ? 0 : 1 / value;
}

triangular triangular_inverse(triangular matrix) {
    const real3 d = {inverse_or_zero(matrix.diagonal.x), inverse_or_zero(matrix.diagonal.y),
                     inverse_or_zero(matrix.diagonal.z)};
    const real3 t = matrix.tilt;
    return (triangular){d, {-t.x * d.x * d.y, (t.x * t.z * d.y - t.y) * d.x * d.z, -t.z * d.y * d.z}};
}

triangular triangular_plus(triangular matrix, triangular added, double factor) {
    return (triangular){add_scaled3(matrix.diagonal, added.diagonal, factor),
                        add_scaled3(matrix.tilt, added.tilt, factor)};
}

triangular triangular_of_parts(const double parts[STRESS_PARTS]) {
    return (triangular){{parts[STRESS_XX], parts[STRESS_YY], parts[STRESS_ZZ]},
                        {parts[STRESS_XY], parts[STRESS_XZ], parts[STRESS_YZ]}};
}

double triangular_reach(triangular matrix) {
    const real3 d = matrix.diagonal, t = matrix.tilt;
    return length3(make3(fabs(d.x) + fabs(t.x) + fabs(t.y), fabs(d.y) + fabs(t.z), d.z));
}

triangular folded_edges(triangular edges) {
    const real3 inverse = triangular_inverse(edges).diagonal;
    real3 *tilt = &edges.tilt;
    const double folds = rint(tilt->z * inverse.y);
    tilt->z -= folds * edges.diagonal.y;
    tilt->y = nearest_along(tilt->y - folds * tilt->x, edges.diagonal.x, inverse.x);
    tilt->x = nearest_along(tilt->x, edges.diagonal.x, inverse.x);
    return edges;
}

triangular upright_shear(triangular edges) {
    const triangular lengths = {.diagonal = edges.diagonal};
    return (triangular){{1, 1, 1}, triangular_product(lengths, triangular_inverse(edges)).tilt};
}

triangular model_edges_at(const model *world, step_part part, uint32_t parts_ahead) {
    const periodic_cell *cell = &world->cell;
    if (!cell->deforms)
        return model_edges(world);
    const double steps = (double)(world->steps - cell->since) + (double)(part.index + parts_ahead) / part.count;
    return triangular_plus(cell->start, cell->rate, steps * world->dt);
}

void model_set_edges(model *world, triangular edges) {
    for (int axis = 0; axis < (int)world->dimensions; axis++)
        *component(&world->domain.max, axis) = along(world->domain.min, axis) + along(edges.diagonal, axis);
    world->cell.tilt = edges.tilt;
}

void model_follow_cell(model *world) {
    if (model_deforms(world))
        model_set_edges(world, model_edges_at(world, WHOLE_STEP_PART, 0));
}

double model_cell_volume(const model *world) {
    const real3 size = subtract3(world->domain.max, world->domain.min);
    return size.x * size.y * (world->dimensions == 3 ? size.z : 1);
}

double model_strain(const model *world, int part) {
    const periodic_cell *cell = &world->cell;
    return cell->strain[part] + cell->strain_rate[part] * (double)(world->steps - cell->since) * world->dt;
}

bool holds_a_stress(const model *world) {
    bool holds = false;
    for (int part = 0; part < STRESS_PARTS; part++)
        holds |= !isnan(world->cell.wanted.stress[part]);
    return holds && model_deforms(world);
}

double greatest_held_stress(const model *world) {
    double most = 0;
    for (int part = 0; part < STRESS_PARTS; part++)
        most = fmax(most, fabs(world->cell.wanted.stress[part]));
    return most;
}

// The model's ranges are known only once it has started.
prill_sphere lightest_sphere(const model *world) {
    return world->masses.least > 0 ? (prill_sphere){.radius = world->radii.least, .mass = world->masses.least}
                                   : pick_extreme(world, (sphere_choice){.score = score_lightest});
}

double held_pull(const model *world) {
    const double stress = greatest_held_stress(world);
    if (stress == 0)
        return 0;
    const prill_sphere lightest = lightest_sphere(world);
    return lightest.mass > 0 ? stress * pow(2 * lightest.radius, world->dimensions - 1) / lightest.mass : 0;
}

double inertial_rate(const model *world) {
    return held_pull(world) > 0 ? sqrt(held_pull(world) / (2 * lightest_sphere(world).radius)) : 0;
}

double greatest_driven_rate(const model *world) {
    double most = 0;
    for (int part = 0; part < STRESS_PARTS; part++)
        most = greatest(most, isnan(world->cell.wanted.stress[part]) ? fabs(world->cell.wanted.rate[part]) : 0);
    return most;
}

// By default the inertial number stays under a hundredth, unless another part drives the spheres faster than that.
double greatest_servo_rate(const model *world) {
    if (world->cell.wanted.max_rate > 0)
        return world->cell.wanted.max_rate;
    return greatest(0.01 * inertial_rate(world), greatest_driven_rate(world));
}

double greatest_strain_rate(const model *world) {
    return greatest(greatest_driven_rate(world), holds_a_stress(world) ? greatest_servo_rate(world) : 0);
}

triangular model_velocity_gradient(const model *world) {
    return triangular_product(world->cell.rate, triangular_inverse(model_edges(world)));
}

real3 model_streaming_velocity(const model *world, real3 position) {
    if (!model_deforms(world))
        return zero3();
    return times_vector(model_velocity_gradient(world), subtract3(position, world->domain.min));
}

void model_strain_sphere(const model *world, triangular change, prill_sphere *sphere) {
    sphere->velocity = add3(sphere->velocity, times_vector(change, subtract3(sphere->position, world->domain.min)));
}

void model_wrap_now(const model *world, prill_sphere *sphere) {
    if (model_deforms(world))
        model_wrap_sphere(world, model_edges(world), sphere);
    else
        sphere->position = model_wrapped(world, sphere->position);
}

void model_wrap_sphere(const model *world, triangular edges, prill_sphere *sphere) {
    const real3 shares = times_vector(triangular_inverse(edges), subtract3(sphere->position, world->domain.min));
    const real3 turns = make3(floor(shares.x), floor(shares.y), floor(shares.z));
    sphere->position = subtract3(sphere->position, times_vector(edges, turns));
    sphere->velocity = subtract3(sphere->velocity, times_vector(world->cell.rate, turns));
}
