#include "support/parsers.h"

#include "bench/page.h"
#include "bench/tables.h"
#include "cli/bench_json.h"
#include "io/formats/member_file.h"
#include "io/formats/mesh_file.h"
#include "io/formats/pair_csv.h"
#include "io/formats/trajectory.h"
#include "io/formats/vtk/pvd.h"
#include "io/particles/set_frame.h"
#include "io/scene/scene.h"

#include <stdlib.h>
#include <string.h>

#define SETTING_MARK "#set "

typedef prill_status parser(input *file, note_list *notes, FILE *sink, prill_error *error);

static prill_status use_particles(input *file, note_list *notes, FILE *sink, prill_error *error) {
    static set_frame made;
    const particle_format *format = format_by_extension(file->name);
    particle_set set = {.name = file->name, .given_radius = strstr(input_head(file), "no radii") ? 0.5 : 0};
    prill_status status = trajectory_read(file, format, -1, &set, notes, error);
    if (status == PRILL_OK && (status = set_frame_make(&made, &set, DEFAULT_DENSITY, error)) == PRILL_OK &&
        format->write)
        format->write(sink, &made.frame);
    set_frame_release(&made);
    particles_release(&set);
    return status;
}

// The note is read by way of the packing that it lies beside.
static prill_status use_note(input *note, note_list *notes, FILE *sink, prill_error *error) {
    char path[1024];
    snprintf(path, sizeof path, "%.*sxyzd", (int)(path_extension(note->name) - note->name), note->name);
    input file;
    prill_status status = input_open(&file, path, error);
    if (status == PRILL_OK)
        status = use_particles(&file, notes, sink, error);
    input_close(&file);
    return status;
}

static prill_status use_pairs(input *file, note_list *notes, FILE *sink, prill_error *error) {
    (void)sink;
    table *rows;
    prill_mover_pair pair;
    prill_status status = pair_csv_begin(file, NULL, notes, &rows, error);
    for (size_t count = 1; status == PRILL_OK && count;)
        if ((status = pair_csv_read(rows, file, &pair, 1, &count, error)) == PRILL_OK && count)
            status = prill_meet(&pair, INFINITY, &(prill_meeting){0}, error);
    table_close(rows);
    return status;
}

// A first line such as "#set dt=1" is also given as a setting.
static prill_status use_scene(input *file, note_list *notes, FILE *sink, prill_error *error) {
    (void)notes, (void)sink;
    char *line;
    TRY(input_line(file, &line, error));
    const bool has_setting = line && strncmp(line, SETTING_MARK, strlen(SETTING_MARK)) == 0;
    const char *setting = has_setting ? line + strlen(SETTING_MARK) : NULL;
    scene_request request = {file->name, .settings = &setting, has_setting, .world = prill_default_world_def()};
    request.world.backend = PRILL_BACKEND_REFERENCE;
    scene loaded;
    prill_status status = scene_load(&request, &loaded, error);
    if (status == PRILL_OK)
        status = prill_world_survey(loaded.world, &(prill_survey){.size = sizeof(prill_survey)}, error);
    scene_release(&loaded);
    return status;
}

static prill_status use_index(input *file, note_list *notes, FILE *sink, prill_error *error) {
    (void)notes, (void)sink;
    series files = {0};
    const prill_status status = pvd_load(file->name, &files, error);
    series_release(&files);
    return status;
}

static prill_status use_mesh(input *file, note_list *notes, FILE *sink, prill_error *error) {
    (void)notes, (void)sink;
    triangle_array triangles;
    const prill_status status = mesh_file_read(file->name, &triangles, error);
    free(triangles.items);
    return status;
}

static prill_status measure_members(const member_list *found, prill_error *error) {
    prill_world_def def = prill_default_world_def();
    def.solver = PRILL_SOLVER_FORCE;
    prill_world *world;
    TRY(prill_world_create(&def, &world, error));
    prill_template_def shape = prill_default_template_def();
    shape.members = found->members.items;
    shape.member_count = found->members.count;
    const prill_status status = prill_world_add_template(world, &shape, NULL, error);
    prill_world_destroy(world);
    return status;
}

static prill_status use_members(input *file, note_list *notes, FILE *sink, prill_error *error) {
    (void)sink;
    member_list found = {0};
    prill_status status = member_file_read(file, &found, notes, error);
    if (status == PRILL_OK)
        status = measure_members(&found, error);
    free(found.members.items);
    return status;
}

// Such a file may hold either, so a seed says which.
static prill_status use_vtk(input *file, note_list *notes, FILE *sink, prill_error *error) {
    const bool is_mesh = strstr(input_head(file), "a mesh");
    return (is_mesh ? use_mesh : use_particles)(file, notes, sink, error);
}

static prill_status show_results(const bench_devices *devices, FILE *sink, prill_error *error) {
    json_decref(bench_as_json(devices));
    TRY(write_comparison((markup){sink, AS_TEXT}, devices, error));
    TRY(write_comparison((markup){sink, AS_MARKDOWN}, devices, error));
    return write_page(sink, devices, error);
}

static prill_status use_results(input *file, note_list *notes, FILE *sink, prill_error *error) {
    (void)notes;
    bench_devices devices = {0};
    prill_status status = bench_read(file->name, &devices, error);
    if (status == PRILL_OK)
        status = show_results(&devices, sink, error);
    devices_release(&devices);
    return status;
}

static parser *parser_for(const char *path) {
    static const struct {
        const char *extension;
        parser *use;
    } others[] = {{"yaml", use_scene}, {"pairs", use_pairs}, {"nfo", use_note},           {"pvd", use_index},
                  {"stl", use_mesh},   {"obj", use_mesh},    {"json", use_results},       {"vtk", use_vtk},
                  {"vtp", use_vtk},    {"mol", use_members}, {"multisphere", use_members}};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (strcmp(path_extension(path), others[i].extension) == 0)
            return others[i].use;
    return format_by_extension(path) ? use_particles : NULL;
}

prill_status parse_and_use(const char *path, prill_error *error) {
    parser *use = parser_for(path);
    if (!use)
        return FAIL(error, PRILL_SYSTEM_FAILURE, "no parser reads %s", path);
    FILE *sink = fopen("/dev/null", "w");
    note_list notes = {0};
    input file;
    prill_status status = input_open(&file, path, error);
    if (status == PRILL_OK)
        status = use(&file, &notes, sink, error);
    input_close(&file);
    notes_release(&notes);
    fclose(sink);
    return status;
}
