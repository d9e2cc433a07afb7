#include "interop/npy/scanner.h"

#include "base/util.h"
#include "layout/type.h"

bool sly_quoted_is(sly_quoted string, const char *text)
{
    return strncmp(string.text, text, (size_t)string.length) == 0 && text[string.length] == '\0';
}

bool sly_scan(sly_scanner *in, const char *text)
{
    in->at += strspn(in->at, " \t\r\n");
    const bool found = sly_starts_with(in->at, text);
    if (found)
        in->at += strlen(text);
    return found;
}

bool sly_scan_string(sly_scanner *in, sly_quoted *string)
{
    if (!sly_scan(in, "'") && !sly_scan(in, "\"") && !sly_scan(in, "u'")) /* the last is Python 2's */
        return false;
    const char *end = in->at;
    while (*end && *end != in->at[-1])
        end += end[0] == '\\' && end[1] ? 2 : 1;
    if (!*end)
        return false;
    *string = (sly_quoted){in->at, (int)(end - in->at)};
    in->at = end + 1;
    return true;
}

sley_status sly_scan_shape(sly_scanner *in, sley_extent *extent)
{
    if (!sly_scan(in, "("))
        return sly_fail_to_scan(in, "a shape in brackets");
    for (bool may_go_on = true; !sly_scan(in, ")"); may_go_on = sly_scan(in, ",")) {
        char *end;
        if (!may_go_on || *in->at < '0' || *in->at > '9')
            return sly_fail_to_scan(in, may_go_on ? "a size" : "a comma or a bracket");
        if (extent->rank == SLEY_MAX_RANK)
            return sly_fail(SLEY_ERROR_RANK, "'%s' has more axes than the limit of %d", in->path, SLEY_MAX_RANK);
        extent->size[extent->rank++] = strtoll(in->at, &end, 10); /* one that saturates is refused as too large */
        in->at = end + (*end == 'L');                             /* Python 2's long integers */
    }
    return SLEY_OK;
}

sley_status sly_fail_to_scan(const sly_scanner *in, const char *expected)
{
    return sly_fail(SLEY_ERROR_FORMAT, "the header of '%s' is malformed: %s is expected at its byte %td", in->path,
                    expected, in->at - in->start);
}

sley_status sly_scan_past(sly_scanner *in, const char *text)
{
    return sly_scan(in, text) ? SLEY_OK : sly_fail_to_scan(in, sly_phrase_of("'%s'", text).text);
}
