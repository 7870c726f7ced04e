// Packing the engine's state on its device, for drawing or for the user.
#ifndef PRILL_OPENCL_ENGINE_SNAPSHOT_H
#define PRILL_OPENCL_ENGINE_SNAPSHOT_H

#include "model/backend.h"
#include "model/snapshot.h"
#include "prill/opencl.h"

typedef struct opencl_packer opencl_packer;

// Destroy the packer whether or not this succeeds, and before the back end.
prill_status opencl_packer_create(backend *base, opencl_packer **created, prill_error *error);
void opencl_packer_destroy(opencl_packer *self); // accepts null

prill_status opencl_set_marks(opencl_packer *self, const mark_array *marks, prill_error *error);

// How many records a snapshot has; some may be empty.
size_t opencl_record_count(const opencl_packer *self);

// Takes up an OpenGL buffer in place of the last one; zero takes up none.
prill_status opencl_share_buffer(opencl_packer *self, unsigned name, prill_error *error);

// Writes the records into the shared buffer if there is one, which OpenGL must have finished with; otherwise copies
// them to `drawn`. Returns when the device has finished.
prill_status opencl_pack(opencl_packer *self, const model *world, const snapshot_request *request, drawn_sphere *drawn,
                         snapshot_summary *summary, prill_error *error);

// Writes prill_packed_sphere records into a buffer of the user's, once it is known to take them.
prill_status opencl_pack_for_user(opencl_packer *self, const model *world, real3 origin, struct _cl_mem *records,
                                  prill_error *error);

// Turns the marks by one step's worth of spin.
prill_status opencl_turn(opencl_packer *self, const model *world, prill_error *error);

#endif
