// ParaView's index of a series of files in time.
#ifndef PRILL_IO_FORMATS_VTK_PVD_H
#define PRILL_IO_FORMATS_VTK_PVD_H

#include "base/memory.h"

typedef enum series_part { PART_SPHERES, PART_WALLS, PART_CONTACTS, PART_BONDS, PART_GRID } series_part;

extern const char *const part_names[];

typedef struct series_entry {
    double time;
    series_part part;
    char *file; // relative to the index; the series owns it
} series_entry;

// Starts zeroed.
typedef ARRAY(series_entry) series;

prill_status series_add(series *files, double time, series_part part, const char *file, prill_error *error);
void series_release(series *files);

// Replaces the index only once the new one is whole.
prill_status pvd_save(const char *path, const series *files, prill_error *error);

// Adds the entries of an index to the series.
prill_status pvd_load(const char *path, series *files, prill_error *error);

#endif
