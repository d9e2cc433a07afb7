// Built twice: with a gang of one vector, and with a gang of two, which hides more latency. NAMED tells them apart.
#ifdef WIDE
#define NAMED(name) name##_wide
#else
#define NAMED(name) name##_narrow
#endif

export void NAMED(mandelbrot_row)(uniform int counts[], uniform int side, uniform float step, uniform float cy)
{
    foreach (column = 0 ... side) {
        const float cx = column * step - 2;
        float x = 0, y = 0;
        int k = 0;
        for (; k < 256; k++) {
            if (x * x + y * y > 4)
                break;
            const float next = x * x - y * y + cx, next_y = 2 * x * y + cy;
            unmasked { // lanes that have left never read these again
                x = next;
                y = next_y;
            }
        }
        counts[column] = k;
    }
}

// ISPC's library has no erf. This is formula 7.1.26 of Abramowitz and Stegun, which errs by at most 1.5e-7.
static inline float normal(float x)
{
    const float z = abs(x) * 0.70710678f;
    const float t = 1 / (1 + 0.3275911f * z);
    const float series =
        t * (0.254829592f + t * (-0.284496736f + t * (1.421413741f + t * (-1.453152027f + t * 1.061405429f))));
    const float tail = 0.5f * series * exp(-z * z);
    return x < 0 ? tail : 1 - tail;
}

export void NAMED(price_options)(uniform float call[], uniform float put[], const uniform float terms[],
                                 uniform int stride, uniform int count)
{
    foreach (i = 0 ... count) {
        const float s = 50 + 20 * terms[i], k = 50 + 20 * terms[stride + i], t = 1.25f + terms[2 * stride + i];
        const float spread = 0.3f * sqrt(t);
        const float d = (log(s / k) + 0.065f * t) / spread, owed = k * exp(-0.02f * t);
        const float price = s * normal(d) - owed * normal(d - spread);
        call[i] = price;
        put[i] = price - s + owed;
    }
}
