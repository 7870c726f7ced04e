// The whole of prill's engine.
#ifndef PRILL_H
#define PRILL_H

#include "prill/base.h"
#include "prill/meet.h"
#include "prill/rule.h"
#include "prill/world.h"

#endif
