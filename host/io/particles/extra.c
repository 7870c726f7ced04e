#include "io/particles/extra.h"

#include "io/text/spelling.h"

#include <math.h>
#include <stdio.h>

static bool names_component(const char *wanted, const char *name, size_t part, size_t width) {
    char lettered[128], numbered[128];
    snprintf(lettered, sizeof lettered, "%s_%c", name, "xyz"[part % 3]);
    snprintf(numbered, sizeof numbered, "%s_%zu", name, part + 1);
    return (width <= 3 && same_letters(wanted, lettered)) || same_letters(wanted, numbered);
}

bool extra_offer(extra_column *self, const char *name, size_t first, size_t width) {
    if (self->wanted && !self->width) {
        self->first = first;
        self->width = same_letters(self->wanted, name) ? width : 0;
        for (size_t part = 0; width > 1 && part < width && !self->width; part++) {
            self->first = first + part;
            self->width = names_component(self->wanted, name, part, width);
        }
        if (self->width)
            return true;
    }
    name_list_add(&self->others, name);
    return false;
}

double extra_with(const extra_column *self, double value, size_t place, double number) {
    if (!extra_covers(self, place))
        return value;
    return self->width == 1 ? number : hypot(value, number);
}
