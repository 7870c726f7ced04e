// The force solver, compiled for one LAW, and with rolling friction only if ROLLS. A step drifts for half of dt, kicks
// for all of it, and drifts again. One kernel does the kick, the second drift and the next step's first.
#include "entry.h"
#include "midway.h"
#include "tally.h"

FORMULA coefficients coefficients_between(const world *w, word traits, word other_traits) {
    global const float8 *table = (global const float8 *)w->surfaces;
    const real8 only = {{spread(table->even), (real)(table->s6)}, {spread(table->odd), (real)(table->s7)}};
    const real8 pair = w->set.materials == 1 ? only : gather_pairs(table, pair_of_materials(w, traits, other_traits));
    const coefficients with = {pair.first.xyz.x, pair.second.xyz.x, pair.first.xyz.y, pair.second.xyz.y,
                               pair.first.xyz.z, pair.second.xyz.z, pair.first.w,     pair.second.w};
    return with;
}

FORMULA soft_body soft_body_of(midway shown) {
    const soft_body made = {shown.velocity, shown.rim, shown.radius, unless_fixed(shown.traits, shown.inverse_mass)};
    return made;
}

typedef struct {
    soft_sum sum;
    real pressing;
    word touching;
} gathered;

// Returns the force, which like the springs is zero in the lanes that do not touch.
FORMULA real3 add_contact(gathered *all, mask touches, coefficients with, soft_body own, soft_body other, real3 normal,
                          real overlap, real distance, global uint *home, float dt) {
    soft_contact made = press(LAW, ROLLS, with, own, other, normal, overlap, read_springs(home, ROLLS), dt);
    const springs after = {choose3(touches, made.after.shear, zero3()), choose3(touches, made.after.roll, zero3())};
    write_springs(home, ROLLS, after);
    const soft_sum sum = with_soft_contact(all->sum, made, normal, distance);
    all->sum.force = choose3(touches, sum.force, all->sum.force);
    all->sum.turn = choose3(touches, sum.turn, all->sum.turn);
    if (ROLLS)
        all->sum.rolling_torque = choose3(touches, sum.rolling_torque, all->sum.rolling_torque);
    all->sum.virial = touches ? sum.virial : all->sum.virial;
    all->pressing = touches ? all->pressing + made.pressing : all->pressing;
    all->touching = touches ? all->touching + 1u : all->touching;
    return made.applied.force;
}

FORMULA void add_spheres(const world *w, gathered *all, soft_rows rows, midway own) {
    const mask moves = !has_trait(own.traits, FIXED);
    for (uint slot = 0; slot < rows.longest; slot++) {
        const midway other = listed_midway(rows, slot);
        const real touch_distance = own.radius + other.radius;
        const mask listed = is_partner(rows, slot, other);
        const real3 apart = midway_separation(w, own, other);
        const real3 separation = make3(listed ? apart.x : touch_distance, apart.y, apart.z);
        const real distance = length3(separation);
        const real3 normal = normal_along(separation, subtract3(own.velocity, other.velocity), touch_distance, own.id,
                                          other.id, w->set.depth_axis);
        const mask touches = moves & listed & (distance < touch_distance);
        add_contact(all, touches, coefficients_between(w, own.traits, other.traits), soft_body_of(own),
                    soft_body_of(other), normal, greatest(touch_distance - distance, REAL(0.0)), distance,
                    springs_at(w, rows, slot), w->set.dt);
    }
}

FORMULA void add_walls(const world *w, gathered *all, soft_rows rows, midway own) {
    const soft_body ground = {zero3(), zero3(), REAL(0.0), REAL(0.0)};
    for (uint slot = rows.longest; slot < rows.longest + rows.walls; slot++) {
        const uint index = rows.entries[slot * SLICE];
        const plane wall = plane_at(w, index);
        const real overlap = own.radius - dot3(offset_from(own.position, own.remainder, wall), wall.normal);
        const mask touches = !has_trait(own.traits, FIXED) & (overlap > REAL(0.0));
        const real3 force =
            add_contact(all, touches, coefficients_between(w, own.traits, wall.traits), soft_body_of(own), ground,
                        wall.normal, greatest(overlap, REAL(0.0)), REAL(0.0), springs_at(w, rows, slot), w->set.dt);
        if (measures_walls(w))
            tally_wall_impulses(w, touches, (word)(FIRST_WALL_KEY + index), scale3(force, w->set.dt));
    }
}

// Returns how many pairs were tested.
FORMULA uint kick_and_drift(const world *w, uint first) {
    global uint *home = w->state + HOME(first);
    const soft_rows rows = soft_rows_of(w, first);
    midway own = own_midway(rows, first);
    gathered all = {{zero3(), zero3(), zero3(), REAL(0.0)}, REAL(0.0), (word)(0)};
    add_spheres(w, &all, rows, own);
    add_walls(w, &all, rows, own);

    const soft_body pushed = soft_body_of(own);
    real3 remainder = read3(home, VELOCITY + 3);
    accumulate3(&own.velocity, &remainder,
                scale3(add_scaled3(acceleration_of(w, first), all.sum.force, pushed.inverse_mass), w->set.dt));
    write3(home, VELOCITY, own.velocity);
    write3(home, VELOCITY + 3, remainder);
    write3(home, SPIN, add3(read3(home, SPIN), spin_gained(all.sum, pushed, w->set.dt)));
    REALS_IN(home, PRESSING) = all.pressing;
    WORDS_IN(home, TOUCHING) = all.touching;
    move_by(w, home, &own.position, &own.remainder, scale3(own.velocity, 0.5f * w->set.dt));
    add_virial(w, first, own.velocity, all.sum.virial * w->set.dt);
    remove_leavers(w, home, own.traits, own.position, own.velocity, is_unstable(all.sum, pushed, w->set.dt));
    return rows.longest * LANES;
}

// The lists hold every pair that can touch for as long as each sphere stays within the skin of its anchor.
FORMULA void show_midway(const world *w, uint first, uint parity, float time) {
    global const uint *home = w->state + HOME(first);
    real3 position = read3(home, POSITION), remainder = read3(home, POSITION + 3);
    const real3 velocity = read3(home, VELOCITY);
    const real radius = REALS_IN(home, RADIUS);
    accumulate3(&position, &remainder, scale3(velocity, time));
    store_pairs(midway_records(w, parity, 0), first, to_pairs(position, radius, remainder, REALS_IN(home, TRAITS)));
    store_pairs(
        midway_records(w, parity, 1), first,
        to_pairs(velocity, REALS_IN(home, INVERSE_MASS), scale3(read3(home, SPIN), radius), REALS_IN(home, ID)));
    const real3 drift = nearest_in(w, subtract3(position, load_records(w->anchors, first).xyz));
    const real room = w->set.skin - rounding_at(w, position);
    if (any_lane(!has_trait(WORDS_IN(home, TRAITS), REMOVED) &
                 ((room < REAL(0.0)) | (dot3(drift, drift) > room * room))))
        w->control->has_drifted = 1;
}

// One kernel serves all three phases, so that a step after a sort starts from the same bits as any other.
STAGE(push_spheres) {
    uint tests = 0;
    FOR_BLOCKS (first, w->set.count) {
        if (phase == WHOLE_STEP)
            tests += kick_and_drift(w, first);
        show_midway(w, first, w->control->parity ^ (phase == WHOLE_STEP), phase == SHOW_NOW ? 0.0f : 0.5f * w->set.dt);
    }
    tally(w, PAIR_TESTS, item, tests);
}

STAGE(end_push) {
    global control *c = w->control;
    if (item != 0)
        return;
    c->halt = c->diverged_id ? DIVERGED : c->has_drifted ? LISTS_STALE : RUNNING;
    c->steps_done += phase == WHOLE_STEP;
    c->parity ^= phase == WHOLE_STEP;
}

// After SHOW_NOW.
STAGE(find_pressed) {
    FOR_BLOCKS (first, w->set.count) {
        const soft_rows rows = soft_rows_of(w, first);
        const midway own = own_midway(rows, first);
        for (uint slot = 0; slot < rows.longest; slot++) {
            const midway other = listed_midway(rows, slot);
            report_touching(w, is_partner(rows, slot, other) & !has_trait(own.traits, REMOVED), own.id, other.id,
                            own.radius + other.radius - length3(midway_separation(w, own, other)));
        }
    }
}

SOFT_STAGES(AS_KERNEL)
AS_LONE_KERNEL(push_alone, SOFT_STEP)
