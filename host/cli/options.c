#include "cli/options.h"

#include "base/error.h"
#include "io/number.h"
#include "io/spelling.h"

#include <getopt.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef enum option_kind { FLAG, TEXT, WHOLE, NOT_NEGATIVE, POSITIVE, LANES, BACKEND, SETTING } option_kind;

typedef struct option_row {
    const char *name;
    const char *value; // as the help shows it
    option_kind kind;
    size_t offset;
    const char *help;
} option_row;

static const option_row option_table[] = {
    {"backend", "NAME", BACKEND, offsetof(options, backend),
     "opencl or reference; by default a GPU, else an OpenCL CPU, else the reference"},
    {"device", "N|TEXT", TEXT, offsetof(options, device), "an OpenCL device, by its index or part of its name"},
    {"lanes", "N", LANES, offsetof(options, lanes), "spheres per work-item: 1, 8 or 16; by default the device's own"},
    {"steps", "N", WHOLE, offsetof(options, steps), "run until this step"},
    {"time", "T", NOT_NEGATIVE, offsetof(options, time), "run until this simulated time"},
    {"until", "T", NOT_NEGATIVE, offsetof(options, until), "look for meetings up to this time; by default for ever"},
    {"crowd", "", FLAG, offsetof(options, crowd), "the file holds spheres, not pairs: list all that meet by --until"},
    {"set", "PATH=VALUE", SETTING, offsetof(options, settings),
     "override a scene value, as in materials.glass.friction=0.4; repeatable"},
    {"out", "DIR", TEXT, offsetof(options, out), "write frames, stats.csv, summary.json and checkpoint.h5 there"},
    {"force", "", FLAG, offsetof(options, force), "let --out replace another run's files"},
    {"resume", "FILE", TEXT, offsetof(options, resume),
     "go on from a checkpoint, in its folder unless --out names another"},
    {"final", "FILE", TEXT, offsetof(options, final), "write the last state as a particle file"},
    {"from", "FORMAT", TEXT, offsetof(options, from), "the format to read: csv, data, dump, xyz, yade, xyzd or vtp"},
    {"to", "FORMAT", TEXT, offsetof(options, to), "the format to write: csv, data, dump, xyz, yade or vtp"},
    {"frame", "N", TEXT, offsetof(options, frame), "of a file with several: from 0, or from -1 for the last"},
    {"density", "D", POSITIVE, offsetof(options, density), "gives masses, for a particle file that has none"},
    {"radius", "R", POSITIVE, offsetof(options, radius), "the radius, for a particle file that has none"},
    {"screenshot", "FILE", TEXT, offsetof(options, screenshot), "write a PNG picture and exit; needs no display"},
    {"video", "FILE", TEXT, offsetof(options, video), "write an MP4 video of the run and exit; needs no display"},
    {"frames", "N", WHOLE, offsetof(options, frames), "frames of the video, at 30 a second; by default up to 240"},
    {"size", "WxH", TEXT, offsetof(options, size), "in pixels; by default 1920x1080, and 1280x720 for a window"},
    {"camera", "AZ,EL", TEXT, offsetof(options, camera),
     "azimuth and elevation in degrees, or a map as in view.camera"},
    {"colour", "NAME", TEXT, offsetof(options, colour), "speed, radius, material, contacts, force or layer"},
    {"cut", "X,Y,Z", TEXT, offsetof(options, cut), "take away the half on this side, or a map as in view.cut"},
    {"sharing", "CHOICE", TEXT, offsetof(options, sharing), "of buffers between OpenCL and OpenGL: on, off or auto"},
    {"profile", "", FLAG, offsetof(options, profile), "show the time in each kernel, and launches and reads per step"},
    {"only", "TEXT", SETTING, offsetof(options, only),
     "for bench, gas, pile, bed, meet, render or a stage; for validate, part of a name; repeatable"},
    {"spheres", "N", WHOLE, offsetof(options, spheres),
     "the size of each workload; by default, enough to fill the device"},
    {"quick", "", FLAG, offsetof(options, quick), "smaller sizes and shorter timings"},
    {"scaling", "", FLAG, offsetof(options, scaling), "sweep the size from 1,000 to 10 million spheres, or --spheres"},
    {"compare", "FILE...", SETTING, offsetof(options, compare),
     "set results saved by --json side by side, and run nothing"},
    {"report", "FILE", TEXT, offsetof(options, report), "write one HTML page with plots"},
    {"markdown", "", FLAG, offsetof(options, markdown), "print the tables as Markdown"},
    {"json", "", FLAG, offsetof(options, json), "print the result as one JSON object"},
    {"help", "", FLAG, offsetof(options, help), "show this help"},
};

enum { FIRST_OPTION_CODE = 256 }; // above every short option

static bool is_accepted(const option_row *option, const char *const *accepted) {
    while (*accepted && strcmp(*accepted, option->name) != 0)
        accepted++;
    return *accepted || option->offset == offsetof(options, help);
}

static prill_status refuse(const option_row *option, const char *expected, const char *text, prill_error *error) {
    return FAIL(error, PRILL_BAD_INPUT, "--%s must be %s, not \"%s\"", option->name, expected, text);
}

static prill_status store_number(const option_row *option, const char *text, double *value, prill_error *error) {
    const bool is_number = number_parse(text, value) && isfinite(*value);
    if (option->kind == WHOLE && !(is_number && is_whole_between(*value, 0, GREATEST_WHOLE)))
        return refuse(option, "a whole number, zero or more", text, error);
    if (option->kind == NOT_NEGATIVE && !(is_number && *value >= 0))
        return refuse(option, "a number, zero or more", text, error);
    if (option->kind == POSITIVE && !(is_number && *value > 0))
        return refuse(option, "a positive number", text, error);
    if (option->kind == LANES && !(is_number && (*value == 1 || *value == 8 || *value == 16)))
        return refuse(option, "1, 8 or 16", text, error);
    return PRILL_OK;
}

static prill_status store_backend(const option_row *option, const char *text, prill_backend *backend,
                                  prill_error *error) {
    *backend = same_letters(text, "opencl") ? PRILL_BACKEND_OPENCL : PRILL_BACKEND_REFERENCE;
    if (*backend == PRILL_BACKEND_REFERENCE && !same_letters(text, "reference"))
        return refuse(option, "opencl or reference", text, error);
    return PRILL_OK;
}

static prill_status store(const option_row *option, const char *text, options *given, prill_error *error) {
    void *field = (char *)given + option->offset;
    switch (option->kind) {
    case FLAG:
        *(bool *)field = true;
        return PRILL_OK;
    case TEXT:
        *(const char **)field = text;
        return *text ? PRILL_OK : FAIL(error, PRILL_BAD_INPUT, "--%s needs a value", option->name);
    case SETTING:
        return ARRAY_PUSH(*(text_list *)field, text, error);
    case BACKEND:
        return store_backend(option, text, field, error);
    default:
        return store_number(option, text, field, error);
    }
}

static prill_status refuse_unknown(const char *command, const char *argument, const char *const *accepted,
                                   prill_error *error) {
    char name[64];
    argument += strspn(argument, "-");
    snprintf(name, sizeof name, "%.*s", (int)strcspn(argument, "="), argument);
    suggestion search = {.typed = name};
    for (; *accepted; accepted++)
        suggestion_consider(&search, *accepted);
    if (search.nearest && search.edits <= 2)
        return FAIL(error, PRILL_BAD_INPUT, "unknown option --%s; did you mean --%s?", name, search.nearest);
    return FAIL(error, PRILL_BAD_INPUT, "unknown option --%s; `prill %s --help` lists the options", name, command);
}

static prill_status refuse_option(char **arguments, const char *const *accepted, prill_error *error) {
    if (optopt >= FIRST_OPTION_CODE) {
        const option_row *option = &option_table[optopt - FIRST_OPTION_CODE];
        return FAIL(error, PRILL_BAD_INPUT, "--%s %s value", option->name,
                    option->kind == FLAG ? "takes no" : "needs a");
    }
    if (optopt)
        return FAIL(error, PRILL_BAD_INPUT, "unknown option -%c; options start with two dashes", optopt);
    return refuse_unknown(arguments[0], arguments[optind - 1], accepted, error);
}

static prill_status store_operand(const char *text, options *given, prill_error *error) {
    if (given->compare.count) // --compare takes every file that follows
        return ARRAY_PUSH(given->compare, text, error);
    if (given->second_operand)
        return FAIL(error, PRILL_BAD_INPUT, "unexpected argument \"%s\" after \"%s\"", text, given->second_operand);
    *(given->operand ? &given->second_operand : &given->operand) = text;
    return PRILL_OK;
}

prill_status options_parse(int count, char **arguments, const char *const *accepted, options *given,
                           prill_error *error) {
    *given = (options){.lanes = NAN,
                       .steps = NAN,
                       .time = NAN,
                       .until = NAN,
                       .radius = NAN,
                       .density = NAN,
                       .frames = NAN,
                       .spheres = NAN};
    struct option known[COUNT_OF(option_table) + 1] = {{0}};
    for (size_t i = 0, used = 0; i < COUNT_OF(option_table); i++)
        if (is_accepted(&option_table[i], accepted))
            known[used++] =
                (struct option){option_table[i].name, option_table[i].kind != FLAG, NULL, FIRST_OPTION_CODE + (int)i};
    opterr = 0;
    for (int code; (code = getopt_long(count, arguments, "h", known, NULL)) != -1;) {
        if (code == 'h')
            given->help = true;
        else if (code >= FIRST_OPTION_CODE)
            TRY(store(&option_table[code - FIRST_OPTION_CODE], optarg, given, error));
        else
            return refuse_option(arguments, accepted, error);
    }
    for (int i = optind; i < count; i++)
        TRY(store_operand(arguments[i], given, error));
    return PRILL_OK;
}

void options_release(options *given) {
    free(given->settings.items);
    free(given->only.items);
    free(given->compare.items);
}

void options_print_help(FILE *stream, const char *const *accepted) {
    for (const option_row *option = option_table; option < option_table + COUNT_OF(option_table); option++)
        if (is_accepted(option, accepted))
            fprintf(stream, "  --%s %-*s %s\n", option->name, 15 - (int)strlen(option->name), option->value,
                    option->help);
}
