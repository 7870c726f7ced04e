// The ways in which an XML file of VTK stores an array: as text, or as bytes that may be compressed and in base64.
#ifndef PRILL_IO_FORMATS_VTK_VTP_ENCODING_H
#define PRILL_IO_FORMATS_VTK_VTP_ENCODING_H

#include "io/formats/vtk/data.h"

typedef struct vtp_encoding {
    vtk_type count_type; // of the counts that come before the bytes
    bool is_compressed;  // by zlib
    double room;         // the bytes that the file's arrays may still take
} vtp_encoding;

// Both give the array its values. A failure's message lacks the file and the line.

// The text is changed. A string is written as the numbers of its bytes.
prill_status vtp_decode_text(char *text, vtk_array *array, prill_error *error);

// Reads from `start`, at most to `end`. The array borrows bytes that are neither compressed nor in base64.
prill_status vtp_decode_bytes(vtp_encoding *encoding, const char *start, const char *end, bool is_base64,
                              vtk_array *array, prill_error *error);

#endif
