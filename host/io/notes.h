// Warnings about an input that did not stop it from being read.
#ifndef PRILL_IO_NOTES_H
#define PRILL_IO_NOTES_H

#include "base/compiler.h"
#include "base/memory.h"

typedef ARRAY(char *) note_list;

PRINTF_LIKE(3) prill_status notes_add(note_list *notes, prill_error *error, const char *format, ...);
void notes_release(note_list *notes);

#endif
