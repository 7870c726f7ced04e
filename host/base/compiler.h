// Hints that GCC and Clang take. Another compiler may define them all as nothing.
#ifndef PRILL_BASE_COMPILER_H
#define PRILL_BASE_COMPILER_H

// The parameter at this place, counted from 1, is a printf format, and its values follow it.
#define PRINTF_LIKE(place) __attribute__((format(printf, place, (place) + 1)))

#define PREFETCH(address) __builtin_prefetch(address)
#define PREFETCH_TO_WRITE(address) __builtin_prefetch(address, 1)

#endif
