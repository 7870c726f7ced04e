#include "world/measure/cell_numbers.h"

#include "base/error.h"
#include "base/hash.h"

#include <stdlib.h>
#include <string.h>

prill_status cell_numbers_open(cell_numbers *table, size_t most, prill_error *error) {
    table->slot_count = 2 * most + 1;
    return ALLOCATE(table->slots, table->slot_count, error);
}

prill_status number_cell(cell_numbers *table, cell_place place, uint32_t *number, prill_error *error) {
    size_t slot = hash_bytes(&place, sizeof place, 0) % table->slot_count;
    while (table->slots[slot] && memcmp(&table->places.items[table->slots[slot] - 1], &place, sizeof place) != 0)
        slot = (slot + 1) % table->slot_count;
    if (!table->slots[slot]) {
        TRY(ARRAY_PUSH(table->places, place, error));
        table->slots[slot] = (uint32_t)table->places.count;
    }
    *number = table->slots[slot] - 1;
    return PRILL_OK;
}

static size_t address_cell(void *ranks, const void *place, uint32_t *addressees) {
    *addressees = (uint32_t)(hash_bytes(place, sizeof(cell_place), 1) % count_ranks(ranks));
    return 1;
}

prill_status collect_by_cell(communicator *ranks, row_array rows, prill_error *error) {
    return ranks ? ranks_send_rows(ranks, first_row(rows), *rows.count, address_cell, ranks, rows, error) : PRILL_OK;
}

void cell_numbers_release(cell_numbers *table) {
    free(table->places.items);
    free(table->slots);
}
