// What the stages of loading a scene share.
#ifndef PRILL_IO_SCENE_LOADER_H
#define PRILL_IO_SCENE_LOADER_H

#include "io/formats/mesh_file.h"
#include "io/particles/particles.h"
#include "io/scene/scene.h"
#include "io/text/schema.h"

#include <float.h>

// A `file` entry of the scene, once it has been read.
typedef struct sphere_file {
    char *path;
    particle_set set;
    real3 copies; // along each axis
} sphere_file;

typedef struct scene_loader {
    const scene_request *request;
    scene *result;
    embedded_file given_text;
    input source;
    bool is_built_in, is_lone_file;
    document tree;
    uint32_t dimensions;
    ARRAY(sphere_file) files; // in the order of their entries
} scene_loader;

extern const embedded_file scene_files[];

// domain.c, before the world is made
prill_status take_domain(const scene_loader *loader, const node *given, prill_domain *domain, prill_error *error);
real3 domain_tilt(const scene_loader *loader);
prill_status deform_domain(const scene_loader *loader, prill_error *error); // before anything is in it

// materials.c
prill_status add_materials(scene_loader *loader, prill_error *error);
bool find_material(const prill_world *world, const char *name, uint32_t *index);
prill_status material_called(const prill_world *world, const char *name, const node *place, uint32_t *index,
                             prill_error *error);            // blames `place` if there is none
double node_coefficient(const node *given, double fallback); // a number, or rigid or infinite
prill_status material_named_by(const scene_loader *loader, const node *name, uint32_t *index,
                               prill_error *error); // leaves `index` as it is if `name` is null
prill_status add_plain_material(const scene_loader *loader, const char *name, uint32_t *index, prill_error *error);
prill_status check_law(const scene_loader *loader, prill_error *error); // once the spheres and walls are there

// clump_entries.c. `whole` has all that a clump's entry shares with a sphere's.
prill_status refuse_keys_of_clumps(const node *entry, prill_error *error); // unless it names one
prill_status add_single_clump(const scene_loader *loader, const node *entry, prill_sphere whole, prill_error *error);

// effects.c, once all is loaded. These warn of values that change nothing.
prill_status note_idle_values(const scene_loader *loader, prill_error *error);
prill_status note_idle_options(const scene_loader *loader, prill_error *error); // those for particle files

// bonds.c, once the spheres are there
prill_status add_bonds(const scene_loader *loader, prill_error *error);

// fluid.c
prill_status add_fluid(const scene_loader *loader, prill_error *error);

// heat.c. The first follows the adding of an entry's spheres, which are `added` unless the world chose their ids. The
// second comes once all spheres and walls are there, and refuses what their heat lacks.
prill_status take_temperature(const scene_loader *loader, const node *entry, const prill_sphere *added, size_t count,
                              prill_error *error);
prill_status finish_heat(const scene_loader *loader, prill_error *error);

// probes.c
prill_status add_probes(const scene_loader *loader, prill_error *error);

// rules.c. In the model, the forces follow the rules.
prill_status add_rules(const scene_loader *loader, prill_error *error);

// sources.c. A fill or an emitter, of spheres like the prototype.
prill_status add_source(const scene_loader *loader, const node *entry, prill_sphere prototype, prill_error *error);

// template_display.c, once the document is read. The display takes the place of the scene.
bool is_template_display(const scene_loader *loader);
prill_status load_template_display(scene_loader *loader, prill_error *error);

// templates.c, before the spheres
static inline bool has_only_templates(const node *root) {
    return node_count(node_child(root, "clumps")) && !node_count(node_child(root, "spheres"));
}
prill_status add_templates(const scene_loader *loader, prill_error *error);
prill_status template_named_by(const prill_world *world, const node *name, uint32_t *index, prill_error *error);

// walls.c. A wall with `present: false` is there for a span that holds neither time 0 nor any step.
#define NEVER_FROM DBL_MIN
#define NEVER_UNTIL (2 * DBL_MIN)
static inline prill_status check_present(const node *entry, prill_error *error) {
    const node *present = node_child(entry, "present");
    if (present && (node_child(entry, "from") || node_child(entry, "until")))
        return NODE_FAIL(present, error, "give a wall \"present\", or \"from\" and \"until\", not both");
    return PRILL_OK;
}
prill_status add_wall(const scene_loader *loader, const node *entry, prill_error *error);
prill_status node_direction(const node *given, real3 *unit, prill_error *error); // z, if `given` is null
double spin_of_rpm(double rpm);
prill_status check_mesh_units(const scene_loader *loader, const node *entries, prill_error *error); // after the spheres

// The `mesh` of an entry, after its `scale`, `rotate` and `translate`. Free the array whether or not this succeeds.
prill_status read_placed_mesh(const scene_loader *loader, const node *entry, triangle_array *triangles,
                              prill_error *error);

// stages/loading.c. The first is for a document that has yet to be checked. The second comes last, in place of
// note_idle_values, and notes only what is idle in every stage.
prill_status check_end_setting(const node *root, prill_error *error);
prill_status add_stages(scene_loader *loader, prill_error *error);

// output.c. `given` may be null, and what it leaves out stays as it is.
void take_output(const node *given, output_plan *plan);

// resumed.c, once the source is open
bool is_checkpoint_source(const scene_loader *loader);
prill_status load_resumed(scene_loader *loader, prill_error *error);

// history.c, just after a checkpoint's spheres have been added
prill_status add_history(const scene_loader *loader, const node *entry, const sphere_file *file,
                         const prill_sphere *added, size_t total, prill_error *error);

// view.c
prill_status adjust_view(const node *given, struct view_settings *view, prill_error *error); // as take_output does
prill_status take_view(scene_loader *loader, prill_error *error);

// sphere_file.c. Files are read before the world is made, because the first may give it its box.
prill_status read_sphere_file(scene_loader *loader, const node *entry, prill_error *error);
prill_status add_sphere_file(scene_loader *loader, const node *entry, const sphere_file *file, prill_error *error);
prill_status resolve_path(const scene_loader *loader, const node *name, char **path, prill_error *error);
real3 tiled_box_max(const sphere_file *file);

#endif
