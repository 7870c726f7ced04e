// A scene's `clumps`: the templates that its entries name.
#include "io/formats/member_file.h"
#include "io/scene/keys.h"
#include "io/scene/loader.h"
#include "io/scene/values.h"
#include "world/clumps.h"

#include <stdlib.h>
#include <string.h>

static const value_type member = {VALUE_LIST, "a list [x, y, z, radius]", RANGE(4, 4), .item = &number_type};
static const value_type members = {VALUE_LIST, "a list of 1 to 10000 spheres, each [x, y, z, radius]",
                                   RANGE(1, PRILL_MAX_MEMBERS), .item = &member};
static const value_type member_count = {VALUE_WHOLE, "a whole number from 1 to 10000", RANGE(1, PRILL_MAX_MEMBERS)};
static const value_type tensor = {VALUE_LIST, RANGE(6, 6), .item = &number_type};
static const value_type inertia = {VALUE_LIST, "a list [xx, yy, zz] or [xx, yy, zz, xy, xz, yz]", RANGE(3, 3),
                                   .item = &number_type, .alternative = &tensor};

static const schema_key template_keys[] = {
    {"spheres", &members, .description = "Its members, which may overlap.", .rival = "file"},
    {"file", &name_type, .description = "Its members, as LIGGGHTS, DEM-Engine, MercuryDPM or LAMMPS has them.",
     .rival = "count"},
    {"mesh", &name_type, .description = "A closed mesh's file, which gives the mass and the inertia."},
    {"count", &member_count, .description = "How many members to fit inside the mesh.", .rival = "spheres"},
    {"scale", &positive_type, .description = "Multiplies the lengths of the members and the mesh."},
    {"mass", &positive_type, .description = "Once it is scaled; by default from the material's density."},
    {"inertia", &inertia, .description = "The tensor about the centre of mass, once it is scaled. It needs a mass."},
    {0},
};
static const value_type template_type = {VALUE_RECORD, .expected = "a map with spheres, file or mesh",
                                         .keys = template_keys};
const value_type templates_type = {VALUE_NAMED, "a map from at most 1024 names to templates",
                                   RANGE(0, PRILL_MAX_TEMPLATES), .item = &template_type};

static prill_status take_listed(const node *list, member_list *found, prill_error *error) {
    for (size_t i = 0; i < node_count(list); i++) {
        const node *row = list->children.items[i];
        const prill_member own = {node_vector(row, zero3()), node_number(row->children.items[3], 0)};
        if (!(own.radius > 0))
            return NODE_FAIL(row, error, "a sphere's radius must be positive, not %g", own.radius);
        TRY(ARRAY_PUSH(found->members, own, error));
    }
    return PRILL_OK;
}

static prill_status take_file(const scene_loader *loader, const node *entry, member_list *found, prill_error *error) {
    const node *name = node_child(entry, "file");
    note_list *notes = &loader->result->notes;
    char *path;
    input file;
    TRY(resolve_path(loader, name, &path, error));
    prill_status status = input_open(&file, path, error);
    if (status == PRILL_OK)
        status = member_file_read(&file, found, notes, error);
    if (status == PRILL_OK && found->mass_line && !node_child(entry, "mass"))
        status = notes_add(notes, error,
                           "%s:%zu: the file's masses are not used; a clump has its material's density, unless the "
                           "template gives mass:",
                           path, found->mass_line);
    input_close(&file);
    free(path);
    return loader->is_lone_file ? status : node_blame(name, status, error);
}

static prill_status take_mass(const node *entry, prill_template_def *def, prill_error *error) {
    const node *given = node_child(entry, "inertia");
    def->mass = node_number(node_child(entry, "mass"), 0);
    for (size_t k = 0; k < node_count(given); k++) {
        def->inertia[k] = node_number(given->children.items[k], 0);
        if (k < 3 && !(def->inertia[k] > 0))
            return NODE_FAIL(given, error, "no body has this inertia: the moments about x, y and z must be positive");
    }
    return PRILL_OK;
}

static prill_status add_template(const scene_loader *loader, const node *entry, member_list *found,
                                 triangle_array *triangles, prill_error *error) {
    const node *count = node_child(entry, "count");
    if (count && !node_child(entry, "mesh"))
        return NODE_FAIL(count, error, "count is how many spheres to fit inside a mesh, so it needs \"mesh\"");
    prill_template_def def = prill_default_template_def();
    TRY(take_mass(entry, &def, error));
    TRY(take_listed(node_child(entry, "spheres"), found, error));
    if (node_child(entry, "file"))
        TRY(take_file(loader, entry, found, error));
    if (node_child(entry, "mesh"))
        TRY(read_placed_mesh(loader, entry, triangles, error));
    const double scale = node_number(node_child(entry, "scale"), 1);
    for (prill_member *own = found->members.items; own < found->members.items + found->members.count; own++)
        *own = (prill_member){scale3(own->centre, scale), own->radius * scale};
    def.name = entry->key;
    def.members = found->members.items;
    def.member_count = (size_t)node_number(count, (double)found->members.count);
    def.triangles = triangles->items;
    def.triangle_count = triangles->count;
    return node_blame(entry, prill_world_add_template(loader->result->world, &def, NULL, error), error);
}

prill_status add_templates(const scene_loader *loader, prill_error *error) {
    const node *entries = node_child(loader->tree.root, "clumps");
    for (size_t i = 0; i < node_count(entries); i++) {
        const char *only = loader->request->shown_template;
        if (only && strcmp(only, entries->children.items[i]->key) != 0)
            continue;
        member_list found = {0};
        triangle_array triangles = {0};
        const prill_status status = add_template(loader, entries->children.items[i], &found, &triangles, error);
        free(found.members.items);
        free(triangles.items);
        TRY(status);
    }
    return PRILL_OK;
}

prill_status template_named_by(const prill_world *world, const node *name, uint32_t *index, prill_error *error) {
    const model *contents = world_model(world);
    name_list known = {0};
    for (*index = 0; *index < contents->templates.count; ++*index) {
        if (strcmp(contents->templates.items[*index].name, name->text) == 0)
            return PRILL_OK;
        name_list_add(&known, contents->templates.items[*index].name);
    }
    return NODE_FAIL(name, error, "\"clumps\" has no template \"%.60s\"; it has %s", name->text,
                     contents->templates.count ? known.text : "none");
}
