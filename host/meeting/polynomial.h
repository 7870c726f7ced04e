// Polynomials of low degree with whole coefficients of any size, and their positive roots, by Sturm's theorem.
#ifndef PRILL_MEETING_POLYNOMIAL_H
#define PRILL_MEETING_POLYNOMIAL_H

#include <gmp.h>
#include <stdbool.h>

enum { POLYNOMIAL_TERMS = 5 };

typedef struct polynomial {
    mpz_t terms[POLYNOMIAL_TERMS]; // from the constant up
} polynomial;

// The number whole * 2^exponent. Every finite double is one.
typedef struct dyadic {
    mpz_t whole;
    long exponent;
} dyadic;

// Its first link has the roots of the polynomial that it is made from, each once.
typedef struct sturm_chain {
    polynomial links[POLYNOMIAL_TERMS];
    int count;
    int changes_at_zero; // of sign, along the chain
} sturm_chain;

void dyadic_init(dyadic *number, double value);

// Rounds towards zero, and gives infinity beyond the range of a double.
double dyadic_to_double(const dyadic *number);

void polynomial_init(polynomial *made); // to zero
void polynomial_clear(polynomial *made);
void polynomial_differentiate(polynomial *derivative, const polynomial *of);

// The exact value. `value` is initialised, and is not `at`.
void polynomial_evaluate(const polynomial *of, const dyadic *at, dyadic *value);

void sturm_init(sturm_chain *chain, const polynomial *of);
void sturm_clear(sturm_chain *chain);

// The number of distinct roots above 0 and up to `limit`, which may be infinite. The zero polynomial has none.
int sturm_count_roots(const sturm_chain *chain, double limit);

// Positive root `number`, counted from 1, rounded up by at most 2^-bits of itself. It must exist.
void sturm_find_root(const sturm_chain *chain, int number, size_t bits, dyadic *root);

#endif
