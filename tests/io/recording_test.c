// Reading the frames of a file or a folder one after another, and their further columns.
#include "prill/column.h"
#include "support/scenes.h"

#include <unistd.h>

TestSuite(recording, .init = enter_scratch_folder, .fini = leave_scenes);

static prill_recording *open_with(const char *path, size_t frames) {
    prill_particles_def def = prill_default_particles_def();
    def.path = path;
    def.radius = 0.25;
    prill_recording *opened;
    size_t count;
    SUCCEEDS(prill_recording_open(&def, &opened, &count, &last_error));
    cr_assert_eq(count, frames);
    return opened;
}

// Null if there is no such column.
static const double *column_of(const prill_particles *frame, const char *wanted, size_t expected_width) {
    const char *name;
    size_t width;
    const double *values;
    for (size_t k = 0; prill_particles_column(frame, k, &name, &width, &values); k++)
        if (strcmp(name, wanted) == 0 && width == expected_width)
            return values;
    return NULL;
}

Test(recording, frames_come_in_any_order_from_a_file_that_stays_open) {
    char path[] = "three.xyz";
    prill_recording *film = open_with(write_file(path, "1\n\nCu 0 0 0\n1\n\nCu 1 0 0\n2\n\nCu 2 0 0\nFe 2 5 0\n"), 3);
    cr_assert_eq(unlink(path), 0);
    path[0] = 'X';
    prill_particles *frames[4];
    const size_t order[] = {2, 0, 1, 0};
    expect_bad_input(prill_recording_read(film, SIZE_MAX, frames, &last_error), "three.xyz has no frame");
    cr_expect_null(frames[0]);
    for (size_t k = 0; k < 4; k++)
        SUCCEEDS(prill_recording_read(film, order[k], &frames[k], &last_error));
    prill_recording_destroy(film);
    cr_expect_str_eq(frames[0]->types[frames[0]->spheres[1].material], "Fe");
    for (size_t k = 0; k < 4; k++) {
        cr_expect_eq(frames[k]->spheres[0].position.x, (double)order[k]);
        cr_expect_null(column_of(frames[k], "force", 3));
        prill_particles_destroy(frames[k]);
    }
}

Test(recording, a_bad_file_is_refused_and_a_bad_frame_spoils_no_other) {
    prill_particles_def def = prill_default_particles_def();
    prill_recording *film;
    expect_bad_input(prill_recording_open(&def, &film, NULL, &last_error), "takes a path");
    def.path = ".";
    expect_bad_input(prill_recording_open(&def, &film, NULL, &last_error), "is a folder");
    cr_expect_null(film);
    prill_recording_destroy(NULL);
    film = open_with(write_file("two.xyz", "1\n\nCu nan 0 0\n1\n\nCu 1 0 0\n"), 2);
    prill_particles *frame;
    expect_bad_input(prill_recording_read(film, 0, &frame, &last_error), "two.xyz:3");
    SUCCEEDS(prill_recording_read(film, 1, &frame, &last_error));
    prill_particles_destroy(frame);
    prill_recording_destroy(film);
}

// The lower sphere has two contacts, and bears its own weight of 2 and the upper one's, less the 1 that lifts that.
Test(recording, the_frames_of_a_run_have_their_forces_and_external_columns) {
    prill_world *world = world_of_scene(
        def_for(PRILL_BACKEND_REFERENCE),
        "{dt: 0.02, gravity: [0, 0, -1], materials: {clay: {restitution: 0}}, walls: [{plane: {point: [0, 0, 0], "
        "normal: [0, 0, 1]}}], spheres: [{position: [0, 0, 0.5], radius: 0.5, mass: 2}, {position: [0, 0, 1.5], "
        "radius: 0.5, mass: 2}]}",
        NULL);
    SUCCEEDS(prill_world_set_column(world, "external_force", &(uint32_t){2}, 1, (double[]){0, 0, 1}, &last_error));
    const char *const kinds[] = {"vtp", "dump", "xyz", "csv"};
    for (size_t k = 0; k < COUNT_OF(kinds); k++) {
        const prill_run_def plan = {sizeof plan, 200 * (k + 1), .folder = kinds[k], .frames = kinds[k], .every = 2};
        SUCCEEDS(prill_world_run(world, &plan, &last_error));
        prill_recording *film = open_with(kinds[k], k ? 2 : 3);
        prill_particles *frame;
        SUCCEEDS(prill_recording_read(film, k ? 1 : 2, &frame, &last_error));
        prill_recording_destroy(film);
        const double *force = column_of(frame, "force", 3), *pressing = column_of(frame, "normal_force", 1);
        const double *contacts = column_of(frame, "contacts", 1), *lift = column_of(frame, "external_force", 3);
        cr_assert(force && pressing && contacts && lift, "%s", kinds[k]);
        cr_expect(frame->step == plan.steps && contacts[0] == 2 && contacts[1] == 1 && lift[2] == 0 && lift[5] == 1);
        EXPECT_SHARE(force[5], 1, 0.02);
        EXPECT_SHARE(pressing[0], 3 + 1, 0.02);
        prill_particles_destroy(frame);
    }
}
