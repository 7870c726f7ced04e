// The .data files of MercuryDPM.
#ifndef PRILL_IO_FORMATS_MERCURY_H
#define PRILL_IO_FORMATS_MERCURY_H

#include "io/particles/particles.h"

bool mercury_recognise(const char *head);
prill_status mercury_read(input *file, particle_set *set, note_list *notes, prill_error *error); // one frame

#endif
