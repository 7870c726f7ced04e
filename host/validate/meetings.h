// Putting pairs to the meeters of a plan, and judging their answers.
#ifndef PRILL_VALIDATE_MEETINGS_H
#define PRILL_VALIDATE_MEETINGS_H

#include "validate/lab.h"
#include "validate/meeting_oracle.h"

#define WRONG_ANSWERS "wrong answers"

prill_mover still(double x, double y, double radius);
prill_mover along_x(double x, double velocity, double acceleration, double radius);

// False past the plan's last meeter.
bool ask_meeter(laboratory *lab, size_t way, const prill_mover_pair *pairs, size_t count, double until,
                prill_meeting *answers);
const char *way_name(const laboratory *lab, size_t way);

// Records WRONG_ANSWERS, and notes the first of them.
void expect_promises_kept(laboratory *lab, const char *source, const prill_meeting *answers, const true_meeting *truths,
                          size_t count);

#endif
