// The sums over contacts: overlaps, the stress in each probe or in a cell that deforms, and each sphere's load. Each
// solver has its own sum_contacts_of.
#include "measure/load_sum.h"
#include "measure/sums.h"

FORMULA void sum_overlaps(const world *w, const load_sum *sum) {
    const real totals[] = {real_from_word(sum->touching), real_from_word(sum->overlapping),
                           WIDE(convert_float)(sum->overlaps) / (float)(1L << FRACTION_BITS)};
    add_to_sums(w, TOTAL_CONTACTS, sum->touching > 0u, totals, TOTAL_STRESS - TOTAL_CONTACTS);
}

// Each sphere's part of a stress, times the volume.
FORMULA void put_stress(real *stress, global const uint *home, const load_sum *sum, real3 velocity, real mass) {
    for (uint part = 0; part < STRESS_PARTS; part++)
        stress[part] = load_part(sum, LOAD_MOMENT + part) * REALS_IN(home, RADIUS);
    add_outer_product(stress, velocity, velocity, mass);
}

FORMULA void sum_domain_stress(const world *w, global const uint *home, const load_sum *sum) {
    real stress[STRESS_PARTS];
    put_stress(stress, home, sum, velocity_past_flow(w, home), REAL(1.0) / REALS_IN(home, INVERSE_MASS));
    add_to_sums(w, TOTAL_STRESS, !has_trait(WORDS_IN(home, TRAITS), UNCOUNTED), stress, STRESS_PARTS);
}

// Taking m v v and then subtracting the mean's share would lose every digit of a fast, cool stream. So the velocities
// are taken relative to the mean that sum_motion found, and the host corrects for the little drift that is left.
FORMULA void sum_stresses(const world *w, global const uint *home, const load_sum *sum) {
    const twofold3 centre = wrapped_centres(w, home);
    const real mass = REAL(1.0) / REALS_IN(home, INVERSE_MASS);
    for (uint index = 0; index < w->measuring->boxes; index++) {
        global const measured_box *box = box_at(w, index);
        const mask inside = is_held(w, box, centre, WORDS_IN(home, TRAITS));
        if (!any_lane(inside))
            continue;
        const real3 relative = add3(subtract3(read3(home, VELOCITY), SPREAD(box->velocity)), read3(home, VELOCITY + 3));
        real terms[BOX_SUMS - BOX_DRIFT] = {mass * relative.x, mass * relative.y, mass * relative.z};
        put_stress(terms + BOX_STRESS - BOX_DRIFT, home, sum, relative, mass);
        add_to_sums(w, FIRST_BOX_SUM(index) + BOX_DRIFT, inside, terms, BOX_SUMS - BOX_DRIFT);
    }
}

FORMULA void write_loads(const world *w, uint first, const load_sum *sum) {
    global const uint *home = w->state + HOME(first);
    global uint *load = w->found + ROW_HOME(first / SLICE, first, MEASURED_COLUMNS);
    WORDS_IN(load, MEASURED_ID) = has_trait(WORDS_IN(home, TRAITS), UNCOUNTED) ? (word)(NONE) : WORDS_IN(home, ID);
    WORDS_IN(load, MEASURED_CONTACTS) = sum->contacts;
    for (uint part = 0; part < LOAD_MOMENT; part++)
        write1(load, MEASURED_FORCE + part, load_part(sum, part));
}

STAGE(sum_contacts) {
    real deepest = 0.0f;
    FOR_BLOCKS (first, w->set.count) {
        load_sum sum = {0};
        sum_contacts_of(w, first, &sum);
        deepest = greatest(deepest, sum.deepest);
        sum_overlaps(w, &sum);
        if (w->set.deforms)
            sum_domain_stress(w, w->state + HOME(first), &sum);
        else if (w->measuring->boxes)
            sum_stresses(w, w->state + HOME(first), &sum);
        if (w->measuring->wants_loads)
            write_loads(w, first, &sum);
    }
    tally_greatest(&w->measuring->deepest, deepest, 0.0f);
}
