/* The generator's lines, its estimates, and going back. */
#include "compile/vector/generator.h"

/* A C compiler takes about half a second for the first. */
enum { MOST_LINES = 5000, MOST_FORCED_LINES = 12000 };

/* Loops, and whole kernels, are generated several times. So many lines take some hundredths of a second. */
enum { MOST_LINES_IN_ALL = 12 * MOST_LINES };

typedef struct sly_note {
    const sly_token *where;
    const char *text;
    const struct sly_note *earlier;
} sly_note;

static sly_line *insert_after(sly_generator *gen, sly_line *place, const char *text)
{
    sly_line *const line = SLY_NEW(gen->arena, sly_line);
    *line = (sly_line){text, place->next};
    return place->next = line;
}

sly_line *sly_add_line(sly_generator *gen, const char *text)
{
    if (text && ++gen->now.tally.lines > (gen->variant->is_forced ? MOST_FORCED_LINES : MOST_LINES))
        sly_give_up(gen, "with its helpers inlined, it would take too long to compile");
    if (text && ++*gen->lines_in_all > MOST_LINES_IN_ALL && !gen->variant->is_forced)
        sly_give_up(gen, "with its helpers inlined, it would take too long to generate");
    return gen->now.line = insert_after(gen, gen->now.line, text);
}

void sly_add_declaration(sly_generator *gen, const char *text)
{
    gen->now.declaration = insert_after(gen, gen->now.declaration, text);
}

void sly_add_cost(sly_generator *gen, double instructions)
{
    gen->now.tally.cost += gen->weight * instructions;
}

void sly_count_operation(sly_generator *gen)
{
    gen->now.tally.scalar_cost += gen->weight * gen->lanes;
    gen->now.tally.operations++;
}

void sly_print_lines(sly_text *source, const sly_line *first)
{
    int depth = 1;
    for (const sly_line *line = first; line; line = line->next) {
        if (!line->text)
            continue;
        depth -= line->text[0] == '}';
        sly_text_format(source, "%*s%s\n", 4 * depth, "", line->text);
        depth += strchr(line->text, '{') && !strchr(line->text, '}');
    }
}

void sly_add_note(sly_generator *gen, const char *text)
{
    if (gen->weight == 0)
        return;
    for (const sly_note *note = gen->now.notes; note; note = note->earlier)
        if (note->text == text && note->where->line == gen->where->line && note->where->file == gen->where->file)
            return;
    sly_note *const note = SLY_NEW(gen->arena, sly_note);
    *note = (sly_note){gen->where, text, gen->now.notes};
    gen->now.notes = note;
}

static void print_from(const sly_note *note, sly_text *text)
{
    if (!note)
        return;
    print_from(note->earlier, text);
    sly_text_format(text, "%s:%d: %s\n", note->where->file, note->where->line, note->text);
}

void sly_print_notes(const sly_generator *gen, sly_text *text)
{
    print_from(gen->now.notes, text);
}

void sly_give_up(sly_generator *gen, const char *reason)
{
    gen->refusal = SLY_TEXT(gen, "%s:%d: %s", gen->where->file, gen->where->line, reason);
    longjmp(gen->retreat, 1);
}

const sly_value **sly_copy_slots(sly_generator *gen, const sly_path *path)
{
    const sly_value **const slots = SLY_NEW_ARRAY(gen->arena, const sly_value *, path->slot_count + 1);
    for (int k = 0; k < path->slot_count; k++)
        slots[k] = path->slots[k];
    return slots;
}

sly_progress sly_checkpoint(sly_generator *gen)
{
    sly_progress checkpoint = gen->now;
    checkpoint.path.slots = sly_copy_slots(gen, &gen->now.path);
    return checkpoint;
}

/* The current path keeps its own array of slots. */
void sly_rewind(sly_generator *gen, const sly_progress *checkpoint)
{
    const sly_value **const slots = gen->now.path.slots;
    gen->now = *checkpoint;
    gen->now.line->next = gen->now.declaration->next = NULL;
    gen->now.path.slots = slots;
    for (int k = 0; k < checkpoint->path.slot_count; k++)
        slots[k] = checkpoint->path.slots[k];
}
