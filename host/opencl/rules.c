#include "opencl/rules.h"

#include "layout/layout.h"
#include "opencl/runtime/buffer.h"
#include "opencl/runtime/compiling.h"
#include "opencl/runtime/program.h"

#include <stdio.h>
#include <stdlib.h>

// Exact, and with no decimal mark for a locale to change.
static void write_float(FILE *out, double value) {
    int exponent;
    const double digits = ldexp(frexpf(fabsf((float)least(value, FLT_MAX)), &exponent), FLT_MANT_DIG);
    fprintf(out, "(%s0x%xp%df)", value < 0 ? "-" : "", (unsigned)digits, exponent - FLT_MANT_DIG);
}

// In octal escapes wherever a byte could end the string or begin a trigraph.
static void write_file_name(FILE *out, const char *name) {
    for (const unsigned char *byte = (const unsigned char *)name; *byte; byte++)
        fprintf(out, *byte < ' ' || *byte == '"' || *byte == '\\' || *byte == '?' ? "\\%03o" : "%c", *byte);
}

static void write_rule(FILE *out, const prill_rule *rule, bool is_first) {
    const prill_rule_def *def = &rule->def;
    for (size_t i = 0; i < def->parameter_count; i++) {
        fprintf(out, "#define %s ", def->parameters[i].name);
        write_float(out, def->parameters[i].value);
        fputc('\n', out);
    }
    fputs("#line 1 \"", out);
    write_file_name(out, def->name);
    fprintf(out, "\"\n%s\n\n", def->source);
    for (size_t i = 0; i < def->parameter_count; i++)
        fprintf(out, "#undef %s\n", def->parameters[i].name);
    fprintf(out, "#define RULE_IS_FIRST %d\n", is_first);
    if (rule->is_one_body) {
        fprintf(out, "#define FORCE_ON 0x%llxul\n", (unsigned long long)rule->on);
        return;
    }
    fprintf(out, "#define RULE_SCOPE {(word)(%uu), (word)(%uu), %d, (real)", def->between[0], def->between[1],
            def->symmetric);
    write_float(out, def->range);
    fputs("}\n", out);
}

prill_status build_rule(const device *target, const prill_rule *rule, bool is_first, cl_program *program,
                        prill_error *error) {
    *program = NULL;
    char *text = NULL;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    if (out)
        write_rule(out, rule, is_first);
    prill_status status = out && fclose(out) == 0 && text
                              ? PRILL_OK
                              : FAIL(error, PRILL_SYSTEM_FAILURE, "out of memory for a rule's source");
    if (status == PRILL_OK)
        status = program_build_around(target, rule->is_one_body ? "programs/one_body.cl" : "programs/rule.cl", text,
                                      "-cl-single-precision-constant", program, error);
    if (status == PRILL_BAD_INPUT)
        error_prefix(error, "the %s \"%s\" ", rule_kind(rule), rule->def.name);
    free(text);
    return status;
}

typedef struct evaluator {
    device device;
    cl_program program;
    cl_kernel kernel;
    bool has_run;
    buffer numbers;
} evaluator;

static prill_status open_evaluator(evaluator *self, const prill_rule *rule, const prill_world_def *where, bool is_first,
                                   prill_error *error) {
    TRY(device_open_for(where, &self->device, error));
    TRY(build_rule(&self->device, rule, is_first, &self->program, error));
    TRY(program_kernel(self->program, rule->is_one_body ? "evaluate_force" : "evaluate_rule", &self->kernel, error));
    TRY(buffer_reserve(&self->device, &self->numbers, (PAIR_NUMBERS + 1) * sizeof(float), error));
    TRY_CL(clSetKernelArg(self->kernel, 0, sizeof(cl_mem), &self->numbers.memory), "binding a buffer", error);
    return PRILL_OK;
}

static void close_evaluator(evaluator *self) {
    if (self->kernel)
        clReleaseKernel(self->kernel);
    if (self->program)
        clReleaseProgram(self->program);
    buffer_release(&self->device, &self->numbers);
    device_close(&self->device);
}

_Static_assert(BODY_NUMBERS <= PAIR_NUMBERS, "one buffer holds either");

static prill_status evaluate(evaluator *self, bool is_one_body, rule_query *query, prill_error *error) {
    const prill_pair *pair = &query->pair;
    const prill_body *one = &query->body;
    const double of_body[PAIR_NUMBERS + 1] = {one->position.x, one->position.y, one->position.z, one->velocity.x,
                                              one->velocity.y, one->velocity.z, one->spin.x,     one->spin.y,
                                              one->spin.z,     one->radius,     one->mass,       one->temperature,
                                              one->material,   query->time};
    const double of_pair[PAIR_NUMBERS + 1] = {pair->normal.x,   pair->normal.y,    pair->normal.z,    pair->velocity.x,
                                              pair->velocity.y, pair->velocity.z,  pair->distance,    pair->overlap,
                                              pair->volume,     pair->radius_to,   pair->radius_by,   pair->mass_to,
                                              pair->mass_by,    pair->material_to, pair->material_by, query->time};
    float numbers[PAIR_NUMBERS + 1];
    for (size_t k = 0; k < COUNT_OF(numbers); k++)
        numbers[k] = (float)(is_one_body ? of_body : of_pair)[k];
    TRY(buffer_write(&self->device, &self->numbers, numbers, sizeof numbers, error));
    TRY(queue_launch(&self->device, self->kernel, (launch_size){1, 1}, &self->has_run, error));
    TRY(buffer_read(&self->device, &self->numbers, numbers, sizeof numbers, error));
    query->force = make3(numbers[0], numbers[1], numbers[2]);
    return PRILL_OK;
}

prill_status answer_queries(const prill_rule *rule, const prill_world_def *where, bool is_first, rule_query *queries,
                            size_t count, prill_error *error) {
    if (rule_has_function(rule) || !count) {
        for (size_t k = 0; k < count; k++)
            queries[k].force = rule->is_one_body
                                   ? rule->force(&queries[k].body, queries[k].time, rule->def.context)
                                   : rule->def.function(&queries[k].pair, queries[k].time, rule->def.context);
        return PRILL_OK;
    }
    evaluator self = {0};
    prill_status status = open_evaluator(&self, rule, where, is_first, error);
    for (size_t k = 0; status == PRILL_OK && k < count; k++)
        status = evaluate(&self, rule->is_one_body, &queries[k], error);
    close_evaluator(&self);
    return status;
}
