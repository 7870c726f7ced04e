// The OpenCL back end's state on the host, and the launching of its stages.
#ifndef PRILL_OPENCL_ENGINE_H
#define PRILL_OPENCL_ENGINE_H

#include "layout.h"
#include "model/backend.h"
#include "opencl/buffer.h"

#define AS_STAGE_NUMBER(name) STAGE_##name,
typedef enum stage { STAGES(AS_STAGE_NUMBER) STAGE_step_alone, STAGE_COUNT } stage;

#define AS_BUFFER_NUMBER(type, name, bytes) BUFFER_##name,
enum { BUFFERS(AS_BUFFER_NUMBER) BUFFER_COUNT };

// Powers of two, so that scaling loses nothing.
typedef struct units {
    double length, mass, time;
} units;

// The spheres of one level of the grid.
typedef struct band {
    size_t count;
    double reach; // the greatest, in the device's units
} band;

typedef struct engine {
    backend base;
    device device;
    cl_program program;
    cl_kernel kernels[STAGE_COUNT];
    size_t group_sizes[STAGE_COUNT];
    bool is_bound[STAGE_COUNT];
    buffer buffers[BUFFER_COUNT];
    settings set;
    control last; // as last read
    units unit;
    uint32_t slice, chunk, max_buckets;

    uint32_t parity;
    size_t present;       // spheres that have not been removed
    double loaded_virial; // the model's, when it was loaded

    band bands[MAX_LEVELS];
    double extent[3]; // the occupied length of each axis
    double least_skin, mean_neighbours;
    bool lists_are_stale;
    uint32_t list_age, list_life; // in steps: of these lists so far, and of the last ones
    uint32_t rebuilds;
} engine;

#define BUFFER(self, name) (&(self)->buffers[BUFFER_##name])

static inline size_t round_up(size_t count, size_t multiple) {
    return (count + multiple - 1) / multiple * multiple;
}

// launch.c
prill_status build_kernels(engine *self, prill_error *error);
void settings_changed(engine *self); // call it after any change to the settings or the buffers
prill_status launch(engine *self, stage which, uint32_t phase, size_t items, prill_error *error);
prill_status launch_over(engine *self, stage which, uint32_t phase, size_t spheres, prill_error *error);
prill_status reset_control(engine *self, uint32_t steps, prill_error *error);
prill_status read_control(engine *self, prill_error *error);

// storage.c
uint64_t bytes_per_sphere(void);
prill_status reserve_for_spheres(engine *self, prill_error *error);
prill_status reserve_neighbours(engine *self, size_t rows, prill_error *error);
prill_status reserve_contacts(engine *self, uint32_t parity, size_t rows, prill_error *error);
prill_status reserve_links(engine *self, size_t links, prill_error *error);
prill_status reserve_found(engine *self, size_t pairs, prill_error *error);
buffer *loads_of(engine *self, uint32_t parity);

// scenery.c
prill_status upload_scenery(engine *self, const model *world, prill_error *error);
prill_status clear_wall_impulses(engine *self, prill_error *error);
prill_status read_wall_forces(engine *self, model *world, prill_error *error);

// transfer.c
prill_status upload_spheres(engine *self, const model *world, prill_error *error);
prill_status download_spheres(engine *self, model *world, prill_error *error);

// neighbours.c
void plan_lists(engine *self, const model *world, uint8_t *levels);
prill_status refresh_neighbours(engine *self, prill_error *error);
void retire_lists(engine *self);

// A value in the device's units is this times as much in the user's.
static inline double unit_of(const engine *self, int mass_power, int length_power, int time_power) {
    return pow(self->unit.mass, mass_power) * pow(self->unit.length, length_power) * pow(self->unit.time, time_power);
}

static inline float remainder_of(double value) {
    return (float)(value - (float)value);
}

#endif
