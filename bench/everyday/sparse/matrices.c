#include "matrices.h"
#include "../inputs.h"
#include "../workload.h"

#include <math.h>

csr_pattern make_stencil_pattern(int n)
{
    const int rows = n * n * n;
    csr_pattern made = {rows, 0, allocate(rows + 1, sizeof(int)), allocate(27L * rows, sizeof(int))};
    for (int i = 0; i < rows; i++) {
        const int centre[3] = {i / n / n, i / n % n, i % n};
        for (int k = 0; k < 27; k++) {
            const int z = centre[0] + k / 9 - 1, y = centre[1] + k / 3 % 3 - 1, x = centre[2] + k % 3 - 1;
            if (z >= 0 && y >= 0 && x >= 0 && z < n && y < n && x < n)
                made.column[made.count++] = (z * n + y) * n + x;
        }
        made.start[i + 1] = made.count;
    }
    return made;
}

csr_pattern make_power_law_pattern(int rows)
{
    const int longest = rows / 32;
    csr_pattern made = {rows, 0, allocate(rows + 1, sizeof(int)), NULL};
    for (int i = 0; i < rows; i++) {
        made.count += (int)fmin(longest, 4 * pow((hash(i) + 1.0) / 0x1p32, -0.8));
        made.start[i + 1] = made.count;
    }
    made.column = allocate(made.count, sizeof(int));
    for (int k = 0; k < made.count; k++)
        made.column[k] = (int)(hash(k + (1 << 30)) % (uint32_t)rows);
    return made;
}

int *search_levels(const csr_pattern *graph)
{
    int *const levels = allocate(graph->rows, sizeof(int)), *const queue = allocate(graph->rows, sizeof(int));
    for (int i = 1; i < graph->rows; i++)
        levels[i] = -1;
    for (int head = 0, tail = 1; head < tail; head++) {
        const int vertex = queue[head];
        for (int k = graph->start[vertex]; k < graph->start[vertex + 1]; k++) {
            const int neighbour = graph->column[k];
            if (levels[neighbour] < 0) {
                levels[neighbour] = levels[vertex] + 1;
                queue[tail++] = neighbour;
            }
        }
    }
    free(queue);
    return levels;
}
