#ifndef TRIPLE_H
#define TRIPLE_H

#include <sley/sley.h>

__attribute__((visibility("default"))) sley_status triple(sley_array numbers);

#endif
