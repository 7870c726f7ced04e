// Moving single spheres and columns between the model and the device, without a whole download or upload.
#ifndef PRILL_OPENCL_ENGINE_TRANSFER_H
#define PRILL_OPENCL_ENGINE_TRANSFER_H

#include "layout/transfer.h"
#include "model/backend.h"
#include "opencl/runtime/buffer.h"

#define AS_TRANSFER_NUMBER(name) TRANSFER_##name,
typedef enum transfer_kernel { TRANSFER_KERNELS(AS_TRANSFER_NUMBER) TRANSFER_KERNEL_COUNT } transfer_kernel;

// What a sphere that has been removed hands in, as LEAVER_WORDS.
typedef struct leaver {
    uint32_t id;
    float virial, virial_remainder;
} leaver;

// Starts zeroed, and stays so in a world that is never changed or read by column.
typedef struct transfer_tools {
    cl_kernel kernels[TRANSFER_KERNEL_COUNT];
    bool has_run[TRANSFER_KERNEL_COUNT];
    buffer ids, words;
    bool lists_all_ids; // `ids` holds those of all the model's spheres
    ARRAY(uint32_t) staged;
    ARRAY(leaver) leavers; // that the model has yet to hear of
} transfer_tools;

extern const state_access device_state_access;

void release_transfer_tools(device *owner, transfer_tools *tools);

#endif
