// What is written over the picture, and what is said of that which it cannot show.
#include "viewer/drawing/axes.h"
#include "viewer/drawing/legend.h"
#include "viewer/viewer.h"

static prill_status draw_legends(viewer *self, picture_size room, const theme *colours, prill_error *error) {
    const char *unknown = self->played ? "not recorded" : "not known yet";
    overlay *onto = &self->text;
    if (viewer_expects_spheres(self) && self->source.sphere_size > 0 && self->source.traits.spread != LABELS)
        TRY(self->scale.map == HUE_MAP ? legend_list(&self->scale, self->setting, onto, &room, colours, error)
                                       : legend_draw(&self->scale, "", onto, &room, colours, error));
    if (self->view.shows_chains)
        TRY(legend_draw(&self->forces.scale, self->forces.is_known ? "" : unknown, onto, &room, colours, error));
    if (!viewer_paints_walls(self))
        return PRILL_OK;
    return legend_draw(&self->paint.scale, self->paint.is_known ? self->paint.remark : unknown, onto, &room, colours,
                       error);
}

double viewer_target_depth(const viewer *self) {
    return dot3(subtract3(self->lens.eye, self->view.camera.target), self->lens.back);
}

prill_status viewer_draw_captions(viewer *self, const panel *panels, size_t panel_count, prill_error *error) {
    const theme *colours = theme_for(&self->view);
    TRY(overlay_begin(&self->text, self->size, error));
    picture_size room = self->size;
    if (self->played && self->played->is_drawn) {
        TRY(timeline_draw(self->played, &self->text, self->size, colours, error));
        room.height -= timeline_height(&self->text);
    }
    TRY(draw_legends(self, room, colours, error));
    const double pixel =
        2 * self->lens.half_height * (self->lens.is_parallel ? 1 : viewer_target_depth(self)) / self->size.height;
    if (self->view.shows_axes)
        TRY(axes_draw(&self->lens, pixel, &self->text, &room, colours, error));
    for (size_t i = 0; i < panel_count; i++)
        TRY(panel_draw(&panels[i], &self->text, room, colours, error));
    return overlay_draw(&self->text, error);
}

static const char *lack_of_loads(const viewer *self) {
    bool has_wear = false;
    for (size_t w = 0; w < self->setting->walls.count; w++)
        has_wear |= wall_wears(&self->setting->walls.items[w]);
    if (self->view.wall_colouring == BY_WEAR && !has_wear)
        return "the walls are not coloured, since none has the key wear";
    if (self->paint.is_known)
        return NULL;
    return self->played ? "the walls are not coloured, since their loads were not recorded; a run needs output: "
                          "{wall_loads: true}"
                        : "the walls are not coloured, since their loads were not summed; take some steps, or give the "
                          "scene's view a wall_colour";
}

const char *viewer_lack(const viewer *self, size_t index) {
    const char *lacks[4] = {0}, **next = lacks;
    if (self->view.shows_chains && !self->forces.is_known)
        *next++ =
            self->played
                ? "no force chains are drawn, since no contacts were recorded; a run needs output: {contacts: true}"
                : "no force chains are drawn, since nothing sets a time scale for this world to have forces";
    const bool wants_bonds = self->view.shows_bonds || (self->view.colouring == BY_COLUMN &&
                                                        sphere_quantity_called(self->view.column).source == FRAGMENT);
    if (wants_bonds && self->played && !self->played->frame.bonds)
        *next++ = "no bonds or fragments are shown, since no bonds were recorded; a run needs output: {bonds: true}";
    *next = viewer_paints_walls(self) ? lack_of_loads(self) : NULL;
    return index < COUNT_OF(lacks) ? lacks[index] : NULL;
}
