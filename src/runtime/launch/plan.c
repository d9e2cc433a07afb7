#include "runtime/launch/plan.h"

char sly_placeholders[3];
