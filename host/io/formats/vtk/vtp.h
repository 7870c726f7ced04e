// VTK's XML poly data. It is read in any encoding, and written with its arrays appended as raw bytes.
#ifndef PRILL_IO_FORMATS_VTK_VTP_H
#define PRILL_IO_FORMATS_VTK_VTP_H

#include "io/formats/vtk/data.h"

#define VTK_BYTE_ORDER (IS_LITTLE_ENDIAN ? "LittleEndian" : "BigEndian")

// vtp_read.c
bool vtp_recognise(const char *head);
prill_status vtp_parse(input *file, vtk_data *data, prill_error *error);
prill_status vtp_read(input *file, particle_set *set, note_list *notes, prill_error *error);

// pvtp_read.c, for poly data in pieces
bool pvtp_recognise(const char *head);
prill_status pvtp_read(input *file, particle_set *set, note_list *notes, prill_error *error);

// vtp_write.c
void vtp_write(FILE *stream, const particle_frame *frame);
void vtp_write_index(FILE *stream, const particle_frame *frame); // of its pieces, as a .pvtp file
void vtp_write_walls(FILE *stream, const particle_frame *frame);
void vtp_write_contacts(FILE *stream, const particle_frame *frame);
void vtp_write_bonds(FILE *stream, const particle_frame *frame);

// vti_write.c, for image data
void vti_write_grid(FILE *stream, const particle_frame *frame);

#endif
