// A grid's fields, as VTK's XML image data.
#include "io/formats/vtk/appended.h"
#include "io/formats/vtk/vtp.h"
#include "io/text/number.h"

// ParaView takes six components for a symmetric tensor, in this order.
static const char *const tensor_parts[STRESS_PARTS] = {"XX", "YY", "ZZ", "XY", "YZ", "XZ"};

static double get_stress(const particle_frame *frame, size_t cell, unsigned part) {
    return frame->grid.cells[cell].stress[part == STRESS_XZ ? STRESS_YZ : part == STRESS_YZ ? STRESS_XZ : part];
}

static double get_samples(const particle_frame *frame, size_t tuple, unsigned part) {
    (void)tuple, (void)part;
    return (double)frame->grid.samples;
}

static size_t cells_of(const frame_grid *grid) {
    return (size_t)grid->counts[0] * grid->counts[1] * grid->counts[2];
}

static void add_field(vtk_piece *piece, const char *name, unsigned components, size_t offset) {
    const frame_grid *grid = &piece->frame->grid;
    piece_add(piece, "CellData", name, FLOAT64, components, cells_of(grid), NULL, 0)->stored =
        (column_view){grid->cells, offset, sizeof *grid->cells};
}

// An extent counts the cells' corners, so in two dimensions it has one layer of them.
void vti_write_grid(FILE *stream, const particle_frame *frame) {
    const frame_grid *grid = &frame->grid;
    vtk_piece piece = piece_begin(frame);
    piece_add(&piece, "FieldData", "samples", INT64, 1, 1, get_samples, 0);
    add_field(&piece, "fraction", 1, offsetof(prill_grid_cell, fraction));
    add_field(&piece, "velocity", 3, offsetof(prill_grid_cell, velocity));
    add_field(&piece, "granular_temperature", 1, offsetof(prill_grid_cell, granular_temperature));
    piece_add(&piece, "CellData", "stress", FLOAT64, STRESS_PARTS, cells_of(grid), get_stress, 0)->texts = tensor_parts;
    char extent[64], whole[384];
    snprintf(extent, sizeof extent, " Extent=\"0 %u 0 %u 0 %u\"", grid->counts[0], grid->counts[1],
             frame->is_flat ? 0 : grid->counts[2]);
    snprintf(whole, sizeof whole, " Whole%s Origin=\"%s %s %s\" Spacing=\"%s %s %s\"", extent + 1,
             number_format(grid->low.x).text, number_format(grid->low.y).text, number_format(grid->low.z).text,
             number_format(grid->size.x / grid->counts[0]).text, number_format(grid->size.y / grid->counts[1]).text,
             number_format(grid->size.z / grid->counts[2]).text);
    piece_write(stream, &piece, "ImageData", whole, extent);
}
