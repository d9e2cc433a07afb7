/* Failed arrays, which carry the cause of their failure to whatever receives them. */
#ifndef SLY_RUNTIME_FAILED_H
#define SLY_RUNTIME_FAILED_H

#include <sley/array.h>

/* Ends a public function that returns an array: gives the array, or reports the error and gives a failed one. */
sley_array sly_report_array(const char *call, sley_status status, const sley_array *array);

/* States a failed array's cause again, and returns its status. */
sley_status sly_recall_failure(const sley_array *failed);

#endif
