// The view as a scene would give it.
#include "viewer/viewer.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

PRINTF_LIKE(2) static void append(view_text *made, const char *format, ...) {
    const size_t used = strlen(made->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(made->text + used, sizeof made->text - used, format, arguments);
    va_end(arguments);
}

static void append_vector(view_text *made, const char *before, real3 vector) {
    append(made, "%s[%.15g, %.15g, %.15g]", before, vector.x, vector.y, vector.z);
}

static void append_flag(view_text *made, const char *key, bool flag) {
    append(made, ", %s: %s", key, flag ? "true" : "false");
}

static void append_range(view_text *made, const char *key, range ends) {
    if (ends.least < ends.greatest)
        append(made, ", %s: [%.15g, %.15g]", key, ends.least, ends.greatest);
}

// A file's column may have any name. The text is printed within a shell's single quotes, so it has none itself.
static void append_name(view_text *made, const char *name) {
    const bool is_plain = !name[strspn(name, "abcdefghijklmnopqrstuvwxyz_")];
    append(made, "%s", is_plain ? "" : "\"");
    for (; *name; name++) {
        const unsigned char byte = (unsigned char)*name;
        append(made, byte < ' ' || strchr("\"'\\", byte) ? "\\x%02x" : "%c", byte);
    }
    append(made, "%s", is_plain ? "" : "\"");
}

static void append_camera(view_text *made, const camera *own) {
    append(made, "camera: {degrees: [%.15g, %.15g]", own->azimuth, own->elevation);
    append_vector(made, ", target: ", own->target);
    append(made, ", distance: %.15g, field_degrees: %.15g", own->distance, own->field);
    append_flag(made, "parallel", own->is_parallel);
    append(made, ", up: %s}", axis_words[own->up]);
}

// A checkpoint's view keeps the keys that a setting leaves out, so those that are off are named too.
static void append_loads(view_text *made, const viewer *self) {
    const view_settings *view = &self->view;
    append_flag(made, "chains", view->shows_chains);
    if (view->shows_chains)
        append_range(made, "chain_range", self->forces.scale.ends);
    if (view->shows_bonds || self->setting->bond_sets.count)
        append_flag(made, "bonds", view->shows_bonds);
    append(made, ", wall_colour: %s", wall_colouring_words[view->wall_colouring]);
    if (view->wall_colouring != PLAIN_WALLS)
        append_range(made, "wall_range", self->paint.scale.ends);
    if (!isnan(view->sphere_size))
        append(made, ", sphere_size: %.15g", view->sphere_size);
}

view_text viewer_describe(const viewer *self) {
    const view_settings *view = &self->view;
    view_text made = {"{"};
    append_camera(&made, &view->camera);
    append(&made, ", colour: ");
    append_name(&made, view->colouring == BY_COLUMN ? view->column : colouring_words[view->colouring]);
    if (view->colouring != BY_MATERIAL)
        append_range(&made, "range", self->scale.ends);
    if (view->is_cut) {
        append_vector(&made, ", cut: {normal: ", view->cut_normal);
        append_vector(&made, ", point: ", view->cut_point);
        append(&made, "}");
    }
    append_flag(&made, "spin", view->shows_spin);
    append_flag(&made, "walls", view->shows_walls);
    append_flag(&made, "text", view->shows_text);
    append_flag(&made, "shadows", view->has_shadows);
    append_flag(&made, "dark", view->is_dark);
    append(&made, ", samples: %d", view->samples);
    append_flag(&made, "axes", view->shows_axes);
    append_loads(&made, self);
    append(&made, "}");
    return made;
}
