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
    COLUMN("surface_axis", wall, sliding.axis),
    COLUMN("surface_lever", wall, sliding.lever),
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
    COLUMN("power", wall, power),
    COLUMN("work", wall, work),
    COLUMN("wear_rate", wall, wear_rate),
    COLUMN("wear", wall, wear),
    {0},
};

// The last argument leads from the wall to a yield_motion.
// NOLINTBEGIN(bugprone-macro-parentheses): a member's name cannot have them
#define MOTION_COLUMNS(group, in) \
    COLUMN(group "shift", wall, in.shift), \
    COLUMN(group "velocity", wall, in.velocity), \
    COLUMN(group "turn_axial", wall, in.turn.axial), \
    COLUMN(group "turn_dip", wall, in.turn.dip), \
    COLUMN(group "spin", wall, in.spin)
// NOLINTEND(bugprone-macro-parentheses)

// Of one wall. These lie apart, so that a world with no machine has none of them.
static const archive_column machine_columns[] = {
    COLUMN("phase", wall, phase),
    COLUMN("surface/velocity", wall, sliding.velocity),
    COLUMN("surface/spin", wall, sliding.spin),
    COLUMN("mass", wall, body.mass),
    COLUMN("inertia", wall, body.inertia.diagonal),
    COLUMN("inertia_yz_zx_xy", wall, body.inertia.mixed),
    COLUMN("centre_of_mass", wall, body.centre),
    COLUMN("free", wall, body.free),
    COLUMN("force", wall, body.force),
    COLUMN("servo/direction", wall, servo.direction),
    COLUMN("servo/force", wall, servo.force),
    COLUMN("servo/max_speed", wall, servo.max_speed),
    MOTION_COLUMNS("yielded/", yielded.now),
    MOTION_COLUMNS("yielded_remainder/", yielded.remainder),
    COLUMN("carried_force", wall, yielded.carried.linear),
    COLUMN("carried_torque", wall, yielded.carried.angular),
    COLUMN("archard", wall, archard),
    COLUMN("finnie", wall, finnie),
    COLUMN("reports_power", wall, reports_power),
    COLUMN("reports_place", wall, reports_place),
    {0},
};

static const archive_column patch_columns[] = {
    COLUMN("impulse_x", patch_load, impulse[0]),
    COLUMN("impulse_y", patch_load, impulse[1]),
    COLUMN("impulse_z", patch_load, impulse[2]),
    COLUMN("normal_impulse", patch_load, normal_impulse),
    COLUMN("shear_impulse", patch_load, shear_impulse),
    COLUMN("wear", patch_load, wear),
    {0},
};

static const archive_column summing_columns[] = {
    COLUMN("sums_loads", model, sums_patches),
    {0},
};

static const archive_column number_columns[] = {
    {"numbers", 0, sizeof(uint32_t), HOLDS_WORD32, NULL},
    {0},
};

static const archive_column triangle_columns[] = {
    {"triangles", 0, sizeof(prill_triangle), HOLDS_REAL, NULL},
    {0},
};
// clang-format on

static bool is_machine(const wall *own) {
    return wall_slides(own) || wall_yields(own) || wall_wears(own) || own->reports_power || own->reports_place ||
           own->phase != 0;
}

static void lay_out_mesh(archive *store, size_t index, wall *own) {
    mesh *held = &own->surface;
    ARCHIVE_ROWS(store, numbered("meshes", index, "").text, triangle_columns, held->triangles);
    if (store->is_reading || held->numbers.count)
        ARCHIVE_ROWS(store, numbered("mesh_numbers", index, "").text, number_columns, held->numbers);
    if (store->is_reading && store->status == PRILL_OK && held->triangles.count)
        store->status = mesh_restore(held, store->error);
}

void lay_out_walls(archive *store, model *contents) {
    ARCHIVE_ROWS(store, "/walls", wall_columns, contents->walls);
    for (size_t w = 0, patches = 0; w < contents->walls.count; w++) {
        wall *own = &contents->walls.items[w];
        const group_name machine = numbered("machines", w, "");
        lay_out_mesh(store, w, own);
        if (store->is_reading ? archive_has(store, machine.text) : is_machine(own))
            archive_record(store, machine.text, machine_columns, own);
        own->first_patch = patches;
        patches += wall_patches(own);
    }
    if (store->is_reading ? archive_has(store, "/patches") : contents->patches.count || contents->sums_patches) {
        ARCHIVE_ROWS(store, "/patches", patch_columns, contents->patches);
        archive_record(store, "/patches", summing_columns, contents);
    }
}

bool walls_need_machines(const model *contents) {
    bool has_any = contents->sums_patches;
    for (size_t w = 0; w < contents->walls.count; w++)
        has_any |= is_machine(&contents->walls.items[w]);
    return has_any;
}
