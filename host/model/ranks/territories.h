// Which rank steps a sphere, and which others need it as a ghost.
//
// Cuts divide space into a box for each rank, which owns the spheres whose centres lie in it. A sphere acts within a
// ball about its centre, and the rank's territory covers those balls: it is the box, widened by the usual greatest
// radius of a ball, together with its outposts. These are further balls, for the few spheres that are far larger or
// faster than the rest. Every rank whose territory a sphere's balls meet holds that sphere.
//
// A tilted domain is sheared upright first, and radii are stretched to make up for that.
#ifndef PRILL_MODEL_RANKS_TERRITORIES_H
#define PRILL_MODEL_RANKS_TERRITORIES_H

#include "model/model.h"

typedef struct ball {
    real3 centre;
    double radius;
} ball;

typedef struct outpost {
    uint32_t id, rank; // its sphere, and the owner of that
    real3 position;    // of the sphere
    ball covers;
} outpost;

typedef ARRAY(outpost) outpost_array;

// Starts zeroed but for `ranks`. All lengths are in one unit, which the caller chooses.
typedef struct territories {
    communicator *ranks;
    ARRAY(box3) boxes; // by rank; empty until the first cut
    real3 period;
    triangular upright;
    double stretch, usual_radius;
    outpost_array outposts; // of all ranks
    place_array near;       // the other ranks that a usual ball in this one's box may reach
} territories;

// Takes up the periodic domain as it is now. Cut, and then survey, before any question is asked.
void territories_shape(territories *self, triangular edges);

// Cuts through a sample of the spheres. Each point stands for `weight` of them.
prill_status territories_cut(territories *self, const real3 *sample, size_t count, double weight, uint32_t dimensions,
                             prill_error *error);

// After a change to the shape, the cuts or the outposts.
prill_status territories_survey(territories *self, double usual_radius, prill_error *error);

// A ball in space, as the territories see it. The other functions take only these.
ball upright_ball(const territories *self, real3 centre, double radius);

uint32_t owner_of(const territories *self, real3 centre);

// Lists the ranks that must hold a sphere, its owner first, and returns their number.
size_t holders_of(const territories *self, uint32_t id, ball own, uint32_t *ranks);

// This rank's box, less what the other boxes' territories cover.
box3 heartland(const territories *self);

// Whether all that one of this rank's spheres can meet within the ball is held here, and holds that sphere too.
bool is_safe_for(const territories *self, uint32_t id, ball within);

void territories_release(territories *self);

#endif
