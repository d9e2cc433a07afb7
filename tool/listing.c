#include "listing.h"

#include "base/file.h"
#include "base/os/file.h"
#include "base/os/module.h"
#include "base/os/process.h"
#include "base/util.h"
#include "runtime/launch/flat_kernel.h"

#include <stdio.h>
#include <string.h>

static sley_status find_headers(sly_text *folder)
{
    static const char *const places[] = {TO_INSTALLED_HEADERS, "include"};
    sly_text own = {0}, header = {0};
    sly_file_facts facts;
    bool is_found = false;
    const bool knows_own = sly_find_own_path(&own);
    for (int k = 0; knows_own && !is_found && k < SLY_LENGTH(places); k++) {
        folder->size = header.size = 0;
        sly_text_format(folder, "%.*s%s", sly_folder_length(own.data), own.data, places[k]);
        sly_text_format(&header, "%s/sley/sley.h", folder->failed ? "" : folder->data);
        is_found = !folder->failed && !header.failed && sly_examine_path(header.data, &facts);
    }
    if (!is_found)
        sly_set_cause("Sley's headers are not in " TO_INSTALLED_HEADERS ", from the folder of '%s'",
                      knows_own ? own.data : "");
    sly_text_free(&own);
    sly_text_free(&header);
    return is_found ? SLEY_OK : SLEY_ERROR_IO;
}

/* Unused sections go, and with them whatever the file needs from the rest of its program. A header may count on its
 * includer for <sley/sley.h>. */
static sley_status build(const char *file, const char *const *flags, const char *headers, const char *library)
{
    const char *words[MOST_FLAGS + 32] = {"-DSLEY_LISTING_",
                                          "-w",
                                          SLY_MODULE_FLAGS,
                                          "-fvisibility=hidden",
                                          "-ffunction-sections",
                                          "-fdata-sections",
                                          "-Wl,--gc-sections",
#ifdef _WIN32 /* whose linker still asks for what those sections need */
                                          "-Wl,--noinhibit-exec,--no-warnings",
#endif
                                          "-o",
                                          library,
                                          "-I",
                                          headers};
    const char *const dot = strrchr(file, '.');
    int count = 0;
    while (words[count])
        count++;
    while (*flags)
        words[count++] = *flags++;
    if (!dot || strcmp(dot, ".c") != 0) {
        words[count++] = "-include";
        words[count++] = "sley/sley.h";
    }
    words[count++] = "-xc";
    words[count++] = file;
    (void)fflush(stdout);
    const sley_status status = sly_run_c_compiler(words);
    return status == SLEY_ERROR_COMPILE ? sly_fail(status, "the host compiler can't build '%s'", file) : status;
}

/* As a launch would see them. */
static sley_status flatten(sley_listed_ *listed)
{
    sley_status status = SLEY_OK;
    for (; status == SLEY_OK && listed; listed = listed->next) {
        const sly_flat_kernel *flat;
        if (listed->kernel->flattened && (status = sly_flatten_kernel(listed->kernel, &flat)) == SLEY_OK)
            listed->kernel = &flat->kernel;
    }
    return status;
}

static sley_status load(const char *library, const sley_listed_ **kernels)
{
    void *const handle = sly_load_module(library, false);
    if (!handle)
        return sly_fail(SLEY_ERROR_IO, "can't load the file's kernels: %s", sly_cause());
    sley_unit_ *const *const unit = sly_symbol_in(handle, "sley_listed_unit_");
    if (unit && *unit)
        sley_register_unit_(*unit);
    sley_listed_ *const *const list = sly_symbol_in(handle, "sley_listing_");
    *kernels = list ? *list : NULL;
    return list ? flatten(*list) : SLEY_OK;
}

/* A compiler would answer a binary file with thousands of lines. */
static sley_status check_source(const char *file)
{
    char start[256] = {0};
    sly_reader reader;
    sley_status status = sly_open_reader(&reader, file);
    if (status == SLEY_OK && reader.size < 0)
        status = sly_fail(SLEY_ERROR_IO, "'%s' is not a regular file", file);
    const size_t size = status == SLEY_OK ? (size_t)sly_min(reader.size, sizeof start) : 0;
    if (status == SLEY_OK)
        status = sly_read(&reader, start, size);
    sly_close_reader(&reader);
    return status == SLEY_OK && memchr(start, 0, size)
               ? sly_fail(SLEY_ERROR_FORMAT, "'%s' is not C source: to check a program, run it with SLEY_DEVICE=check",
                          file)
               : status;
}

sley_status list_kernels(const char *file, const char *const *flags, const sley_listed_ **kernels)
{
    sly_text headers = {0}, folder = {0}, library = {0};
    sley_status status = check_source(file);
    if (status == SLEY_OK)
        status = find_headers(&headers);
    if (status == SLEY_OK && (status = sly_make_private_folder(&folder)) == SLEY_OK) {
        sly_text_format(&library, "%s/kernels" SLY_MODULE_SUFFIX, folder.data);
        status = library.failed ? sly_out_of_memory() : build(file, flags, headers.data, library.data);
        if (status == SLEY_OK)
            status = load(library.data, kernels);
        sly_remove_folder(folder.data);
    }
    sly_text_free(&headers);
    sly_text_free(&folder);
    sly_text_free(&library);
    return status;
}
