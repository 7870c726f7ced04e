// prill init
#include "base/error.h"
#include "cli/command.h"
#include "cli/loading.h"
#include "io/formats/formats.h"
#include "io/run/folder.h"
#include "io/scene/loader.h"
#include "io/text/output.h"

#include <string.h>
#include <sys/stat.h>

static const embedded_file *const shelves[] = {example_files, scene_files};

static int sentence_length(const char *text) {
    int length = 0;
    while (text[length] && text[length] != '\n' && strncmp(text + length, ". ", 2) != 0)
        length++;
    return length + (text[length] == '.');
}

// Each scene starts with a comment, whose first sentence says what it is.
static void list_examples(void) {
    for (size_t i = 0; i < COUNT_OF(shelves); i++)
        for (const embedded_file *file = shelves[i]; file->name; file++) {
            const int length = scene_name_length(file);
            if (!length)
                continue;
            const char *about = file->text + strspn(file->text, "# ");
            printf("%-11.*s %.*s\n", length, file->name, sentence_length(about), about);
        }
    fputs("prill: `prill init NAME` writes one of these into the current folder\n", stderr);
}

static prill_status create_file(const embedded_file *file, prill_error *error) {
    const char *slash = strrchr(file->name, '/');
    if (slash) {
        path_text folder;
        snprintf(folder.text, sizeof folder.text, "%.*s", (int)(slash - file->name), file->name);
        TRY(run_folder_make(folder.text, error));
    }
    output written;
    prill_status status = output_open(&written, file->name, error);
    if (status == PRILL_OK)
        fwrite(file->text, 1, file->length, written.stream);
    TRY(output_close(&written, status, error));
    puts(file->name);
    return PRILL_OK;
}

static bool is_taken(const char *path) {
    struct stat about;
    return lstat(path, &about) == 0;
}

// The scene comes last, so that after a failure the same command can finish the job.
static prill_status write_example(const embedded_file *shelf, const embedded_file *example, prill_error *error) {
    if (is_taken(example->name))
        return FAIL(error, PRILL_BAD_INPUT, "%s exists already; move it away, or use another folder", example->name);
    for (const embedded_file *file = shelf; file->name; file++) {
        if (scene_name_length(file) || !strstr(example->text, file->name))
            continue;
        if (is_taken(file->name))
            fprintf(stderr, "prill: warning: %s exists already, so the scene will use it as it is\n", file->name);
        else
            TRY(create_file(file, error));
    }
    TRY(create_file(example, error));
    fprintf(stderr, "prill: try `prill view %s` or `prill run %s`\n", example->name, example->name);
    return PRILL_OK;
}

static prill_status init(const options *given, prill_error *error) {
    if (!given->operand) {
        list_examples();
        return PRILL_OK;
    }
    path_text name;
    snprintf(name.text, sizeof name.text, "%s%s", given->operand, *path_extension(given->operand) ? "" : ".yaml");
    for (size_t i = 0; i < COUNT_OF(shelves); i++) {
        const embedded_file *example = embedded_find(shelves[i], name.text);
        if (example && scene_name_length(example))
            return write_example(shelves[i], example, error);
    }
    return FAIL(error, PRILL_BAD_INPUT,
                "there is no example \"%s\"; `prill init` lists them, and `prill init box` writes the simplest",
                given->operand);
}

static void print_example_names(FILE *stream) {
    for (size_t i = 0; i < COUNT_OF(shelves); i++)
        print_scene_names(stream, shelves[i]);
}

const command init_command = {
    .name = "init",
    .operand = "[NAME]",
    .print_names = print_example_names,
    .summary = "Write a commented example into the current folder; with no name, list the examples.",
    .example = "prill init hopper",
    .options = (const char *const[]){NULL},
    .perform = init,
};
