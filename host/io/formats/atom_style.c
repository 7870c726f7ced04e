#include "io/formats/atom_style.h"

#include "io/particles/listing.h"
#include "io/text/spelling.h"

#include <string.h>

#define BETWEEN_WORDS BLANKS ",;:()[]"

static const atom_style styles[] = {
    {"sphere", "itdrxyz"},   {"granular", "itdrxyz"}, {"bpm/sphere", "imtdrxyz"}, {"atomic", "itxyz"},
    {"charge", "itqxyz"},    {"dipole", "itqxyzuvw"}, {"bond", "imtxyz"},         {"angle", "imtxyz"},
    {"molecular", "imtxyz"}, {"full", "imtqxyz"},
};

static const char *const lacking[] = {"amoeba", "body", "dielectric",   "dpd",   "edpd",     "electron", "ellipsoid",
                                      "line",   "mdpd", "meso",         "oxdna", "peri",     "rheo",     "smd",
                                      "sph",    "spin", "superquadric", "tdpd",  "template", "tri",      "wavepacket"};

static const struct {
    char letter;
    const char *names[3];
} columns[] = {{'i', {"id", "atom-ID"}},
               {'t', {"type", "atom-type"}},
               {'d', {"diameter"}},
               {'r', {"density"}},
               {'x', {"x"}},
               {'y', {"y"}},
               {'z', {"z"}},
               {'m', {"molecule", "mol", "molecule-ID"}},
               {'q', {"charge", "q"}},
               {'u', {"mux"}},
               {'v', {"muy"}},
               {'w', {"muz"}},
               {'?', {"other"}}};

// Takes the next word, as a style with no columns. An accelerator's suffix changes no column, so it is dropped.
static atom_style take_word(const char **text) {
    atom_style named = {"", ""};
    *text += strspn(*text, BETWEEN_WORDS);
    const size_t length = strcspn(*text, BETWEEN_WORDS);
    memcpy(named.name, *text, length < sizeof named.name ? length : sizeof named.name - 1);
    *text += length;
    char *suffix = strstr(named.name, "/kk");
    if (suffix)
        *suffix = '\0';
    return named;
}

static atom_style style_called(atom_style named) {
    for (size_t i = 0; i < COUNT_OF(styles); i++)
        if (same_letters(styles[i].name, named.name))
            return styles[i];
    for (size_t i = 0; i < COUNT_OF(lacking); i++)
        if (same_letters(lacking[i], named.name))
            return named;
    return (atom_style){"", ""};
}

// A hybrid's row is that of the style atomic, and then each further column of its parts, once.
static atom_style hybrid_of(const char *parts) {
    atom_style hybrid = {"hybrid", ""};
    for (atom_style part; *(part = style_called(take_word(&parts))).name;) {
        if (!*part.columns)
            return part;
        if (!*hybrid.columns)
            memcpy(hybrid.columns, "itxyz", strlen("itxyz") + 1);
        for (const char *letter = part.columns; *letter; letter++)
            if (!strchr(hybrid.columns, *letter))
                hybrid.columns[strlen(hybrid.columns)] = *letter;
        parts += strspn(parts, BLANKS "01"); // the flag that the style sphere may take
    }
    return hybrid;
}

static char letter_for(const char *name) {
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        for (size_t k = 0; k < COUNT_OF(columns[i].names) && columns[i].names[k]; k++)
            if (same_letters(columns[i].names[k], name))
                return columns[i].letter;
    return '\0';
}

static atom_style style_listed(const char *names) {
    char letters[MAX_ATOM_COLUMNS + 1] = "";
    for (size_t i = 0; i < MAX_ATOM_COLUMNS && (letters[i] = letter_for(take_word(&names).name)); i++)
        continue;
    for (size_t i = 0; i < COUNT_OF(styles); i++)
        if (strcmp(styles[i].columns, letters) == 0)
            return styles[i];
    return (atom_style){"", ""};
}

atom_style atom_style_in(const char *comment) {
    const char *rest = comment;
    const atom_style first = take_word(&rest), named = style_called(first);
    if (same_letters(first.name, "hybrid"))
        return hybrid_of(rest);
    return *named.name ? named : style_listed(comment);
}

name_list atom_column_names(const char *letters) {
    name_list names = {""};
    for (; *letters; letters++)
        for (size_t i = 0, used = strlen(names.text); i < COUNT_OF(columns); i++)
            if (columns[i].letter == *letters)
                snprintf(names.text + used, sizeof names.text - used, "%s%s", used ? " " : "", columns[i].names[0]);
    return names;
}
