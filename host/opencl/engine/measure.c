#include "opencl/engine/measure.h"

#include "reference/measuring.h"

prill_status measure_on_device(backend *base, model *world, bool with_loads, measurements *found, prill_error *error) {
    (void)base, (void)with_loads;
    return measure_model(world, found, NULL, error);
}
