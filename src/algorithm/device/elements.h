// Moves elements of any type. Small ones can be held in registers, so that a thread has several loads under way.
#if !defined(SLEY_LEAVES) && SLEY_ELEMENT_SIZE <= 16
typedef struct sley_element {
    SLEY_BYTES(SLEY_WORD_SIZE) words[SLEY_ELEMENT_SIZE / SLEY_WORD_SIZE];
} sley_element;

#define sley_load_element(from, layout, number) \
    SLEY_ELEMENT(const sley_element, from, layout, number, SLEY_ELEMENTS_ARE_FLAT)
#define sley_store_element(to, layout, number, element, from, from_layout) \
    (SLEY_ELEMENT(sley_element, to, layout, number, SLEY_ELEMENTS_ARE_FLAT) = (element))

#else // all that is held is the element's position
typedef long sley_element;

#ifndef SLEY_LEAVES
#define SLEY_LEAVES(X) X(0, SLEY_ELEMENT_SIZE / SLEY_WORD_SIZE, SLEY_WORD_SIZE)
#endif
#define SLEY_MOVE_LEAVES(offset, count, size)                                                                    \
    for (int k = 0; k < (count); k++)                                                                            \
        *(sley_global SLEY_BYTES(size) *)(to + sley_byte_at(target, position, (offset) + k * (size), size)) = *( \
            sley_global const SLEY_BYTES(size) *)(from + sley_byte_at(source, element, (offset) + k * (size), size));

sley_inline void sley_move_element(sley_global char *__restrict__ to, const sley_layout *target, long position,
                                   sley_global const char *__restrict__ from, const sley_layout *source, long element)
{
    SLEY_LEAVES(SLEY_MOVE_LEAVES)
}

#define sley_load_element(from, layout, number) sley_follow_map(&(layout).map, number)
#define sley_store_element(to, layout, number, element, from, from_layout) \
    sley_move_element(to, &(layout), sley_follow_map(&(layout).map, number), from, &(from_layout), element)
#endif
