// libFuzzer's way into the parsers. scripts/fuzz runs it in a copy of tests/fuzz/inputs, where PRILL_FUZZ_FILE names
// the file that each input is written to. The linker sends the calls below here first, to keep the work small.
#include "io/text/schema.h"
#include "prill/fill.h"
#include "support/parsers.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_FILLED = 12, MOST_COPIES = 4 };

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names
__typeof__(schema_check) __real_schema_check;
__typeof__(prill_world_fill) __real_prill_world_fill;

// Whether it names no file outside the folder, and tiles none many times.
static bool is_modest(const node *value, bool is_tiling) {
    is_tiling |= value->key && strcmp(value->key, "replicate") == 0;
    for (size_t i = 0; i < node_count(value); i++)
        if (!is_modest(value->children.items[i], is_tiling))
            return false;
    return !strchr(value->text, '/') && strcmp(value->text, "-") != 0 &&
           !(is_tiling && strtod(value->text, NULL) > MOST_COPIES);
}

prill_status __wrap_schema_check(node *value, const value_type *type, const char *name, size_t dimensions,
                                 prill_error *error) {
    TRY(__real_schema_check(value, type, name, dimensions, error));
    return is_modest(value, false) ? PRILL_OK : FAIL(error, PRILL_BAD_INPUT, "the scene asks too much");
}

prill_status __wrap_prill_world_fill(prill_world *world, const prill_fill_def *def, uint64_t *placed,
                                     prill_error *error) {
    prill_fill_def few = *def;
    few.count = def->count > MOST_FILLED || def->fraction > 0 ? MOST_FILLED : def->count;
    few.fraction = 0;
    return __real_prill_world_fill(world, &few, placed, error);
}

// Only what prill does before it calls assimp is fuzzed.
const void *__wrap_aiImportFileFromMemory(void) {
    return NULL;
}
// NOLINTEND(bugprone-reserved-identifier)

// Any input is either read, or refused as bad with a message.
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count) {
    const char *path = getenv("PRILL_FUZZ_FILE");
    FILE *file = path ? fopen(path, "wb") : NULL;
    if (!file || fwrite(bytes, 1, count, file) != count || fclose(file) != 0)
        abort();
    prill_error error = {""};
    const prill_status status = parse_and_use(path, &error);
    if (status != PRILL_OK && (status != PRILL_BAD_INPUT || !*error.message)) {
        fprintf(stderr, "status %d: %s\n", status, error.message);
        abort();
    }
    return 0;
}
