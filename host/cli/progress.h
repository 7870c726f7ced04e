// A progress bar on standard error, shown only where that is a terminal.
#ifndef PRILL_CLI_PROGRESS_H
#define PRILL_CLI_PROGRESS_H

#include <stdint.h>

void progress_draw(uint64_t done, uint64_t total, double steps_per_second);

// Removes the bar, so that a message can take its line.
void progress_erase(void);

#endif
