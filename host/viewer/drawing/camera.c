#include "viewer/drawing/camera.h"

#define FRAME_FILL 0.88 // of the picture, when all is framed
#define DEPTH_MARGIN 1.01

enum { CENTRING_ROUNDS = 4 };

// Takes a vector from axes in which z is up to the world's.
static real3 with_up(int up, double first, double second, double height) {
    real3 vector = zero3();
    *component(&vector, (up + 1) % 3) = first;
    *component(&vector, (up + 2) % 3) = second;
    *component(&vector, up) = height;
    return vector;
}

static double half_slope(const camera *own) {
    return tan(radians(own->field) / 2);
}

// All but the eye and the far distance.
static lens aim(const camera *own, double aspect) {
    const double azimuth = radians(own->azimuth), elevation = radians(own->elevation);
    lens made = {.is_parallel = own->is_parallel};
    made.back = with_up(own->up, cos(elevation) * cos(azimuth), cos(elevation) * sin(azimuth), sin(elevation));
    made.right = with_up(own->up, -sin(azimuth), cos(azimuth), 0);
    made.up = cross3(made.back, made.right);
    made.half_height = half_slope(own) * (own->is_parallel ? own->distance : 1);
    made.half_width = aspect * made.half_height;
    return made;
}

// Parallel rays start in front of everything, whatever the distance.
lens camera_lens(const camera *own, double aspect, box3 bounds) {
    lens made = aim(own, aspect);
    const double radius = DEPTH_MARGIN * box_radius(bounds);
    const double middle = dot3(subtract3(box_middle(bounds), own->target), made.back);
    const double distance = own->is_parallel ? middle + radius : own->distance;
    made.eye = add_scaled3(own->target, made.back, distance);
    made.far = fabs(distance - middle) + radius;
    return made;
}

lens light_lens(const lens *viewer, box3 casters) {
    const double radius = 1.1 * box_radius(casters); // the map's rim stays empty, and stands for all beyond it
    lens made = {.half_width = radius, .half_height = radius, .far = 2 * radius, .is_parallel = true};
    made.back = unit3(add_scaled3(add_scaled3(scale3(viewer->right, -0.62), viewer->up, 0.6), viewer->back, 0.5));
    made.right = unit3(cross3(viewer->up, made.back));
    made.up = cross3(made.back, made.right);
    made.eye = add_scaled3(box_middle(casters), made.back, radius);
    return made;
}

real3 lens_point(const lens *own, double x, double y, double depth) {
    const double spread = own->is_parallel ? 1 : depth;
    const real3 across = add_scaled3(scale3(own->right, x * own->half_width), own->up, y * own->half_height);
    return add_scaled3(add_scaled3(own->eye, own->back, -depth), across, spread);
}

// The least distance from the target at which every corner of the box is in view.
static double fitting_distance(const camera *own, double aspect, box3 box) {
    const lens axes = aim(own, aspect);
    double distance = 0;
    for (int corner = 0; corner < 8; corner++) {
        const real3 offset = subtract3(box_corner(box, corner), own->target);
        const double across = greatest(fabs(dot3(offset, axes.right)) / aspect, fabs(dot3(offset, axes.up)));
        const double nearer = own->is_parallel ? 0 : dot3(offset, axes.back);
        distance = greatest(distance, nearer + across / (FRAME_FILL * half_slope(own)));
    }
    return distance;
}

// Perspective enlarges the near side of a box, so the middle of its outline is not that of the box.
static void centre_outline(camera *own, double aspect, box3 box) {
    const lens axes = aim(own, aspect);
    const double distance = fitting_distance(own, aspect, box);
    box3 outline = {zero3(), zero3()};
    for (int corner = 0; corner < 8; corner++) {
        const real3 offset = subtract3(box_corner(box, corner), own->target);
        const double enlargement = distance / (distance - dot3(offset, axes.back));
        outline = including(outline, scale3(make3(dot3(offset, axes.right), dot3(offset, axes.up), 0), enlargement));
    }
    const real3 middle = box_middle(outline);
    own->target = add_scaled3(add_scaled3(own->target, axes.right, middle.x), axes.up, middle.y);
}

void camera_frame(camera *own, double aspect, box3 box) {
    if (isnan(own->target.x)) {
        own->target = box_middle(box);
        for (int round = 0; round < CENTRING_ROUNDS && !own->is_parallel; round++)
            centre_outline(own, aspect, box);
    }
    if (isnan(own->distance))
        own->distance = fitting_distance(own, aspect, box);
}

void camera_orbit(camera *own, double azimuth_degrees, double elevation_degrees) {
    own->azimuth = remainder(own->azimuth + azimuth_degrees, 360);
    own->elevation = clamped(own->elevation + elevation_degrees, -90, 90);
}

void camera_pan(camera *own, double right, double up) {
    const lens axes = aim(own, 1);
    const double height = 2 * half_slope(own) * own->distance;
    own->target = add_scaled3(add_scaled3(own->target, axes.right, -right * height), axes.up, -up * height);
}
