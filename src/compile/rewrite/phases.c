#include "compile/rewrite/phases.h"

#include "base/util.h"
#include "compile/rewrite/declarator.h"
#include "compile/rewrite/scope.h"

/* A name, and what is done with it. */
typedef struct use {
    sly_token *name;
    const sly_token *before; /* the last token before it that is no opening bracket */
    int brackets;            /* of those, the ones that only group */
    bool is_argument;
} use;

typedef struct ending {
    bool is_assigned, has_arrow;
    int subscripts; /* right after the name */
} ending;

static const char accesses[] = "sley_at SLEY_AT sley_checked_at sley_field";

static ending ending_of(sly_pass *pass, use of)
{
    ending found = {0};
    sly_token *token = sly_is_among(of.name, accesses) ? sly_after(pass, of.name->next) : of.name->next;
    for (bool is_member = false;; token = sly_after(pass, token)) {
        if (sly_is_among(token, ". ->")) {
            found.has_arrow |= sly_is(token, "->");
            is_member = true;
            token = token->next;
        } else if (sly_is(token, "[")) {
            found.subscripts += !is_member;
        } else if (!sly_is(token, ")") || of.brackets-- == 0) {
            break;
        }
    }
    found.is_assigned =
        sly_is_among(token, "= += -= *= /= %= &= |= ^= <<= >>= ++ --") || sly_is_among(of.before, "++ --");
    return found;
}

/* Steps to the next token. */
static void advance(use *at)
{
    sly_token *const token = at->name;
    const bool is_call =
        sly_is(token, "(") && at->brackets == 0 && sly_is_name(at->before) && !sly_is(at->before, "else");
    if (!sly_is(token, "("))
        *at = (use){token, token, 0, false};
    else if (is_call && !at->is_argument)
        at->is_argument = true;
    else
        at->brackets++;
    at->name = token->next;
}

static bool function_writes(sly_pass *pass, sly_declaration *function);

/* In a helper only what is certain counts. Its pointers may be to its caller's variables. */
static bool writes_memory(sly_pass *pass, use at, bool is_in_body)
{
    const sly_token *const name = at.name;
    if (name->is_global && sly_is(name->next, "(")) {
        if (sly_is_among(name, accesses))
            return ending_of(pass, at).is_assigned;
        sly_declaration *const function = sly_program_function(name);
        return (sly_starts_with(name->word->text, "sley_atomic_") && !sly_is(name, "sley_atomic_load")) ||
               sly_starts_with(name->word->text, "sley_write_") || sly_is(name, "sley_native_printf") ||
               (function && function_writes(pass, function));
    }
    if (!is_in_body || !name->local || !name->local->is_pointer || name == name->local->name)
        return false;
    const ending end = ending_of(pass, at);
    return end.is_assigned &&
           (end.subscripts > 0 || end.has_arrow || (sly_is(at.before, "*") && !sly_is_among(name->next, "++ --")));
}

/* Recursion has been refused. */
static bool function_writes(sly_pass *pass, sly_declaration *function)
{
    bool writes = false;
    sly_nest(pass, function->first, SLY_CALLS);
    for (use at = {.name = function->first}; at.name && !writes && !function->only_reads; advance(&at))
        writes = writes_memory(pass, at, false);
    pass->nesting[SLY_CALLS]--;
    function->only_reads = !writes;
    return writes;
}

static void check_variable(sly_pass *pass, use at, const sly_token *earlier)
{
    const sly_token *const name = at.name;
    const sly_local *const variable = name->local;
    if (!variable || variable->phase || variable->is_type || name == variable->name ||
        sly_starts_with(name->word->text, "sley_"))
        return;
    const ending end = ending_of(pass, at);
    const bool is_itself = !variable->is_pointer || (end.subscripts == 0 && !end.has_arrow &&
                                                     (!sly_is(at.before, "*") || sly_is_among(name->next, "++ --")));
    if (name->phase && end.is_assigned && is_itself)
        sly_refuse(pass, name, "%s belongs to the whole tile, so a phase can't write to it: make it own() or shared()",
                   name->word->text);

    const bool is_unary = sly_is(at.before, "&") && earlier->kind == SLY_SYMBOL && !sly_is_among(earlier, "] ) ++ --");
    const bool decays = !variable->is_pointer && end.subscripts < variable->rank && !sly_is(at.before, "sizeof");
    const bool is_lent = !name->phase && sly_is_among(is_unary ? earlier : at.before, "( ,");
    if (((is_unary && is_itself) || decays) && !variable->is_const && !is_lent && !(at.is_argument && !name->phase))
        sly_refuse(pass, name,
                   "%s belongs to the whole tile, and a phase could write to it through this address: make it const",
                   name->word->text);
}

static bool jumps_within_phase(sly_pass *pass, const sly_token *jump)
{
    for (const sly_token *token = jump->phase; token->next; token = token->next) {
        sly_step(pass, 1);
        if (token->next->phase == jump->phase && token->next->word == jump->next->word &&
            sly_is(token->next->next, ":") && !sly_is_among(token, "? case"))
            return true;
    }
    return false;
}

static void check_token(sly_pass *pass, use at, const sly_token *earlier)
{
    const sly_token *const token = at.name;
    if (token->phase && (sly_is(token, "return") || (sly_is(token, "goto") && !jumps_within_phase(pass, token)) ||
                         (sly_is(token, "break") && !token->is_in_loop)))
        sly_refuse(pass, token, "%s can't leave a phase: `continue` ends one thread's part of it", token->word->text);
    if (token->phase && sly_is(token, "sley_phase"))
        sly_refuse(pass, token, "a phase can't be inside another");
    if (!token->phase && writes_memory(pass, at, true))
        sly_refuse(pass, token,
                   "only a phase may write to memory, or print: on a GPU each thread runs the code outside them");
    check_variable(pass, at, earlier);
}

/* Then a phase must wait for the threads that are still reading. */
static bool reads_changing_memory(const sly_token *token, const sly_token *previous, const sly_token *earlier)
{
    const sly_local *const parameter = token->local && !token->local->declaration ? token->local : NULL;
    return parameter && !parameter->phase && !token->phase && token != parameter->name && parameter->may_change &&
           !(sly_is(previous, "(") && sly_is_among(earlier, "sley_size sizeof"));
}

/* The loop runs once, and `continue` too reaches its barrier. */
static void rewrite(sly_pass *pass, sly_token *phase, int rank, bool waits_first)
{
    int axis = 3 - rank;
    sly_token *token = phase->next;
    sly_rename(pass, phase, "for");
    token = sly_insert_after(pass, token, waits_first ? "int sley_once = (sley_barrier(), 1)," : "int sley_once = 1,");
    for (token = token->next; !sly_is(token, ")"); token = token->next)
        if (sly_is_name(token))
            token = sly_insert_after(pass, token, sly_pass_format(pass, "= sley_in_tile[%d]", axis++));
    sly_insert_before(pass, token, "; sley_once; sley_once = 0, sley_barrier()");
}

void sly_lower_phases(sly_pass *pass, const sly_declaration *body, int rank)
{
    bool waits_first = false;
    const sly_token *previous = NULL, *earlier = NULL, *before_that = NULL;
    for (use at = {.name = body->first}; at.name; advance(&at)) {
        check_token(pass, at, before_that);
        waits_first |= reads_changing_memory(at.name, previous, earlier);
        before_that = sly_is(at.name, "(") ? before_that : previous;
        earlier = previous;
        previous = at.name;
    }
    for (sly_token *token = body->first; token; token = token->next)
        if (sly_is(token, "sley_phase"))
            rewrite(pass, token, rank, waits_first);
}
