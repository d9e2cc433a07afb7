// The twin of examples/saxpy.c, whose build time the benchmark compares with this one's.
#include <thrust/device_vector.h>
#include <thrust/transform.h>

#include <cstdio>

int main()
{
    using namespace thrust::placeholders;
    thrust::device_vector<float> x(1 << 20, 1.5F), y(1 << 20);
    thrust::transform(x.begin(), x.end(), y.begin(), y.begin(), 2.0F * _1 + _2);
    std::printf("%g\n", static_cast<float>(y.back()));
}
