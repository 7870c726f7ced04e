#include "io/formats/vtk/pvd.h"

#include "io/text/number.h"
#include "io/text/output.h"
#include "io/text/xml.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *const part_names[] = {[PART_SPHERES] = "spheres",
                                  [PART_WALLS] = "walls",
                                  [PART_CONTACTS] = "contacts",
                                  [PART_BONDS] = "bonds",
                                  [PART_GRID] = "grid"};

prill_status series_add(series *files, double time, series_part part, const char *file, prill_error *error) {
    series_entry entry = {time, .part = part};
    TRY(ARRAY_RESERVE(*files, files->count + 1, error));
    TRY(copy_text(file, &entry.file, error));
    files->items[files->count++] = entry;
    return PRILL_OK;
}

void series_release(series *files) {
    for (size_t i = 0; i < files->count; i++)
        free(files->items[i].file);
    free(files->items);
    *files = (series){0};
}

// ParaView takes each number of a part for a block, so those in use are numbered without a gap.
static void write_index(FILE *stream, const series *files) {
    unsigned used = 0;
    for (size_t i = 0; i < files->count; i++)
        used |= 1u << files->items[i].part;
    fputs("<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"0.1\">\n  <Collection>\n", stream);
    for (size_t i = 0; i < files->count; i++) {
        const series_entry *entry = &files->items[i];
        fprintf(stream, "    <DataSet timestep=\"%s\" part=\"%d\" name=\"%s\" file=\"", number_format(entry->time).text,
                __builtin_popcount(used & ((1u << entry->part) - 1)), part_names[entry->part]);
        xml_write_text(stream, entry->file);
        fputs("\"/>\n", stream);
    }
    fputs("  </Collection>\n</VTKFile>\n", stream);
}

prill_status pvd_save(const char *path, const series *files, prill_error *error) {
    output file;
    const prill_status status = output_open(&file, path, error);
    if (status == PRILL_OK)
        write_index(file.stream, files);
    return output_close(&file, status, error);
}

static prill_status take_entry(void *files, const xml_tag *tag, prill_error *error) {
    if (strcmp(tag->name, "DataSet") != 0)
        return PRILL_OK;
    double time;
    if (!number_parse(xml_attribute(tag, "timestep"), &time) || !isfinite(time) || !*xml_attribute(tag, "file"))
        return FAIL(error, PRILL_BAD_INPUT, "a DataSet needs a file, and a number as its timestep");
    series_part part = PART_GRID;
    while (part != PART_SPHERES && strcmp(xml_attribute(tag, "name"), part_names[part]) != 0)
        part--;
    return series_add(files, time, part, xml_attribute(tag, "file"), error);
}

prill_status pvd_load(const char *path, series *files, prill_error *error) {
    input file;
    prill_status status = input_open(&file, path, error);
    if (status == PRILL_OK)
        status = xml_read(&file, NULL, take_entry, NULL, files, error);
    input_close(&file);
    return status;
}
