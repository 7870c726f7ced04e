#ifndef PRILL_IO_CHECKPOINT_LAYOUT_H
#define PRILL_IO_CHECKPOINT_LAYOUT_H

#include "io/checkpoint/archive.h"

// Writes or reads a `scene`. For reading, its world and its view must exist, and the world must hold nothing.
void checkpoint_layout(archive *store, void *subject);

// Only the scene's end, its output plan and its ledger's own numbers.
void checkpoint_run_layout(archive *store, void *subject);

#endif
