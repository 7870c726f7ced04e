// The contacts that a frame lists.
#ifndef PRILL_IO_RUN_FRAME_CONTACTS_H
#define PRILL_IO_RUN_FRAME_CONTACTS_H

#include "io/particles/frame.h"

// Starts zeroed. Those with walls come after the pairs.
typedef struct frame_contacts {
    ARRAY(frame_contact) all;
    size_t pairs;
} frame_contacts;

// A rank gets the contacts whose first sphere has its home there. Free the array whether or not this succeeds.
prill_status list_frame_contacts(const model *contents, bool with_walls, frame_contacts *listed, prill_error *error);

#endif
