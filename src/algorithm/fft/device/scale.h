// Multiplies complex numbers by a real one.
typedef struct sley_params {
    sley_layout layout;
    long count;
    sley_factor scale;
} sley_params;

sley_entry(SLEY_THREADS) sley_scale_kernel(const sley_params params, sley_global char *numbers)
{
    sley_number held[SLEY_ITEMS];
    for (int k = 0; k < SLEY_ITEMS; k++)
        if (SLEY_ITEM(k) < (sley_count)params.count)
            held[k] = SLEY_ELEMENT(sley_number, numbers, params.layout, SLEY_ITEM(k), SLEY_IS_FLAT);
    for (int k = 0; k < SLEY_ITEMS; k++)
        if (SLEY_ITEM(k) < (sley_count)params.count) {
            const sley_number scaled = {held[k].real * params.scale.value, held[k].imaginary * params.scale.value};
            SLEY_ELEMENT(sley_number, numbers, params.layout, SLEY_ITEM(k), SLEY_IS_FLAT) = scaled;
        }
}
