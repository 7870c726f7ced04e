// Zoltan's part: recursive bisection, and the plans that tell each rank who will send to it. Its calls block, so the
// ranks first wait for each other in a way that hears of a failure.
#include "base/clock.h"
#include "mpi/job.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <zoltan.h>
#include <zoltan_comm.h>

static void check(int code) {
    if (code != ZOLTAN_OK && code != ZOLTAN_WARN)
        job_fail(PRILL_SYSTEM_FAILURE, code == ZOLTAN_MEMERR ? "out of memory, in Zoltan" : "Zoltan has failed");
}

void zoltan_begin(void) {
    float version;
    check(Zoltan_Initialize(0, NULL, &version));
}

typedef struct notice {
    uint64_t rank, bytes;
} notice;

void zoltan_plan(communicator *self, const uint64_t *bytes_to, uint64_t *bytes_from) {
    ARRAY(int) addressees = {0};
    ARRAY(notice) notices = {0};
    JOB_RESERVE(addressees, self->size);
    JOB_RESERVE(notices, 2 * (size_t)self->size);
    for (uint32_t rank = 0; rank < self->size; rank++) {
        bytes_from[rank] = 0;
        notices.items[addressees.count] = (notice){self->rank, bytes_to[rank]};
        addressees.items[addressees.count] = (int)rank;
        addressees.count += bytes_to[rank] > 0;
    }
    ranks_wait(self);
    const double began = clock_seconds();
    ZOLTAN_COMM_OBJ *plan;
    int senders;
    notice *received = notices.items + self->size;
    check(Zoltan_Comm_Create(&plan, (int)addressees.count, addressees.items, MPI_COMM_WORLD, PLAN_TAG, &senders));
    check(Zoltan_Comm_Do(plan, PLAN_TAG, (char *)notices.items, sizeof(notice), (char *)received));
    Zoltan_Comm_Destroy(&plan);
    self->sent.seconds += clock_seconds() - began;
    for (int k = 0; k < senders; k++)
        bytes_from[received[k].rank] = received[k].bytes;
    free(addressees.items);
    free(notices.items);
}

typedef struct cloud {
    const prill_vec3 *points;
    const float *weights;
    int count, dimensions;
    uint32_t rank;
} cloud;

// NOLINTBEGIN(readability-non-const-parameter): Zoltan sets these signatures
static int count_points(void *data, int *code) {
    *code = ZOLTAN_OK;
    return ((const cloud *)data)->count;
}

static int count_dimensions(void *data, int *code) {
    *code = ZOLTAN_OK;
    return ((const cloud *)data)->dimensions;
}

// A point is named by its rank and its place there.
static void list_points(void *data, int name_words, int place_words, ZOLTAN_ID_PTR names, ZOLTAN_ID_PTR places,
                        int weights_each, float *weights, int *code) {
    (void)name_words, (void)place_words, (void)weights_each;
    const cloud *own = data;
    for (size_t k = 0; k < (size_t)own->count; k++) {
        names[2 * k] = own->rank;
        names[2 * k + 1] = places[k] = (ZOLTAN_ID_TYPE)k;
        weights[k] = own->weights[k];
    }
    *code = ZOLTAN_OK;
}

static void place_points(void *data, int name_words, int place_words, int count, ZOLTAN_ID_PTR names,
                         ZOLTAN_ID_PTR places, int dimensions, double *coordinates, int *code) {
    (void)name_words, (void)place_words, (void)names;
    for (size_t k = 0; k < (size_t)count; k++)
        memcpy(coordinates + k * (size_t)dimensions, &((const cloud *)data)->points[places[k]],
               (size_t)dimensions * sizeof(double));
    *code = ZOLTAN_OK;
}
// NOLINTEND(readability-non-const-parameter)

// A part keeps its number, so that it stays on its rank when the cuts move. Points that lie in one plane stay together,
// as the boxes will have them.
static const char *const parameters[][2] = {
    {"DEBUG_LEVEL", "0"},     {"LB_METHOD", "RCB"},       {"NUM_GID_ENTRIES", "2"}, {"OBJ_WEIGHT_DIM", "1"},
    {"RETURN_LISTS", "NONE"}, {"KEEP_CUTS", "1"},         {"REMAP", "0"},           {"RCB_RECTILINEAR_BLOCKS", "1"},
    {"AVERAGE_CUTS", "1"},    {"RCB_RECOMPUTE_BOX", "1"},
};

static double unbounded(double face) {
    return fabs(face) == DBL_MAX ? copysign(INFINITY, face) : face;
}

static void read_box(struct Zoltan_Struct *cutter, int part, prill_vec3 corners[2]) {
    double low[3], high[3];
    int dimensions;
    check(Zoltan_RCB_Box(cutter, part, &dimensions, &low[0], &low[1], &low[2], &high[0], &high[1], &high[2]));
    corners[0] = (prill_vec3){unbounded(low[0]), unbounded(low[1]), unbounded(low[2])};
    corners[1] = (prill_vec3){unbounded(high[0]), unbounded(high[1]), unbounded(high[2])};
}

void zoltan_cut(communicator *self, const prill_vec3 *points, const float *weights, size_t count, uint32_t dimensions,
                prill_vec3 *corners) {
    cloud own = {points, weights, (int)count, (int)dimensions, self->rank};
    ranks_wait(self);
    const double began = clock_seconds();
    struct Zoltan_Struct *cutter = Zoltan_Create(MPI_COMM_WORLD);
    check(cutter ? ZOLTAN_OK : ZOLTAN_MEMERR);
    for (size_t k = 0; k < COUNT_OF(parameters); k++)
        check(Zoltan_Set_Param(cutter, parameters[k][0], parameters[k][1]));
    check(Zoltan_Set_Num_Obj_Fn(cutter, count_points, &own));
    check(Zoltan_Set_Num_Geom_Fn(cutter, count_dimensions, &own));
    check(Zoltan_Set_Obj_List_Fn(cutter, list_points, &own));
    check(Zoltan_Set_Geom_Multi_Fn(cutter, place_points, &own));
    int changes, name_words, place_words, imports, exports, *numbers[4];
    ZOLTAN_ID_PTR names[4];
    check(Zoltan_LB_Partition(cutter, &changes, &name_words, &place_words, &imports, &names[0], &names[1], &numbers[0],
                              &numbers[1], &exports, &names[2], &names[3], &numbers[2], &numbers[3]));
    for (size_t rank = 0; rank < self->size; rank++)
        read_box(cutter, (int)rank, corners + 2 * rank);
    Zoltan_Destroy(&cutter);
    self->sent.seconds += clock_seconds() - began;
}
