// Steering a domain that deforms. Its edges change at steady rates through a stretch of steps. Between two stretches
// the stress is measured, if any is held, and the next rates are chosen.
#include "model/cell.h"
#include "model/laws.h"
#include "world/changes.h"
#include "world/clumps.h"
#include "world/deforming.h"
#include "world/measure/readings.h"

// In steps. A measurement costs about ten soft ones, or two thirds of a rigid one.
static uint64_t stretch_of(const model *contents) {
    return contents->solver == PRILL_SOLVER_FORCE ? 128 : 8;
}

// The shares of a stress's error that one stretch sets out to mend, and that it adds to the steady rate. The second
// takes away the lag behind a strain that another part drives.
#define PROPORTIONAL_GAIN 0.5
#define INTEGRAL_GAIN 0.1

// How fast the spheres are made to flow: by a part that is driven, or by a shear stress that they cannot bear.
static double flow_rate(const model *contents) {
    double rate = greatest_driven_rate(contents);
    for (int part = STRESS_XY; part < STRESS_PARTS; part++)
        rate = greatest(rate, fabs(contents->cell.steady_rate[part]));
    return rate;
}

// The least modulus of rigid spheres that touch, whether or not they carry a load just now. A contact's stiffness is
// about a sixth of the mass, over the square of a sub-step.
static double rigid_modulus(const model *contents, const measurements *found) {
    if (contents->solver != PRILL_SOLVER_IMPULSE)
        return 0;
    const prill_sphere lightest = lightest_sphere(contents);
    const double stiffness = lightest.mass / 6 * pow(contents->stiffness.now / contents->dt, 2);
    return (double)found->contacts * stiffness * pow(2 * lightest.radius, 2) /
           (contents->dimensions * model_cell_volume(contents));
}

// The stress that a unit of strain along every axis adds within a stretch. At once, that is the sum of k r^2 over the
// contacts, over 3 V. A contact's stiffness k is at most 1.5 times its force over its overlap, and grows as Hertz's
// does on the way to the stress that is wanted. The impulse solver's contacts are stiffer at first than their overlaps
// say. But a flow renews the contacts, and so relaxes the stress, once its strain passes a few overlaps.
static double modulus_of(const model *contents, const measurements *found, double wanted, double flow_strain) {
    const double *stress = found->domain_stress;
    const double pressure = (stress[STRESS_XX] + stress[STRESS_YY] + stress[STRESS_ZZ]) / contents->dimensions;
    const double of_gas = 20 * greatest(pressure, wanted);
    if (!(found->mean_overlap > 0 && pressure > 0))
        return greatest(rigid_modulus(contents, found), of_gas);
    const double firmer = contents->solver == PRILL_SOLVER_IMPULSE ? 4 : cbrt(greatest(wanted / pressure, 1));
    const double relaxing = 0.2 * flow_strain / (wanted > 0 ? wanted : pressure);
    const double at_once = greatest(1.5 * firmer * pressure / found->mean_overlap, rigid_modulus(contents, found));
    return greatest(1 / (1 / at_once + relaxing), of_gas);
}

// Over many stretches a flow at the inertial number I has a modulus of only about 5 p / I, since its packing fraction
// falls by I / 4. The steady rate must change more slowly in that ratio, or the domain would swing.
static double integral_gain(const model *contents, double modulus, double wanted) {
    const double of_flow = ratio(5 * wanted * inertial_rate(contents), flow_rate(contents));
    return INTEGRAL_GAIN * (wanted > 0 ? least(ratio(of_flow, modulus), 1) : 1);
}

static void hold_stresses(model *contents, const measurements *found, double span) {
    periodic_cell *cell = &contents->cell;
    const double wanted = greatest_held_stress(contents), most = greatest_servo_rate(contents);
    const double modulus = modulus_of(contents, found, wanted, flow_rate(contents) * span);
    const bool is_whole = contents->steps % stretch_of(contents) == 0; // and not one that a change has cut short
    const double gain = is_whole ? integral_gain(contents, modulus, wanted) : 0;
    for (int part = 0; part < STRESS_PARTS; part++) {
        if (isnan(cell->wanted.stress[part]))
            continue;
        const double mending = ratio(found->domain_stress[part] - cell->wanted.stress[part], modulus * span);
        const double rate = PROPORTIONAL_GAIN * mending + cell->steady_rate[part];
        cell->strain_rate[part] = clamped(rate, -most, most);
        if (fabs(rate) < most)
            cell->steady_rate[part] = clamped(cell->steady_rate[part] + gain * mending, -most, most);
        else if (rate * cell->steady_rate[part] < 0)
            cell->steady_rate[part] = 0;
    }
}

static prill_status choose_rates(prill_world *world, double span, prill_error *error) {
    periodic_cell *cell = &world->model.cell;
    for (int part = 0; part < STRESS_PARTS; part++) {
        cell->strain[part] = model_strain(&world->model, part);
        cell->strain_rate[part] = cell->wanted.rate[part];
    }
    measurements found = {0};
    const prill_status status = holds_a_stress(&world->model) ? world_measure(world, false, &found, error) : PRILL_OK;
    hold_stresses(&world->model, &found, span);
    measurements_release(&found);
    return status;
}

// The steady rates that take the edges, in the time `span`, to where the gradient would: (exp(L span) - 1) h / span.
static triangular secant_rate(triangular gradient, triangular edges, double span) {
    triangular term = triangular_product(gradient, edges), sum = term;
    for (int order = 2; order < 20; order++) {
        term = triangular_plus((triangular){0}, triangular_product(gradient, term), span / order);
        sum = triangular_plus(sum, term, 1);
    }
    return sum;
}

// Rigid spheres are followed through a whole step, so they need more room than soft ones.
static prill_status check_width(const model *contents, triangular edges, prill_error *error) {
    const double diameters = contents->solver == PRILL_SOLVER_FORCE ? 2 : 3;
    const double width = 2 * diameters * (contents->radii.greatest + extra_reach(contents, model_law_reach(contents)));
    for (int axis = 0; axis < (int)contents->dimensions; axis++)
        if (!(along(edges.diagonal, axis) >= width))
            return FAIL(error, PRILL_BAD_INPUT,
                        "at time %g the domain is about to be %g wide along %c, and one that deforms must stay %g "
                        "diameters of its largest sphere wide; begin with a wider one, or end sooner",
                        model_time(contents), along(edges.diagonal, axis), 'x' + axis, diameters);
    return check_clumps(contents, edges.diagonal, error);
}

static prill_status begin_stretch(prill_world *world, double whole_span, double span, prill_error *error) {
    model *contents = &world->model;
    periodic_cell *cell = &contents->cell;
    const triangular before = model_velocity_gradient(contents), edges = model_edges_at(contents, WHOLE_STEP_PART, 0);
    TRY(choose_rates(world, whole_span, error));
    cell->has_changed = false;
    cell->since = contents->steps;
    cell->start = folded_edges(edges);
    cell->rate = secant_rate(triangular_of_parts(cell->strain_rate), cell->start, span);
    model_follow_cell(contents);
    TRY(check_width(contents, triangular_plus(cell->start, cell->rate, span), error));
    world->model_is_behind = true;
    world->fresh_rows = 0;
    world->measured.is_valid = false;
    return world->backend->strain(world->backend, contents,
                                  triangular_plus(model_velocity_gradient(contents), before, -1),
                                  compare_points(&edges.tilt, &cell->start.tilt) != 0, error);
}

// Stretches are tied to the count of steps, so that results repeat.
prill_status steer_cell(prill_world *world, uint64_t *room, prill_error *error) {
    const model *contents = &world->model;
    if (!model_deforms(contents))
        return PRILL_OK;
    const uint64_t whole = stretch_of(contents);
    const uint64_t left = whole - contents->steps % whole;
    *room = left < *room ? left : *room;
    if (left < whole && !contents->cell.has_changed)
        return PRILL_OK;
    return begin_stretch(world, (double)whole * contents->dt, (double)left * contents->dt, error);
}
