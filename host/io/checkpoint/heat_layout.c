// Heat and freezing in a checkpoint. The spheres' temperatures are an optional column.
#include "io/checkpoint/parts.h"
#include "model/columns.h"

// clang-format off
static const archive_column clock_columns[] = {
    COLUMN("frozen", heat_clock, is_frozen),
    COLUMN("frozen_steps", heat_clock, frozen_steps),
    COLUMN("since", heat_clock, since),
    COLUMN("done", heat_clock, done),
    COLUMN("due", heat_clock, due),
    {0},
};

static const archive_column wall_columns[] = {
    COLUMN("has_temperature", wall, has_temperature),
    COLUMN("temperature", wall, temperature),
    COLUMN("heat_flow", wall, heat_flow),
    COLUMN("heat", wall, heat),
    COLUMN("is_paused", wall, is_paused),
    COLUMN("paused_age", wall, paused_age),
    {0},
};

static const archive_column emitter_columns[] = {
    COLUMN("has_temperature", emitter, has_temperature),
    COLUMN("temperature", emitter, temperature),
    {0},
};
// clang-format on

bool holds_heat(const model *contents) {
    bool has_any = model_has_row(contents, ROW_temperature) || contents->heat.is_frozen || contents->heat.frozen_steps;
    for (size_t w = 0; w < contents->walls.count; w++)
        has_any |= contents->walls.items[w].has_temperature;
    return has_any;
}

static void lay_out_part(archive *store, group_name group, bool is_needed, const archive_column *columns,
                         void *record) {
    if (store->is_reading ? archive_has(store, group.text) : is_needed)
        archive_record(store, group.text, columns, record);
}

static bool is_clock_sound(const model *contents) {
    const heat_clock *clock = &contents->heat;
    return clock->frozen_steps <= contents->steps && clock->since <= clock->done && clock->done <= contents->steps &&
           (!clock->due || (clock->due > contents->steps && model_has_row(contents, ROW_temperature)));
}

void lay_out_heat(archive *store, model *contents) {
    lay_out_part(store, (group_name){"/heat"}, holds_heat(contents), clock_columns, &contents->heat);
    for (size_t w = 0; w < contents->walls.count; w++) {
        wall *own = &contents->walls.items[w];
        lay_out_part(store, numbered("wall_heat", w, ""), own->has_temperature || own->is_paused, wall_columns, own);
    }
    for (size_t e = 0; e < contents->emitters.count; e++) {
        emitter *own = &contents->emitters.items[e];
        lay_out_part(store, numbered("emitter_heat", e, ""), own->has_temperature, emitter_columns, own);
    }
    if (store->status == PRILL_OK && !is_clock_sound(contents))
        archive_refuse(store, "/heat");
}
