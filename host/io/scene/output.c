// A scene's `output` key.
#include "io/scene/keys.h"
#include "io/scene/loader.h"

#include <float.h>

static const value_type interval = {VALUE_NUMBER, "a positive time", .lowest = DBL_MIN, .highest = DBL_MAX};
static const value_type format = {VALUE_WORD, "vtp, dump, xyz, csv or none", .words = frame_words};
static const value_type yes_or_no = {VALUE_FLAG, .expected = "true or false"};

static const schema_key output_keys[] = {
    {"every", &interval, .description = "The time between frames and rows; by default a run has at most 101."},
    {"frames", &format, .description = "The frames' format; by default vtp."},
    {"contacts", &yes_or_no, .description = "Whether each frame comes with a file of contacts and their forces."},
    {"wall_contacts", &yes_or_no,
     .description = "Whether that file has the walls' too, and each contact's point and parts."},
    {"wall_loads", &yes_or_no,
     .description = "Whether the walls' frames have each triangle's pressure, shear and wear."},
    {"bonds", &yes_or_no, .description = "Whether each frame comes with a file of the bonds, and of their breaks."},
    {"checkpoint_every", &interval, .description = "The time between checkpoints; by default 5 minutes by the clock."},
    {0},
};
const value_type output_type = {VALUE_RECORD, .expected = "a map such as {every, frames}", .keys = output_keys};

void take_output(const node *given, output_plan *plan) {
    plan->every = node_number(node_child(given, "every"), plan->every);
    plan->checkpoint_every = node_number(node_child(given, "checkpoint_every"), plan->checkpoint_every);
    plan->frames = (enum frame_kind)node_word(node_child(given, "frames"), frame_words, plan->frames);
    plan->lists_contacts = node_flag(node_child(given, "contacts"), plan->lists_contacts);
    plan->lists_wall_contacts = node_flag(node_child(given, "wall_contacts"), plan->lists_wall_contacts);
    plan->lists_bonds = node_flag(node_child(given, "bonds"), plan->lists_bonds);
    plan->has_wall_loads = node_flag(node_child(given, "wall_loads"), plan->has_wall_loads);
}
