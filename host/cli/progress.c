#include "cli/progress.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"

enum { BAR_WIDTH = 20, USUAL_COLUMNS = 80 };

void progress_draw(uint64_t done, uint64_t total, double steps_per_second) {
    struct winsize window;
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &window) != 0)
        return;
    const double share = (double)done / (double)total;
    char bar[BAR_WIDTH + 1] = {0};
    for (int i = 0; i < BAR_WIDTH; i++)
        bar[i] = i < (int)(share * BAR_WIDTH) ? '#' : '.';
    const double left = ceil((double)(total - done) / steps_per_second);
    char line[160];
    snprintf(line, sizeof line, "[%s] %3.0f%%  %" PRIu64 "/%" PRIu64 "  %.*f steps/s  %.0f:%02.0f:%02.0f left", bar,
             floor(100 * share), done, total, steps_per_second < 100, steps_per_second, floor(left / 3600),
             fmod(floor(left / 60), 60), fmod(left, 60));
    fprintf(stderr, ERASE_LINE "%.*s", (window.ws_col ? window.ws_col : USUAL_COLUMNS) - 1, line);
}

void progress_erase(void) {
    if (isatty(STDERR_FILENO))
        fputs(ERASE_LINE, stderr);
}
