// Meeting queries in float. The host takes each pair's differences, and decides again whatever is left in doubt.
#include "core/records.h"
#include "meeting/meeting.h"

// `motions` holds three planes of `plane` records: offset and reach, velocity and receding, acceleration and clearance.
// If `until` is negative, each pair has its own, which ends its record in a fourth plane.
// An answer is the time, the closest time, the closest gap, and 1 if these are certain.
kernel void meet(global const float4 *motions, global float4 *answers, uint plane, float until) {
    if (!is_work_item())
        return;
    const uint first = get_global_id(0) * LANES;
    const real4 place = load_records(motions, first);
    const real4 pace = load_records(motions + plane, first);
    const real4 pull = load_records(motions + 2 * plane, first);
    real end = (real)(until);
    if (until < 0)
        end = load_records(motions + 3 * plane, first).w;
    const relative_motion given = {place.xyz, pace.xyz, pull.xyz, place.w, pace.w, pull.w, end};
    const meeting_estimate found = estimate_meeting(&given);
    store_records(answers, first, make3(found.time, found.closest_time, found.closest_gap),
                  found.certain ? REAL(1.0) : REAL(0.0));
}
