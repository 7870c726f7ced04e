// Evenly spaced sites in a box, stretched to suit its sides so that little room is lost at the faces.
#ifndef PRILL_WORLD_SOURCES_PACKING_LATTICE_H
#define PRILL_WORLD_SOURCES_PACKING_LATTICE_H

#include "world/sources/packing_space.h"

typedef struct lattice_pattern lattice_pattern;

// Sites lie where planes across the three axes cross; the pattern says at which crossings.
typedef struct lattice {
    const lattice_pattern *pattern;
    uint64_t planes[3];
    double pitch; // no two sites are closer, and none is within half of it of a face unless the box is thinner
    double sites;
} lattice;

// The lattice of the widest pitch that has `sites` sites or, if none has, the fullest whose pitch is `diameter`.
lattice lattice_fit(const fill_box *box, double diameter, double sites);

// Crossings are numbered from 0, along x first.
uint64_t lattice_crossings(const lattice *grid);

// Whether a crossing is a site, and if so where.
bool lattice_site(const lattice *grid, const fill_box *box, uint64_t crossing, real3 *site);

#endif
