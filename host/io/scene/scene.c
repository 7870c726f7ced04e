#include "io/scene/scene.h"

#include "cohesion/table.h"
#include "io/formats/formats.h"
#include "io/formats/member_file.h"
#include "io/scene/keys.h"
#include "io/scene/loader.h"
#include "io/scene/view.h"
#include "io/text/spelling.h"
#include "laws/table.h"
#include "world/running/survey.h"
#include "world/world.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define BUILT_IN_EXTENSION "yaml"

// Adds the names of the built-in scenes to a message.
static void list_built_in_scenes(prill_error *error) {
    const char *separator = "; the built-in scenes are: ";
    for (const embedded_file *file = scene_files; error && file->name; file++) {
        if (strcmp(path_extension(file->name), BUILT_IN_EXTENSION) != 0)
            continue;
        const size_t used = strlen(error->message);
        snprintf(error->message + used, sizeof error->message - used, "%s%.*s", separator,
                 (int)strcspn(file->name, "."), file->name);
        separator = ", ";
    }
}

// A file comes before a built-in scene of the same name; a folder does not.
static prill_status open_source(scene_loader *loader, prill_error *error) {
    const char *source = loader->request->source, *text = loader->request->text;
    if (text) {
        loader->given_text = (embedded_file){source, text, strlen(text)};
        return input_open_embedded(&loader->source, &loader->given_text, error);
    }
    struct stat file;
    const bool is_file = !loader->request->is_built_in && stat(source, &file) == 0 && !S_ISDIR(file.st_mode);
    char name[64];
    snprintf(name, sizeof name, "%s." BUILT_IN_EXTENSION, source);
    const embedded_file *built_in = is_file ? NULL : embedded_find(scene_files, name);
    loader->is_built_in = built_in != NULL;
    if (built_in)
        return input_open_embedded(&loader->source, built_in, error);
    const prill_status status = input_open(&loader->source, source, error);
    if (status != PRILL_OK && !is_file && !strpbrk(source, "./"))
        list_built_in_scenes(error);
    return status;
}

// The word alone is not enough, since the title of a table may be "number of spheres: 100".
static bool has_key(const char *head, const char *key) {
    static const char padding[] = " \t\"'";
    for (const char *end = head, *start; (start = strstr(end, key));) {
        end = start + strlen(key);
        while (start > head && strchr(padding, start[-1]))
            start--;
        if ((start == head || strchr("\r\n{,", start[-1])) && end[strspn(end, padding)] == ':')
            return true;
    }
    return false;
}

// Whether the text has one of the keys that a scene needs, or starts as only YAML does.
static bool looks_like_scene(const char *head) {
    return has_key(head, "spheres") || has_key(head, "clumps") || strncmp(head, "prill:", strlen("prill:")) == 0;
}

static bool is_particle_file(const scene_loader *loader) {
    const char *extension = path_extension(loader->source.name);
    if (same_letters(extension, "yaml") || same_letters(extension, "yml") || same_letters(extension, "json"))
        return false;
    return format_by_extension(loader->source.name) || is_mesh_path(loader->source.name) ||
           !looks_like_scene(input_head(&loader->source));
}

// Makes the scene `spheres: [{file: SOURCE}]`. A mesh goes among the walls instead, and a molecule among the clumps.
static prill_status wrap_particle_file(scene_loader *loader, prill_error *error) {
    document *tree = &loader->tree;
    const node place = {.source = loader->source.name, .line = 1};
    node *list, *entry, *name;
    TRY(document_add(tree, NULL, NULL, NODE_MAP, "", &place, &tree->root, error));
    TRY(document_add(tree, tree->root, "spheres", NODE_LIST, "", &place, &list, error));
    const bool is_mesh = is_mesh_path(loader->source.name);
    const bool is_molecule = same_letters(path_extension(loader->source.name), MOLECULE_EXTENSION) &&
                             molecule_recognise(input_head(&loader->source));
    if (is_molecule)
        TRY(document_add(tree, tree->root, "clumps", NODE_MAP, "", &place, &list, error));
    if (is_mesh)
        TRY(document_add(tree, tree->root, "walls", NODE_LIST, "", &place, &list, error));
    TRY(document_add(tree, list, is_molecule ? "molecule" : NULL, NODE_MAP, "", &place, &entry, error));
    return document_add(tree, entry, is_mesh ? "mesh" : "file", NODE_SCALAR, loader->source.name, &place, &name, error);
}

static prill_status read_document(scene_loader *loader, prill_error *error) {
    loader->is_lone_file = !loader->request->text && is_particle_file(loader);
    if (loader->is_lone_file)
        TRY(wrap_particle_file(loader, error));
    else
        TRY(document_read(&loader->tree, &loader->source, error));
    // A view of the scene's spheres would miss the template.
    if (loader->request->shown_template && !has_only_templates(loader->tree.root))
        node_remove(loader->tree.root, node_child(loader->tree.root, "view"));
    for (size_t i = 0; i < loader->request->setting_count; i++)
        TRY(document_set(&loader->tree, loader->request->settings[i], error));
    TRY(check_end_setting(loader->tree.root, error));
    loader->dimensions = node_number(node_child(loader->tree.root, "dimensions"), 3) == 2 ? 2 : 3;
    return schema_check(loader->tree.root, &scene_type, "a scene", loader->dimensions, error);
}

static prill_status create_world(scene_loader *loader, prill_error *error) {
    const node *root = loader->tree.root, *domain = node_child(root, "domain"), *gravity = node_child(root, "gravity");
    prill_world_def def = loader->request->world;
    def.dimensions = loader->dimensions;
    def.solver = (prill_solver)node_word(node_child(root, "solver"), solver_words,
                                         has_only_templates(root) ? PRILL_SOLVER_FORCE : PRILL_SOLVER_IMPULSE);
    def.law = (prill_law)node_word(node_child(node_child(root, "contact"), "law"), law_words, PRILL_LAW_HERTZ);
    const node *cohesion = node_child(node_child(root, "contact"), "cohesion");
    def.cohesion = (prill_cohesion)node_word(cohesion, cohesion_words, PRILL_COHESION_NONE);
    if (cohesion)
        TRY(node_blame(cohesion, check_cohesion(def.solver, def.law, def.cohesion, error), error));
    def.dt = node_number(node_child(root, "dt"), 0);
    def.seed = (uint64_t)node_number(node_child(root, "seed"), 1);
    if (domain)
        TRY(take_domain(loader, domain, &def.domain, error));
    def.tilt = domain_tilt(loader);
    const prill_status status = prill_world_create(&def, &loader->result->world, error);
    TRY(domain ? node_blame(domain, status, error) : status);
    world_model_to_load(loader->result->world)->ranks = loader->request->ranks;
    if (gravity)
        TRY(node_blame(gravity, prill_world_set_gravity(loader->result->world, node_vector(gravity, zero3()), error),
                       error));
    TRY(deform_domain(loader, error));
    TRY(add_materials(loader, error));
    return material_named_by(loader, node_child(domain, "material"), &def.domain.material, error);
}

// All but the position and the radius.
static prill_status take_properties(const scene_loader *loader, const node *entry, prill_sphere *sphere,
                                    prill_error *error) {
    TRY(refuse_keys_of_clumps(entry, error));
    sphere->velocity = node_vector(node_child(entry, "velocity"), zero3());
    sphere->spin = node_vector(node_child(entry, "spin"), zero3());
    sphere->acceleration = node_vector(node_child(entry, "acceleration"), zero3());
    sphere->mass = node_number(node_child(entry, "mass"), 0);
    sphere->fixed = node_flag(node_child(entry, "fixed"), false);
    return material_named_by(loader, node_child(entry, "material"), &sphere->material, error);
}

static prill_status add_single(const scene_loader *loader, const node *entry, prill_error *error) {
    prill_sphere sphere = {.position = node_vector(node_child(entry, "position"), zero3()),
                           .radius = node_number(node_child(entry, "radius"), 0)};
    TRY(take_properties(loader, entry, &sphere, error));
    if (node_child(entry, "clump"))
        return add_single_clump(loader, entry, sphere, error);
    TRY(node_blame(entry, prill_world_add_spheres(loader->result->world, &sphere, 1, error), error));
    return take_temperature(loader, entry, NULL, 1, error);
}

static prill_status add_many(const scene_loader *loader, const node *entry, prill_error *error) {
    prill_sphere prototype = {0};
    TRY(take_properties(loader, entry, &prototype, error));
    return add_source(loader, entry, prototype, error);
}

static prill_status add_spheres(scene_loader *loader, const node *entries, prill_error *error) {
    for (size_t i = 0, files = 0; i < node_count(entries); i++) {
        const node *entry = entries->children.items[i];
        if (node_child(entry, "file"))
            TRY(add_sphere_file(loader, entry, &loader->files.items[files++], error));
        else if (node_child(entry, "fill") || node_child(entry, "emit"))
            TRY(add_many(loader, entry, error));
        else
            TRY(add_single(loader, entry, error));
        model *contents = world_model_to_load(loader->result->world);
        if (node_child(entry, "emit"))
            contents->emitters.items[contents->emitters.count - 1].entry = (uint32_t)i + 1;
    }
    return PRILL_OK;
}

static prill_status load(scene_loader *loader, prill_error *error) {
    TRY(open_source(loader, error));
    if (!loader->request->text && is_checkpoint_source(loader))
        return load_resumed(loader, error);
    TRY(read_document(loader, error));
    if (is_template_display(loader))
        return load_template_display(loader, error);
    const node *root = loader->tree.root, *spheres = node_child(root, "spheres"), *walls = node_child(root, "walls");
    loader->result->steps = node_number(node_child(root, "steps"), NAN);
    loader->result->time = node_number(node_child(root, "time"), NAN);
    take_output(node_child(root, "output"), &loader->result->output);
    TRY(take_view(loader, error));
    for (size_t i = 0; i < node_count(spheres); i++)
        if (node_child(spheres->children.items[i], "file"))
            TRY(read_sphere_file(loader, spheres->children.items[i], error));
    TRY(create_world(loader, error));
    for (size_t i = 0; i < node_count(walls); i++)
        TRY(add_wall(loader, walls->children.items[i], error));
    TRY(add_rules(loader, error));
    TRY(add_fluid(loader, error));
    TRY(add_templates(loader, error));
    TRY(add_spheres(loader, spheres, error));
    TRY(add_probes(loader, error)); // they may name the materials of files
    TRY(add_bonds(loader, error));
    TRY(check_mesh_units(loader, walls, error));
    TRY(finish_heat(loader, error));
    TRY(check_law(loader, error));
    TRY(settle_view(loader, error));
    TRY(note_idle_options(loader, error));
    return node_child(root, "stages") ? add_stages(loader, error) : note_idle_values(loader, error);
}

prill_status scene_load(const scene_request *request, scene *loaded, prill_error *error) {
    *loaded = (scene){0};
    scene_loader loader = {.request = request, .result = loaded};
    const prill_status status = load(&loader, error);
    for (size_t i = 0; i < loader.files.count; i++) {
        particles_release(&loader.files.items[i].set);
        free(loader.files.items[i].path);
    }
    free(loader.files.items);
    document_release(&loader.tree);
    input_close(&loader.source);
    return status;
}
