// The options of every command, and their parsing.
#ifndef PRILL_CLI_OPTIONS_H
#define PRILL_CLI_OPTIONS_H

#include "base/ranks.h"

#include <stdio.h>

typedef ARRAY(const char *) text_list;

// Text is null, and a number NaN, where the option was not given.
typedef struct options {
    const char *operand, *second_operand;
    prill_backend backend;
    const char *device;
    double lanes;
    double steps, time, until;
    text_list settings;
    const char *out, *resume, *final;
    const char *from, *to, *frame, *columns;
    double radius, density;
    const char *screenshot, *video, *size, *sharing, *rasteriser, *camera, *colour, *wall_colour, *cut;
    const char *template_name;
    bool is_viewed; // no option: the command says so
    double frames;
    text_list only, compare;
    const char *report;
    double spheres;
    bool profile, quick, scaling, markdown;
    bool chains, force, crowd, json, help;
    const struct command *const *commands; // all that the program has, then null; for those that list them
    communicator *ranks;                   // no option: null unless prill-mpi has several
    bool reports_ranks;                    // nor this: the program is prill-mpi
} options;

// `arguments` starts with the command's name. `accepted` lists the names of its options, and ends with null.
// Release the options whether or not they parse.
prill_status options_parse(int count, char **arguments, const char *const *accepted, options *given,
                           prill_error *error);
void options_release(options *given);

typedef enum option_kind { FLAG, TEXT, WHOLE, NOT_NEGATIVE, POSITIVE, LANES, BACKEND, SETTING } option_kind;

typedef struct option_row {
    const char *name;
    const char *value; // as the help shows it; FILE or DIR for a path
    option_kind kind;
    size_t offset; // in `options`
    const char *help;
    const char *const *words; // the values that it takes, then null; null if they cannot be listed
} option_row;

// The first of the accepted options if `option` is null, and null after the last.
const option_row *option_after(const option_row *option, const char *const *accepted);

typedef struct option_text {
    char text[200];
} option_text;

option_text option_help(const option_row *option); // with its words

#endif
