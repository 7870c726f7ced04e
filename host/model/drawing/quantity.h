// The quantities of a sphere that a picture can be coloured by, beyond those that packing works out, and their names.
#ifndef PRILL_MODEL_DRAWING_QUANTITY_H
#define PRILL_MODEL_DRAWING_QUANTITY_H

#include "model/columns.h"

// These follow the rows of the table of columns.
enum { SUM_OF_FORCES = TABLE_ROWS, DIAMETER, DENSITY, FRAGMENT, KNOWN_QUANTITIES, FILES_OWN = KNOWN_QUANTITIES };

enum { ITS_SIZE = 3 }; // in place of an axis

typedef struct sphere_quantity {
    unsigned source; // a table_row, or one of the above
    int axis;        // of a vector's component
} sphere_quantity;

typedef struct quantity_name {
    char text[64];
} quantity_name;

uint32_t quantity_width(unsigned source);

// Goes through all that are known, from {0}, until the source is KNOWN_QUANTITIES.
sphere_quantity next_quantity(sphere_quantity which);

// Such as velocity and velocity_x, or for short vx. The short name is empty where there is none.
quantity_name long_name_of(sphere_quantity which);
quantity_name short_name_of(sphere_quantity which);

// By either name, exactly. Any other name can only be that of a file's own column.
sphere_quantity sphere_quantity_called(const char *name);

#endif
