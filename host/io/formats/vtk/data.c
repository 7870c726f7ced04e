#include "io/formats/vtk/data.h"

#include "io/text/spelling.h"

#include <stdlib.h>
#include <string.h>

// A legacy file stores a vtkIdType in four bytes, whatever its size in memory.
vtk_type vtk_type_called(const char *name, bool is_swapped) {
    static const struct {
        vtk_kind kind;
        unsigned size;
        const char *names[4];
    } types[] = {
        {VTK_REAL, 4, {"Float32", "float", "vtktypefloat32"}},
        {VTK_REAL, 8, {"Float64", "double", "vtktypefloat64"}},
        {VTK_SIGNED, 1, {"Int8", "char", "vtktypeint8", "signed_char"}},
        {VTK_SIGNED, 2, {"Int16", "short", "vtktypeint16"}},
        {VTK_SIGNED, 4, {"Int32", "int", "vtktypeint32", "vtkIdType"}},
        {VTK_SIGNED, 8, {"Int64", "long", "vtktypeint64"}},
        {VTK_UNSIGNED, 1, {"UInt8", "unsigned_char", "vtktypeuint8"}},
        {VTK_UNSIGNED, 2, {"UInt16", "unsigned_short", "vtktypeuint16"}},
        {VTK_UNSIGNED, 4, {"UInt32", "unsigned_int", "vtktypeuint32"}},
        {VTK_UNSIGNED, 8, {"UInt64", "unsigned_long", "vtktypeuint64"}},
        {VTK_TEXT, 1, {"String", "utf8_string"}},
    };
    for (size_t i = 0; i < COUNT_OF(types); i++)
        for (size_t k = 0; k < COUNT_OF(types[i].names) && types[i].names[k]; k++)
            if (same_letters(types[i].names[k], name))
                return (vtk_type){types[i].kind, types[i].size, is_swapped};
    return (vtk_type){VTK_UNREADABLE, 1, false};
}

// Constant sizes let the copies be plain moves.
static uint64_t bits_of(vtk_type type, const char *bytes) {
    union {
        uint64_t wide;
        uint32_t narrow;
        uint16_t half;
    } stored;
    uint64_t bits = (unsigned char)*bytes;
    if (type.size == 8)
        bits = *(uint64_t *)memcpy(&stored.wide, bytes, 8);
    else if (type.size == 4)
        bits = *(uint32_t *)memcpy(&stored.narrow, bytes, 4);
    else if (type.size == 2)
        bits = *(uint16_t *)memcpy(&stored.half, bytes, 2);
    return type.is_swapped ? __builtin_bswap64(bits) >> (64 - 8 * type.size) : bits;
}

double vtk_number(vtk_type type, const char *bytes) {
    const uint64_t bits = bits_of(type, bytes), sign = (uint64_t)1 << (8 * type.size - 1);
    if (type.kind != VTK_REAL)
        return type.kind == VTK_SIGNED ? (double)(int64_t)((bits ^ sign) - sign) : (double)bits;
    double wide;
    float narrow;
    memcpy(&wide, &bits, sizeof wide);
    memcpy(&narrow, &(uint32_t){(uint32_t)bits}, sizeof narrow);
    return type.size == sizeof wide ? wide : narrow;
}

prill_status vtk_add_array(vtk_data *data, vtk_section section, const char *name, size_t line, vtk_array **added,
                           prill_error *error) {
    TRY(ARRAY_PUSH(data->arrays, ((vtk_array){section, .type = VTK_DOUBLE, .components = 1, .line = line}), error));
    *added = &data->arrays.items[data->arrays.count - 1];
    snprintf((*added)->name, sizeof(*added)->name, "%.63s", name);
    return PRILL_OK;
}

prill_status vtk_append(vtk_array *array, const void *bytes, size_t count, prill_error *error) {
    TRY(ARRAY_RESERVE(array->own, array->bytes + count + 1, error));
    memcpy(array->own.items + array->bytes, bytes, count);
    array->values = array->own.items;
    array->bytes += count;
    return PRILL_OK;
}

const vtk_array *vtk_find(const vtk_data *data, vtk_section section, const char *name) {
    for (size_t i = 0; i < data->arrays.count; i++) {
        const vtk_array *array = &data->arrays.items[i];
        if (array->section == section && (!name || strcmp(array->name, name) == 0))
            return array;
    }
    return NULL;
}

size_t vtk_count(const vtk_array *array) {
    return array ? array->bytes / array->type.size : 0;
}

double vtk_value(const vtk_array *array, size_t index) {
    return vtk_number(array->type, array->values + index * array->type.size);
}

prill_status vtk_check_count(const input *file, const vtk_array *array, double count, prill_error *error) {
    if (array->type.kind == VTK_UNREADABLE || array->type.kind == VTK_TEXT)
        return FAIL_AT(file->name, array->line, error, "the array \"%s\" must be of integers or floats", array->name);
    if ((double)vtk_count(array) != count)
        return FAIL_AT(file->name, array->line, error,
                       "the array \"%s\" has %zu numbers and not %.0f, so it is cut short or damaged", array->name,
                       vtk_count(array), count);
    return PRILL_OK;
}

void vtk_release(vtk_data *data) {
    for (size_t i = 0; i < data->arrays.count; i++)
        free(data->arrays.items[i].own.items);
    free(data->arrays.items);
    free(data->appended.items);
}
