#include "meeting/decide.h"

#include "base/error.h"
#include "meeting/exact.h"
#include "meeting/meeting.h"
#include "model/model.h"

const char *mover_fault(const prill_mover *mover) {
    if (!is_finite3(mover->position))
        return "the position is not finite";
    if (!is_finite3(mover->velocity))
        return "the velocity is not finite";
    if (!is_finite3(mover->acceleration))
        return "the acceleration is not finite";
    if (!isfinite(mover->radius))
        return "the radius is not finite";
    return mover->radius < 0 ? "the radius is negative" : NULL;
}

static prill_status check_mover(const prill_mover *mover, size_t index, const char *which, prill_error *error) {
    const char *fault = mover_fault(mover);
    return fault ? FAIL(error, PRILL_BAD_INPUT, "pair %zu, %s sphere: %s", index, which, fault) : PRILL_OK;
}

prill_status meeting_decide(const prill_mover_pair *pairs, size_t index, double until, prill_meeting *meetings,
                            meeting_tally *tally, prill_error *error) {
    const prill_mover_pair *pair = &pairs[index];
    const relative_motion relative = relative_motion_of(pair, until);
    const meeting_estimate estimate = estimate_meeting(&relative);
    tally->host_pairs++;
    if (estimate.certain && !has_negative_radius(pair)) {
        meetings[index] = meeting_from(estimate.time, estimate.closest_time, estimate.closest_gap);
        return PRILL_OK;
    }
    TRY(check_mover(&pair->first, index, "first", error));
    TRY(check_mover(&pair->second, index, "second", error));
    tally->exact_pairs++;
    meetings[index] = meeting_decide_exactly(pair, until);
    return PRILL_OK;
}
