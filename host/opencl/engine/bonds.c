// Bonds on a device: their buffer, to and from the model, and their stages. See layout/bond_layout.h.
#include "model/bonds.h"
#include "layout/bond_layout.h"
#include "opencl/engine/image.h"

#include <stdlib.h>

_Static_assert((int)BROKEN_BY_TENSION == PRILL_BOND_BROKEN_BY_TENSION &&
                   (int)BROKEN_BY_SHEAR == PRILL_BOND_BROKEN_BY_SHEAR,
               "a bond's status holds its state");

enum { ALIGNMENT = 32 }; // words

// A node, and the cell that it is in.
typedef struct placed_node {
    double layer, row, along;
    uint32_t turn; // its place among the model's
} placed_node;

typedef struct packing {
    engine *self;
    const model *world;
    placed_node *nodes;
    uint32_t *numbers; // of the node for each of the model's turns, or NONE
    uint32_t *cursors; // for each node: its next bond, and its next end
    size_t node_count, bond_count;
    cell *words;
} packing;

static cell *array_in(cell *words, enum bond_heading which) {
    return words + words[which].whole;
}

static cell *home_of_bond(const engine *self, cell *words, size_t number) {
    return array_in(words, BOND_ROWS) + HOME_AMONG(number, self->slice, BOND_COLUMNS);
}

static int compare_nodes(const void *a, const void *b) {
    const placed_node *one = a, *other = b;
    return one->layer != other->layer   ? compare_numbers(one->layer, other->layer)
           : one->row != other->row     ? compare_numbers(one->row, other->row)
           : one->along != other->along ? compare_numbers(one->along, other->along)
                                        : compare_words(one->turn, other->turn);
}

// In rows along x, as the grid has its spheres, so that both stages read long runs of memory. It changes no result.
static prill_status order_nodes(packing *work, prill_error *error) {
    const model *world = work->world;
    const double side = 2 * radius_range(world).greatest;
    TRY(ALLOCATE(work->nodes, world->bonded_turns.count, error));
    TRY(ALLOCATE(work->numbers, world->bonded_turns.count, error));
    for (uint32_t t = 0; t < world->bonded_turns.count; t++) {
        const prill_sphere *sphere = model_find_sphere(world, world->bonded_turns.items[t].id);
        work->numbers[t] = NONE;
        if (sphere)
            work->nodes[work->node_count++] = (placed_node){floor(sphere->position.z / side),
                                                            floor(sphere->position.y / side), sphere->position.x, t};
    }
    qsort(work->nodes, work->node_count, sizeof *work->nodes, compare_nodes);
    for (uint32_t node = 0; node < work->node_count; node++)
        work->numbers[work->nodes[node].turn] = node;
    return PRILL_OK;
}

// Whether the device has any work with the bond; and if so, its two nodes.
static bool nodes_of_bond(const packing *work, const bond *own, uint32_t nodes[2]) {
    const model *world = work->world;
    prill_sphere *spheres[2];
    if (!bond_acts(world, own, spheres))
        return false;
    for (int side = 0; side < 2; side++)
        nodes[side] = work->numbers[model_find_turn(world, spheres[side]->id) - world->bonded_turns.items];
    return true;
}

// Bonds lie in the order of their earlier nodes.
static uint32_t *next_bond_of(const packing *work, const uint32_t nodes[2]) {
    return &work->cursors[2 * (size_t)(nodes[0] < nodes[1] ? nodes[0] : nodes[1])];
}

static uint32_t *next_end_of(const packing *work, size_t node) {
    return &work->cursors[2 * node + 1];
}

// The first half of a counting sort, of the bonds and of their ends.
static prill_status count_bonds(packing *work, prill_error *error) {
    TRY(ALLOCATE(work->cursors, 2 * (work->node_count + 1), error));
    for (size_t k = 0; k < work->world->bonds.count; k++) {
        uint32_t nodes[2];
        if (!nodes_of_bond(work, &work->world->bonds.items[k], nodes))
            continue;
        work->bond_count++;
        ++*next_bond_of(work, nodes);
        ++*next_end_of(work, nodes[0]);
        ++*next_end_of(work, nodes[1]);
    }
    uint32_t totals[2] = {0};
    for (size_t k = 0; k < 2 * (work->node_count + 1); k++) {
        const uint32_t amount = work->cursors[k];
        work->cursors[k] = totals[k % 2];
        totals[k % 2] += amount;
    }
    return PRILL_OK;
}

// Gives the words of the whole buffer. There is one more node than is used, for the lanes that have none.
static size_t plan_heading(const packing *work, size_t heading[BOND_HEADING_WORDS]) {
    const size_t bonds = round_up(work->bond_count, work->self->slice), nodes = work->node_count + 1;
    const size_t sizes[BOND_HEADING_WORDS] = {[BOND_ROWS] = bonds * BOND_COLUMNS,
                                              [NODE_TURNS] = 8 * nodes,
                                              [CEMENTS] = 8 * work->world->bond_sets.count,
                                              [FIRST_ENDS] = nodes,
                                              [END_PARTNERS] = 2 * 2 * bonds,
                                              [NODE_INDEX] = 2 * nodes,
                                              [END_TERMS] = 8 * 2 * bonds,
                                              [NODE_SLOTS] = nodes,
                                              [SLOT_NODES] = work->self->set.plane};
    heading[BOND_COUNT] = bonds;
    heading[NODE_COUNT] = work->node_count;
    heading[CEMENT_COUNT] = work->world->bond_sets.count;
    size_t words = ALIGNMENT;
    for (int which = BOND_ROWS; which < BOND_HEADING_WORDS; which++) {
        heading[which] = words;
        words += round_up(sizes[which], ALIGNMENT);
    }
    return words;
}

// The k-th of a quaternion's four numbers.
static double *part_of(quaternion *turn, size_t k) {
    return k < 3 ? component(&turn->axial, (int)k) : &turn->dip;
}

static void put_nodes(const packing *work) {
    cell *index = array_in(work->words, NODE_INDEX);
    for (size_t t = 0; t < work->world->bonded_turns.count; t++) {
        bonded_turn own = work->world->bonded_turns.items[t];
        const uint32_t node = work->numbers[t];
        if (node == NONE)
            continue;
        (index++)->whole = own.id;
        (index++)->whole = node;
        work->self->bonds.turn_places.items[node] = (uint32_t)t;
        cell *record = array_in(work->words, NODE_TURNS) + 8 * (size_t)node;
        for (size_t k = 0; k < 4; k++) {
            record[2 * k].number = (float)*part_of(&own.leading, k);
            record[2 * k + 1].number = (float)(remainder_of(*part_of(&own.leading, k)) + *part_of(&own.remainder, k));
        }
    }
    for (size_t node = 0; node <= work->node_count; node++)
        array_in(work->words, FIRST_ENDS)[node].whole = *next_end_of(work, node);
}

static void put_cements(const packing *work) {
    const double stress = unit_of(work->self, 1, -1, -2);
    for (size_t set = 0; set < work->world->bond_sets.count; set++) {
        const cement of = cement_of(&work->world->bond_sets.items[set].def);
        const double numbers[] = {of.young / stress, of.shear_modulus / stress, of.damping_ratio,
                                  of.inverse_tensile_strength * stress, of.inverse_shear_strength * stress};
        for (size_t k = 0; k < COUNT_OF(numbers); k++)
            array_in(work->words, CEMENTS)[8 * set + k].number = (float)numbers[k];
    }
}

static void put_bond(const packing *work, uint32_t place, const uint32_t nodes[2]) {
    const bond *own = &work->world->bonds.items[place];
    const size_t slice = work->self->slice, number = (*next_bond_of(work, nodes))++;
    const double length = work->self->unit.length;
    cell *home = home_of_bond(work->self, work->words, number);
    work->self->bonds.places.items[number] = place;
    for (size_t side = 0; side < 2; side++) {
        const uint32_t end = (*next_end_of(work, nodes[side]))++;
        cell *partner = array_in(work->words, END_PARTNERS) + 2 * (size_t)end;
        partner[0].whole = side ? own->first : own->second;
        partner[1].whole = (uint32_t)(home + BOND_ALLOWANCE * slice - work->words);
        home[(BOND_NODES + side) * slice].whole = nodes[side];
        home[(BOND_ENDS + side) * slice].whole = end;
    }
    put_vector(home + BOND_SPAN * slice, slice, divide3(own->shape.span, length), false);
    put_vector(home + BOND_OFFSET * slice, slice, own->shape.offset.axial, false);
    home[(BOND_OFFSET + 3) * slice].number = (float)own->shape.offset.dip;
    home[BOND_RADIUS * slice].number = (float)(own->shape.radius / length);
    home[BOND_STATUS * slice].whole = own->state | own->set << CEMENT_SHIFT;
    home[BOND_ALLOWANCE * slice].number = (float)(allowance_of(work->world, own) / length);
}

// The model's bonds are in order of ids, so each node's ends come in order of its partners' ids. The lanes that fill up
// the last slice are detached, and have ends of their own.
static void put_bonds(const packing *work) {
    const size_t slice = work->self->slice;
    for (uint32_t place = 0, nodes[2]; place < work->world->bonds.count; place++)
        if (nodes_of_bond(work, &work->world->bonds.items[place], nodes))
            put_bond(work, place, nodes);
    for (size_t number = work->bond_count; number % slice; number++) {
        cell *home = home_of_bond(work->self, work->words, number);
        home[BOND_STATUS * slice].whole = IS_DETACHED;
        for (size_t side = 0; side < 2; side++)
            home[(BOND_ENDS + side) * slice].whole = (uint32_t)(2 * number + side);
    }
}

// The host fills the arrays before END_TERMS, and the stages those from there on.
static prill_status pack_bonds(packing *work, prill_error *error) {
    engine *self = work->self;
    TRY(order_nodes(work, error));
    TRY(count_bonds(work, error));
    size_t heading[BOND_HEADING_WORDS] = {0};
    TRY(reserve_bonds(self, plan_heading(work, heading), error));
    TRY(ARRAY_RESERVE(self->bonds.places, work->bond_count, error));
    TRY(ARRAY_RESERVE(self->bonds.turn_places, work->node_count, error));
    TRY(ALLOCATE(work->words, heading[END_TERMS], error));
    for (int which = 0; which < BOND_HEADING_WORDS; which++)
        work->words[which].whole = (uint32_t)heading[which];
    put_nodes(work);
    put_cements(work);
    put_bonds(work);
    self->bonds.places.count = work->bond_count;
    self->bonds.turn_places.count = work->node_count;
    self->bonds.changing_words = heading[CEMENTS];
    return buffer_write(&self->device, BUFFER(self, bonds), work->words, 4 * heading[END_TERMS], error);
}

prill_status upload_bonds(engine *self, const model *world, prill_error *error) {
    if (!self->bonds.are_there)
        return PRILL_OK;
    packing work = {.self = self, .world = world};
    const prill_status status = pack_bonds(&work, error);
    free(work.nodes);
    free(work.numbers);
    free(work.cursors);
    free(work.words);
    return status;
}

static void get_bonds(const engine *self, cell *words, model *world) {
    const size_t slice = self->slice;
    for (size_t number = 0; number < self->bonds.places.count; number++) {
        const cell *home = home_of_bond(self, words, number);
        bond *own = &world->bonds.items[self->bonds.places.items[number]];
        const prill_bond_state state = home[BOND_STATUS * slice].whole & BROKEN_BITS;
        if (state != own->state)
            own->break_step = world->steps - (uint32_t)(world->steps - home[BOND_BREAK_STEP * slice].whole);
        own->state = state;
        own->allowance = state == PRILL_BOND_INTACT ? 0 : home[BOND_ALLOWANCE * slice].number * self->unit.length;
    }
    for (size_t node = 0; node < self->bonds.turn_places.count; node++) {
        const cell *record = array_in(words, NODE_TURNS) + 8 * node;
        bonded_turn *own = &world->bonded_turns.items[self->bonds.turn_places.items[node]];
        for (size_t k = 0; k < 4; k++) {
            *part_of(&own->leading, k) = record[2 * k].number;
            *part_of(&own->remainder, k) = record[2 * k + 1].number;
        }
    }
}

prill_status download_bonds(engine *self, model *world, prill_error *error) {
    if (!self->bonds.are_there)
        return PRILL_OK;
    cell *words;
    TRY(ALLOCATE(words, self->bonds.changing_words, error));
    const prill_status status =
        buffer_read(&self->device, BUFFER(self, bonds), words, 4 * self->bonds.changing_words, error);
    if (status == PRILL_OK)
        get_bonds(self, words, world);
    free(words);
    return status;
}

static prill_status launch_over_bonds(engine *self, stage which, uint32_t phase, prill_error *error) {
    return launch_over(self, which, phase, round_up(self->bonds.places.count, self->slice), error);
}

prill_status queue_bond_links(engine *self, prill_error *error) {
    if (!self->bonds.are_there)
        return PRILL_OK;
    QUEUE(find_nodes, 0);
    return launch_over_bonds(self, STAGE_attach_bonds, 0, error);
}

prill_status queue_bond_loads(engine *self, uint32_t step, prill_error *error) {
    return self->bonds.are_there ? launch_over_bonds(self, STAGE_load_bonds, step, error) : PRILL_OK;
}
