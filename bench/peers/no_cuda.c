/* Takes the place of the CUDA peers where there is no nvcc. */
#include "../everyday/peers.h"
#include "../particles/simulator.h"

const peer cuda_peers[] = {{0}}, cuda_record_peers[] = {{0}};
const peer cuda_language_peers[] = {{0}}, cuda_transfer_peers[] = {{0}}, cuda_algorithm_peers[] = {{0}};

#define NO_PEERS(name) const peer cuda_##name##_peers[] = {{0}};
EACH_WORKLOAD(NO_PEERS)
NO_PEERS(shapes)
NO_PEERS(row)
NO_PEERS(keyed)
NO_PEERS(sorting)
NO_PEERS(long_sorting)

const simulator cuda_simulators[] = {{0}};

int64_t free_gpu_bytes(void)
{
    return 0;
}

double time_thrust_resize(int64_t from, int64_t to)
{
    (void)from, (void)to;
    return 0;
}
