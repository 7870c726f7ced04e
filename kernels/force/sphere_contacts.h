// The force solver's contacts between spheres, in the form that suits the device. Each form defines:
//
//   begin_contacts, contacts_of      the sums over a sphere's partners, for a chunk and then for each of its blocks
//   count_tests                      how many pairs a work-item tests in a step
//   write_balls                      what the form needs of a sphere for the next step, beside its record
//   prefetch_integration             asks for what moving a block will read and write
//   survey_lists                     what the host must know of new lists, to make room for their history
//   pack_contacts, unpack_contacts   the history, from the old lists and into the new
#ifndef PRILL_FORCE_SPHERE_CONTACTS_H
#define PRILL_FORCE_SPHERE_CONTACTS_H

// Each file is spliced into a program once, where it is first named, so what both forms need is named before them.
#include "force/contact_forces.h"
#include "force/packed_history.h"
#include "neighbours/predicted_paths.h"

enum { BLOCKS_AHEAD = 5 }; // of the one in hand, that a CPU prefetches

#if LANES == 1
#include "force/listed_contacts.h"
#else
#include "force/paired_contacts.h"
#endif

#endif
