// The parts of the OpenCL back end that serve a distributed world. All ranks call these together.
#ifndef PRILL_OPENCL_ENGINE_RANKS_RANKS_H
#define PRILL_OPENCL_ENGINE_RANKS_RANKS_H

#include "opencl/engine/engine.h"

static inline real3 vector_from(const float numbers[3]) {
    return make3(numbers[0], numbers[1], numbers[2]);
}

// border.c
void begin_halo(engine *self, const model *world); // before an upload
void release_halo(halo *kept);
void take_census(engine *self);
bool is_unbalanced(const engine *self);
prill_status list_own(engine *self, size_t stride, prill_error *error); // into `border`
prill_status list_border(engine *self, prill_error *error);             // with the ghosts and the empty slots
size_t holders_of_entry(const engine *self, const border_entry *entry, uint32_t *ranks);
ball ball_of_entry(const engine *self, const border_entry *entry);
prill_status draw_territories(engine *self, bool cuts_anew, prill_error *error); // and lists the border

// Sets `halt` if a path that the last letters' stage has checked may meet a sphere that is not here.
prill_status check_excursions(engine *self, bool looks_back, uint32_t *halt, prill_error *error);
void adjust_margin(engine *self, bool was_outrun);

// parcels.c. Sends spheres to the ranks that the addresser gives for their border entries, in rounds, so that few are
// on their way at once. After each round, `take` gets the entries that have been sent and the parcels that have come.
typedef struct shipment {
    addresser *address;
    prill_status (*take)(void *context, const border_array *sent, word_array *parcels, prill_error *error);
    void *context;
    bool with_history;
} shipment;

prill_status ship_parcels(engine *self, const border_array *entries, shipment how, prill_error *error);
size_t words_of_parcel(const engine *self, const uint32_t *parcel);

// Runs a stage of parcels.cl on the words, whose first is the number of its items.
prill_status run_on_words(engine *self, stage which, uint32_t phase, const word_array *words, size_t room,
                          prill_error *error);

// migration.c. Gives every sphere to its owner, and each rank its ghosts. A sort must follow.
prill_status share_out(engine *self, prill_error *error);

// bonds.c. Each does nothing in a world without bonds. The middle four serve a rebuild, in this order.
prill_status hold_bonds(engine *self, const model *world, prill_error *error); // in an upload
prill_status recall_bonds(engine *self, prill_error *error);                   // before the territories are drawn
prill_status send_bonds(engine *self, prill_error *error);                     // before the spheres move
prill_status list_held(engine *self, prill_error *error);                      // and after
prill_status upload_held_bonds(engine *self, prill_error *error);
prill_status send_bonds_home(engine *self, model *world, prill_error *error);
void release_held_bonds(held_bonds *kept);

// routes.c. After the lists are made. It may move the spheres, and their lists with them.
prill_status lay_routes(engine *self, size_t *rows, prill_error *error);
uint32_t slot_with_id(const halo *kept, uint32_t id); // NONE unless it has a route

// letters.c. The first three are the parts of the fourth. `number` is as in LETTER_PHASE.
prill_status write_letters(engine *self, enum letter kind, uint32_t number, prill_error *error);
void post_letters(engine *self, enum letter kind);
prill_status read_letters(engine *self, enum letter kind, uint32_t number, prill_error *error);
prill_status swap_letters(engine *self, enum letter kind, uint32_t number, prill_error *error);

// Runs a stage, and swaps what it has made. If the border leads, the letters travel while the interior is worked.
prill_status launch_and_swap(engine *self, stage which, uint32_t phase, enum letter kind, uint32_t number,
                             prill_error *error);

// sums.c. Each does nothing for a rank that is alone.
void add_bins_of_ranks(const engine *self, void *bins, size_t bytes); // sums of two words each
void add_patches_of_ranks(const engine *self, uint32_t *words, size_t sums);
void share_halts(engine *self); // in `last`
prill_status share_yielding(engine *self, prill_error *error);
prill_status share_audit(engine *self, prill_error *error); // in `last`, and on the device

// soft_steps.c, rigid_steps.c. They end with the read of the control block.
prill_status take_soft_steps_with_ranks(engine *self, const model *world, uint32_t steps, prill_error *error);
prill_status take_rigid_step_with_ranks(engine *self, const model *world, prill_error *error);

// homecoming.c. From the devices to the models of the spheres' homes.
prill_status download_from_ranks(engine *self, model *world, prill_error *error);
prill_status read_from_ranks(engine *self, model *world, table_row row, const border_array *entries,
                             place_array *places,
                             prill_error *error); // `places` may be null

#endif
