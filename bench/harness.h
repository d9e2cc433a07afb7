/* Times Sley beside its peers, in turns, and reports a row for each piece of work. */
#ifndef BENCH_HARNESS_H
#define BENCH_HARNESS_H

#include "peers/peers.h"

#include <sley/sley.h>

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct contender {
    const char *name;
    void (*run)(const void *work);
    const void *work;
    const char *device;                         /* to run on; NULL for the current one */
    double (*time)(const void *work, int runs); /* in place of `run`, for another process: the seconds for each */
} contender;

enum { MAX_CONTENDERS = 12 };

typedef struct row {
    const char *name;
    double bytes;  /* that one run must move; 0 for a row that is reported as a time */
    double target; /* the least ratio that meets the goal; 0 for none */
    int rounds;    /* 0 for the default */
    int count;
    contender contenders[MAX_CONTENDERS]; /* Sley first */
    bool shares_gpu;                      /* with another process, so each turn starts with a run that is not timed */
} row;

typedef struct result {
    const char *name, *peer, *unit;
    double sley, best_peer;
    double ratio; /* above 1 if Sley is better */
    double noise; /* half the distance between the quartiles of the rounds' ratios, over their median */
    double target;
} result;

typedef struct benchmark {
    const char *only; /* run the rows whose names contain this */
    bool verbose;
    bool small; /* the workloads take their small sizes on the CPU */
    FILE *json;
    const char *group; /* of the rows being run: a device, and a size */
    int rows_written;
} benchmark;

bool is_wanted(const benchmark *bench, const char *name);
void begin_group(benchmark *bench, const char *group);

/* From now on no peer joins a row, and each row reports Sley's own figure and noise, with a ratio of 0. */
void leave_out_peers(void);
bool is_alone(void);

void add_peer(row *work, contender rival);

/* Adds those peers of a list, which ends in a null name, that do this job. */
void add_peers(row *work, const peer *list, const char *job, const void *data);

/* The first times a row, and the second also reports it and returns its ratio, or 0 if it has no peer. */
result time_row(const benchmark *bench, const row *work);
double measure(benchmark *bench, const row *work);
void report(benchmark *bench, const result *figures);

/* For work that changes its input, as a sort does. Each run follows a reset, and is timed from its call until it is
 * done. */
void measure_with_reset(benchmark *bench, row work, void (*reset)(const void *data), const void *data);

double now(void);
double median(double *values, int count);

/* The median of the values, which it sorts, and their noise. */
double median_and_noise(double *values, int count, double *noise);

/* The elements, to be freed; NULL for a cleared handle. */
void *download_all(sley_array array);

/* Ends the program: a figure for a wrong result would mean nothing. */
_Noreturn void give_up(const char *row_name, const char *reason);

#endif
