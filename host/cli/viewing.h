// Showing a scene in a window, a picture or a video. Built only with the viewer.
#ifndef PRILL_CLI_VIEWING_H
#define PRILL_CLI_VIEWING_H

#include "cli/options.h"

// The options that change the scene's `view` must already be among the settings.
prill_status view_scene(const options *given, prill_error *error);

#endif
