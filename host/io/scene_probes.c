// The scene's `probes`.
#include "io/scene_loader.h"
#include "world/probes.h"

prill_status add_probes(const scene_loader *loader, prill_error *error) {
    const node *entries = node_child(loader->tree.root, "probes");
    for (size_t i = 0; i < node_count(entries); i++) {
        const node *entry = entries->children.items[i];
        const node *box = node_child(entry, "box"), *plane = node_child(entry, "plane");
        const probe given = {
            .shape = box ? PROBE_BOX : PROBE_PLANE,
            .box = {node_vector(node_child(box, "min"), zero3()), node_vector(node_child(box, "max"), zero3())},
            .point = node_vector(node_child(plane, "point"), zero3()),
            .normal = node_vector(node_child(plane, "normal"), zero3())};
        const char *name = node_text(node_child(entry, "name"), NULL);
        TRY(node_blame(entry, world_add_probe(loader->result->world, name, given, error), error));
    }
    return PRILL_OK;
}
