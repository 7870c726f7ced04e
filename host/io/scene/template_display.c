// A scene's templates, to be looked at: their members as fixed spheres, and their meshes as walls.
#include "io/scene/loader.h"
#include "io/scene/view.h"
#include "world/world.h"

#include <stdlib.h>

#define GAP 0.1 // between two in the row, in widths of each

bool is_template_display(const scene_loader *loader) {
    const node *root = loader->tree.root;
    return loader->request->shown_template ||
           (loader->request->is_viewed && has_only_templates(root) && !node_count(node_child(root, "walls")));
}

static prill_status show_members(prill_world *display, const model *contents, const clump_template *shape, real3 shift,
                                 prill_error *error) {
    prill_sphere *spheres;
    TRY(ALLOCATE(spheres, shape->member_count, error));
    for (size_t i = 0; i < shape->member_count; i++) {
        const prill_member *own = &contents->members.items[shape->first_member + i];
        spheres[i] = (prill_sphere){.position = add3(own->centre, shift), .radius = own->radius, .fixed = true};
    }
    const prill_status status = prill_world_add_spheres(display, spheres, shape->member_count, error);
    free(spheres);
    return status;
}

static prill_status show_mesh(prill_world *display, const model *contents, const clump_template *shape, real3 shift,
                              prill_error *error) {
    prill_triangle *triangles;
    TRY(ALLOCATE(triangles, shape->triangle_count, error));
    for (size_t k = 0; k < 3 * shape->triangle_count; k++)
        triangles[k / 3].corners[k % 3] = add3(contents->template_corners.items[shape->first_corner + k], shift);
    prill_wall_def def = prill_default_wall_def();
    def.name = shape->name;
    def.shape = PRILL_SHAPE_MESH;
    def.triangles = triangles;
    def.triangle_count = shape->triangle_count;
    const prill_status status = prill_world_add_wall(display, &def, error);
    free(triangles);
    return status;
}

static box3 bounds_of_template(const model *contents, const clump_template *shape) {
    box3 bounds = {shape->centre, shape->centre};
    for (size_t i = 0; i < shape->member_count; i++) {
        const prill_member *own = &contents->members.items[shape->first_member + i];
        const box3 ball = widened((box3){own->centre, own->centre}, own->radius);
        bounds = including(including(bounds, ball.low), ball.high);
    }
    for (size_t k = 0; k < 3 * shape->triangle_count; k++)
        bounds = including(bounds, contents->template_corners.items[shape->first_corner + k]);
    return bounds;
}

// The first stays where it was given, and the others follow it along x.
static prill_status show_in_row(prill_world *display, const model *contents, prill_error *error) {
    real3 end = zero3();
    for (size_t t = 0; t < contents->templates.count; t++) {
        const clump_template *shape = &contents->templates.items[t];
        const box3 bounds = bounds_of_template(contents, shape);
        const real3 middle = box_middle(bounds), half = make3((0.5 + GAP) * (bounds.high.x - bounds.low.x), 0, 0);
        const real3 shift = t ? subtract3(add3(end, half), middle) : zero3();
        end = add3(add3(middle, shift), half);
        TRY(show_members(display, contents, shape, shift, error));
        if (shape->triangle_count)
            TRY(show_mesh(display, contents, shape, shift, error));
    }
    return PRILL_OK;
}

static prill_status check_shown_name(const scene_loader *loader, prill_error *error) {
    const node *entries = node_child(loader->tree.root, "clumps");
    const char *name = loader->request->shown_template;
    if (!name || node_child(entries, name))
        return PRILL_OK;
    name_list known = {0};
    for (size_t i = 0; i < node_count(entries); i++)
        name_list_add(&known, entries->children.items[i]->key);
    return FAIL(error, PRILL_BAD_INPUT, "%s has no template \"%.60s\"; it has %s", loader->source.name, name,
                node_count(entries) ? known.text : "none");
}

prill_status load_template_display(scene_loader *loader, prill_error *error) {
    scene *result = loader->result;
    TRY(check_shown_name(loader, error));
    TRY(take_view(loader, error));
    result->steps = result->time = NAN;
    result->view->is_paused = true;
    prill_world_def def = loader->request->world;
    def.solver = PRILL_SOLVER_FORCE;
    TRY(prill_world_create(&def, &result->world, error));
    TRY(add_templates(loader, error));
    prill_world *source = result->world;
    result->world = NULL;
    def = loader->request->world;
    def.dt = 1; // nothing moves, so any step will do
    prill_status status = prill_world_create(&def, &result->world, error);
    if (status == PRILL_OK)
        status = show_in_row(result->world, world_model(source), error);
    prill_world_destroy(source);
    TRY(status);
    return settle_view(loader, error);
}
