#include "support/read_frame.h"

#include "support/scratch.h"

const prill_particles *read_frame(const char *path, double radius) {
    static prill_particles *read;
    prill_particles_destroy(read);
    prill_particles_def def = prill_default_particles_def();
    def.path = path;
    def.radius = radius;
    prill_error error;
    cr_assert_eq(prill_particles_read(&def, &read, &error), PRILL_OK, "%s", error.message);
    return read;
}

const char *warnings_of(const prill_particles *read) {
    const char *text = "";
    for (size_t i = 0; i < read->warning_count; i++)
        text = formatted("%s%s\n", text, read->warnings[i]);
    return text;
}
