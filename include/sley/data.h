/* Moving data. The destination comes first, any view will do, and the host sees elements in row-major order.
 *
 * A host pointer must point to the array's element type, or to C arrays of it; a void pointer is taken on trust.
 * Each call is done with the pointer when it returns. Those that hand data to the host wait for queued work. */
#ifndef SLEY_DATA_H
#define SLEY_DATA_H

#include <sley/array.h>

/** Sets every element, or every lane of a short vector, to a number. Fails if the type can't hold it, as with 1.5 or
 * 300 for uint8_t; floating types round. Structs take only 0. Runs on the device, and does not wait; but the host
 * fills a plain wrap, and also a pinned array, after its queued copies, unless the device has newer elements of the
 * view. */
/* clang-format off */
#define sley_fill(array, number) SLEY_GENERIC_((number) + 0,                                       \
    SLEY_THREE_CASES_(float, double, long double, sley_fill_real_)                                 \
    SLEY_THREE_CASES_(int, long, long long, sley_fill_signed_)                                     \
    SLEY_THREE_CASES_(unsigned, unsigned long, unsigned long long, sley_fill_unsigned_))(array, number)
/* clang-format on */

/** sley_fill_with(array, &element): sets every element to a copy of this one. */
#define sley_fill_with(array, ...) sley_fill_with_(array, __VA_ARGS__, SLEY_POINTEE_((__VA_ARGS__)))

/** Copies between views of one extent, on any devices. They hold one type, forms of one record (plain, or of any
 * width), or numbers with the same lanes. Numbers convert as in C, and where C leaves it open, a real number beyond an
 * integer type gives the nearest value and NaN gives 0. If the views overlap, it is as if the source were read first.
 */
SLEY_API_ sley_status sley_copy(sley_array destination, sley_array source);

/** Writes the first `count` elements from the host. Fails if the array has fewer. */
#define sley_upload(array, host, count) sley_upload_(array, host, SLEY_POINTEE_(host), count)

/** Reads all elements into host memory that has room for `capacity`. Fails if the array has more. */
#define sley_download(host, capacity, array) sley_download_(host, SLEY_POINTEE_(host), capacity, array)

/** sley_get(&element, array, indices...): reads one element, with its indices checked. */
#define sley_get(...) SLEY_GET_(__VA_ARGS__, )

/** sley_set(array, &element, indices...): writes one element, with its indices checked. A struct literal there needs
 * brackets around it, as in any macro's argument. */
#define sley_set(...) SLEY_SET_(__VA_ARGS__, )

#define SLEY_THREE_CASES_(A, B, C, choice) SLEY_CASE_(A, choice) SLEY_CASE_(B, choice) SLEY_CASE_(C, choice)
#define SLEY_GET_(element, array, ...) sley_get_(element, SLEY_POINTEE_(element), array, SLEY_DIMS_(__VA_ARGS__))
#define SLEY_SET_(array, element, ...) sley_set_(array, element, SLEY_POINTEE_(element), SLEY_DIMS_(__VA_ARGS__))

SLEY_API_ sley_status sley_fill_real_(sley_array array, double number);
SLEY_API_ sley_status sley_fill_signed_(sley_array array, int64_t number);
SLEY_API_ sley_status sley_fill_unsigned_(sley_array array, uint64_t number);
SLEY_API_ sley_status sley_fill_with_(sley_array array, const void *element, sley_type type);
SLEY_API_ sley_status sley_upload_(sley_array array, const void *host, sley_type type, sley_index count);
SLEY_API_ sley_status sley_download_(void *host, sley_type type, sley_index capacity, sley_array array);
SLEY_API_ sley_status sley_get_(void *element, sley_type type, sley_array array, sley_extent index);
SLEY_API_ sley_status sley_set_(sley_array array, const void *element, sley_type type, sley_extent index);

#endif
