// The passes of a blow.
#include "core/entry.h"
#include "impulse/blow.cl"

BLOW_STAGES(AS_KERNEL)
AS_LONE_KERNEL(blow_alone, WHOLE_BLOW)
