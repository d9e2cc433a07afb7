#include "interop/png/encoder.h"

#include "interop/files.h"

enum { BITS_PER_PIXEL = 8, CHUNK_BYTES = 256 * SLY_KIB };

/* The encoder that this thread is in, for libpng's callbacks. */
static _Thread_local sly_png_encoder *active;

static _Noreturn void give_up(sly_png *png, const char *message)
{
    (void)png;
    if (active->status == SLEY_OK)
        active->status = sly_fail(SLEY_ERROR_IO, "can't write '%s': libpng says: %s", active->file.path, message);
    longjmp(active->on_error, 1);
}

static void ignore_warning(sly_png *png, const char *message)
{
    (void)png, (void)message;
}

/* libpng may carry on without the memory, and leave out a part of the file. */
static void *allocate(sly_png *png, size_t size)
{
    void *const memory = malloc(size);
    (void)png;
    if (!memory)
        active->status = sly_out_of_memory();
    return memory;
}

static void release(sly_png *png, void *memory)
{
    (void)png;
    free(memory);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the type is libpng's */
static void write_bytes(sly_png *png, unsigned char *bytes, size_t size)
{
    if (active->status == SLEY_OK)
        active->status = sly_write_at(&active->file, active->bytes_written, bytes, size);
    if (active->status != SLEY_OK)
        give_up(png, "");
    active->bytes_written += (sley_index)size;
}

static void skip_flush(sly_png *png)
{
    (void)png;
}

static void write_header(sly_png_encoder *encoder, const sley_extent *extent, const sly_palette *palette)
{
    const sly_libpng *const library = &encoder->library;
    sly_png *const png = encoder->png;
    library->png_set_write_fn(png, NULL, write_bytes, skip_flush);
    library->png_set_user_limits(png, SLY_PNG_UINT_31_MAX, SLY_PNG_UINT_31_MAX);
    library->png_set_compression_buffer_size(png, CHUNK_BYTES);
    library->png_set_IHDR(png, encoder->info, (uint32_t)extent->size[1], (uint32_t)extent->size[0], BITS_PER_PIXEL,
                          SLY_PNG_COLOR_TYPE_PALETTE, 0, 0, 0);
    library->png_set_PLTE(png, encoder->info, (const struct png_color_struct *)palette->colours, SLY_PALETTE_SIZE);
    if (palette->first_shade > 0)
        library->png_set_tRNS(png, encoder->info, (const unsigned char[]){0}, 1, NULL);
    library->png_write_info(png, encoder->info);
}

sley_status sly_open_png(sly_png_encoder *encoder, const char *path, const sley_extent *extent,
                         const sly_palette *palette)
{
    *encoder = (sly_png_encoder){0};
    encoder->status = sly_open_libpng(&encoder->library);
    if (encoder->status == SLEY_OK)
        encoder->status = sly_open_unnamed_writer(&encoder->file, path, SLY_FOR_ANYONE, 0);
    if (encoder->status != SLEY_OK)
        return encoder->status;

    active = encoder;
    if (setjmp(encoder->on_error) != 0)
        return encoder->status;
    encoder->png =
        encoder->library.png_create_write_struct_2("1.6.0", NULL, give_up, ignore_warning, NULL, allocate, release);
    encoder->info = encoder->library.png_create_info_struct(encoder->png);
    if (!encoder->info)
        give_up(encoder->png, "it can't start");
    write_header(encoder, extent, palette);
    return encoder->status;
}

sley_status sly_write_png_row(sly_png_encoder *encoder, const unsigned char *row)
{
    active = encoder;
    if (setjmp(encoder->on_error) == 0)
        encoder->library.png_write_row(encoder->png, row);
    return encoder->status;
}

static sley_status write_end(sly_png_encoder *encoder)
{
    active = encoder;
    if (setjmp(encoder->on_error) == 0)
        encoder->library.png_write_end(encoder->png, NULL);
    return encoder->status;
}

sley_status sly_close_png(sly_png_encoder *encoder, sley_status status)
{
    if (status == SLEY_OK)
        status = write_end(encoder);
    if (encoder->png)
        encoder->library.png_destroy_write_struct(&encoder->png, &encoder->info);
    active = NULL;
    return encoder->file.path ? sly_close_writer(&encoder->file, status, true) : status;
}
