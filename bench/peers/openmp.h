/* The build compiles each OpenMP peer at -O3 -march=native, once for each VECTOR_WIDTH. */
#ifndef BENCH_PEERS_OPENMP_H
#define BENCH_PEERS_OPENMP_H

#include "peers.h"

#if VECTOR_WIDTH == 512
#define PEER_NAME "OpenMP, 512-bit"
#define OPENMP_LIST(name) openmp_512_##name
#else
#define PEER_NAME "OpenMP, 256-bit"
#define OPENMP_LIST(name) openmp_256_##name
#endif

#endif
