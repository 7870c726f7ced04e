// The rasteriser in OpenCL and the instanced one of OpenGL, against rays cast by brute force and against each other.
#include "fixture.h"

// Neither side is a multiple of the lanes. There are more samples than a team of a GPU takes of one sphere.
enum { WIDTH = 163, HEIGHT = 109, PIXELS = WIDTH * HEIGHT, PICK_STRIDE = 97 };

// By how much floats may misplace a surface, as a share of its distance from the eye.
#define ROUNDING 3e-6

// A boulder, a crowd of mixed sizes that overlap it and each other, and dust far smaller than a pixel.
#define CROWD                                                                                                          \
    "domain: {min: [-9, -9, -9], max: [9, 9, 9]}\n"                                                                    \
    "walls: [{plane: {point: [8, 8, 0], normal: [-1, -1, 0.1]}}, {cylinder: {point: [0, 0, 0], radius: 12}}]\n"        \
    "spheres: [{file: crowd.csv}]\n"

// Each view differs from the scene's in these.
typedef struct sighting {
    const char *name;
    double azimuth, elevation, distance, field;
    real3 target, cut;
    bool is_parallel, has_shadows;
    int samples;
} sighting;

static const sighting sightings[] = {
    {"from outside", -58, 24, 40, 30, .samples = 1},
    {"with shadows and three samples", 100, 50, 30, 40, .has_shadows = true, .samples = 3},
    {"from afar", 10, -20, 400, 12, .samples = 1},
    {"from within the crowd", 30, 10, 1, 150, {-3, -3, -2}, .samples = 2},
    {"from within the boulder", 200, -30, 0.5, 100, {3, 3, 3}, .samples = 1},
    {"from just off the boulder", 45, 0, 4.01, 60, {3, 3, 3}, .samples = 2},
    {"cut", -70, 20, 25, 40, .cut = {0.36, -0.8, 0.48}, .has_shadows = true, .samples = 2},
    {"cut, from what is left", 90, 5, 3, 120, .cut = {0, -1, 0}, .samples = 1},
    {"cut, from the boulder's lost part", 0, 60, 3, 90, {2, 2, 0}, {0, 0, 1}, .samples = 1},
    {"in parallel", 33, 44, 25, 30, .is_parallel = true, .has_shadows = true, .samples = 1},
    {"in parallel, cut and close", -120, -15, 6, 30, {1, 1, 1}, {-0.6, -0.8, 0}, .is_parallel = true, .samples = 4}};

typedef struct picture {
    uint32_t ids[PIXELS];
    unsigned char bytes[3 * PIXELS];
} picture;

static prill_backend backend_kind = PRILL_BACKEND_AUTO; // where nothing moves, none is opened

static void write_crowd(void) {
    FILE *table = fopen("crowd.csv", "w");
    cr_assert_not_null(table);
    fputs("x,y,z,radius\n3,3,3,4\n", table);
    for (int i = 1; i <= 250; i++) { // multiples of irrational numbers spread evenly
        const double radius = 0.004 * pow(400, fmod(i * M_SQRT2, 1));
        fprintf(table, "%g,%g,%g,%g\n", 12 * fmod(i * 0.8191725, 1) - 6, 12 * fmod(i * 0.6710436, 1) - 6,
                12 * fmod(i * 0.5497005, 1) - 6, radius);
    }
    fclose(table);
}

static void set_up_crowd(void) {
    set_up();
    write_crowd();
}

TestSuite(view_raster, .init = set_up_crowd, .fini = tear_down);

static void open_scene(const char *text, drawing_wishes wishes, picture_size size) {
    close_scene();
    scene_request request = {.source = write_file("scene.yaml", text), .world = def_for(backend_kind)};
    request.world.lanes = wishes.lanes;
    SUCCEEDS(scene_load(&request, &loaded, &last_error));
    SUCCEEDS(viewer_open(&shown, loaded.world, loaded.view, size, wishes, &last_error));
    SUCCEEDS(viewer_pack(&shown, &last_error));
}

static void open_crowd(rasteriser_kind kind, uint32_t lanes) {
    open_scene(CROWD "view: {spin: true}", (drawing_wishes){.rasteriser = kind, .lanes = lanes},
               (picture_size){WIDTH, HEIGHT});
    cr_assert_eq(shown.raster.is_opencl, kind == RASTERISER_OPENCL);
    for (size_t i = 0; i < shown.source.marks.count; i++) { // the host packs from these, so each gets a turn of its own
        const float angle = (float)i, sine = sinf(angle);
        memcpy(shown.source.marks.items[i].orientation,
               (float[]){0.48f * sine, -0.6f * sine, 0.64f * sine, cosf(angle)}, sizeof(float[4]));
    }
    shown.is_packed = false;
}

static uint32_t id_at(int pixel) {
    uint32_t id;
    double depth;
    SUCCEEDS(viewer_pick(&shown, pixel % WIDTH, pixel / WIDTH, &id, &depth, &last_error));
    return id;
}

// Picking every pixel from a device would take seconds, so its buffers are read whole, and picking is tried on some.
static void read_rasterised_ids(uint32_t *ids) {
    rasteriser *own = &shown.raster.opencl;
    const int samples = own->frame.samples, pitch = own->frame.camera.pitch, id_pitch = (int)round_up(WIDTH, 16);
    SUCCEEDS(buffer_map(own->owner, &own->held.depths, CL_MAP_READ, true, NULL, &last_error));
    SUCCEEDS(buffer_map(own->owner, &own->held.ids, CL_MAP_READ, true, NULL, &last_error));
    const float *depths = own->held.depths.mapped;
    const uint32_t *all = own->held.ids.mapped;
    for (int pixel = 0; pixel < PIXELS; pixel++) {
        const int x = pixel % WIDTH, y = HEIGHT - 1 - pixel / WIDTH, middle = samples / 2;
        ids[pixel] = depths[(y * samples + middle) * pitch + x * samples + middle] < 1 ? all[y * id_pitch + x] : 0;
    }
    SUCCEEDS(buffer_unmap(own->owner, &own->held.depths, &last_error));
    SUCCEEDS(buffer_unmap(own->owner, &own->held.ids, &last_error));
    for (int pixel = 0; pixel < PIXELS; pixel += PICK_STRIDE)
        cr_assert_eq(id_at(pixel), ids[pixel]);
}

static void take_picture(const sighting *from, picture *taken) {
    view_settings *view = &shown.view;
    view->camera.azimuth = from->azimuth;
    view->camera.elevation = from->elevation;
    view->camera.distance = from->distance;
    view->camera.field = from->field;
    view->camera.target = view->cut_point = from->target;
    view->camera.is_parallel = from->is_parallel;
    view->cut_normal = from->cut;
    view->is_cut = length3(from->cut) > 0;
    view->has_shadows = from->has_shadows;
    view->samples = from->samples;
    SUCCEEDS(viewer_pack(&shown, &last_error));
    shown.chosen_id = 3; // set after packing, so that the camera does not follow it
    SUCCEEDS(viewer_capture(&shown, taken->bytes, &last_error));
    if (shown.raster.is_opencl)
        read_rasterised_ids(taken->ids);
    for (int pixel = 0; pixel < PIXELS && !shown.raster.is_opencl; pixel++)
        taken->ids[pixel] = id_at(pixel);
}

typedef struct ray {
    real3 start, way;
} ray;

// Through the pixel's middle sample.
static ray ray_through(int pixel) {
    const int samples = shown.view.samples, middle = samples / 2, row = pixel / WIDTH;
    const double within = (middle + 0.5) / samples, x = pixel % WIDTH + within, y = row + 1 - within;
    const real3 start = viewer_point(&shown, x, y, 0);
    return (ray){start, unit3(subtract3(viewer_point(&shown, x, y, 1), start))};
}

// How far along the ray it enters what the cut leaves of a sphere, when that is swollen by `slack` times its rounding.
static double entry_into(const prill_sphere *sphere, ray cast, double slack) {
    const real3 centre = subtract3(add3(sphere->position, shown.setting->origin), cast.start);
    const double ahead = dot3(centre, cast.way), swelling = slack * ROUNDING * (length3(centre) + sphere->radius);
    const double radius = sphere->radius + swelling, inside = radius * radius + ahead * ahead - dot3(centre, centre);
    if (inside < 0)
        return INFINITY;
    double first = ahead - sqrt(inside), last = ahead + sqrt(inside);
    if (shown.view.is_cut) {
        const real3 normal = shown.view.cut_normal;
        const double climb = dot3(normal, cast.way);
        const double crossing = (dot3(normal, subtract3(shown.view.cut_point, cast.start)) + swelling) / climb;
        first = climb < 0 ? greatest(first, crossing) : first;
        last = climb < 0 ? last : least(last, crossing);
    }
    return first > 0 && first <= last ? first : INFINITY;
}

static double first_entry(ray cast, double slack, uint32_t *id) {
    double nearest = INFINITY;
    *id = 0;
    for (size_t i = 0; i < shown.setting->spheres.count; i++) {
        const double entry = entry_into(&shown.setting->spheres.items[i], cast, slack);
        *id = entry < nearest ? shown.setting->spheres.items[i].id : *id;
        nearest = least(entry, nearest);
    }
    return nearest;
}

static void cast_rays(uint32_t *ids) {
    for (int pixel = 0; pixel < PIXELS; pixel++)
        first_entry(ray_through(pixel), 0, &ids[pixel]);
}

// Another sphere than the ray's is a tie if, swollen, it is as near as every sphere is when shrunk. Spheres that
// overlap on a cut tie over whole areas, and elsewhere ties are rare.
static void expect_spheres_of_rays(const sighting *from, const uint32_t *expected, const picture *taken) {
    int wrong = 0, ties = 0, hits = 0;
    for (int pixel = 0; pixel < PIXELS; pixel++) {
        const uint32_t drawn = taken->ids[pixel];
        hits += expected[pixel] != 0;
        if (drawn == expected[pixel])
            continue;
        uint32_t unused;
        const ray cast = ray_through(pixel);
        const double own = drawn ? entry_into(&shown.setting->spheres.items[drawn - 1], cast, 1) : INFINITY;
        const bool is_tie = own <= first_entry(cast, -1, &unused) && (!drawn || isfinite(own));
        ties += is_tie;
        wrong += !is_tie;
    }
    cr_expect_gt(hits, 50, "%s", from->name);
    cr_expect_eq(wrong, 0, "%s, by %s: %d pixels are wrong", from->name, viewer_way(&shown), wrong);
    cr_expect(shown.view.is_cut || ties <= 5, "%s, by %s: %d ties", from->name, viewer_way(&shown), ties);
}

// OpenGL keeps paints and normals in 8 and 10 bits, which may change a channel by 2. A search for what shades a sample
// can also fall on the other side of a sample's edge.
static void expect_same_colours(const sighting *from, const picture *first, const picture *second) {
    int unlike = 0;
    for (int i = 0; i < 3 * PIXELS; i++)
        unlike += first->ids[i / 3] == second->ids[i / 3] && abs(first->bytes[i] - second->bytes[i]) > 2;
    cr_expect_lt(unlike, 3 * PIXELS / 200, "%s: %d channels differ", from->name, unlike);
}

Test(view_raster, each_rasteriser_shows_the_sphere_that_each_ray_meets_and_in_the_same_colour) {
    static uint32_t expected[COUNT_OF(sightings)][PIXELS];
    static picture instanced[COUNT_OF(sightings)], rasterised;
    open_crowd(RASTERISER_OPENGL, 0);
    for (size_t i = 0; i < COUNT_OF(sightings); i++) {
        take_picture(&sightings[i], &instanced[i]);
        cast_rays(expected[i]);
        expect_spheres_of_rays(&sightings[i], expected[i], &instanced[i]);
    }
    static const uint32_t widths[] = {1, 8, 16};
    for (size_t w = 0; w < COUNT_OF(widths); w++) {
        open_crowd(RASTERISER_OPENCL, widths[w]);
        for (size_t i = 0; i < COUNT_OF(sightings); i++) {
            take_picture(&sightings[i], &rasterised);
            expect_spheres_of_rays(&sightings[i], expected[i], &rasterised);
            expect_same_colours(&sightings[i], &instanced[i], &rasterised);
        }
    }
}

// More spheres than a band of a CPU sorts at once, in one place but for the last, which is the nearest on the right.
Test(view_raster, of_spheres_in_the_same_place_the_first_is_shown) {
    FILE *table = fopen("same.csv", "w");
    cr_assert_not_null(table);
    fputs("x,y,z,radius\n", table);
    for (int i = 0; i < 20000; i++)
        fputs("0,0,0,1\n", table);
    fputs("1,0,0,1\n", table);
    fclose(table);
    for (uint32_t lanes = 1; lanes <= 8; lanes += 7) {
        open_scene("spheres: [{file: same.csv}]\nview: {samples: 1, shadows: false, camera: {degrees: [-90, 0], "
                   "target: [0, 0, 0], field_degrees: 90, distance: 11}}",
                   (drawing_wishes){.rasteriser = RASTERISER_OPENCL, .lanes = lanes}, (picture_size){WIDTH, HEIGHT});
        SUCCEEDS(viewer_draw(&shown, true, NULL, 0, &last_error));
        cr_expect_eq(id_at(PIXELS / 2), 1);
        cr_expect_eq(id_at(PIXELS / 2 + 4), 20001); // a unit is 5 pixels
    }
}

// A row of unit spheres of unit mass, each as fast as its number. There are enough for a GPU to fold its tallies.
Test(view_raster, a_devices_sums_for_the_camera_and_the_colours_are_those_of_the_series) {
    const double n = 3500;
    FILE *table = fopen("row.csv", "w");
    cr_assert_not_null(table);
    fputs("x,y,z,radius,mass,vz\n", table);
    for (int i = 1; i <= n; i++)
        fprintf(table, "%d,0,0,1,1,%d\n", 3 * i, i);
    fclose(table);
    backend_kind = PRILL_BACKEND_OPENCL;
    for (uint32_t lanes = 0; lanes <= 1; lanes++) {
        open_scene("dt: 1e-5\nspheres: [{file: row.csv}]", (drawing_wishes){.lanes = lanes}, (picture_size){16, 16});
        const double squares = n * (n + 1) * (2 * n + 1) / 6;
        const snapshot_summary *sums = &shown.summary;
        cr_expect_eq(sums->count, (uint64_t)n);
        EXPECT_NEAR(sums->values, n * (n + 1) / 2, 1e-5 * sums->values);
        EXPECT_NEAR(sums->squares, squares, 1e-5 * squares);
        EXPECT_NEAR(sums->energy, squares / 2, 1e-5 * squares);
        EXPECT_NEAR(sums->extremes.least, 1, 1e-3);
        EXPECT_NEAR(sums->extremes.greatest, n, 1e-3);
        EXPECT_NEAR(viewer_sphere_bounds(&shown).low.x, 2, 1e-2);
        EXPECT_NEAR(viewer_sphere_bounds(&shown).high.x, 3 * n + 1, 1e-2);
    }
}

// The window grows past the size at which OpenCL pays, and then past what its device can hold.
Test(view_raster, the_choice_follows_the_size_and_opengl_draws_what_opencl_cannot) {
    open_scene("spheres: [{position: [0, 0, 0], radius: 1}]\nview: {camera: {target: [0, 0, 0], distance: 6}}",
               (drawing_wishes){0}, (picture_size){WIDTH, HEIGHT});
    cr_expect_not(shown.raster.is_opencl);
    if (!strstr((const char *)glGetString(GL_RENDERER), "llvmpipe"))
        cr_skip_test("OpenGL has a GPU");
    uint32_t id;
    double depth;
    for (int side = 500; side <= 600; side += 100) {
        shown.size = (picture_size){side, side};
        shown.is_packed = false;
        SUCCEEDS(viewer_draw(&shown, true, NULL, 0, &last_error));
        cr_assert_eq(shown.raster.is_opencl, side == 500);
        SUCCEEDS(viewer_pick(&shown, side / 2, side / 2, &id, &depth, &last_error));
        cr_expect_eq(id, 1);
        EXPECT_NEAR(depth, 5, 1e-3);
        shown.raster.opencl.own.max_buffer_bytes = 1 << 20;
    }
    expect_text(shown.raster.obstacle.message, "bytes are needed in one buffer");
}
