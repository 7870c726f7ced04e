#include "io/run/stats_table.h"

#include "base/error.h"
#include "io/formats/sphere_csv.h"
#include "io/text/number.h"
#include "io/text/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

// The header or a row, in memory. One list of cells makes both.
typedef struct line {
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

static void put(line *made, const char *owner, const char *suffix, double value) {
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

static void put_vector(line *made, const char *owner, char letter, real3 value) {
    for (int axis = 0; axis < 3; axis++)
        put(made, owner, (const char[]){'_', letter, (char)('x' + axis), '\0'}, along(value, axis));
}

static void put_totals(line *made, const model *contents, const measurements *found) {
    double emitted = 0;
    for (size_t e = 0; e < contents->emitters.count; e++)
        emitted += (double)contents->emitters.items[e].emitted;
    put(made, "", "step", (double)contents->steps);
    put(made, "", "time", (double)contents->steps * contents->dt);
    put(made, "", "spheres", (double)contents->spheres.count);
    put(made, "", "emitted", emitted);
    put(made, "", "removed", (double)contents->removed);
    put(made, "", "removed_mass", contents->removed_mass.value);
    put(made, "", "kinetic_energy", found->kinetic_energy);
    put(made, "", "rotational_energy", found->rotational_energy);
    put(made, "", "potential_energy", found->potential_energy);
    put(made, "", "contacts", (double)found->contacts);
    put(made, "", "mean_overlap", found->mean_overlap);
    put(made, "", "max_overlap", found->max_overlap);
    put(made, "", "collisions", (double)contents->collisions);
}

static void put_probe(line *made, const probe *placed, prill_probe_reading reading) {
    static const char *const parts[] = {
        [STRESS_XX] = "_stress_xx", [STRESS_YY] = "_stress_yy", [STRESS_ZZ] = "_stress_zz",
        [STRESS_XY] = "_stress_xy", [STRESS_XZ] = "_stress_xz", [STRESS_YZ] = "_stress_yz"};
    if (placed->shape == PRILL_PROBE_PLANE) {
        put(made, placed->name, "_crossed", reading.crossed);
        return;
    }
    put(made, placed->name, "_count", (double)reading.count);
    put(made, placed->name, "_fraction", reading.fraction);
    put_vector(made, placed->name, 'v', reading.velocity);
    for (int part = 0; part < STRESS_PARTS; part++)
        put(made, placed->name, parts[part], reading.stress[part]);
}

static wall_total total_of(const wall *own) {
    return (wall_total){own->impulse, own->angular_impulse};
}

// Averaged since the last row. The first has only the last step to go by, and at step 0 is zero.
static void put_walls(line *made, const model *contents, const run_ledger *ledger) {
    const double steps = ledger->next_step ? (double)(contents->steps + 1 - ledger->next_step) : 0;
    const double rate = steps > 0 ? 1 / (steps * contents->dt) : 0;
    for (size_t w = 0; w < contents->walls.count; w++) {
        const wall *own = &contents->walls.items[w];
        const wall_total now = total_of(own), before = w < ledger->walls.count ? ledger->walls.items[w] : now;
        const real3 force = scale3(subtract3(now.impulse, before.impulse), rate);
        const real3 torque = scale3(subtract3(now.angular_impulse, before.angular_impulse), rate);
        put_vector(made, own->name, 'f', steps > 0 ? force : own->force);
        put_vector(made, own->name, 't', steps > 0 ? torque : own->torque);
    }
}

// The header, if nothing has been found. Free the text whether or not this succeeds.
static bool make_line(line *made, const model *contents, const measurements *found, const run_ledger *ledger) {
    *made = (line){.is_header = !found};
    made->stream = open_memstream(&made->text, &made->bytes);
    if (!made->stream)
        return false;
    put_totals(made, contents, found ? found : &(measurements){0});
    for (size_t p = 0; p < contents->probes.count; p++)
        put_probe(made, &contents->probes.items[p], found ? found->probes.items[p] : (prill_probe_reading){0});
    put_walls(made, contents, ledger);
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
    if (make_line(&made, contents, found, ledger) && write_all(descriptor, &made)) {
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
    *descriptor = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (*descriptor < 0 || !cut_back(*descriptor, ledger))
        return fail_to_write(path, errno, error);
    return ledger->stats_bytes ? PRILL_OK : add_line(path, *descriptor, contents, NULL, ledger, error);
}

prill_status stats_table_add(const char *path, int descriptor, const model *contents, const measurements *found,
                             run_ledger *ledger, prill_error *error) {
    TRY(ARRAY_RESERVE(ledger->walls, contents->walls.count, error));
    TRY(add_line(path, descriptor, contents, found, ledger, error));
    ledger->next_step = contents->steps + 1;
    for (ledger->walls.count = 0; ledger->walls.count < contents->walls.count; ledger->walls.count++)
        ledger->walls.items[ledger->walls.count] = total_of(&contents->walls.items[ledger->walls.count]);
    return PRILL_OK;
}
