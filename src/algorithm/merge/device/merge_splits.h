// Finds where each tile of a merge or a set operation starts in the two inputs. A match stays in the tile of its key.
typedef struct sley_params {
    sley_inputs inputs;
    long pitch; // keys from one tile to the next
} sley_params;

sley_inline void sley_check_split(const sley_run *run, sley_count split, int side,
                                  sley_global sley_index_error *index_error)
{
    if (split > 0 && split < run->count && sley_is_before(sley_key_in(run, split), sley_key_in(run, split - 1)))
        sley_note_index_error(index_error, sley_index_error_order, split, side, 0);
}

sley_entry(SLEY_THREADS)
    sley_merge_splits_kernel(const sley_params params, sley_global const char *a, sley_global const char *b,
                             sley_global char *workspace, sley_global sley_index_error *index_error)
{
    const sley_inputs *const inputs = &params.inputs;
    const long tile = (long)sley_block_x * SLEY_THREADS + sley_thread_x;
    if (tile > inputs->tiles)
        return;
    const sley_run a_run = sley_global_run(SLEY_KEYS_AT(a, inputs->a), inputs->a_count);
    const sley_run b_run = sley_global_run(SLEY_KEYS_AT(b, inputs->b), inputs->b_count);
    const sley_count diagonal = tile < inputs->tiles ? tile * params.pitch : inputs->a_count + inputs->b_count;
    sley_split split;
#if SLEY_IS_BALANCED
    if (sley_balanced_path(&split, &a_run, &b_run, diagonal))
        split.b++;
#else
    split.a = sley_merge_path(&a_run, &b_run, diagonal);
    split.b = diagonal - split.a;
#endif
    ((sley_global sley_split *)(workspace + inputs->splits))[tile] = split;
    sley_check_split(&a_run, split.a, 0, index_error);
    sley_check_split(&b_run, split.b, 1, index_error);
}
