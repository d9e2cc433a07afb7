/* Files and folders, at the level of system calls. Paths are in UTF-8, and a slash separates their parts on any system.
 * A function that fails sets errno and returns false or -1, unless it returns a status. None gives up at a signal. */
#ifndef SLY_BASE_OS_FILE_H
#define SLY_BASE_OS_FILE_H

#include "base/text.h"

#include <sley/types.h>

typedef enum sly_file_kind { SLY_REGULAR_FILE, SLY_FOLDER, SLY_OTHER_FILE } sly_file_kind;

typedef struct sly_file_facts {
    sly_file_kind kind;
    sley_index size;
    int64_t modified; /* in nanoseconds since 1970 */
} sly_file_facts;

/* Links are followed. */
bool sly_examine_path(const char *path, sly_file_facts *facts);
bool sly_examine_file(int descriptor, sly_file_facts *facts);

/* Each returns a descriptor, which no other program inherits. The second empties a file that is there. */
int sly_open_to_read(const char *path);
int sly_create_file(const char *path);

bool sly_close_file(int descriptor);

/* These may move fewer bytes than `size`. Reading gives 0 at the end. */
sley_index sly_read_some(int descriptor, void *bytes, size_t size);
sley_index sly_write_some(int descriptor, const void *bytes, size_t size);

/* To so many bytes from the start. */
bool sly_seek(int descriptor, sley_index position);

/* Waits for the disk. */
bool sly_sync_file(int descriptor);

/* What `ulimit -f` allows, or INT64_MAX. */
sley_index sly_file_size_limit(void);

/* Makes now the time of its last change, if the user may. */
void sly_touch_file(int descriptor);

/* A link is removed, and not what it leads to. */
bool sly_remove_file(const char *path);

/* With those above it that are missing. Only this user can enter them. It changes the path while it runs. */
void sly_make_private_folders(char *path);

/* Calls `visit` for each regular file in a folder, but not for links. */
typedef void sly_file_visitor(const char *name, const sly_file_facts *facts, void *context);
bool sly_visit_folder(const char *path, sly_file_visitor *visit, void *context);

/* Appends the paths that match `pattern` under `root`, each with its zero, from the last name to the first. Only in the
 * pattern does * stand for any run of characters. */
sley_status sly_match_paths(sly_text *paths, const char *root, const char *pattern);

/* The length of a path's folder, with its last separator. */
int sly_folder_length(const char *path);

/* Fails if other users can write to the file or folder or, with `must_be_own`, if it is one of theirs. Administrators
 * don't count. `descriptor` is that of the file, or -1 if it is not open. */
sley_status sly_check_writers(const char *path, int descriptor, bool must_be_own);

/* Appends the folder in which the user's programs keep caches. Otherwise it fails, and the cause names the variables
 * that are unset, after `own_variable`. */
sley_status sly_find_user_cache(sly_text *path, const char *own_variable);

#endif
