#ifndef PRILL_BASE_LONG_SUM_H
#define PRILL_BASE_LONG_SUM_H

// A sum with twice the digits of a double, so that the order in which terms are added does not show.
typedef struct long_sum {
    double value, remainder;
} long_sum;

static inline long_sum long_plus(long_sum sum, double term) {
    const double rough = sum.value + term, taken = rough - sum.value;
    const double lost = (sum.value - (rough - taken)) + (term - taken) + sum.remainder;
    const double value = rough + lost;
    return (long_sum){value, lost - (value - rough)};
}

#endif
