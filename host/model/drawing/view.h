// How a world is shown: all that is needed to make a picture again. A number that is NaN is left to the viewer.
#ifndef PRILL_MODEL_DRAWING_VIEW_H
#define PRILL_MODEL_DRAWING_VIEW_H

#include "model/drawing/snapshot.h"

enum { ANY_AXIS = 3 };

// Angles are in degrees.
typedef struct camera {
    real3 target;
    double azimuth, elevation; // of the eye, seen from the target
    double distance;
    double field; // from the bottom of the picture to its top
    int up;       // an axis, or ANY_AXIS
    bool is_parallel;
} camera;

enum wall_colouring { PLAIN_WALLS, BY_PRESSURE, BY_SHEAR, BY_WEAR, WALL_COLOURINGS };

typedef struct carried_value {
    uint32_t id;
    double value;
} carried_value;

typedef struct view_settings {
    camera camera;
    double zoom;              // divides the distance, once
    enum colouring colouring; // COLOURINGS leaves it to the viewer
    enum wall_colouring wall_colouring;
    range values, wall_values;   // at the ends of their colour maps
    range chain_forces;          // of the weakest pair that is drawn, and of the thickest line
    double sphere_size;          // the share of its radius that is drawn
    real3 cut_point, cut_normal; // the normal points to the side that is taken away
    bool is_cut, shows_spin, shows_walls, shows_chains, shows_bonds, shows_text, shows_axes, has_shadows, is_dark,
        is_paused;
    int samples; // along each side of a pixel
    double steps_per_frame;

    // For BY_COLUMN. A column that only the scene's files have is carried here, in id order. The scene owns it.
    char column[64];
    ARRAY(carried_value) carried;
} view_settings;

view_settings default_view(void);

// Each list ends with null.
extern const char *const colouring_words[], *const wall_colouring_words[], *const axis_words[];

#endif
