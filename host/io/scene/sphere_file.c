// A scene's `file` entries: reading them, giving their types materials, and tiling them.
#include "io/formats/sphere_csv.h"
#include "io/formats/trajectory.h"
#include "io/scene/file_clumps.h"
#include "io/scene/view.h"
#include "io/text/number.h"
#include "model/cell.h"
#include "model/ranks/homes.h"
#include "prill/column.h"
#include "world/world.h"

#include <stdlib.h>
#include <string.h>

enum { SPHERES_AT_ONCE = 1 << 16 }; // that a distributed world is given

// What a scene makes of one of a file's types.
typedef struct type_role {
    uint32_t material;
    bool fixed;
} type_role;

prill_status resolve_path(const scene_loader *loader, const node *name, char **path, prill_error *error) {
    return path_beside(loader->is_lone_file ? "" : loader->source.name, name->text, path, error);
}

// The entry's `columns`, as --columns would give them. Free the text whether or not this succeeds.
static prill_status write_choices(const node *columns, char **text, prill_error *error) {
    size_t bytes;
    FILE *stream = open_memstream(text, &bytes);
    for (size_t i = 0; stream && i < node_count(columns); i++) {
        const node *each = columns->children.items[i];
        fputs(i ? ",\"" : "\"", stream);
        csv_write_escaped(stream, each->key ? each->key : "");
        fputs(each->key ? "=" : "", stream);
        csv_write_escaped(stream, each->text);
        fputc('"', stream);
    }
    return stream && fclose(stream) == 0 ? PRILL_OK : FAIL(error, PRILL_SYSTEM_FAILURE, "out of memory");
}

static prill_status read_particles(scene_loader *loader, const node *entry, input *text, particle_set *set,
                                   prill_error *error) {
    const node *named = node_child(entry, "format");
    const particle_format *format;
    const prill_status status = format_for_reading(node_text(named, loader->request->format), text, &format, error);
    TRY(named ? node_blame(named, status, error) : status);
    set->name = text->name;
    set->extra.wanted = extra_column_for(loader->result->view);
    set->given_radius = node_number(node_child(entry, "radius"), loader->request->radius);
    const node *frame = node_child(entry, "frame");
    int64_t index;
    const prill_status parsed = frame_index_parse(node_text(frame, loader->request->frame), &index, error);
    TRY(frame ? node_blame(frame, parsed, error) : parsed);
    const node *columns = node_child(entry, "columns");
    char *choices = NULL;
    prill_status read = columns ? write_choices(columns, &choices, error) : PRILL_OK;
    set->given_columns = columns ? choices : loader->request->columns;
    if (read == PRILL_OK)
        read = trajectory_read(text, format, index, set, &loader->result->notes, error);
    set->given_columns = NULL;
    free(choices);
    return read;
}

static prill_status open_and_read(scene_loader *loader, const node *entry, sphere_file *file, prill_error *error) {
    if (loader->is_lone_file && loader->files.count == 1)
        return read_particles(loader, entry, &loader->source, &file->set, error);
    const embedded_file *embedded = loader->is_built_in ? embedded_find(scene_files, file->path) : NULL;
    input text;
    prill_status status = embedded ? input_open_embedded(&text, embedded, error) : input_open(&text, file->path, error);
    if (node_blame(node_child(entry, "file"), status, error) == PRILL_OK)
        status = read_particles(loader, entry, &text, &file->set, error);
    input_close(&text);
    return status;
}

static prill_status take_box(const scene_loader *loader, const node *box, particle_set *set, prill_error *error) {
    if (!box)
        return PRILL_OK;
    set->has_box = true;
    set->tilt = zero3();
    set->box_min = node_vector(node_child(box, "min"), zero3());
    set->box_max = node_vector(node_child(box, "max"), zero3());
    for (int axis = 0; axis < (int)loader->dimensions; axis++)
        if (along(set->box_min, axis) >= along(set->box_max, axis))
            return NODE_FAIL(box, error, "the box's max must be above its min along %c", 'x' + axis);
    return PRILL_OK;
}

static prill_status take_tiling(const scene_loader *loader, const node *replicate, sphere_file *file,
                                prill_error *error) {
    file->copies = node_vector(replicate, make3(1, 1, 1));
    file->copies.z = greatest(file->copies.z, 1);
    if (!replicate)
        return PRILL_OK;
    if (!file->set.has_box)
        return NODE_FAIL(replicate, error, "%s has no box to replicate; give one with box: {min, max}", file->path);
    if (loader->dimensions == 2 && file->copies.z > 1)
        return NODE_FAIL(replicate, error, "in two dimensions there can be only one copy along z");
    const double tiles = file->copies.x * file->copies.y * file->copies.z;
    const uint32_t most = most_spheres(loader->request->ranks);
    if (tiles * greatest((double)file->set.particles.count, 1) > most)
        return NODE_FAIL(replicate, error, "that makes more than the %u spheres that a world can hold", most);
    return PRILL_OK;
}

prill_status read_sphere_file(scene_loader *loader, const node *entry, prill_error *error) {
    TRY(ARRAY_PUSH(loader->files, (sphere_file){0}, error));
    sphere_file *file = &loader->files.items[loader->files.count - 1];
    TRY(resolve_path(loader, node_child(entry, "file"), &file->path, error));
    TRY(open_and_read(loader, entry, file, error));
    TRY(particles_note_oddities(&file->set, &loader->result->notes, error));
    TRY(take_box(loader, node_child(entry, "box"), &file->set, error));
    particles_scale(&file->set, node_number(node_child(entry, "scale"), 1));
    return take_tiling(loader, node_child(entry, "replicate"), file, error);
}

real3 tiled_box_max(const sphere_file *file) {
    const real3 size = subtract3(file->set.box_max, file->set.box_min);
    return add3(file->set.box_max, product3(subtract3(file->copies, make3(1, 1, 1)), size));
}

static size_t first_line_of_type(const particle_set *set, uint32_t type) {
    size_t line = SIZE_MAX;
    for (size_t i = 0; i < set->particles.count; i++)
        if (set->particles.items[i].sphere.material == type && set->particles.items[i].line < line)
            line = set->particles.items[i].line;
    return line;
}

// A scene with no materials keeps the file's names. In one that has some, a name that it lacks is an error, unless it
// may be no more than a chemical element or the number of a type.
static prill_status material_from_file(const scene_loader *loader, const particle_set *set, uint32_t type,
                                       uint32_t *index, prill_error *error) {
    const node name = {
        .text = set->types.items[type].material, .source = set->name, .line = first_line_of_type(set, type)};
    const bool has_materials = node_count(node_child(loader->tree.root, "materials"));
    double number;
    if (has_materials && set->needs_materials && !number_parse(name.text, &number))
        return material_named_by(loader, &name, index, error);
    if (has_materials)
        return notes_add(&loader->result->notes, error,
                         "%s:%zu: the scene has no material \"%s\", so its first is used; types: can name another",
                         name.source, name.line, name.text);
    TRY(node_blame(&name, add_plain_material(loader, name.text, index, error), error));
    if (loader->is_lone_file)
        return PRILL_OK;
    return notes_add(&loader->result->notes, error, "%s:%zu: the scene has no materials, so \"%s\" has default values",
                     name.source, name.line, name.text);
}

// `role` comes in as the entry's own.
static prill_status cast_type(const scene_loader *loader, const node *entry, const particle_set *set, uint32_t type,
                              type_role *role, prill_error *error) {
    const particle_type *kind = &set->types.items[type];
    const char *name = kind->material ? kind->material : kind->label;
    const node *fixed_types = node_child(entry, "fixed_types"), *types = node_child(entry, "types");
    const node *mapped = node_child(types, node_child(types, kind->label) ? kind->label : name);
    for (size_t i = 0; i < node_count(fixed_types); i++)
        role->fixed |= type_is_called(kind, fixed_types->children.items[i]->text);
    if (mapped)
        return material_named_by(loader, mapped, &role->material, error);
    if (find_material(loader->result->world, name, &role->material) || !kind->material ||
        strcmp(name, "default") == 0 || node_child(entry, "material"))
        return PRILL_OK;
    return material_from_file(loader, set, type, &role->material, error);
}

// `mentions` is a map with types as its keys, or a list of them.
static prill_status note_absent_types(const scene_loader *loader, const node *mentions, const particle_set *set,
                                      prill_error *error) {
    for (size_t i = 0; i < node_count(mentions); i++) {
        const node *mention = mentions->children.items[i];
        const char *name = mention->key ? mention->key : mention->text;
        uint32_t type = 0, unused;
        TRY(material_named_by(loader, mention->key ? mention : NULL, &unused, error));
        while (type < set->types.count && !type_is_called(&set->types.items[type], name))
            type++;
        if (type == set->types.count)
            TRY(notes_add(&loader->result->notes, error, "%s has no sphere of the type \"%s\", which %s names",
                          set->name, name, mentions->key));
    }
    return PRILL_OK;
}

// What holds for the whole of a file.
typedef struct casting {
    type_role roles[MAX_TYPES], plain;
    bool has_id_zero;
} casting;

static prill_status cast_types(const scene_loader *loader, const node *entry, const particle_set *set, casting *cast,
                               prill_error *error) {
    cast->has_id_zero = set->particles.count && set->particles.items->sphere.id == 0;
    cast->plain = (type_role){.fixed = node_flag(node_child(entry, "fixed"), false)};
    TRY(material_named_by(loader, node_child(entry, "material"), &cast->plain.material, error));
    for (uint32_t type = 0; type < set->types.count; type++) {
        cast->roles[type] = cast->plain;
        TRY(cast_type(loader, entry, set, type, &cast->roles[type], error));
    }
    return PRILL_OK;
}

// Makes the first tile, with the file's own ids.
static prill_status cast_spheres(const scene_loader *loader, const node *entry, const particle_set *set,
                                 const casting *cast, prill_sphere *spheres, prill_error *error) {
    for (size_t i = 0; i < set->particles.count; i++) {
        const particle *read = &set->particles.items[i];
        const type_role *role = read->sphere.material == NO_TYPE ? &cast->plain : &cast->roles[read->sphere.material];
        spheres[i] = read->sphere;
        spheres[i].material = role->material;
        spheres[i].fixed = role->fixed || (read->sphere.fixed && !node_child(entry, "fixed"));
        const char *fault = sphere_fault(&spheres[i], loader->dimensions);
        if (fault)
            return FAIL_AT(set->name, read->line, error, "%s", fault);
    }
    return PRILL_OK;
}

static size_t count_tiles(const sphere_file *file) {
    return (size_t)(file->copies.x * file->copies.y * file->copies.z);
}

// The tiles that are added at once.
typedef struct tile_group {
    const prill_sphere *original; // the first tile of all, with the file's own ids
    prill_sphere *spheres;
    size_t first, count; // in spheres, among those of all the tiles
    bool has_id_zero;
} tile_group;

// Each tile's ids follow those of the tile before.
static prill_status number_spheres(const scene_loader *loader, const node *entry, const sphere_file *file,
                                   tile_group group, prill_error *error) {
    const particle_set *set = &file->set;
    const size_t count = set->particles.count;
    const bool keeps_ids = set->has_ids && !node_flag(node_child(entry, "renumber"), false);
    const uint32_t raised = keeps_ids && group.has_id_zero;
    const uint64_t stride = (uint64_t)group.original[count - 1].id + raised;
    if (keeps_ids && stride * count_tiles(file) > PRILL_MAX_ID)
        return NODE_FAIL(entry, error, "ids would pass %u; add renumber: true", PRILL_MAX_ID);
    for (size_t i = 0; i < group.count; i++)
        group.spheres[i].id =
            keeps_ids ? (uint32_t)(group.spheres[i].id + raised + (group.first + i) / count * stride) : 0;
    if (raised && !group.first && group.original->id == 0)
        return notes_add(&loader->result->notes, error, "%s: ids count from 1, so each is raised by one", set->name);
    return PRILL_OK;
}

// In a domain that deforms, a copy moves with the flow where it lies.
static void copy_tiles(const model *contents, const sphere_file *file, tile_group group) {
    const size_t count = file->set.particles.count, across = (size_t)file->copies.x, deep = (size_t)file->copies.y;
    const triangular edges = {subtract3(file->set.box_max, file->set.box_min), file->set.tilt};
    const triangular gradient = model_velocity_gradient(contents);
    for (size_t i = 0; i < group.count; i++) {
        const size_t tile = (group.first + i) / count, x = tile % across, y = tile / across % deep,
                     z = tile / across / deep;
        const real3 shift = times_vector(edges, make3((double)x, (double)y, (double)z));
        prill_sphere *own = &group.spheres[i];
        *own = group.original[i % count];
        if (tile)
            own->position = add3(own->position, shift);
        if (tile && model_deforms(contents))
            own->velocity = add3(own->velocity, times_vector(gradient, shift));
    }
}

static prill_status check_ids_are_new(const scene_loader *loader, const particle_set *set, const prill_sphere *spheres,
                                      size_t total, prill_error *error) {
    for (size_t i = 0; i < total; i++) {
        if (model_find_sphere(world_model(loader->result->world), spheres[i].id))
            return FAIL_AT(set->name, set->particles.items[i % set->particles.count].line, error,
                           "duplicate id %u, which an earlier entry of the scene has used; put this file first, or "
                           "add renumber: true to its entry",
                           spheres[i].id);
    }
    return PRILL_OK;
}

// Where the world chose the ids, they are its greatest. `ids` and `own` have room for one tile.
static prill_status give_column(prill_world *world, const particle_set *set, table_row row, tile_group group,
                                const double *values, uint32_t *ids, double *own, prill_error *error) {
    const size_t count = set->particles.count, width = width_of_row(row);
    for (size_t first = 0; first < group.count; first += count) {
        size_t kept = 0;
        for (size_t i = first; i < first + count; i++) {
            ids[kept] =
                group.spheres[i].id ? group.spheres[i].id : world->greatest_id + 1 - (uint32_t)(group.count - i);
            memcpy(own + kept * width, values + (i - first) * width, width * sizeof *own);
            kept += is_at_home(world_model(world)->ranks, ids[kept]);
        }
        TRY(prill_world_set_column(world, column_table[row].name, ids, kept, own, error));
    }
    return PRILL_OK;
}

static prill_status give_optional_columns(prill_world *world, const particle_set *set, tile_group group,
                                          prill_error *error) {
    if (!(set->columns & OPTIONAL_BITS))
        return PRILL_OK;
    uint32_t *ids;
    double *own;
    TRY(ALLOCATE(ids, set->particles.count, error));
    prill_status status = ALLOCATE(own, WIDEST_COLUMN * set->particles.count, error);
    for (table_row row = FIRST_OPTIONAL_ROW; status == PRILL_OK && row < TABLE_ROWS; row++) {
        double *values = NULL;
        if (row != ROW_clump)
            status = particles_optional(set, row - FIRST_OPTIONAL_ROW, &values, error);
        if (status == PRILL_OK && values)
            status = give_column(world, set, row, group, values, ids, own, error);
        free(values);
    }
    free(ids);
    free(own);
    return status;
}

static prill_status add_group(scene_loader *loader, const node *entry, const sphere_file *file, tile_group group,
                              file_clump_array *clumps, prill_error *error) {
    prill_world *world = loader->result->world;
    copy_tiles(world_model(world), file, group);
    TRY(number_spheres(loader, entry, file, group, error));
    TRY(check_ids_are_new(loader, &file->set, group.spheres, group.count, error));
    TRY(node_blame(entry, prill_world_add_spheres(world, group.spheres, group.count, error), error));
    TRY(join_file_clumps(loader, entry, file, group.spheres, group.count, clumps, error));
    TRY(node_blame(entry, give_optional_columns(world, &file->set, group, error), error));
    TRY(take_temperature(loader, entry, group.spheres, group.count, error));
    TRY(carry_column(loader, &file->set, group.spheres, group.count, error));
    return file->set.is_checkpoint ? add_history(loader, entry, file, group.spheres, group.count, error) : PRILL_OK;
}

// A distributed world takes a few tiles at a time, so that no rank has them all. A checkpoint's contacts join its
// tiles.
static prill_status add_tiles(scene_loader *loader, const node *entry, const sphere_file *file, const casting *cast,
                              prill_sphere *original, file_clump_array *clumps, prill_error *error) {
    const size_t count = file->set.particles.count, total = count * count_tiles(file);
    TRY(cast_spheres(loader, entry, &file->set, cast, original, error));
    TRY(find_file_clumps(loader, file, original, clumps, error));
    const size_t most = loader->request->ranks && !file->set.is_checkpoint ? round_up(SPHERES_AT_ONCE, count) : total;
    tile_group group = {.original = original, .has_id_zero = cast->has_id_zero};
    prill_status status = ALLOCATE(group.spheres, most, error);
    for (; status == PRILL_OK && group.first < total; group.first += most) {
        group.count = total - group.first < most ? total - group.first : most;
        status = add_group(loader, entry, file, group, clumps, error);
    }
    free(group.spheres);
    return status;
}

// Spheres that touched across a tilted box's faces would overlap, or part, across an upright one's.
static prill_status note_lost_tilt(const scene_loader *loader, const sphere_file *file, prill_error *error) {
    const model *contents = world_model(loader->result->world);
    if (length3(file->set.tilt) == 0 || length3(model_period(contents)) == 0 || length3(domain_tilt(loader)) > 0)
        return PRILL_OK;
    return notes_add(&loader->result->notes, error,
                     "%s: the box is tilted, and the periodic domain is not; with no min, max or tilt of its own, a "
                     "domain takes the first file's",
                     file->set.name);
}

// So that a rank makes no further copies of the whole of a large file. Tiles, contacts and clumps need it in one.
static size_t spheres_in_a_part(const scene_loader *loader, const sphere_file *file) {
    const bool has_parts = loader->request->ranks && count_tiles(file) == 1 && !file->set.is_checkpoint &&
                           !(file->set.columns & bits_of_quantity(optional_quantity(OPTIONAL_clump)));
    return has_parts ? SPHERES_AT_ONCE : file->set.particles.count;
}

prill_status add_sphere_file(scene_loader *loader, const node *entry, const sphere_file *file, prill_error *error) {
    TRY(note_lost_tilt(loader, file, error));
    TRY(note_absent_types(loader, node_child(entry, "types"), &file->set, error));
    TRY(note_absent_types(loader, node_child(entry, "fixed_types"), &file->set, error));
    casting cast;
    TRY(cast_types(loader, entry, &file->set, &cast, error));
    const size_t count = file->set.particles.count, most = spheres_in_a_part(loader, file);
    prill_sphere *spheres;
    TRY(ALLOCATE(spheres, most, error));
    file_clump_array clumps = {0};
    prill_status status = PRILL_OK;
    for (size_t first = 0; status == PRILL_OK && first < count; first += most) {
        sphere_file part = *file;
        part.set.particles.items += first;
        part.set.particles.count = count - first < most ? count - first : most;
        status = add_tiles(loader, entry, &part, &cast, spheres, &clumps, error);
    }
    free(clumps.items);
    free(spheres);
    return status;
}
