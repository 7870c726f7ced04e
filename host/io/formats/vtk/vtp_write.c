#include "io/formats/vtk/vtp.h"

#include "io/formats/vtk/appended.h"
#include "model/bonds.h"

#include <stdlib.h>

static void add_names(vtk_piece *piece, const char *name, const char *const *texts, size_t count) {
    piece_add(piece, "FieldData", name, STRING, 1, count, NULL, 0)->texts = texts;
}

static double get_index(const particle_frame *frame, size_t tuple, unsigned part) {
    (void)frame, (void)part;
    return (double)tuple;
}

static double get_end_of_cell(const particle_frame *frame, size_t cell, unsigned corners) {
    (void)frame;
    return (double)((cell + 1) * corners);
}

// The points are the last array so far. Each cell has so many `corners`, and shares none with another.
static void finish_piece(FILE *stream, vtk_piece *piece, const char *cell_kind, size_t cells, unsigned corners) {
    const size_t points = cells * corners;
    const written_type index_type = points > INT32_MAX ? INT64 : INT32;
    piece_add(piece, cell_kind, "connectivity", index_type, 1, points, get_index, 0);
    piece_add(piece, cell_kind, "offsets", index_type, 1, cells, get_end_of_cell, corners);
    char counts[96];
    snprintf(counts, sizeof counts, " NumberOfPoints=\"%zu\" NumberOf%s=\"%zu\"", points, cell_kind, cells);
    piece_write(stream, piece, "PolyData", "", counts);
}

enum { DIMENSIONS, BOX, BOUNDARY = BOX + 6 };

static double get_field(const particle_frame *frame, size_t tuple, unsigned part) {
    (void)tuple;
    const unsigned face = (part - BOX) % 6, axis = face / 2;
    if (part >= BOUNDARY)
        return frame->domain.boundary[axis][face % 2];
    if (part >= BOX)
        return along(face % 2 ? frame->domain.max : frame->domain.min, (int)axis);
    return frame->is_flat ? 2 : 3;
}

static double get_fixed(const particle_frame *frame, size_t sphere, unsigned part) {
    (void)part;
    return frame->spheres[sphere].fixed;
}

static double get_clump(const particle_frame *frame, size_t sphere, unsigned part) {
    (void)part;
    return frame->optional[OPTIONAL_clump][sphere];
}

static void add_quantity(vtk_piece *piece, const char *section, const quantity *what) {
    value_getter *get = what->first == COLUMN_FIXED ? get_fixed : what->first == COLUMN_clump ? get_clump : NULL;
    piece_add(piece, section, what->names[0], is_written_whole(what) ? INT32 : FLOAT64, what->width,
              piece->frame->count, get, 0)
        ->stored = frame_column(piece->frame, what->first);
}

static vtk_piece piece_of_spheres(const particle_frame *frame) {
    const column_set columns = (frame_columns(frame) | COLUMN_BIT(COLUMN_MATERIAL)) & ~VECTOR_BITS(COLUMN_X);
    vtk_piece piece = piece_begin(frame);
    piece_add(&piece, "FieldData", "dimensions", INT32, 1, 1, get_field, DIMENSIONS);
    if (frame_has_domain(frame)) {
        piece_add(&piece, "FieldData", "box", FLOAT64, 6, 1, get_field, BOX);
        piece_add(&piece, "FieldData", "boundary", INT32, 6, 1, get_field, BOUNDARY);
    }
    if (frame->is_triclinic)
        piece_add(&piece, "FieldData", "tilt", FLOAT64, 3, 1, NULL, 0)->stored = (column_view){.records = &frame->tilt};
    add_names(&piece, "material_names", frame->materials, frame->material_count);
    for (const quantity *each = quantities; each->width; each++)
        if (has_column(columns, each->first))
            add_quantity(&piece, "PointData", each);
    add_quantity(&piece, "Points", &quantities[0]);
    return piece;
}

void vtp_write(FILE *stream, const particle_frame *frame) {
    vtk_piece piece = piece_of_spheres(frame);
    finish_piece(stream, &piece, "Verts", frame->count, 1);
}

void vtp_write_index(FILE *stream, const particle_frame *frame) {
    const vtk_piece piece = piece_of_spheres(frame);
    piece_write_index(stream, &piece);
}

static double get_corner(const particle_frame *frame, size_t point, unsigned axis) {
    return along(frame->triangles[point / 3].corners[point % 3], (int)axis);
}

static void add_of_triangles(vtk_piece *piece, const char *name, written_type type, size_t offset) {
    piece_add(piece, "CellData", name, type, 1, piece->frame->triangle_count, NULL, 0)->stored =
        (column_view){piece->frame->triangles, offset, sizeof(frame_triangle)};
}

void vtp_write_walls(FILE *stream, const particle_frame *frame) {
    vtk_piece piece = piece_begin(frame);
    add_names(&piece, "wall_names", frame->walls, frame->wall_count);
    add_of_triangles(&piece, "wall", INT32, offsetof(frame_triangle, wall));
    if (frame->has_wall_loads) {
        add_of_triangles(&piece, "triangle", INT32, offsetof(frame_triangle, number));
        add_of_triangles(&piece, "pressure", FLOAT64, offsetof(frame_triangle, pressure));
        add_of_triangles(&piece, "shear", FLOAT64, offsetof(frame_triangle, shear));
        add_of_triangles(&piece, "wear", FLOAT64, offsetof(frame_triangle, wear));
        add_of_triangles(&piece, "wear_depth", FLOAT64, offsetof(frame_triangle, wear_depth));
    }
    piece_add(&piece, "Points", "position", FLOAT64, 3, 3 * frame->triangle_count, get_corner, 0);
    finish_piece(stream, &piece, "Polys", frame->triangle_count, 3);
}

static int compare_with_id(const void *id, const void *sphere) {
    return compare_words(*(const uint32_t *)id, ((const prill_sphere *)sphere)->id);
}

static real3 centre_of(const particle_frame *frame, uint32_t id) {
    const prill_sphere *found = bsearch(&id, frame->spheres, frame->count, sizeof *found, compare_with_id);
    return found ? found->position : make3(NAN, NAN, NAN);
}

static periods periods_of_frame(const particle_frame *frame) {
    periods box = {.deforms = frame->is_triclinic, .tilt = frame->tilt};
    for (int axis = 0; axis < 3; axis++) {
        if (frame->domain.boundary[axis][0] != PRILL_BOUNDARY_PERIODIC)
            continue;
        *component(&box.length, axis) = along(subtract3(frame->domain.max, frame->domain.min), axis);
        *component(&box.inverse_length, axis) = 1 / along(box.length, axis);
    }
    return box;
}

static real3 image_beside(const particle_frame *frame, real3 point, real3 start) {
    return subtract3(point, image_shift(subtract3(point, start), periods_of_frame(frame)));
}

// A line ends on the wall, or at the image of the second sphere that touches the first, so that none crosses a periodic
// box.
static double get_end(const particle_frame *frame, size_t point, unsigned axis) {
    const frame_contact *contact = &frame->contacts[point / 2];
    const real3 start = centre_of(frame, contact->first);
    if (point % 2 == 0 || !contact->second)
        return along(point % 2 ? contact->point : start, (int)axis);
    return along(image_beside(frame, centre_of(frame, contact->second), start), (int)axis);
}

static double get_normal_force(const particle_frame *frame, size_t cell, unsigned part) {
    (void)part;
    return dot3(frame->contacts[cell].force, frame->contacts[cell].normal);
}

static double get_tangential_force(const particle_frame *frame, size_t cell, unsigned axis) {
    return along(tangential3(frame->contacts[cell].force, frame->contacts[cell].normal), (int)axis);
}

static void add_of_contacts(vtk_piece *piece, const char *name, written_type type, unsigned components, size_t offset) {
    piece_add(piece, "CellData", name, type, components, piece->frame->contact_count, NULL, 0)->stored =
        (column_view){piece->frame->contacts, offset, sizeof(frame_contact)};
}

// As a signed number, NO_WALL is -1.
void vtp_write_contacts(FILE *stream, const particle_frame *frame) {
    const size_t count = frame->contact_count;
    vtk_piece piece = piece_begin(frame);
    if (frame->has_wall_contacts)
        add_names(&piece, "wall_names", frame->walls, frame->wall_count);
    add_of_contacts(&piece, "id1", INT32, 1, offsetof(frame_contact, first));
    add_of_contacts(&piece, "id2", INT32, 1, offsetof(frame_contact, second));
    add_of_contacts(&piece, "overlap", FLOAT64, 1, offsetof(frame_contact, overlap));
    add_of_contacts(&piece, "force", FLOAT64, 3, offsetof(frame_contact, force));
    if (frame->has_wall_contacts) {
        add_of_contacts(&piece, "wall", INT32, 1, offsetof(frame_contact, wall));
        add_of_contacts(&piece, "point", FLOAT64, 3, offsetof(frame_contact, point));
        add_of_contacts(&piece, "normal", FLOAT64, 3, offsetof(frame_contact, normal));
        piece_add(&piece, "CellData", "normal_force", FLOAT64, 1, count, get_normal_force, 0);
        piece_add(&piece, "CellData", "tangential_force", FLOAT64, 3, count, get_tangential_force, 0);
    }
    piece_add(&piece, "Points", "position", FLOAT64, 3, 2 * count, get_end, 0);
    finish_piece(stream, &piece, "Lines", count, 2);
}

// The spheres of a broken bond may be far apart, or gone. Its line has no length, and lies on the first of them that is
// left, or else at the domain's corner.
static double get_bond_end(const particle_frame *frame, size_t point, unsigned axis) {
    const prill_bond *own = &frame->bonds[point / 2];
    const real3 start = centre_of(frame, own->first), end = centre_of(frame, own->second);
    if (own->state == PRILL_BOND_INTACT)
        return along(point % 2 ? image_beside(frame, end, start) : start, (int)axis);
    return along(is_finite3(start) ? start : is_finite3(end) ? end : frame->domain.min, (int)axis);
}

static void add_of_bonds(vtk_piece *piece, const char *name, written_type type, unsigned components, size_t offset) {
    piece_add(piece, "CellData", name, type, components, piece->frame->bond_count, NULL, 0)->stored =
        (column_view){piece->frame->bonds, offset, sizeof(prill_bond)};
}

void vtp_write_bonds(FILE *stream, const particle_frame *frame) {
    vtk_piece piece = piece_begin(frame);
    add_names(&piece, "state_names", bond_state_words, PRILL_BOND_BROKEN_BY_SHEAR + 1);
    add_of_bonds(&piece, "id1", INT32, 1, offsetof(prill_bond, first));
    add_of_bonds(&piece, "id2", INT32, 1, offsetof(prill_bond, second));
    add_of_bonds(&piece, "state", INT32, 1, offsetof(prill_bond, state));
    add_of_bonds(&piece, "broken_at", FLOAT64, 1, offsetof(prill_bond, broken_at));
    add_of_bonds(&piece, "radius", FLOAT64, 1, offsetof(prill_bond, radius));
    add_of_bonds(&piece, "length", FLOAT64, 1, offsetof(prill_bond, length));
    add_of_bonds(&piece, "tensile_stress", FLOAT64, 1, offsetof(prill_bond, tensile_stress));
    add_of_bonds(&piece, "shear_stress", FLOAT64, 1, offsetof(prill_bond, shear_stress));
    add_of_bonds(&piece, "energy", FLOAT64, 1, offsetof(prill_bond, energy));
    add_of_bonds(&piece, "force", FLOAT64, 3, offsetof(prill_bond, force));
    add_of_bonds(&piece, "moment", FLOAT64, 3, offsetof(prill_bond, moment));
    piece_add(&piece, "Points", "position", FLOAT64, 3, 2 * frame->bond_count, get_bond_end, 0);
    finish_piece(stream, &piece, "Lines", frame->bond_count, 2);
}
