#include "cli/options.h"

#include "base/error.h"
#include "io/text/number.h"
#include "io/text/spelling.h"
#include "model/drawing/view.h"

#include <getopt.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define WORDS(...) .words = ((const char *const[]){__VA_ARGS__, NULL})
#define WRITTEN_FORMATS "csv", "data", "dump", "xyz", "yade", "vtp"

static const option_row option_table[] = {
    {"backend", "NAME", BACKEND, offsetof(options, backend), .help = "by default OpenCL, if there is a device",
     WORDS("opencl", "reference")},
    {"device", "N|TEXT", TEXT, offsetof(options, device), .help = "an OpenCL device, by its index or part of its name"},
    {"lanes", "N", LANES, offsetof(options, lanes), .help = "spheres per work-item; by default the device's own",
     WORDS("1", "8", "16")},
    {"steps", "N", WHOLE, offsetof(options, steps), .help = "run until this step"},
    {"time", "T", NOT_NEGATIVE, offsetof(options, time), .help = "run until this simulated time"},
    {"until", "T", NOT_NEGATIVE, offsetof(options, until),
     .help = "look for meetings up to this time; by default for ever"},
    {"crowd", "", FLAG, offsetof(options, crowd),
     .help = "the file holds spheres, not pairs: list all that meet by --until"},
    {"set", "PATH=VALUE", SETTING, offsetof(options, settings),
     .help = "override a scene value, as in materials.glass.friction=0.4; repeatable"},
    {"out", "DIR", TEXT, offsetof(options, out),
     .help = "write frames, stats.csv, summary.json and checkpoint.h5 there"},
    {"force", "", FLAG, offsetof(options, force), .help = "let --out replace another run's files"},
    {"resume", "FILE", TEXT, offsetof(options, resume),
     .help = "go on from a checkpoint, in its folder unless --out names another"},
    {"final", "FILE", TEXT, offsetof(options, final), .help = "write the last state as a particle file"},
    {"from", "FORMAT", TEXT, offsetof(options, from), .help = "the format to read",
     WORDS(WRITTEN_FORMATS, "vtk", "mercury", "xyzd", "h5")},
    {"to", "FORMAT", TEXT, offsetof(options, to), .help = "the format to write",
     WORDS(WRITTEN_FORMATS, "timed-dump", "ase-dump", "ase-data")},
    {"frame", "N", TEXT, offsetof(options, frame), .help = "of a file with several: from 0, or from -1 for the last"},
    {"density", "D", POSITIVE, offsetof(options, density), .help = "gives masses, for a particle file that has none"},
    {"radius", "R", POSITIVE, offsetof(options, radius), .help = "the radius, for a particle file that has none"},
    {"columns", "LIST", TEXT, offsetof(options, columns),
     .help = "names a table's columns: as in x=East,radius=Size, or all in order, as in _,x,y,z,radius"},
    {"screenshot", "FILE", TEXT, offsetof(options, screenshot),
     .help = "write a PNG or PPM picture and exit; needs no display"},
    {"video", "FILE", TEXT, offsetof(options, video),
     .help = "write an MP4 video of the run and exit; needs no display"},
    {"frames", "N", WHOLE, offsetof(options, frames),
     .help = "frames of the video, at 30 a second; by default up to 240"},
    {"size", "WxH", TEXT, offsetof(options, size),
     .help = "in pixels; by default 1920x1080, and 1280x720 for a window"},
    {"camera", "AZ,EL", TEXT, offsetof(options, camera),
     .help = "azimuth and elevation in degrees, or a map as in view.camera"},
    {"colour", "NAME", TEXT, offsetof(options, colour),
     .help = "what the colours show: a column or a component, such as mass or vx, or one of these",
     .words = colouring_words},
    {"chains", "", FLAG, offsetof(options, chains), .help = "draw the normal forces between spheres as lines"},
    {"wall-colour", "NAME", TEXT, offsetof(options, wall_colour), .help = "what the walls' colours show",
     .words = wall_colouring_words},
    {"cut", "X,Y,Z", TEXT, offsetof(options, cut), .help = "take away the half on this side, or a map as in view.cut"},
    {"template", "NAME", TEXT, offsetof(options, template_name),
     .help = "show this one of the scene's clumps, inside its mesh"},
    {"sharing", "CHOICE", TEXT, offsetof(options, sharing),
     .help = "whether OpenCL and OpenGL share the spheres' buffer", WORDS("on", "off", "auto")},
    {"rasteriser", "CHOICE", TEXT, offsetof(options, rasteriser), .help = "what draws the spheres",
     WORDS("opencl", "opengl", "auto")},
    {"profile", "", FLAG, offsetof(options, profile),
     .help = "show the time in each kernel, and launches and reads per step"},
    {"only", "TEXT", SETTING, offsetof(options, only),
     .help = "for bench, gas, pile, bed, meet, render or a stage; for validate, part of a name; repeatable"},
    {"spheres", "N", WHOLE, offsetof(options, spheres),
     .help = "the size of each workload; by default, enough to fill the device"},
    {"quick", "", FLAG, offsetof(options, quick), .help = "smaller sizes and shorter timings"},
    {"scaling", "", FLAG, offsetof(options, scaling),
     .help = "sweep the size from 1,000 to 10 million spheres, or --spheres"},
    {"compare", "FILE...", SETTING, offsetof(options, compare),
     .help = "set results saved by --json side by side, and run nothing"},
    {"report", "FILE", TEXT, offsetof(options, report), .help = "write one HTML page with plots"},
    {"markdown", "", FLAG, offsetof(options, markdown), .help = "print the tables as Markdown"},
    {"json", "", FLAG, offsetof(options, json), .help = "print the result as one JSON object"},
    {"help", "", FLAG, offsetof(options, help), .help = "show this help"},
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
    if (near_spelling(&search))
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

// getopt_long takes any unambiguous start of a name, so a script that used one would break when an option is added.
static prill_status refuse_abbreviation(const option_row *option, char **arguments, prill_error *error) {
    const char *typed = arguments[optind - 1 - (optarg == arguments[optind - 1])];
    const int length = (int)strcspn(typed, "=");
    if ((size_t)length == strlen("--") + strlen(option->name))
        return PRILL_OK;
    return FAIL(error, PRILL_BAD_INPUT, "unknown option %.*s; did you mean --%s?", length, typed, option->name);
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
        if (code == 'h') {
            given->help = true;
        } else if (code >= FIRST_OPTION_CODE) {
            const option_row *option = &option_table[code - FIRST_OPTION_CODE];
            TRY(refuse_abbreviation(option, arguments, error));
            TRY(store(option, optarg, given, error));
        } else {
            return refuse_option(arguments, accepted, error);
        }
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

const option_row *option_after(const option_row *option, const char *const *accepted) {
    for (option = option ? option + 1 : option_table; option < option_table + COUNT_OF(option_table); option++)
        if (is_accepted(option, accepted))
            return option;
    return NULL;
}

option_text option_help(const option_row *option) {
    option_text help;
    size_t used = (size_t)snprintf(help.text, sizeof help.text, "%s", option->help);
    for (const char *const *each = option->words; each && *each && used < sizeof help.text; each++)
        used += (size_t)snprintf(help.text + used, sizeof help.text - used, "%s%s%s",
                                 each == option->words ? " ("
                                 : each[1]             ? ", "
                                                       : " or ",
                                 *each, each[1] ? "" : ")");
    return help;
}
