/* `sley info`. */
#include "command.h"
#include "json.h"

#include "backend/blas.h"
#include "backend/fft_library.h"
#include "base/util.h"
#include "runtime/device/current.h"

#include <sley/version.h>

#include <stdio.h>
#include <string.h>

const char info_help[] = "usage: sley info [--json]\n"
                         "\n"
                         "Lists the devices with their drivers, compilers and libraries, and the default one.\n"
                         "For a back end that has no device, it gives the reason and the remedy.\n"
                         "It fails if SLEY_DEVICE names a device that can't be had.\n";

static void keep_quiet(sley_status status, const char *message, void *context)
{
    (void)status, (void)message, (void)context;
}

/* Says what serves a job, or why nothing does. `opened` is what the library's `open` gave. */
static void show_library(const char *job, sley_status opened, const char *version, const char *instead, bool as_json)
{
    if (as_json) {
        json_open(job, '{');
        json_text("library", opened == SLEY_OK ? version : NULL);
        if (opened != SLEY_OK)
            json_text("reason", sly_cause());
        json_close('}');
    } else if (opened == SLEY_OK) {
        printf("%-10s %s: %s\n", "", job, version);
    } else {
        printf("%-10s %s: %s. %s\n", "", job, opened == SLEY_ERROR_UNSUPPORTED ? instead : "unusable", sly_cause());
    }
}

static void show_libraries(const sly_device *device, bool as_json)
{
    const sly_backend *const backend = device->backend;
    const char *version = NULL;
    if (backend->blas) {
        const sley_status opened = backend->blas->open(device->facts.state, &version);
        show_library("products", opened, version, "Sley's plain kernel", as_json);
    }
    if (backend->fft) {
        const sley_status opened = backend->fft->open(device->facts.state, &version);
        show_library("transforms", opened, version, "none", as_json);
    }
}

static void show_device(const sly_backend *backend, int ordinal, bool as_json)
{
    sly_device *device = NULL;
    const bool is_usable = sly_open_device(backend, ordinal, &device) == SLEY_OK;
    const sly_phrase name =
        backend->numbered ? sly_phrase_of("%s:%d", backend->name, ordinal) : sly_phrase_of("%s", backend->name);
    if (as_json) {
        json_open(NULL, '{');
        json_text("name", name.text);
        json_truth("usable", is_usable);
        if (is_usable) {
            json_text("description", device->facts.description);
            json_text("software", device->facts.software);
            json_number("memory_bytes", device->facts.memory_size);
            show_libraries(device, true);
        } else {
            json_text("reason", sly_cause());
        }
        json_close('}');
    } else if (!is_usable) {
        printf("%-10s unusable: %s\n", name.text, sly_cause());
    } else if (backend->checks_program) {
        printf("%-10s %s\n", name.text, device->facts.description);
    } else {
        printf("%-10s %s, %s\n", name.text, device->facts.description, size_in_words(device->facts.memory_size));
        printf("%-10s %s\n", "", device->facts.software);
        show_libraries(device, false);
    }
}

static void show_missing(const sly_backend *backend, bool as_json)
{
    if (as_json) {
        json_open(NULL, '{');
        json_text("name", backend->name);
        json_text("reason", sly_cause());
        json_text("remedy", backend->remedy);
        json_close('}');
    } else {
        printf("%-10s missing: %s\n%-10s remedy: %s\n", backend->name, sly_cause(), "", backend->remedy);
    }
}

static void show_backends(bool as_json)
{
    if (as_json)
        json_open("devices", '[');
    for (int k = 0; k < SLY_BACKENDS; k++)
        for (int ordinal = 0; ordinal < sly_backends[k]->count(); ordinal++)
            show_device(sly_backends[k], ordinal, as_json);
    if (as_json) {
        json_close(']');
        json_open("missing", '[');
    }
    for (int k = 0; k < SLY_BACKENDS; k++)
        if (sly_backends[k]->count() == 0)
            show_missing(sly_backends[k], as_json);
    if (as_json)
        json_close(']');
}

int run_info(char *const *arguments)
{
    bool as_json = false;
    for (; *arguments; arguments++) {
        if (strcmp(*arguments, "--json") != 0)
            return complain_of_usage("info", "'%s' is no option of info", *arguments);
        as_json = true;
    }
    sley_set_default_handler((sley_handler){keep_quiet, NULL}); /* the list says what its warnings would */
    if (as_json) {
        json_open(NULL, '{');
        json_text("version", sley_version());
    } else {
        printf("Sley %s\n\n", sley_version());
    }
    show_backends(as_json);

    sly_device *usual;
    const bool has_default = sly_current_device(&usual) == SLEY_OK;
    if (as_json) {
        json_text("default", has_default ? usual->name : NULL);
        json_close('}');
    } else if (has_default) {
        printf("\nThe default is %s%s.\n", usual->name, sly_variable("SLEY_DEVICE") ? ", from SLEY_DEVICE" : "");
    }
    return has_default ? EXIT_SUCCESS : complain("%s", sly_cause());
}
