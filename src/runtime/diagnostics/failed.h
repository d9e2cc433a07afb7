/* Failed arrays and events, which carry the cause of their failure to whatever receives them. */
#ifndef SLY_RUNTIME_FAILED_H
#define SLY_RUNTIME_FAILED_H

#include <sley/array.h>

/* Ends a public function that returns an array: gives the array, or reports the error and gives a failed one. */
sley_array sly_report_array(const char *call, sley_status status, const sley_array *array);

/* States the cause with this id again, and returns the status. `what` has failed: "an array". */
sley_status sly_recall_failure(const char *what, sley_status status, uint64_t id);

#endif
