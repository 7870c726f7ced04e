#include "world/snapshots/values.h"

#include "model/drawing/fragments.h"
#include "model/drawing/quantity.h"
#include "prill/column.h"

#include <stdlib.h>

// Shares of a value. A property may come from text of six digits, or from the cube of such a number.
#define PROPERTY_NOISE 1e-4
#define COMPONENT_NOISE 1e-5 // of the greatest size of the vector
#define FLOAT_NOISE 1e-6

// A pile at rest is left with speeds of up to about a thousandth of that of a fall by one radius.
#define REST_SHARE 2e-3
#define SLOWEST_STEPS 1e5 // stand for the time of that fall, where there is no gravity

// What is left of a quantity of these dimensions when all is at rest.
static double noise_at_rest(const value_source *source, int mass_power, int length_power, int time_power) {
    const double gravity = length3(source->setting->gravity), length = source->frame.length;
    const double time = gravity > 0 ? sqrt(length / gravity) : SLOWEST_STEPS * source->setting->dt;
    if (!(time > 0))
        return 0;
    return REST_SHARE * pow(source->frame.mass, mass_power) * pow(length, length_power) * pow(time, time_power);
}

double force_noise(const value_source *source) {
    return noise_at_rest(source, 1, 1, -2);
}

value_traits traits_of_colouring(const value_source *source, enum colouring by) {
    const double length = source->frame.length;
    if (by == BY_SPEED)
        return (value_traits){FROM_ZERO, .unit = length, .noise = noise_at_rest(source, 0, 1, -1)};
    if (by == BY_FORCE)
        return (value_traits){FROM_ZERO, .unit = length * source->frame.mass, .noise = force_noise(source)};
    if (by == BY_RADIUS)
        return (value_traits){END_TO_END, .unit = length, .noise = PROPERTY_NOISE * length};
    return (value_traits){by == BY_CONTACTS ? FROM_ZERO : END_TO_END, .unit = 1, .is_whole = true};
}

// The spheres, and the numbers of one quantity side by side.
typedef struct gathering {
    const prill_sphere *spheres; // of a world, only their ids, sizes and masses are up to date
    size_t count;
    double *numbers;
} gathering;

static double property_of(const prill_sphere *sphere, unsigned source) {
    switch (source) {
    case ROW_id:
        return sphere->id;
    case ROW_material:
        return sphere->material;
    case ROW_fixed:
        return sphere->fixed;
    case ROW_radius:
        return sphere->radius;
    case ROW_mass:
        return sphere->mass;
    case DIAMETER:
        return 2 * sphere->radius;
    default:
        return sphere->mass / sphere_volume(sphere->radius);
    }
}

static bool is_property(unsigned source) {
    return (source >= VECTOR_ROWS && source < FIRST_OPTIONAL_ROW) || source == DIAMETER || source == DENSITY;
}

static int compare_with_id(const void *id, const void *carried) {
    return compare_words(*(const uint32_t *)id, ((const carried_value *)carried)->id);
}

static double carried_by(const view_settings *view, uint32_t id) {
    const carried_value *found =
        view->carried.count ? bsearch(&id, view->carried.items, view->carried.count, sizeof *found, compare_with_id)
                            : NULL;
    return found ? found->value : NAN;
}

static void read_recorded(const recorded_frame *recorded, unsigned source, gathering *found) {
    real3 *vectors = (real3 *)found->numbers;
    for (size_t i = 0; i < found->count && source < VECTOR_ROWS; i++) {
        prill_sphere sphere = found->spheres[i];
        vectors[i] = *vector_of(&sphere, source);
    }
    for (size_t i = 0; i < found->count && source == SUM_OF_FORCES; i++)
        vectors[i] = recorded->forces[i];
    const bool is_optional = source >= FIRST_OPTIONAL_ROW && source < TABLE_ROWS;
    const double *optional = is_optional ? recorded->optional[source - FIRST_OPTIONAL_ROW] : NULL;
    for (size_t i = 0; optional && i < found->count * quantity_width(source); i++)
        found->numbers[i] = optional[i];
}

// A world that cannot be stepped has no forces.
static prill_status read_world(prill_world *world, unsigned source, gathering *found, prill_error *error) {
    if (source != SUM_OF_FORCES)
        return prill_world_get_column(world, column_table[source].name, NULL, found->count, found->numbers, error);
    const prill_sphere_load *loads;
    size_t count = 0;
    if (world_backend(world))
        TRY(prill_world_sphere_loads(world, &loads, &count, error));
    for (size_t i = 0; i < count; i++)
        ((real3 *)found->numbers)[i] = loads[i].force;
    return PRILL_OK;
}

// The roster of a world with bonds comes with all of its state.
static prill_status read_fragments(const value_source *from, gathering *found, prill_error *error) {
    recorded_pair_array own = {0};
    prill_status status = from->world ? list_bonded_pairs(from->setting, &own, error) : PRILL_OK;
    if (status == PRILL_OK)
        status = label_fragments(found->spheres, found->count, from->world ? &own : from->recorded->bonds,
                                 found->numbers, error);
    free(own.items);
    return status;
}

static prill_status read_numbers(const value_source *from, const view_settings *view, unsigned source, gathering *found,
                                 prill_error *error) {
    if (source == FRAGMENT)
        return read_fragments(from, found, error);
    const double *extra = from->world ? NULL : from->recorded->extra;
    const bool is_carried =
        source == FILES_OWN || (source == ROW_clump && from->world && !model_has_row(from->setting, ROW_clump));
    for (size_t i = 0; i < found->count && is_carried; i++)
        found->numbers[i] = extra ? extra[i] : carried_by(view, found->spheres[i].id);
    for (size_t i = 0; i < found->count && is_property(source); i++)
        found->numbers[i] = property_of(&found->spheres[i], source);
    if (!found->count || is_carried || is_property(source))
        return PRILL_OK;
    if (from->world)
        return read_world(from->world, source, found, error);
    read_recorded(from->recorded, source, found);
    return PRILL_OK;
}

// Leaves one number for each sphere, and returns the greatest size among the vectors or the numbers.
static double take_components(sphere_quantity which, gathering *found) {
    double largest = 0;
    for (size_t i = 0; i < found->count; i++) {
        double size = fabs(found->numbers[i]);
        if (quantity_width(which.source) == 3) {
            const real3 vector = ((const real3 *)found->numbers)[i];
            size = length3(vector);
            found->numbers[i] = which.axis == ITS_SIZE ? size : along(vector, which.axis);
        }
        largest = isfinite(size) ? greatest(largest, size) : largest;
    }
    return largest;
}

static value_traits traits_of_quantity(const value_source *from, sphere_quantity which, double largest) {
    const unsigned source = which.source;
    if (source == ROW_id || source == ROW_fixed || source == ROW_material)
        return (value_traits){END_TO_END, .is_whole = true};
    if (source == FRAGMENT || source == ROW_clump)
        return (value_traits){LABELS, .is_whole = true};
    if (is_property(source))
        return (value_traits){END_TO_END, .noise = PROPERTY_NOISE * largest};
    if (source == ROW_position)
        return (value_traits){END_TO_END, .noise = PROPERTY_NOISE * from->frame.length};
    if (source == ROW_temperature) // its zero means nothing
        return (value_traits){END_TO_END, .noise = FLOAT_NOISE * largest};
    if (source == FILES_OWN || quantity_width(source) == 1)
        return (value_traits){UNKNOWN_KIND, .noise = FLOAT_NOISE * largest, .is_whole = source == FILES_OWN};
    const column_spec *spec = &column_table[source == SUM_OF_FORCES ? ROW_external_force : source];
    const double at_rest = noise_at_rest(from, spec->mass_power, spec->length_power, spec->time_power);
    return (value_traits){which.axis == ITS_SIZE ? FROM_ZERO : AROUND_ZERO,
                          .noise = greatest(at_rest, COMPONENT_NOISE * largest)};
}

// The offset is the value nearest to zero, where all have one sign, so that small values keep their digits.
static void fit_traits(const gathering *found, value_traits *traits) {
    range extremes = {INFINITY, -INFINITY};
    for (const double *value = found->numbers; value < found->numbers + found->count; value++) {
        if (!isfinite(*value))
            continue;
        extremes = (range){least(extremes.least, *value), greatest(extremes.greatest, *value)};
        traits->is_whole &= *value == rint(*value);
    }
    traits->noise = traits->is_whole ? 0 : traits->noise;
    const bool has_any = extremes.least <= extremes.greatest;
    traits->offset = has_any ? clamped(0, extremes.least, extremes.greatest) : 0;
    const double reach = greatest(extremes.greatest - traits->offset, traits->offset - extremes.least);
    traits->unit = isnormal(reach) ? exp2(floor(log2(reach))) : 1;
}

static prill_status gather(const value_source *from, const view_settings *view, sphere_quantity which, gathering *found,
                           value_array *values, value_traits *traits, prill_error *error) {
    TRY(read_numbers(from, view, which.source, found, error));
    *traits = traits_of_quantity(from, which, take_components(which, found));
    for (size_t i = 0; i < found->count && traits->spread == LABELS; i++)
        found->numbers[i] =
            which.source == ROW_clump && found->numbers[i] == 0 ? NAN : fmod(found->numbers[i], LABEL_COLOURS);
    fit_traits(found, traits);
    TRY(ARRAY_RESERVE(*values, found->count, error));
    values->count = 0;
    for (size_t i = 0; i < found->count; i++)
        if (isfinite(found->numbers[i]))
            values->items[values->count++] =
                (sphere_value){found->spheres[i].id, (float)((found->numbers[i] - traits->offset) / traits->unit)};
    return PRILL_OK;
}

prill_status gather_values(const value_source *source, const view_settings *view, value_array *values,
                           value_traits *traits, prill_error *error) {
    const sphere_quantity which = sphere_quantity_called(view->column);
    gathering found;
    if (source->world) {
        TRY(prill_world_count(source->world, &found.count, error));
        found.spheres = source->setting->spheres.items;
    } else {
        found = (gathering){source->recorded->spheres, .count = source->recorded->count};
    }
    TRY(ALLOCATE(found.numbers, found.count * quantity_width(which.source), error));
    const prill_status status = gather(source, view, which, &found, values, traits, error);
    free(found.numbers);
    return status;
}
