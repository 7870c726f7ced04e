// The rest of an impulse step, but for what few steps need.
#include "core/entry.h"
#include "impulse/advance.cl"
#include "impulse/audit.cl"
#include "impulse/collide.cl"
#include "impulse/gather.cl"
#include "impulse/search.cl"
#include "impulse/settle.cl"

SUMMING_STAGES(AS_SUMMING_KERNEL)
AS_PASS_KERNEL(settle_contacts)
IMPULSE_STAGES(AS_KERNEL)
