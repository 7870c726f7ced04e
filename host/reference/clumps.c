// A clump's step, once its members' contacts have been summed.
#include "model/clumps.h"

#include "model/cell.h"
#include "model/fluid.h"
#include "model/laws.h"
#include "reference/stages.h"

// Gravity, buoyancy and drag act on the clump as a whole. What else acts on a member joins its contacts.
static net_load load_on_member(const reference *self, size_t place) {
    const model *world = self->world;
    const prill_sphere *member = &world->spheres.items[place];
    const net_load contacts = net_load_of(self->sums.items[place], member->radius);
    const real3 pull =
        add3(model_own_acceleration(world, member), self->pulls.count ? self->pulls.items[place] : zero3());
    return (net_load){add_scaled3(contacts.force, pull, member->mass),
                      add3(contacts.torque, model_external(world, OPTIONAL_external_torque, member))};
}

static void move_whole(const reference *self, clump *grain, prill_sphere whole, net_load net) {
    const model *world = self->world;
    const double dt = world->dt;
    const motion flight =
        dragged_flight(world, &whole, add_scaled3(model_acceleration(world, &whole), net.force, 1 / grain->mass));
    move_within_domain(self, &whole, position_at(flight, dt), velocity_at(flight, dt));
    grain->position = whole.position;
    grain->velocity = whole.velocity;
    const real3 mean = add_scaled3(grain->angular_momentum, net.torque, dt / 2);
    const quaternion further = free_rotation(grain->turn, ease_of_clump(world, grain), mean, dt);
    grain->turn = quaternion_sum(grain->turn, step_of_rotation(grain->turn, further, excess_of(grain->turn)));
    grain->angular_momentum = add_scaled3(grain->angular_momentum, net.torque, dt);
}

prill_status move_clump(reference *self, clump *grain, prill_error *error) {
    model *world = self->world;
    const selection members = members_of(world, grain);
    const real3 spin = clump_spin(world, grain);
    net_load net = {zero3(), zero3()};
    for (size_t place = members.first; place < members.first + members.count; place++)
        net = with_member_load(net, load_on_member(self, place), model_arm(world, place), spin, world->dt);
    const prill_sphere whole = clump_as_sphere(world, grain);
    if (is_unstable(net.force, soft_body_of(&whole), world->dt))
        return world->steps++, diverged(world, grain->first_id, error);
    move_whole(self, grain, whole, net);
    for (size_t place = members.first; place < members.first + members.count; place++) {
        prill_sphere *member = &world->spheres.items[place], placed;
        place_member(world, grain, place - members.first, &placed);
        const real3 arm = subtract3(placed.position, grain->position);
        const double held =
            virial_of_member(member->mass, placed.velocity, grain->velocity, arm, load_on_member(self, place).force);
        world->virial += (self->sums.items[place].virial + held) * world->dt;
        member->spin = placed.spin;
        const real3 end = add3(member->position, nearest_separation(placed.position, member->position, &self->box));
        finish_move(self, member, self->box.deforms ? placed.position : end, placed.velocity);
    }
    return PRILL_OK;
}
