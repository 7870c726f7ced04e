#include "model/drawing/view.h"

const char *const colouring_words[] = {[BY_SPEED] = "speed",
                                       [BY_RADIUS] = "radius",
                                       [BY_MATERIAL] = "material",
                                       [BY_CONTACTS] = "contacts",
                                       [BY_FORCE] = "force",
                                       [BY_LAYER] = "layer",
                                       NULL};
const char *const wall_colouring_words[] = {
    [PLAIN_WALLS] = "none", [BY_PRESSURE] = "pressure", [BY_SHEAR] = "shear", [BY_WEAR] = "wear", NULL};
const char *const axis_words[] = {"x", "y", "z", NULL};

view_settings default_view(void) {
    return (view_settings){
        .camera = {{NAN, NAN, NAN}, NAN, NAN, NAN, .field = 30, .up = ANY_AXIS},
        .zoom = 1,
        .colouring = COLOURINGS,
        .values = {NAN, NAN},
        .cut_point = {NAN, NAN, NAN},
        .shows_walls = true,
        .shows_text = true,
        .has_shadows = true,
        .samples = 2,
        .steps_per_frame = 2,
        .shows_axes = true,
        .chain_forces = {NAN, NAN},
        .sphere_size = NAN,
        .wall_values = {NAN, NAN},
    };
}
