// A scene's `domain`.
#include "io/scene/loader.h"
#include "model/cell.h"
#include "prill/deform.h"

#include <string.h>

static prill_status take_boundary(const node *boundary, prill_domain *domain, prill_error *error) {
    for (size_t axis = 0; axis < 3; axis++) {
        const node *faces = axis < node_count(boundary) ? boundary->children.items[axis] : boundary;
        for (size_t side = 0; side < 2; side++) {
            const node *face = node_count(faces) ? faces->children.items[side] : faces;
            domain->boundary[axis][side] = (prill_boundary)node_word(face, boundary_words, PRILL_BOUNDARY_WALL);
        }
        const prill_boundary *pair = domain->boundary[axis];
        if (axis < node_count(boundary) && (pair[0] == PRILL_BOUNDARY_PERIODIC) != (pair[1] == PRILL_BOUNDARY_PERIODIC))
            return NODE_FAIL(faces, error, "an axis is periodic on both of its faces, or on neither");
    }
    return PRILL_OK;
}

prill_status take_domain(const scene_loader *loader, const node *given, prill_domain *domain, prill_error *error) {
    const node *min = node_child(given, "min"), *max = node_child(given, "max");
    const sphere_file *first = loader->files.count ? loader->files.items : NULL;
    if (first && first->set.has_box) {
        domain->min = first->set.box_min;
        domain->max = tiled_box_max(first);
    } else if (!min || !max) {
        return NODE_FAIL(given, error, "the domain needs min and max, unless the first sphere file has a box");
    }
    domain->min = node_vector(min, domain->min);
    domain->max = node_vector(max, domain->max);
    // The world is made before its materials, which are numbered in the scene's order.
    const node *materials = node_child(loader->tree.root, "materials");
    const node *chosen = node_child(materials, node_text(node_child(given, "material"), ""));
    for (uint32_t i = 0; i < node_count(materials); i++)
        domain->material = materials->children.items[i] == chosen ? i : domain->material;
    return take_boundary(node_child(given, "boundary"), domain, error);
}

static real3 tiled_tilt(const sphere_file *file) {
    return product3(file->set.tilt, make3(file->copies.y, file->copies.z, file->copies.z));
}

real3 domain_tilt(const scene_loader *loader) {
    const node *domain = node_child(loader->tree.root, "domain");
    const bool takes_file_box =
        domain && loader->files.count && !(node_child(domain, "min") && node_child(domain, "max"));
    return node_vector(node_child(domain, "tilt"), takes_file_box ? tiled_tilt(loader->files.items) : zero3());
}

static bool is_deformed_later(const node *stages) {
    for (size_t s = 0; s < node_count(stages); s++) {
        const node *settings = node_child(stages->children.items[s], "set");
        for (size_t i = 0; i < node_count(settings); i++)
            if (strncmp(settings->children.items[i]->key, "domain", strlen("domain")) == 0)
                return true;
    }
    return false;
}

// A domain that a stage will deform is made ready from the start, so that stats.csv has its columns.
prill_status deform_domain(const scene_loader *loader, prill_error *error) {
    const node *root = loader->tree.root, *domain = node_child(root, "domain"), *given = node_child(domain, "deform");
    if (!given && !(domain && is_deformed_later(node_child(root, "stages"))))
        return PRILL_OK;
    prill_deformation wanted = prill_default_deformation();
    for (int part = 0; part < STRESS_PARTS; part++) {
        const node *strain = node_child(given, stress_part_names[part]);
        wanted.rate[part] = node_number(node_child(strain, "rate"), 0);
        wanted.stress[part] = node_number(node_child(strain, "stress"), NAN);
    }
    wanted.max_rate = node_number(node_child(given, "max_rate"), 0);
    return node_blame(given ? given : domain, prill_world_deform(loader->result->world, &wanted, error), error);
}
