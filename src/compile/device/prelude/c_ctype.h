/* <ctype.h> in the C locale. glibc's macros look characters up in tables, and a class's value is its bit there. */
/* NOLINTBEGIN: these are the library's own names. */
enum {
    _ISblank = 0x1,
    _IScntrl = 0x2,
    _ISpunct = 0x4,
    _ISalnum = 0x8,
    _ISupper = 0x100,
    _ISlower = 0x200,
    _ISalpha = 0x400,
    _ISdigit = 0x800,
    _ISxdigit = 0x1000,
    _ISspace = 0x2000,
    _ISprint = 0x4000,
    _ISgraph = 0x8000,

    SLEY_MARK = _ISprint | _ISgraph | _ISpunct,
    SLEY_LETTER = _ISprint | _ISgraph | _ISalnum | _ISalpha
};

/* Each table starts at the character -128. */
static const unsigned short sley_classes[384] = {
    [128 ... 128 + 127] = _IScntrl,
    [128 + '\t'] = _IScntrl | _ISspace | _ISblank,
    [128 + '\n' ... 128 + '\r'] = _IScntrl | _ISspace,
    [128 + ' '] = _ISprint | _ISspace | _ISblank,
    [128 + '!' ... 128 + '~'] = SLEY_MARK,
    [128 + '0' ... 128 + '9'] = _ISprint | _ISgraph | _ISalnum | _ISdigit | _ISxdigit,
    [128 + 'A' ... 128 + 'F'] = SLEY_LETTER | _ISupper | _ISxdigit,
    [128 + 'G' ... 128 + 'Z'] = SLEY_LETTER | _ISupper,
    [128 + 'a' ... 128 + 'f'] = SLEY_LETTER | _ISlower | _ISxdigit,
    [128 + 'g' ... 128 + 'z'] = SLEY_LETTER | _ISlower,
};

#define SLEY_CHARACTER_TABLE(T, name, table)               \
    static const T *const sley_##name = (table) + 128;     \
    sley_inline const T *const *__ctype_##name##_loc(void) \
    {                                                      \
        return &sley_##name;                               \
    }
SLEY_CHARACTER_TABLE(unsigned short, b, sley_classes)
SLEY_CHARACTER_TABLE(int, tolower, sley_native_case_table('A', 'a'))
SLEY_CHARACTER_TABLE(int, toupper, sley_native_case_table('a', 'A'))

#define SLEY_CLASS(name)                                  \
    sley_inline int is##name(int character)               \
    {                                                     \
        return sley_classes[128 + character] & _IS##name; \
    }
SLEY_CLASS(alnum)
SLEY_CLASS(alpha)
SLEY_CLASS(blank)
SLEY_CLASS(cntrl)
SLEY_CLASS(digit)
SLEY_CLASS(graph)
SLEY_CLASS(lower)
SLEY_CLASS(print)
SLEY_CLASS(punct)
SLEY_CLASS(space)
SLEY_CLASS(upper)
SLEY_CLASS(xdigit)

/* A negative char, but for EOF, becomes the unsigned one. */
sley_inline int sley_change_case(int character, int from, int to)
{
    if (character >= from && character < from + 26)
        return character - from + to;
    return character >= -128 && character < -1 ? character + 256 : character;
}

sley_inline int sley_to_lower(int character)
{
    return sley_change_case(character, 'A', 'a');
}

sley_inline int tolower(int character)
{
    return sley_to_lower(character);
}

sley_inline int toupper(int character)
{
    return sley_change_case(character, 'a', 'A');
}
/* NOLINTEND */
