// Poly data in pieces: a small file that names several .vtp files.
#include "io/formats/vtk/vtp.h"

#include "io/text/xml.h"

#include <stdlib.h>
#include <string.h>

typedef struct piece_reader {
    const input *index;
    particle_set *set;
    note_list *notes;
    size_t pieces;
    column_set columns; // of those that have any points
} piece_reader;

bool pvtp_recognise(const char *head) {
    return head[strspn(head, " \t\r\n")] == '<' && strstr(head, "<VTKFile type=\"PPolyData\"");
}

// What there is to say of one piece holds for all. ParaView gives an empty piece no arrays.
static prill_status read_piece(piece_reader *self, const char *path, prill_error *error) {
    particle_set *set = self->set;
    const size_t before = set->particles.count, notes = self->notes->count;
    input file;
    prill_status status = input_open(&file, path, error);
    if (status == PRILL_OK)
        status = vtk_add_spheres(vtp_parse, &file, set, self->notes, error);
    input_close(&file);
    TRY(status);
    while (before && self->notes->count > notes)
        free(self->notes->items[--self->notes->count]);
    if (before && set->particles.count > before && set->columns != self->columns)
        return FAIL(error, PRILL_BAD_INPUT, "%s has other arrays than the pieces before it", path);
    if (!before)
        self->columns = set->columns;
    particles_expect(set, self->columns);
    return PRILL_OK;
}

static prill_status take_tag(void *context, const xml_tag *tag, prill_error *error) {
    piece_reader *self = context;
    if (strcmp(tag->name, "Piece") != 0)
        return PRILL_OK;
    const char *source = xml_attribute(tag, "Source");
    if (!*source)
        return FAIL(error, PRILL_BAD_INPUT, "a Piece needs a Source");
    char *path;
    TRY(path_beside(self->index->name, source, &path, error));
    const prill_status status = read_piece(self, path, error);
    free(path);
    self->pieces++;
    return status;
}

prill_status pvtp_read(input *file, particle_set *set, note_list *notes, prill_error *error) {
    piece_reader self = {file, set, notes, 0, 0};
    TRY(xml_read(file, NULL, take_tag, NULL, &self, error));
    if (!self.pieces)
        return INPUT_FAIL(file, error, "the file lists no pieces");
    return particles_sort(set, error);
}
