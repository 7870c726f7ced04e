// What any law does to two spheres that meet head on, found by trying it. A wall's radius is zero.
#ifndef PRILL_CONTACT_HEAD_ON_H
#define PRILL_CONTACT_HEAD_ON_H

#include "contact/law_table.h"

// Where the force on a pair that has touched, and is still, turns from a pull to a push. At most the first radius.
double overlap_at_rest(const coefficients *with, double radius, double other_radius);

// The greatest pull on such a pair as it is drawn apart.
double pull_off_force(const coefficients *with, double radius, double other_radius);

// The work of drawing it apart from touching, which an impact therefore loses.
double work_to_part(const coefficients *with, double radius, double other_radius);

// The speed at which two like spheres part, over that at which they met; zero if they stick. The first step of contact
// comes `phase` of a step, from 0 to 1, after they touch.
double rebound_of(const coefficients *with, head_on_impact hit, double dt, double phase);

// The greatest speed at which they stick, damping included; zero if they never do.
double sticking_speed(const coefficients *with, head_on_impact hit);

#endif
