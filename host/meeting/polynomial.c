#include "meeting/polynomial.h"

#include <float.h>
#include <math.h>

void dyadic_init(dyadic *number, double value) {
    int exponent;
    mpz_init_set_d(number->whole, ldexp(frexp(value, &exponent), DBL_MANT_DIG));
    number->exponent = exponent - DBL_MANT_DIG;
}

double dyadic_to_double(const dyadic *number) {
    long exponent;
    const double fraction = mpz_get_d_2exp(&exponent, number->whole);
    return scalbln(fraction, exponent + number->exponent);
}

void polynomial_init(polynomial *made) {
    for (int i = 0; i < POLYNOMIAL_TERMS; i++)
        mpz_init(made->terms[i]);
}

void polynomial_clear(polynomial *made) {
    for (int i = 0; i < POLYNOMIAL_TERMS; i++)
        mpz_clear(made->terms[i]);
}

// -1 for the zero polynomial.
static int degree_of(const polynomial *of) {
    int degree = POLYNOMIAL_TERMS - 1;
    while (degree >= 0 && mpz_sgn(of->terms[degree]) == 0)
        degree--;
    return degree;
}

static void set_multiple(polynomial *multiple, const polynomial *of, long factor) {
    for (int i = 0; i < POLYNOMIAL_TERMS; i++)
        mpz_mul_si(multiple->terms[i], of->terms[i], factor);
}

void polynomial_differentiate(polynomial *derivative, const polynomial *of) {
    for (int i = 1; i < POLYNOMIAL_TERMS; i++)
        mpz_mul_si(derivative->terms[i - 1], of->terms[i], i);
    mpz_set_ui(derivative->terms[POLYNOMIAL_TERMS - 1], 0);
}

// Horner's rule. Before each sum, the side with the greater exponent is shifted to the other's.
static void evaluate_with(const polynomial *of, const dyadic *at, dyadic *value, mpz_t scratch) {
    mpz_set_ui(value->whole, 0);
    value->exponent = 0;
    for (int i = degree_of(of); i >= 0; i--) {
        mpz_mul(value->whole, value->whole, at->whole);
        if (at->exponent > 0)
            mpz_mul_2exp(value->whole, value->whole, (mp_bitcnt_t)at->exponent);
        else
            value->exponent += at->exponent;
        mpz_mul_2exp(scratch, of->terms[i], (mp_bitcnt_t)-value->exponent);
        mpz_add(value->whole, value->whole, scratch);
    }
}

void polynomial_evaluate(const polynomial *of, const dyadic *at, dyadic *value) {
    mpz_t scratch;
    mpz_init(scratch);
    evaluate_with(of, at, value, scratch);
    mpz_clear(scratch);
}

// Long division without fractions. It leaves the remainder in `rest`, and adds to a zero `quotient` unless that is
// null. Both come out multiplied by one positive number, which changes no sign and no root.
static void divide(polynomial *rest, const polynomial *divisor, polynomial *quotient) {
    const int degree = degree_of(divisor);
    mpz_t scale, factor;
    mpz_inits(scale, factor, NULL);
    mpz_abs(scale, divisor->terms[degree]);
    for (int shift = degree_of(rest) - degree; shift >= 0; shift--) {
        mpz_mul_si(factor, rest->terms[degree + shift], mpz_sgn(divisor->terms[degree]));
        for (int i = 0; i < POLYNOMIAL_TERMS; i++) {
            mpz_mul(rest->terms[i], rest->terms[i], scale);
            if (quotient)
                mpz_mul(quotient->terms[i], quotient->terms[i], scale);
        }
        for (int i = 0; i <= degree; i++)
            mpz_submul(rest->terms[i + shift], divisor->terms[i], factor);
        if (quotient)
            mpz_set(quotient->terms[shift], factor);
    }
    mpz_clears(scale, factor, NULL);
}

// Euclid's algorithm on the polynomial and its derivative, with each remainder negated.
static void forge_links(sturm_chain *chain, const polynomial *of) {
    polynomial *links = chain->links;
    set_multiple(&links[0], of, 1);
    polynomial_differentiate(&links[1], of);
    int last = 1;
    while (degree_of(&links[last]) > 0) {
        set_multiple(&links[last + 1], &links[last - 1], -1);
        divide(&links[last + 1], &links[last], NULL);
        last++;
    }
    chain->count = degree_of(&links[last]) < 0 ? last : last + 1;
}

// Room for evaluating, so that a search does not allocate at every step.
typedef struct workspace {
    dyadic value;
    mpz_t scratch;
} workspace;

static void workspace_init(workspace *room) {
    mpz_inits(room->value.whole, room->scratch, NULL);
}

static void workspace_clear(workspace *room) {
    mpz_clears(room->value.whole, room->scratch, NULL);
}

// A null `at` stands for infinity.
static int sign_at(const polynomial *of, const dyadic *at, workspace *room) {
    const int degree = degree_of(of);
    if (!at)
        return degree < 0 ? 0 : mpz_sgn(of->terms[degree]);
    evaluate_with(of, at, &room->value, room->scratch);
    return mpz_sgn(room->value.whole);
}

static int sign_changes_at(const sturm_chain *chain, const dyadic *at, workspace *room) {
    int changes = 0, previous = 0;
    for (int i = 0; i < chain->count; i++) {
        const int sign = sign_at(&chain->links[i], at, room);
        changes += sign * previous < 0;
        previous = sign ? sign : previous;
    }
    return changes;
}

static int sign_changes_at_double(const sturm_chain *chain, double where) {
    workspace room;
    dyadic at;
    workspace_init(&room);
    dyadic_init(&at, isinf(where) ? 0 : where);
    const int changes = sign_changes_at(chain, isinf(where) ? NULL : &at, &room);
    mpz_clear(at.whole);
    workspace_clear(&room);
    return changes;
}

void sturm_init(sturm_chain *chain, const polynomial *of) {
    for (int i = 0; i < POLYNOMIAL_TERMS; i++)
        polynomial_init(&chain->links[i]);
    forge_links(chain, of);
    const polynomial *repeated_roots = &chain->links[chain->count - 1];
    if (degree_of(repeated_roots) > 0) {
        polynomial simple;
        polynomial_init(&simple);
        divide(&chain->links[0], repeated_roots, &simple);
        forge_links(chain, &simple);
        polynomial_clear(&simple);
    }
    chain->changes_at_zero = sign_changes_at_double(chain, 0);
}

void sturm_clear(sturm_chain *chain) {
    for (int i = 0; i < POLYNOMIAL_TERMS; i++)
        polynomial_clear(&chain->links[i]);
}

int sturm_count_roots(const sturm_chain *chain, double limit) {
    return chain->changes_at_zero - sign_changes_at_double(chain, limit);
}

// Fujiwara's bound: every root is smaller than 2 to this power.
static long root_bound_exponent(const polynomial *of) {
    const int degree = degree_of(of);
    const long leading_bits = (long)mpz_sizeinbase(of->terms[degree], 2);
    long bound = -leading_bits;
    for (int i = 0; i < degree; i++) {
        const long power = ((long)mpz_sizeinbase(of->terms[i], 2) - leading_bits + 1) / (degree - i) + 2;
        bound = power > bound ? power : bound;
    }
    return bound;
}

// Bisection, a bit at a time. `root` is the top of a bracket whose width is 2^exponent. Once that holds a single root,
// the sign of the first link tells the halves apart, and the rest of the chain is not needed.
void sturm_find_root(const sturm_chain *chain, int number, size_t bits, dyadic *root) {
    const polynomial *simple = &chain->links[0];
    workspace room;
    workspace_init(&room);
    mpz_set_ui(root->whole, 1);
    root->exponent = root_bound_exponent(simple);
    int below = 0, through = chain->changes_at_zero - sign_changes_at(chain, NULL, &room);
    const int sign_before = sign_at(simple, NULL, &room) * ((through - number) % 2 ? 1 : -1);
    while (mpz_sizeinbase(root->whole, 2) <= bits + 1) {
        mpz_mul_2exp(root->whole, root->whole, 1);
        mpz_sub_ui(root->whole, root->whole, 1);
        root->exponent--;
        const int passed = through - below > 1 ? chain->changes_at_zero - sign_changes_at(chain, root, &room)
                                               : number - (sign_at(simple, root, &room) == sign_before);
        *(passed < number ? &below : &through) = passed;
        mpz_add_ui(root->whole, root->whole, passed < number);
    }
    workspace_clear(&room);
}
