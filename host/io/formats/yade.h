// The text files of Yade's export.text, export.textExt and SpherePack.save.
#ifndef PRILL_IO_FORMATS_YADE_H
#define PRILL_IO_FORMATS_YADE_H

#include "io/particles/particles.h"

bool yade_recognise(const char *head);
prill_status yade_read(input *file, particle_set *set, note_list *notes, prill_error *error);
void yade_write(FILE *stream, const particle_frame *frame);

#endif
