// Findings for people to read.
#ifndef PRILL_VALIDATE_REPORT_H
#define PRILL_VALIDATE_REPORT_H

#include "validate/findings.h"

prill_status write_findings(markup to, const findings *found, prill_error *error);

// One HTML page: the plots over their theory, and then the cases.
prill_status write_report(FILE *out, const findings *found, prill_error *error);

#endif
