/* The host's header that docs/kernels.md imports from. */
#define GRAVITY 10.0
