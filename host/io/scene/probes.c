// The scene's `probes`.
#include "io/scene/keys.h"
#include "io/scene/loader.h"
#include "io/scene/values.h"

static const schema_key gate_keys[] = {
    {"point", &vector_type, .description = "A point of the plane.", .required = true},
    {"normal", &vector_type, .description = "The direction in which a crossing counts.", .required = true},
    {0},
};
static const value_type gate = {VALUE_RECORD, .expected = "a map {point, normal}", .keys = gate_keys};
static const schema_key probe_keys[] = {
    {"box", &box_type, .description = "Measures the spheres in a box.", .required = true, .rival = "plane"},
    {"plane", &gate, .description = "Sums the mass that crosses a plane."},
    {"name", &name_type, .description = "By default probe1, probe2 and so on."},
    {0},
};
static const value_type probe_entry = {VALUE_RECORD, .expected = "a map such as {name, box}", .keys = probe_keys};
const value_type probes_type = {VALUE_LIST, "a list", RANGE(0, DBL_MAX), .item = &probe_entry};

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
