// Jacobi's method. Each turn also puts its two values in order, so the axes never need a reflection.
#include "geometry/principal.h"

#include "geometry/box.h"
#include "geometry/unit_quaternion.h"
#include "physics/yield.h"

enum { SWEEPS = 12 }; // each squares the error

principal principal_of(symmetric3 tensor) {
    // Rounding must not turn the axes of a symmetric body.
    const double noise = 1e-14 * (fabs(tensor.diagonal.x) + fabs(tensor.diagonal.y) + fabs(tensor.diagonal.z));
    quaternion axes = {0};
    symmetric3 seen = tensor;
    for (int turn = 0; turn < 3 * SWEEPS; turn++) {
        const int axis = turn % 3;
        const double order = axis == 1 ? -1 : 1; // about y, the later axis comes first
        const double gap = order * (along(seen.diagonal, (axis + 2) % 3) - along(seen.diagonal, (axis + 1) % 3));
        const double mixed = order * along(seen.mixed, axis);
        if (fabs(mixed) <= noise && gap >= -noise)
            continue;
        const double half = atan2(-2 * mixed, gap) / 4;
        axes =
            of_unit_length(composed_rotation(axes, (quaternion){scale3(axis_vector(axis), sin(half)), cos(half) - 1}));
        seen = rotated_tensor(inverse_rotation(axes), tensor);
    }
    const double middle = greatest(seen.diagonal.x, seen.diagonal.y);
    return (principal){axes, {seen.diagonal.x, middle, greatest(middle, seen.diagonal.z)}};
}
