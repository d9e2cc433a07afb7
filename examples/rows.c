/* One row of a 2-D view and one element of a 1-D view per index, over the program's own memory. */
#include <sley/sley.h>
#include <stdio.h>

/* clang-format off */
SLEY_CODE(
    static inline float analyse(sley_in(sley_int2, 1) trial, sley_float2 weight)
    {
        float score = 0;
        for (sley_index k = 0; k < sley_size(trial, 0); k++)
            score += weight.x * sley_at(trial, k).x + weight.y * sley_at(trial, k).y;
        return score;
    }

    SLEY_KERNEL(score_trials, (t), in(sley_int2, 2, trials), in(sley_float2, 1, weights), out(float, 1, scores))
    {
        sley_at(scores, t) = analyse(sley_row(trials, t), sley_at(weights, t));
    }
)
/* clang-format on */

enum { TRIALS = 3, SAMPLES = 4 };

int main(void)
{
    sley_int2 samples[TRIALS * SAMPLES];
    for (int k = 0; k < TRIALS * SAMPLES; k++)
        samples[k] = (sley_int2){k, 1};
    sley_float2 weight[TRIALS] = {{1, 0.5f}, {2, 0.25f}, {-1, 10}};
    float score[TRIALS];

    sley_array trials = sley_wrap(samples, TRIALS, SAMPLES);
    sley_array weights = sley_wrap(weight, TRIALS);
    sley_array scores = sley_wrap(score, TRIALS);

    sley_must(score_trials(scores.extent, trials, weights, scores));
    printf("whole rows: %g %g %g\n", score[0], score[1], score[2]);

    sley_array middle = sley_section(trials, sley_dims(0, 1), sley_dims(TRIALS, 2));
    sley_must(score_trials(scores.extent, middle, weights, scores));
    printf("middle columns: %g %g %g\n", score[0], score[1], score[2]);

    sley_int2 sample;
    sley_must(sley_get(&sample, sley_project(trials, 2), 3));
    printf("row 2, sample 3: %d\n", sample.x);

    sley_destroy(&scores);
    sley_destroy(&weights);
    sley_destroy(&trials);
}
