// The whole of prill's engine. Files and scenes are in a library of their own: see prill/io.h.
#ifndef PRILL_H
#define PRILL_H

#include "prill/base.h"
#include "prill/bond.h"
#include "prill/clump.h"
#include "prill/column.h"
#include "prill/deform.h"
#include "prill/fill.h"
#include "prill/fluid.h"
#include "prill/heat.h"
#include "prill/measure.h"
#include "prill/meet.h"
#include "prill/opencl.h"
#include "prill/rule.h"
#include "prill/world.h"

#endif
