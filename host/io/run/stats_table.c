#include "io/run/stats_table.h"

#include "base/error.h"
#include "io/formats/sphere_csv.h"
#include "io/run/stats_cells.h"
#include "io/text/number.h"
#include "io/text/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

// The header or a row, in memory.
typedef struct line {
    cell_taker base;
    FILE *stream;
    char *text;
    size_t bytes;
    bool is_header, has_cells, is_short;
} line;

static void put_name(line *made, const char *owner, const char *suffix) {
    char *name;
    if (asprintf(&name, "%s%s", owner, suffix) < 0) {
        made->is_short = true;
        return;
    }
    csv_write_name(made->stream, name);
    free(name);
}

static void put(cell_taker *base, const char *owner, const char *suffix, double value) {
    line *made = (line *)base;
    if (made->has_cells)
        fputc(',', made->stream);
    made->has_cells = true;
    if (made->is_header)
        put_name(made, owner, suffix);
    else if (is_whole_between(value, 0, GREATEST_WHOLE))
        fprintf(made->stream, "%.0f", value + 0);
    else
        fputs(number_format(value).text, made->stream);
}

// The header, if nothing has been found. Free the text whether or not this succeeds.
static bool make_line(line *made, const model *contents, const measurements *found, const run_ledger *ledger) {
    *made = (line){{put}, .is_header = !found};
    made->stream = open_memstream(&made->text, &made->bytes);
    if (!made->stream)
        return false;
    list_stats_cells(&made->base, contents, found, ledger);
    fputc('\n', made->stream);
    made->is_short |= ferror(made->stream);
    return fclose(made->stream) == 0 && !made->is_short;
}

static bool write_all(int descriptor, const line *made) {
    for (size_t done = 0; done < made->bytes;) {
        const ssize_t written = write(descriptor, made->text + done, made->bytes - done);
        if (written < 0)
            return false;
        done += (size_t)written;
    }
    return true;
}

static bool cut_back(int descriptor, const run_ledger *ledger) {
    return ftruncate(descriptor, (off_t)ledger->stats_bytes) == 0;
}

static prill_status add_line(const char *path, int descriptor, const model *contents, const measurements *found,
                             run_ledger *ledger, prill_error *error) {
    line made;
    prill_status status = PRILL_OK;
    if (make_line(&made, contents, found, ledger) && (!is_leader(contents->ranks) || write_all(descriptor, &made))) {
        ledger->stats_bytes += made.bytes;
        ledger->stats_crc32 = (uint32_t)crc32_z(ledger->stats_crc32, (const Bytef *)made.text, made.bytes);
    } else {
        status = fail_to_write(path, errno, error);
        cut_back(descriptor, ledger);
    }
    free(made.text);
    return status;
}

bool stats_table_agrees(const char *path, const run_ledger *ledger) {
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return false;
    uLong sum = 0;
    uint64_t left = ledger->stats_bytes;
    Bytef piece[4096];
    for (size_t bytes; (bytes = fread(piece, 1, left < sizeof piece ? left : sizeof piece, stream)); left -= bytes)
        sum = crc32_z(sum, piece, bytes);
    fclose(stream);
    return left == 0 && sum == ledger->stats_crc32;
}

prill_status stats_table_open(const char *path, const model *contents, run_ledger *ledger, int *descriptor,
                              prill_error *error) {
    *descriptor = -1;
    TRY(check_stats_names(contents, error));
    if (is_leader(contents->ranks)) { // the others make the same lines, since some cells take them all
        *descriptor = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
        if (*descriptor < 0 || !cut_back(*descriptor, ledger))
            return fail_to_write(path, errno, error);
    }
    return ledger->stats_bytes ? PRILL_OK : add_line(path, *descriptor, contents, NULL, ledger, error);
}

prill_status stats_table_add(const char *path, int descriptor, const model *contents, const measurements *found,
                             run_ledger *ledger, prill_error *error) {
    TRY(ARRAY_RESERVE(ledger->walls, contents->walls.count, error));
    TRY(add_line(path, descriptor, contents, found, ledger, error));
    return note_stats_row(contents, ledger, error);
}
