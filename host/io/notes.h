// Warnings about an input that did not stop it from being read.
#ifndef PRILL_IO_NOTES_H
#define PRILL_IO_NOTES_H

#include "base/memory.h"

typedef ARRAY(char *) note_list;

__attribute__((format(printf, 3, 4))) prill_status notes_add(note_list *notes, prill_error *error, const char *format,
                                                             ...);
void notes_release(note_list *notes);

#endif
