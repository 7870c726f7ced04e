#include "world/member_columns.h"

#include "model/clumps.h"

#include <string.h>

// Of a clump's reach. Members' positions that have been through single precision are moved alike to within this.
#define SHIFT_TOLERANCE 1e-4

static bool is_rigid_row(table_row row) {
    return row == ROW_position || row == ROW_velocity || row == ROW_spin || row == ROW_fixed || row == ROW_radius ||
           row == ROW_mass;
}

prill_status begin_wanted_column(const model *contents, table_row row, wanted_column *wanted, prill_error *error) {
    *wanted = (wanted_column){.row = row};
    if (!contents->clumps.count || !is_rigid_row(row))
        return PRILL_OK;
    TRY(ALLOCATE(wanted->values, contents->spheres.count * width_of_row(row), error));
    for (size_t place = 0; place < contents->spheres.count; place++)
        model_get(contents, row, place, wanted->values + place * width_of_row(row));
    return PRILL_OK;
}

bool is_set_by_clump(const model *contents, wanted_column wanted, size_t place) {
    return wanted.values && model_clump_id(contents, place);
}

static bool changes_any(const model *contents, wanted_column wanted, selection members) {
    const size_t width = width_of_row(wanted.row);
    bool changes = false;
    for (size_t place = members.first; place < members.first + members.count; place++) {
        double present[WIDEST_COLUMN];
        model_get(contents, wanted.row, place, present);
        for (size_t k = 0; k < width; k++)
            changes |= present[k] != wanted.values[place * width + k];
    }
    return changes;
}

static real3 wanted_vector(wanted_column wanted, size_t place) {
    return make3(wanted.values[3 * place], wanted.values[3 * place + 1], wanted.values[3 * place + 2]);
}

static real3 shift_of(const model *contents, wanted_column wanted, size_t place) {
    return subtract3(wanted_vector(wanted, place), contents->spheres.items[place].position);
}

static bool are_shifted_alike(const model *contents, wanted_column wanted, const clump *grain, selection members) {
    const periods box = model_periods(contents);
    const real3 first = shift_of(contents, wanted, members.first);
    for (size_t place = members.first; place < members.first + members.count; place++)
        if (length3(nearest_separation(shift_of(contents, wanted, place), first, &box)) >
            SHIFT_TOLERANCE * grain->size * template_of(contents, grain)->reach)
            return false;
    return true;
}

prill_status check_members_can_follow(const model *contents, wanted_column wanted, prill_error *error) {
    for (size_t c = 0; wanted.values && c < contents->clumps.count; c++) {
        const clump *grain = &contents->clumps.items[c];
        const selection members = members_of(contents, grain);
        if ((wanted.row == ROW_radius || wanted.row == ROW_mass) && changes_any(contents, wanted, members))
            return FAIL(error, PRILL_BAD_INPUT, "clump %u: the %s of a member cannot be set; add a new clump",
                        grain->id, column_table[wanted.row].name);
        if (wanted.row == ROW_position && !are_shifted_alike(contents, wanted, grain, members))
            return FAIL(error, PRILL_BAD_INPUT,
                        "clump %u: its members, spheres %u to %zu, can only be moved all alike; to turn it, add a new "
                        "clump",
                        grain->id, grain->first_id, grain->first_id + members.count - 1);
    }
    return PRILL_OK;
}

// A member that lies across a face of a domain that deforms has the velocity of its image there.
static real3 mean_of(const model *contents, wanted_column wanted, const clump *grain, selection members) {
    real3 mean = zero3();
    for (size_t number = 0; number < members.count; number++) {
        const size_t place = selected(members, number);
        real3 value = wanted_vector(wanted, place);
        if (wanted.row == ROW_velocity && contents->cell.deforms)
            value = add3(value, subtract3(grain->velocity, model_at_centre_of_mass(contents, place).velocity));
        mean = add_scaled3(mean, value, member_place_in(contents, grain, number)->share);
    }
    return mean;
}

void set_clumps(const model *contents, wanted_column wanted) {
    for (size_t c = 0; wanted.values && c < contents->clumps.count; c++) {
        clump *grain = &contents->clumps.items[c];
        const selection members = members_of(contents, grain);
        if (!changes_any(contents, wanted, members))
            continue;
        if (wanted.row == ROW_position)
            grain->position = add3(grain->position, shift_of(contents, wanted, members.first));
        if (wanted.row == ROW_velocity)
            grain->velocity = mean_of(contents, wanted, grain, members);
        if (wanted.row == ROW_spin)
            set_clump_spin(contents, grain, mean_of(contents, wanted, grain, members));
        grain->fixed ^= wanted.row == ROW_fixed;
        if (grain->fixed)
            grain->velocity = grain->angular_momentum = zero3();
        memset(grain->remainders, 0, sizeof grain->remainders);
        for (size_t number = 0; number < members.count; number++)
            contents->spheres.items[selected(members, number)].fixed = grain->fixed;
        model_place_members(contents, grain);
    }
}
