// The start of an impulse step, which measurements between steps need too.
#include "core/entry.h"
#include "impulse/begin.cl"
#include "impulse/strays.cl"
#include "impulse/touching.cl"

PATH_STAGES(AS_KERNEL)
