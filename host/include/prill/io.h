// Scenes, particle files, meshes, checkpoints and a run's folder. This is the library prill::io.
//
// Threads are as in world.h, with one more limit: unless HDF5 was built thread-safe, as Debian's is, only one thread at
// a time may read or write checkpoints. Every function copies what it keeps. A file that is written replaces an older
// one only once it is whole.
#ifndef PRILL_IO_H
#define PRILL_IO_H

#include "prill/world.h"

typedef struct prill_run prill_run;
typedef struct prill_recording prill_recording; // one thread at a time may use one

typedef struct prill_load_def {
    size_t size;
    const char *path; // a scene, the name of a built-in one, a particle file, a mesh or a checkpoint
    const char *text; // if not null, the scene itself; `path` then names it, and its files are relative to that

    const char *const *settings; // each PATH=VALUE, as for --set
    size_t setting_count;

    // Gives what a scene does not: backend, device, opencl_queue, sums_wall_impulses and lanes. Null for the defaults.
    const prill_world_def *world;
} prill_load_def;

// What a run's frames may have besides: the scene's `wall_contacts`, `wall_loads` and `bonds`.
enum { PRILL_WITH_WALL_CONTACTS = 1, PRILL_WITH_WALL_LOADS = 2, PRILL_WITH_BONDS = 4 };

// A scene's end and its `output`. If the world has stages, and `steps` and `time` are both 0, the run ends with them.
typedef struct prill_run_def {
    size_t size;
    uint64_t steps; // the run ends at this step or the first at or past `time`, whichever is later
    double time;    // both count from the world's beginning

    const char *folder;      // null to write nothing
    const char *frames;      // "vtp", "dump", "xyz", "csv" or "none"
    double every;            // the time between frames and rows; 0: so that there are at most 101
    double checkpoint_every; // the time between checkpoints; 0: five minutes by the clock
    bool contacts;           // whether each frame comes with a file of contacts and their forces
    bool force;              // whether another run in the folder is replaced, rather than refused
    uint64_t extras;         // any of PRILL_WITH_..., joined by |
} prill_run_def;

// One of a scene's `stages`. They belong to its world, and act whichever function steps that.
typedef struct prill_stage_state {
    size_t size;
    const char *name; // the world owns it
    double duration;  // the most, if it has a condition
    uint64_t step;    // this and the time are those of its end, or 0 until then
    double time;
    bool has_ended;
    bool is_met; // whether its condition ended it
} prill_stage_state;

typedef struct prill_particles_def {
    size_t size;
    const char *path;   // a particle file, a checkpoint, a .pvd index or a run's folder
    const char *format; // such as "csv" or "dump"; null: by the extension or the first lines
    int64_t frame;      // of several: from 0 for the first, or from -1 for the last
    double radius;      // for a file that has none
} prill_particles_def;

// One frame of a file. The library makes it, so it too may gain fields at its end.
typedef struct prill_particles {
    size_t size;
    prill_sphere *spheres; // in id order, and free to change; `material` indexes `types`, and a mass not given is 0
    size_t count;
    const char *const *types; // the file's names or numbers for its kinds of sphere, or "default"
    size_t type_count;
    prill_domain box; // all zero if the file has none
    uint64_t step;    // this and the time are 0 if the file does not say
    double time;
    const char *const *warnings;
    size_t warning_count;
    prill_vec3 tilt; // of the box: xy, xz and yz, as in prill_world_def
} prill_particles;

// With no path yet.
static inline prill_load_def prill_default_load_def(void) {
    prill_load_def def = PRILL_ZEROED;
    def.size = sizeof def;
    return def;
}

// With no end and no folder yet, and frames in "vtp".
static inline prill_run_def prill_default_run_def(void) {
    prill_run_def def = PRILL_ZEROED;
    def.size = sizeof def;
    def.frames = "vtp";
    return def;
}

// With no path yet, for the last frame.
static inline prill_particles_def prill_default_particles_def(void) {
    prill_particles_def def = PRILL_ZEROED;
    def.size = sizeof def;
    def.frame = -1;
    return def;
}

// Makes a world as `prill run` would, or resumes a checkpoint. Destroy it with prill_world_destroy; on failure it is
// null. `run` is null, or a definition that gets the scene's end, or else zero, and its output. Its `folder` and
// `force` stay as they are.
PRILL_API prill_status prill_world_load(const prill_load_def *def, prill_world **world, prill_run_def *run,
                                        prill_error *error);

// Changes a world, before it starts or between steps. Each setting is PATH=VALUE, as for --set, in a scene's keys and
// units. They reach gravity, the fluid, materials, pairs, the coefficients of `contact`, a wall's motion, force, servo
// and presence, the domain's `deform`, and an emitter's rate and times. What they do not name stays as it is. All take
// effect, or none does.
PRILL_API prill_status prill_world_update(prill_world *world, const char *const *settings, size_t count,
                                          prill_error *error);

// Set the state's `size` first. False past the last stage.
PRILL_API bool prill_world_stage(const prill_world *world, size_t index, prill_stage_state *state);

// Steps to the run's end, and writes frames, stats.csv and checkpoint.h5 into its folder as `prill run --out` does.
// Returns when all is written. Called again with a later end, or on a world resumed from the folder's checkpoint, it
// adds to the folder. The world may change in between, but new walls or probes, being new columns, make it another run.
PRILL_API prill_status prill_world_run(prill_world *world, const prill_run_def *run, prill_error *error);

// The same run, for a caller that steps it, and so can watch it, steer it and stop it. This starts the world and writes
// what is due at once. On failure `run` is null. `last_step`, which may be null, gets the step at which the run ends,
// unless a stage's condition ends it sooner.
//
// Until the run has ended, the world may be read, changed and saved as ever. But prill_world_step and a second run are
// refused and, if there is a folder, so are new walls and probes.
PRILL_API prill_status prill_run_begin(prill_world *world, const prill_run_def *def, prill_run **run,
                                       uint64_t *last_step, prill_error *error);

// Takes so many steps, or those that are left. What is written does not depend on how steps are divided among calls.
// A run that has failed repeats that error, and so does one whose world has been destroyed.
PRILL_API prill_status prill_run_step(prill_run *run, uint64_t steps, prill_error *error);

// The steps that are left to the next frame, or to the run's end if that comes first. A run with no folder counts the
// frames that it would write. Zero once the run has reached its end, or has lost its world.
PRILL_API uint64_t prill_run_steps_to_frame(const prill_run *run);

// Writes the checkpoint, at the run's end or before it, and waits until all is written. Frees the run whether or not
// that succeeds. A run that has failed, or has lost its world, is only freed. Accepts null.
PRILL_API prill_status prill_run_end(prill_run *run, prill_error *error);

// Starts the world, and writes all that is needed to go on from here with the same results. A rule that has no source
// cannot be written.
PRILL_API prill_status prill_world_write_checkpoint(prill_world *world, const char *path, prill_error *error);

// Writes the spheres as a particle file. If `format` is null the extension decides; .gz after it compresses.
PRILL_API prill_status prill_world_write_particles(prill_world *world, const char *path, const char *format,
                                                   prill_error *error);

// Reads spheres, ready for prill_world_add_spheres once their types are mapped to materials. Null on failure.
PRILL_API prill_status prill_particles_read(const prill_particles_def *def, prill_particles **particles,
                                            prill_error *error);

// A further column of the file: external_force and its like, or a frame's force, normal_force and contacts. It has
// `width` numbers for each sphere, in the spheres' order, which the particles own. False past the last.
PRILL_API bool prill_particles_column(const prill_particles *particles, size_t index, const char **name, size_t *width,
                                      const double **values);

// Frees them, and all that they point to. Accepts null.
PRILL_API void prill_particles_destroy(prill_particles *particles);

// Opens a file or a folder and counts its frames, to read them in any order. The definition's `frame` is not used. The
// recording is null on failure. `frame_count` may be null.
PRILL_API prill_status prill_recording_open(const prill_particles_def *def, prill_recording **opened,
                                            size_t *frame_count, prill_error *error);

// Reads a frame, counted from 0, as prill_particles_read does. The particles outlive the recording. After a failure
// they are null, and other frames can still be read.
PRILL_API prill_status prill_recording_read(prill_recording *opened, size_t frame, prill_particles **particles,
                                            prill_error *error);

// Closes its file and frees it. Accepts null.
PRILL_API void prill_recording_destroy(prill_recording *opened);

// Reads an STL or OBJ file, in its own units, for a wall or a region. Release the triangles with free; on failure they
// are null.
PRILL_API prill_status prill_mesh_read(const char *path, prill_triangle **triangles, size_t *count, prill_error *error);

#endif
