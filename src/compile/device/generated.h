// What compile/print writes, beside the views of views.h and the context of context.h.
typedef unsigned char sley_bool;

// A pointer that may be to any address space. Two of its upper bits, which are otherwise all alike, say which.
typedef unsigned long sley_generic;
#define sley_space_of(pointer) ((int)((pointer) >> 56 ^ (pointer) >> 58) & 3)
#define sley_toggle_space(space, pointer) ((pointer) ^ (sley_generic)(space) << 56)

// The address of a local variable, as an integer. Intel's OpenCL vectoriser loses the variable unless it sees it
// escape.
sley_inline unsigned long sley_local_address(void *pointer)
{
    void *volatile escaped = pointer;
    return (unsigned long)escaped;
}

// A pointer in memory, so that a struct has one type and one layout wherever its pointers point.
typedef union sley_pointer {
    sley_constant void *in_constant;
    sley_global void *in_global;
    sley_shared void *in_shared;
    void *in_private;
    sley_generic bits;
} sley_pointer;

// A tile has three axes, the first two of which are the rows of the block.
sley_inline int sley_thread_in_tile(int axis)
{
    if (axis == 2)
        return sley_thread_x;
    if (SLEY_TILE_DEPTH <= 1)
        return axis == 1 ? sley_thread_y : 0;
    return axis == 1 ? sley_thread_y % SLEY_TILE_HEIGHT : sley_thread_y / SLEY_TILE_HEIGHT;
}
