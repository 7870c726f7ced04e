// prill meet
#include "cli/command.h"
#include "cli/json.h"
#include "io/formats/pair_csv.h"
#include "io/formats/trajectory.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

// More digits than are promised, and enough to tell any two floats apart.
#define NUMBER "%.9g"
enum { JSON_DIGITS = 9 };

enum { BATCH_PAIRS = 1 << 16 };

// All that the command holds, so that one function can release it.
typedef struct query {
    input file;
    note_list notes;
    prill_meeter *meeter;
    bool has_json_rows;

    table *rows;
    prill_mover_pair *pairs;
    prill_meeting *meetings;

    particle_set set;
    prill_mover *crowd;
} query;

static void release_query(query *asked) {
    free(asked->crowd);
    particles_release(&asked->set);
    free(asked->meetings);
    free(asked->pairs);
    table_close(asked->rows);
    prill_meeter_destroy(asked->meeter);
    notes_release(&asked->notes);
    input_close(&asked->file);
}

// Called once the input has proved readable, so that a mistake in it does not wait for a device.
static prill_status start_meeter(query *asked, const options *given, prill_error *error) {
    for (size_t i = 0; i < asked->notes.count; i++)
        fprintf(stderr, "prill: warning: %s\n", asked->notes.items[i]);
    prill_meeter_def def = prill_default_meeter_def();
    def.backend = given->backend;
    def.device = given->device;
    def.lanes = isnan(given->lanes) ? 0 : (uint32_t)given->lanes;
    TRY(prill_meeter_create(&def, &asked->meeter, error));
    prill_meeter_stats stats = {.size = sizeof stats};
    prill_meeter_get_stats(asked->meeter, &stats);
    if (stats.warning)
        fprintf(stderr, "prill: warning: %s\n", stats.warning);
    return PRILL_OK;
}

// The JSON goes out a row at a time, as the table does, so that memory stays bounded.
static prill_status print_json_row(query *asked, json_t *row, prill_error *error) {
    if (!row)
        return FAIL(error, PRILL_SYSTEM_FAILURE, "out of memory while writing the answers");
    fputs(asked->has_json_rows ? ",\n  " : "\n  ", stdout);
    asked->has_json_rows = true;
    const bool has_failed = json_dumpf(row, stdout, JSON_REAL_PRECISION(JSON_DIGITS)) != 0;
    json_decref(row);
    return has_failed ? FAIL(error, PRILL_SYSTEM_FAILURE, "cannot write the answers: %s", strerror(errno)) : PRILL_OK;
}

static json_t *meeting_as_json(const prill_meeting *meeting) {
    json_t *row = json_pack("{sb}", "meets", meeting->meets);
    row = json_with_number(row, "time", meeting->meets ? meeting->time : NAN);
    row = json_with_number(row, "closest_time", meeting->closest_time);
    return json_with_number(row, "closest_gap", meeting->closest_gap);
}

static prill_status print_meetings(query *asked, size_t count, bool as_json, prill_error *error) {
    for (const prill_meeting *each = asked->meetings; each < asked->meetings + count; each++)
        if (as_json)
            TRY(print_json_row(asked, meeting_as_json(each), error));
        else if (each->meets)
            printf("true," NUMBER "," NUMBER "," NUMBER "\n", each->time, each->closest_time, each->closest_gap);
        else
            printf("false,," NUMBER "," NUMBER "\n", each->closest_time, each->closest_gap);
    if (ferror(stdout))
        return FAIL(error, PRILL_SYSTEM_FAILURE, "cannot write the answers: %s", strerror(errno));
    return PRILL_OK;
}

static prill_status answer_pairs(query *asked, const options *given, prill_error *error) {
    TRY(pair_csv_begin(&asked->file, given->columns, &asked->notes, &asked->rows, error));
    TRY(ALLOCATE(asked->pairs, BATCH_PAIRS, error));
    TRY(ALLOCATE(asked->meetings, BATCH_PAIRS, error));
    const double until = isnan(given->until) ? INFINITY : given->until;
    for (size_t count = BATCH_PAIRS; count == BATCH_PAIRS;) {
        TRY(pair_csv_read(asked->rows, &asked->file, asked->pairs, BATCH_PAIRS, &count, error));
        if (!asked->meeter) {
            TRY(start_meeter(asked, given, error));
            fputs(given->json ? "{\"pairs\": [" : "meets,time,closest_time,closest_gap\n", stdout);
        }
        TRY(prill_meet_pairs(asked->meeter, asked->pairs, count, until, asked->meetings, error));
        TRY(print_meetings(asked, count, given->json, error));
    }
    return PRILL_OK;
}

static prill_status read_crowd(query *asked, const options *given, prill_error *error) {
    const particle_format *format;
    particle_set *set = &asked->set;
    *set = (particle_set){.name = asked->file.name,
                          .given_radius = isnan(given->radius) ? 0 : given->radius,
                          .given_columns = given->columns};
    TRY(format_for_reading(given->from, &asked->file, &format, error));
    int64_t frame;
    TRY(frame_index_parse(given->frame, &frame, error));
    TRY(trajectory_read(&asked->file, format, frame, set, &asked->notes, error));
    TRY(particles_note_oddities(set, &asked->notes, error));
    TRY(particles_note_unused(set, &asked->notes, error));
    TRY(ALLOCATE(asked->crowd, set->particles.count, error));
    for (size_t i = 0; i < set->particles.count; i++) {
        const prill_sphere *sphere = &set->particles.items[i].sphere;
        asked->crowd[i] = (prill_mover){sphere->position, sphere->velocity, sphere->acceleration, sphere->radius};
    }
    return PRILL_OK;
}

// A set is in id order, so the lower index has the lower id.
static uint32_t id_at(const particle_set *set, uint32_t index) {
    return set->has_ids ? set->particles.items[index].sphere.id : index + 1;
}

static prill_status answer_crowd(query *asked, const options *given, prill_error *error) {
    TRY(read_crowd(asked, given, error));
    TRY(start_meeter(asked, given, error));
    const particle_set *set = &asked->set;
    const prill_encounter *found;
    size_t count;
    TRY(prill_meet_crowd(asked->meeter, asked->crowd, set->particles.count, given->until, &found, &count, error));
    fputs(given->json ? "{\"meetings\": [" : "id1,id2,time\n", stdout);
    for (size_t i = 0; i < count; i++) {
        const prill_encounter *each = &found[i];
        const uint32_t first = id_at(set, each->first), second = id_at(set, each->second);
        if (given->json)
            TRY(print_json_row(
                asked, json_pack("{sI sI sf}", "id1", (json_int_t)first, "id2", (json_int_t)second, "time", each->time),
                error));
        else
            printf("%u,%u," NUMBER "\n", first, second, each->time);
    }
    return PRILL_OK;
}

static prill_status meet(const options *given, prill_error *error) {
    if (given->crowd && isnan(given->until))
        return FAIL(error, PRILL_BAD_INPUT, "--crowd needs a time to look ahead to, as in --until 10");
    if (!given->crowd && (given->from || given->frame || !isnan(given->radius)))
        return FAIL(error, PRILL_BAD_INPUT,
                    "--from, --frame and --radius describe a particle file, so they need --crowd");
    query asked = {0};
    prill_status status = input_open(&asked.file, given->operand, error);
    if (status == PRILL_OK)
        status = given->crowd ? answer_crowd(&asked, given, error) : answer_pairs(&asked, given, error);
    if (status == PRILL_OK && given->json)
        puts("\n]}");
    release_query(&asked);
    return status;
}

const command meet_command = {
    .name = "meet",
    .operand = "FILE",
    .reads_files = true,
    .summary = "Tell whether and when accelerating spheres meet: each pair of a table, or all pairs of a crowd.",
    .example = "prill meet pairs.csv --until 10",
    .options = (const char *const[]){"crowd", "until", "from", "frame", "radius", "columns", "backend", "device",
                                     "lanes", "json", NULL},
    .perform = meet,
};
