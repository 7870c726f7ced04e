#include "io/text/notes.h"

#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

prill_status notes_add(note_list *notes, prill_error *error, const char *format, ...) {
    prill_error note;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(note.message, sizeof note.message, format, arguments);
    va_end(arguments);
    TRY(ARRAY_RESERVE(*notes, notes->count + 1, error));
    TRY(copy_text(note.message, &notes->items[notes->count], error));
    notes->count++;
    return PRILL_OK;
}

void notes_release(note_list *notes) {
    for (size_t i = 0; i < notes->count; i++)
        free(notes->items[i]);
    free(notes->items);
    *notes = (note_list){0};
}

void name_list_add(name_list *names, const char *name) {
    const size_t used = strlen(names->text);
    snprintf(names->text + used, sizeof names->text - used, "%s%s", used ? ", " : "", name);
}
