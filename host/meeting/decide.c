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

prill_status check_until(double until, prill_error *error) {
    return until >= 0 ? PRILL_OK : FAIL(error, PRILL_BAD_INPUT, "until is %g; it must be 0 or more", until);
}

prill_status meeting_decide(const prill_mover_pair *pair, size_t index, double until, prill_meeting *meeting,
                            meeting_tally *tally, prill_error *error) {
    if (check_until(until, error) != PRILL_OK) {
        error_prefix(error, "pair %zu: ", index);
        return PRILL_BAD_INPUT;
    }
    const relative_motion relative = relative_motion_of(pair, until);
    const meeting_estimate estimate = estimate_meeting(&relative);
    tally->host_pairs++;
    if (estimate.certain && !has_negative_radius(pair)) {
        *meeting = meeting_from(estimate.time, estimate.closest_time, estimate.closest_gap);
        return PRILL_OK;
    }
    TRY(check_mover(&pair->first, index, "first", error));
    TRY(check_mover(&pair->second, index, "second", error));
    tally->exact_pairs++;
    *meeting = meeting_decide_exactly(pair, until);
    return PRILL_OK;
}
