// Warnings about an input that did not stop it from being read.
#ifndef PRILL_IO_TEXT_NOTES_H
#define PRILL_IO_TEXT_NOTES_H

#include "base/compiler.h"
#include "base/memory.h"

typedef ARRAY(char *) note_list;

PRINTF_LIKE(3) prill_status notes_add(note_list *notes, prill_error *error, const char *format, ...);
void notes_release(note_list *notes);

// The first few of some names, with commas between them, for a note. Starts zeroed.
typedef struct name_list {
    char text[640];
} name_list;

void name_list_add(name_list *names, const char *name);

#endif
