// Walls in a checkpoint.
#include "io/checkpoint/parts.h"

// clang-format off
static const archive_column wall_columns[] = {
    COLUMN("name", wall, name),
    COLUMN("material", wall, material),
    CHOICE("shape", wall, shape, WORDS("plane", "cylinder", "mesh")),
    COLUMN("point", wall, point),
    COLUMN("normal", wall, normal),
    COLUMN("radius", wall, radius),
    COLUMN("length", wall, length),
    COLUMN("triangles_given", wall, triangles_given),
    COLUMN("pivot", wall, pivot),
    COLUMN("velocity", wall, velocity),
    COLUMN("spin", wall, spin),
    COLUMN("amplitude", wall, amplitude),
    COLUMN("hertz", wall, hertz),
    COLUMN("spin_axis", wall, spin_axis),
    COLUMN("swing_direction", wall, swing_direction),
    COLUMN("from", wall, from),
    COLUMN("until", wall, until),
    COLUMN("since", wall, since),
    COLUMN("moves", wall, moves),
    COLUMN("force", wall, force),
    COLUMN("torque", wall, torque),
    COLUMN("impulse", wall, impulse),
    COLUMN("angular_impulse", wall, angular_impulse),
    COLUMN("impulse_remainder", wall, impulse_remainder),
    COLUMN("angular_remainder", wall, angular_remainder),
    {0},
};

static const archive_column triangle_columns[] = {
    {"triangles", 0, sizeof(prill_triangle), HOLDS_REAL, NULL},
    {0},
};
// clang-format on

void lay_out_walls(archive *store, model *contents) {
    ARCHIVE_ROWS(store, "/walls", wall_columns, contents->walls);
    for (size_t w = 0; w < contents->walls.count; w++) {
        mesh *held = &contents->walls.items[w].surface;
        ARCHIVE_ROWS(store, numbered("meshes", w, "").text, triangle_columns, held->triangles);
        if (store->is_reading && store->status == PRILL_OK && held->triangles.count)
            store->status = mesh_restore(held, store->error);
    }
}

bool walls_need_machines(const model *contents) {
    (void)contents;
    return false;
}
