#pragma once
#include <sley/sley.h>
SLEY_SOURCE(indirect)

enum { INDIRECT = 40 };
