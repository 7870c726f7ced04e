// SIGINT and SIGTERM, which end the program with 128 plus the signal's number.
#ifndef PRILL_CLI_INTERRUPT_H
#define PRILL_CLI_INTERRUPT_H

#include "base/ranks.h"

// From now on a signal ends the program at once.
void interrupt_at_once(void);

// From now on the first signal is only recorded, for the caller to stop at a good moment. A second one does not wait.
void interrupt_later(void);

// A scheduler and the launcher may each send a rank the same signal. So among ranks, a second ends nothing.
void interrupt_once(void);

// A signal to any rank stands for all, from here on.
void interrupt_agree(communicator *ranks);

// The exit code for the signal that has been recorded, or zero.
int interrupt_exit_code(void);

#endif
