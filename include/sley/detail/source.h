/* Carries the text of device code into the program. Each translation unit has a list of fragments, which constructors
 * link before main and before the program's own constructors. */
#ifndef SLEY_DETAIL_SOURCE_H
#define SLEY_DETAIL_SOURCE_H

#include <sley/detail/host_flags.h>
#include <sley/detail/host_macros.h>

/* Pasting onto a comma is a GNU extension. */
#pragma GCC system_header

enum { SLEY_FRAGMENT_CODE_, SLEY_FRAGMENT_FILE_, SLEY_FRAGMENT_IMPORT_, SLEY_FRAGMENT_EMBED_ };

typedef struct sley_fragment_ {
    int kind;
    int order; /* rises through the translation unit */
    int depth; /* of #include */
    int line;
    const char *file;
    const char *text;          /* the code, or the imported names */
    const char *const *values; /* what each imported name expands to */
    const struct sley_fragment_ *next;

    /* Any of the rest may be 0. */
    int flags;                                   /* see host_flags.h */
    int packing;                                 /* the most alignment that #pragma pack allows at this line */
    const char *macros;                          /* see host_macros.h */
    const char *expanded;                        /* of SLEY_CODE: see quote.h */
    const char *path;                            /* of SLEY_EMBED */
    const char *copy_name, *copies, *copies_end; /* see SLEY_COPY_FILE_ */
} sley_fragment_;

/* The library lists the translation units that are loaded, so that it can link their device code. */
typedef struct sley_unit_ {
    const sley_fragment_ *const *fragments;
    struct sley_unit_ *next, **link; /* the library's */
} sley_unit_;

SLEY_API_ void sley_register_unit_(sley_unit_ *unit);
SLEY_API_ void sley_unregister_unit_(sley_unit_ *unit);

static SLEY_UNUSED_ const sley_fragment_ *sley_fragments_;
static SLEY_UNUSED_ sley_unit_ sley_this_unit_;

#ifdef SLEY_LISTING_
SLEY_VISIBLE_ sley_unit_ *sley_listed_unit_; /* for `sley check` to register */
#endif

/* A file that only has helpers need not be linked to the library. On Windows a weak name is never bound to a DLL's. */
#ifndef _WIN32
static void sley_register_if_linked_(sley_unit_ *) __attribute__((weakref("sley_register_unit_"), unused));
static void sley_unregister_if_linked_(sley_unit_ *) __attribute__((weakref("sley_unregister_unit_"), unused));
#define SLEY_CALL_IF_LINKED_(verb) (sley_##verb##_if_linked_ ? sley_##verb##_if_linked_(&sley_this_unit_) : (void)0)
#elif defined(SLEY_LISTING_)
#define SLEY_CALL_IF_LINKED_(verb) (void)0
#else
#define SLEY_CALL_IF_LINKED_(verb) sley_##verb##_unit_(&sley_this_unit_)
#endif

static SLEY_UNUSED_ __attribute__((cold)) inline void sley_add_fragment_(sley_fragment_ *sley_added_)
{
    sley_added_->flags = sley_host_flags_();
    sley_added_->next = sley_fragments_;
    __atomic_store_n(&sley_fragments_, sley_added_, __ATOMIC_RELEASE);
    if (sley_added_->next)
        return;
    sley_this_unit_.fragments = &sley_fragments_;
#ifdef SLEY_LISTING_
    sley_listed_unit_ = &sley_this_unit_;
#endif
    SLEY_CALL_IF_LINKED_(register);
}

#define SLEY_FRAGMENT_(kind, order, fill_in)                                                    \
    __attribute__((constructor(101))) static void SLEY_JOIN_(sley_link_fragment_, order)(void)  \
    {                                                                                           \
        struct sley_packed_ {                                                                   \
            char sley_before_;                                                                  \
            long double sley_widest_;                                                           \
        };                                                                                      \
        static sley_fragment_ sley_this_ = {kind,                                               \
                                            order,                                              \
                                            __INCLUDE_LEVEL__,                                  \
                                            __LINE__,                                           \
                                            __FILE__,                                           \
                                            0,                                                  \
                                            0,                                                  \
                                            0,                                                  \
                                            0,                                                  \
                                            SLEY_ALIGNOF_(struct sley_packed_),                 \
                                            0,                                                  \
                                            0,                                                  \
                                            0,                                                  \
                                            0,                                                  \
                                            0,                                                  \
                                            0};                                                 \
        fill_in;                                                                                \
        sley_add_fragment_(&sley_this_);                                                        \
    }                                                                                           \
    __attribute__((destructor(101))) static void SLEY_JOIN_(sley_unlink_fragment_, order)(void) \
    {                                                                                           \
        SLEY_CALL_IF_LINKED_(unregister);                                                       \
    }

/* clang's `flatten` inlines only a function's own calls, so each helper needs it too. The pragma may not go unused. */
#if defined(__clang__) && defined(__OPTIMIZE__)
#define SLEY_START_FLATTENING_ _Pragma("clang attribute sley.push(__attribute__((flatten)), apply_to = function)")
#define SLEY_END_FLATTENING_ _Pragma("clang attribute sley.pop")
#else
#define SLEY_START_FLATTENING_
#define SLEY_END_FLATTENING_
#endif

/* Code that uses __COUNTER__ expands differently each time, and gcc before 11.3 can't quote a _Pragma. Such code is
 * read as a file is. */
#if defined(__clang__) || __GNUC__ * 100 + __GNUC_MINOR__ >= 1103
/* The semicolon is there so that the code may be empty. */
#define SLEY_CODE(...)                          \
    SLEY_START_FLATTENING_ SLEY_CODE_FRAGMENT_( \
        __COUNTER__, #__VA_ARGS__, SLEY_QUOTING_(SLEY_QUOTE_, , ;, ##__VA_ARGS__)) __VA_ARGS__ SLEY_END_FLATTENING_
#else
#define SLEY_CODE(...) SLEY_CODE_FRAGMENT_(__COUNTER__, #__VA_ARGS__, 0) __VA_ARGS__
#endif
#define SLEY_CODE_FRAGMENT_(order, code, ...) SLEY_QUOTED_FRAGMENT_(order, code, __VA_ARGS__, )
#define SLEY_QUOTED_FRAGMENT_(order, code, quoted, ...)                               \
    SLEY_FRAGMENT_(SLEY_FRAGMENT_CODE_, order, sley_this_.text = __extension__(code); \
                   sley_this_.macros = SLEY_HOST_MACROS_;                             \
                   if (__COUNTER__ == (order) + 1) sley_this_.expanded = __extension__(quoted))

/* The label is a local number because a named one clashes, or finds another file's text, under link-time
 * optimisation. Taking its address is the one instruction that differs between processors. */
#if defined(__x86_64__)
#define SLEY_LABEL_ADDRESS_ "{leaq 7919b(%%rip), %0|lea %0, [rip + 7919b]}"
#elif defined(__aarch64__)
#define SLEY_LABEL_ADDRESS_ "adrp %0, 7919b\n\tadd %0, %0, :lo12:7919b"
#else
#define SLEY_LABEL_ADDRESS_ ".error \"SLEY_SOURCE and SLEY_EMBED need x86-64 or aarch64; SLEY_CODE works anywhere\""
#endif

/* Under -flto the assembler runs at link time, when the file may have changed. With -ffat-lto-objects it has also run
 * at compile time, and gcc carries the sections named .gnu.debuglto_* from that object into the program. So a second
 * copy there, after its name, shows what was compiled. Every other link drops it. */
#if defined(__clang__) || defined(_WIN32)
#define SLEY_COPY_FILE_(name, path) ""
#define SLEY_FIND_COPIES_(name) (void)0
#else
extern const char sley_copies_[] __asm__("__start_sley_copies") __attribute__((weak, visibility("hidden")));
extern const char sley_copies_end_[] __asm__("__stop_sley_copies") __attribute__((weak, visibility("hidden")));
#define SLEY_COPY_FILE_(name, path)                                                                \
    "\n\t.pushsection .gnu.debuglto_.debug_info, \"e\"\n\t.popsection"                             \
    "\n\t.pushsection .gnu.debuglto_sley_copies, \"ae\"\n\t.asciz \"\", \"" __BASE_FILE__ ":" name \
    "\"\n\t.incbin \"" path "\"\n\t.byte 0\n\t.popsection"
#define SLEY_FIND_COPIES_(name)                    \
    sley_this_.copy_name = __BASE_FILE__ ":" name; \
    sley_this_.copies = sley_copies_;              \
    sley_this_.copies_end = sley_copies_end_
#endif

/* A statement of its own, with no operands, so that % and braces in the path stand for themselves. */
#ifdef _WIN32
/* COFF has no stack of sections, so the bytes lie in the code. A path's backslashes must not be read as escapes: its
 * literal is quoted again, to give the assembler what the compiler was given. */
#define SLEY_INCLUDE_BYTES_(name, path) __asm__("jmp 7920f\n7919:\t.incbin " SLEY_TEXT_(path) "\n\t.byte 0\n7920:")
#else
#define SLEY_INCLUDE_BYTES_(name, path) \
    __asm__(".pushsection .rodata\n7919:\t.incbin \"" path "\"\n\t.byte 0\n\t.popsection" SLEY_COPY_FILE_(name, path))
#endif

#ifdef _WIN32
#define SLEY_HAS_DRIVE_(path) (!__builtin_strncmp(path + 1, ":", 1))
#else
#define SLEY_HAS_DRIVE_(path) 0
#endif

/* A prefix map never makes a name start with "..". Unlike a subscript, these calls fold even at -O0, so
 * the assembler sees one branch. */
#ifdef SLEY_SOURCE_ROOT
#define SLEY_INCLUDE_THIS_FILE_                                                                                     \
    if (!__builtin_strncmp(__FILE__, "/", 1) || !__builtin_strncmp(__FILE__, "..", 2) || SLEY_HAS_DRIVE_(__FILE__)) \
        SLEY_INCLUDE_BYTES_(__FILE__, __FILE__);                                                                    \
    else                                                                                                            \
        SLEY_INCLUDE_BYTES_(__FILE__, SLEY_SOURCE_ROOT "/" __FILE__)
#else
#define SLEY_INCLUDE_THIS_FILE_ SLEY_INCLUDE_BYTES_(__FILE__, __FILE__)
#endif

#define SLEY_NOTE_FILE_(name)                                      \
    __asm__ volatile(SLEY_LABEL_ADDRESS_ : "=r"(sley_this_.text)); \
    SLEY_FIND_COPIES_(name);                                       \
    sley_this_.macros = SLEY_HOST_MACROS_

/* GNU as says only "file not found" and goes on, so a text that is nothing but its zero gets the remedy added. */
#if defined(__clang__) || defined(_WIN32)
#define SLEY_EXPLAIN_MISSING_FILE_ (void)0
#else
#define SLEY_EXPLAIN_MISSING_FILE_                                                                                     \
    __asm__(                                                                                                           \
        ".pushsection .rodata\n\t.ifeq . - 7919b - 1\n\t.warning \"SLEY_EMBED found no text. It does not look beside " \
        "the including file: give the file's folder with -I, or with CMake's target_include_directories\"\n\t"         \
        ".endif\n\t.popsection")
#endif

#define SLEY_SOURCE_FRAGMENT_(order) \
    SLEY_FRAGMENT_(SLEY_FRAGMENT_FILE_, order, SLEY_INCLUDE_THIS_FILE_; SLEY_NOTE_FILE_(__FILE__))
#define SLEY_EMBED_FRAGMENT_(order, name)                                                                    \
    SLEY_FRAGMENT_(SLEY_FRAGMENT_EMBED_, order, SLEY_INCLUDE_BYTES_(name, name); SLEY_EXPLAIN_MISSING_FILE_; \
                   SLEY_NOTE_FILE_(name); sley_this_.path = name)

#endif
