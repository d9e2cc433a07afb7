/* No device code. */
#define round(x) ((double)(int)((x) + 0.5))
