// The entries of a scene's `spheres` that name a clump.
#include "io/scene/loader.h"
#include "world/world.h"

prill_status refuse_keys_of_clumps(const node *entry, prill_error *error) {
    const node *value = node_child(entry, node_child(entry, "size") ? "size" : "orientation");
    if (value && !node_child(entry, "clump"))
        return NODE_FAIL(value, error, "%s is for a clump, and this entry names none", value->key);
    return PRILL_OK;
}

static prill_status take_orientation(const node *given, double parts[4], prill_error *error) {
    bool is_zero = true;
    for (size_t k = 0; k < node_count(given); k++) {
        parts[k] = node_number(given->children.items[k], 0);
        is_zero &= fabs(parts[k]) < DBL_MIN;
    }
    if (given && is_zero)
        return NODE_FAIL(given, error, "the orientation is a zero quaternion; [1, 0, 0, 0] is no turn");
    return PRILL_OK;
}

prill_status add_single_clump(const scene_loader *loader, const node *entry, prill_sphere whole, prill_error *error) {
    prill_world *world = loader->result->world;
    prill_clump grain = {.material = whole.material,
                         .fixed = whole.fixed,
                         .size = node_number(node_child(entry, "size"), 1),
                         .mass = whole.mass,
                         .position = whole.position,
                         .velocity = whole.velocity,
                         .acceleration = whole.acceleration,
                         .spin = whole.spin};
    TRY(template_named_by(world, node_child(entry, "clump"), &grain.shape, error));
    TRY(take_orientation(node_child(entry, "orientation"), grain.orientation, error));
    TRY(node_blame(entry, prill_world_add_clumps(world, &grain, 1, error), error));
    return take_temperature(loader, entry, NULL, world_model(world)->templates.items[grain.shape].member_count, error);
}
