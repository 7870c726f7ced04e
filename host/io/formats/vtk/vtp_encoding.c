#include "io/formats/vtk/vtp_encoding.h"

#include "io/text/number.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#define SPACES " \t\r\n"

typedef struct byte_source {
    const char *at, *end;
    bool is_base64;
    uint32_t bits; // the lowest `held` have been decoded, and not yet taken
    unsigned held;
} byte_source;

static prill_status fail_damaged(const vtk_array *array, prill_error *error) {
    return FAIL(error, PRILL_BAD_INPUT, "the data for \"%s\" is cut short or damaged", array->name);
}

prill_status vtp_decode_text(char *text, vtk_array *array, prill_error *error) {
    const bool is_string = array->type.kind == VTK_TEXT;
    array->type = is_string ? array->type : VTK_DOUBLE;
    for (char *rest, *token = strtok_r(text, SPACES, &rest); token; token = strtok_r(NULL, SPACES, &rest)) {
        double value;
        if (!number_parse(token, &value) || (is_string && !is_whole_between(value, INT8_MIN, UINT8_MAX)))
            return FAIL(error, PRILL_BAD_INPUT, "in the array \"%s\", \"%.60s\" is not a number", array->name, token);
        TRY(is_string ? vtk_append(array, &(unsigned char){(unsigned char)(int)value}, 1, error)
                      : vtk_append(array, &value, sizeof value, error));
    }
    return PRILL_OK;
}

// VTK encodes a header and its data apart, so padding may come in the middle.
static bool decode_letter(byte_source *source) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    if (source->at == source->end)
        return false;
    const char letter = *source->at++, *digit = memchr(digits, letter, sizeof digits - 1);
    if (digit)
        source->bits = source->bits << 6 | (uint32_t)(digit - digits);
    source->held = letter == '=' ? 0 : source->held + (digit ? 6 : 0);
    return digit || (letter && strchr("=" SPACES, letter));
}

static bool may_hold(const byte_source *source, double count) {
    return count <= (double)(source->end - source->at);
}

static bool take_bytes(byte_source *source, char *to, size_t count) {
    if (!source->is_base64) {
        if (!may_hold(source, (double)count))
            return false;
        memcpy(to, source->at, count);
        source->at += count;
        return true;
    }
    for (size_t i = 0; i < count; i++) {
        while (source->held < 8)
            if (!decode_letter(source))
                return false;
        source->held -= 8;
        to[i] = (char)(source->bits >> source->held & 0xff);
    }
    return true;
}

// NaN at the end of the data.
static double take_count(const vtp_encoding *encoding, byte_source *source) {
    char bytes[8] = {0};
    return take_bytes(source, bytes, encoding->count_type.size) ? vtk_number(encoding->count_type, bytes) : NAN;
}

// Lengthens the array by bytes that the caller then fills.
static prill_status extend(vtp_encoding *encoding, vtk_array *array, double bytes, prill_error *error) {
    if ((encoding->room -= bytes) < 0)
        return FAIL(error, PRILL_BAD_INPUT,
                    "the file expands to more than %d times its size; if that is meant, save it without compression",
                    MAX_EXPANSION);
    TRY(ARRAY_RESERVE(array->own, array->bytes + (size_t)bytes + 1, error));
    array->values = array->own.items;
    array->bytes += (size_t)bytes;
    return PRILL_OK;
}

static prill_status expand_block(byte_source *source, double packed_bytes, char *to, size_t bytes,
                                 const vtk_array *array, prill_error *error) {
    if (!may_hold(source, packed_bytes))
        return fail_damaged(array, error);
    char *packed;
    TRY(ALLOCATE(packed, (size_t)packed_bytes + 1, error));
    uLongf found = bytes;
    const int outcome = take_bytes(source, packed, (size_t)packed_bytes)
                            ? uncompress((Bytef *)to, &found, (Bytef *)packed, (uLong)packed_bytes)
                            : Z_DATA_ERROR;
    free(packed);
    if (outcome == Z_MEM_ERROR)
        return FAIL(error, PRILL_SYSTEM_FAILURE, "out of memory while expanding \"%s\"", array->name);
    return outcome == Z_OK && found == bytes ? PRILL_OK : fail_damaged(array, error);
}

// The header counts the blocks, the bytes of a full one, those of the last unless it is full, and then the compressed
// bytes of each.
static prill_status expand_blocks(vtp_encoding *encoding, byte_source *source, vtk_array *array, prill_error *error) {
    const double blocks = take_count(encoding, source), full = take_count(encoding, source);
    const double last = take_count(encoding, source);
    if (isnan(full) || isnan(last) || !may_hold(source, blocks))
        return fail_damaged(array, error);
    byte_source sizes = *source;
    for (size_t i = 0; i < (size_t)blocks; i++)
        if (isnan(take_count(encoding, source)))
            return fail_damaged(array, error);
    for (size_t i = 0; i < (size_t)blocks; i++) {
        const size_t start = array->bytes;
        TRY(extend(encoding, array, i + 1 == (size_t)blocks && last > 0 ? last : full, error));
        TRY(expand_block(source, take_count(encoding, &sizes), array->own.items + start, array->bytes - start, array,
                         error));
    }
    return PRILL_OK;
}

prill_status vtp_decode_bytes(vtp_encoding *encoding, const char *start, const char *end, bool is_base64,
                              vtk_array *array, prill_error *error) {
    byte_source source = {start, end, .is_base64 = is_base64};
    if (encoding->is_compressed)
        return expand_blocks(encoding, &source, array, error);
    const double bytes = take_count(encoding, &source);
    if (!may_hold(&source, bytes))
        return fail_damaged(array, error);
    if (!is_base64) {
        array->values = source.at;
        array->bytes = (size_t)bytes;
        return PRILL_OK;
    }
    TRY(extend(encoding, array, bytes, error));
    return take_bytes(&source, array->own.items, array->bytes) ? PRILL_OK : fail_damaged(array, error);
}
