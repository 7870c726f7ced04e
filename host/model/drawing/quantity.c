#include "model/drawing/quantity.h"

#include <stdio.h>
#include <string.h>

uint32_t quantity_width(unsigned source) {
    return source < TABLE_ROWS ? width_of_row(source) : source == SUM_OF_FORCES ? 3 : 1;
}

quantity_name long_name_of(sphere_quantity which) {
    static const char *const further[] = {"net_force", "diameter", "density", "fragment"};
    static const char *const endings[] = {"_x", "_y", "_z", [ITS_SIZE] = ""};
    const char *stem = which.source < TABLE_ROWS ? column_table[which.source].name : further[which.source - TABLE_ROWS];
    quantity_name name;
    snprintf(name.text, sizeof name.text, "%s%s", stem, endings[which.axis]);
    return name;
}

// They are the names of these columns in particle files.
quantity_name short_name_of(sphere_quantity which) {
    static const char *const stems[KNOWN_QUANTITIES] = {
        [ROW_position] = "", [ROW_velocity] = "v", [ROW_spin] = "w", [ROW_acceleration] = "a", [SUM_OF_FORCES] = "f"};
    quantity_name name = {""};
    if (stems[which.source] && which.axis != ITS_SIZE)
        snprintf(name.text, sizeof name.text, "%s%c", stems[which.source], 'x' + which.axis);
    return name;
}

sphere_quantity next_quantity(sphere_quantity which) {
    if (which.axis < ITS_SIZE)
        return (sphere_quantity){which.source, which.axis + 1};
    return (sphere_quantity){which.source + 1, quantity_width(which.source + 1) == 1 ? ITS_SIZE : 0};
}

sphere_quantity sphere_quantity_called(const char *name) {
    for (sphere_quantity each = {0}; each.source < KNOWN_QUANTITIES && *name; each = next_quantity(each))
        if (strcmp(long_name_of(each).text, name) == 0 || strcmp(short_name_of(each).text, name) == 0)
            return each;
    return (sphere_quantity){FILES_OWN, ITS_SIZE};
}
