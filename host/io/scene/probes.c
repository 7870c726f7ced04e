// The scene's `probes`.
#include "io/scene/loader.h"

prill_status add_probes(const scene_loader *loader, prill_error *error) {
    const node *entries = node_child(loader->tree.root, "probes");
    for (size_t i = 0; i < node_count(entries); i++) {
        const node *entry = entries->children.items[i];
        const node *box = node_child(entry, "box"), *plane = node_child(entry, "plane");
        prill_probe_def def = prill_default_probe_def();
        def.name = node_text(node_child(entry, "name"), NULL);
        def.shape = box ? PRILL_PROBE_BOX : PRILL_PROBE_PLANE;
        def.min = node_vector(node_child(box, "min"), zero3());
        def.max = node_vector(node_child(box, "max"), zero3());
        def.point = node_vector(node_child(plane, "point"), zero3());
        def.normal = node_vector(node_child(plane, "normal"), zero3());
        TRY(node_blame(entry, prill_world_add_probe(loader->result->world, &def, error), error));
    }
    return PRILL_OK;
}
