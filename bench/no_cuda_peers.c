/* Takes the place of peers_cuda.cu where there is no nvcc. */
#include "peers.h"

const peer cuda_peers[] = {{0}};
