#include "backend/cpu/fused_job.h"
#include "backend/cpu/stream.h"
#include "backend/cpu/threads.h"

enum { PIECES_AHEAD = 2 };

/* The address of a view in a kernel's frame. */
typedef struct binding {
    sley_argument_slot_ *address;
    const sly_argument *view;
    int array;
} binding;

/* One thread's part of the job. */
typedef struct runner {
    const sly_fused_job *job;
    const sly_chain *chain;
    sley_box_ box;
    char *in_memory[SLY_MOST_CHAIN_ARRAYS]; /* each array's element at the start of the box */
    char *buffers[SLY_MOST_CHAIN_ARRAYS];   /* NULL unless it is staged */
    sley_argument_slot_ *frames[SLY_MOST_FUSED_STEPS];
    int binding_count;
    binding bindings[SLY_CHAIN_SLOTS / SLEY_VIEW_SLOTS_(1)];
    sley_argument_slot_ slots[SLY_CHAIN_SLOTS];
    _Alignas(SLY_LINE) char room[SLY_CHAIN_BUFFER_BYTES];
} runner;

/* A fused loop is the only step. */
static int count_steps(const sly_fused_job *job)
{
    return job->whole ? 1 : job->chain.count;
}

static const sly_prepared_launch *launch_of_step(const sly_fused_job *job, int k)
{
    return job->whole ? &job->whole->prepared : job->launches[k];
}

static void copy_frame(runner *self, int k, sley_argument_slot_ *frame)
{
    const sly_cpu_job *const job = &launch_of_step(self->job, k)->job;
    const sly_launch *const launch = launch_of_step(self->job, k)->launch;
    const int8_t *const arrays = self->job->whole ? self->job->whole->arrays_of : self->chain->arrays_of[k];
    self->frames[k] =
        memcpy(frame, job->slots + 2L * job->rank, (size_t)(job->slot_count - 2 * job->rank) * sizeof *frame);
    for (int n = 0; n < job->kernel->parameter_count; n++) {
        const sley_parameter_ *const parameter = &job->kernel->parameters[n];
        const int array = (int)arrays[n];
        if (array != SLY_NO_ARRAY && self->buffers[array])
            self->bindings[self->binding_count++] = (binding){frame, &launch->arguments[n], array};
        frame += parameter->use == SLEY_USE_VALUE_ ? SLEY_VALUE_SLOTS_(parameter->type.size)
                                                   : (size_t)SLEY_VIEW_SLOTS_(parameter->rank);
    }
}

static void start_runner(runner *self, const sly_fused_job *job)
{
    char *room = self->room;
    sley_argument_slot_ *slots = self->slots;
    self->job = job;
    self->chain = &job->chain;
    self->box = (sley_box_){0};
    self->binding_count = 0;
    for (int k = 0; k < job->chain.array_count; k++) {
        self->buffers[k] = job->staged >> k & 1 ? room : NULL;
        room += self->buffers[k] ? job->piece * job->chain.arrays[k].type.size : 0;
    }
    for (int k = 0; k < count_steps(job); k++) {
        if (!launch_of_step(job, k))
            continue;
        copy_frame(self, k, slots);
        slots += launch_of_step(job, k)->job.slot_count;
    }
}

/* In elements, from index 0 to the start of the box. */
static sley_index distance_to(const sley_box_ *box, const sley_index *stride, int rank)
{
    sley_index distance = box->column * stride[rank - 1] + (rank > 1 ? box->row * stride[rank - 2] : 0);
    for (int axis = 0; axis < rank - 2; axis++)
        distance += box->outer[axis] * stride[axis];
    return distance;
}

static void find_elements(runner *self)
{
    const sly_chain *const chain = self->chain;
    for (int k = 0; k < chain->array_count; k++) {
        const sly_chain_array *const array = &chain->arrays[k];
        sley_index distance = distance_to(&self->box, array->stride, chain->extent.rank);
        for (int axis = 0; axis < chain->extent.rank; axis++)
            distance -= chain->origin[axis] * array->stride[axis];
        self->in_memory[k] = (char *)array->memory + array->offset + distance * array->type.size;
    }
}

static char *elements_of(const runner *self, int array)
{
    return self->buffers[array] ? self->buffers[array] : self->in_memory[array];
}

static void run_step(const runner *self, int k, sley_index columns)
{
    const sly_recorded_step *const step = self->chain->steps[k]->step;
    const int8_t *const arrays = self->chain->arrays_of[k];
    if (launch_of_step(self->job, k)) {
        sly_run_box(&launch_of_step(self->job, k)->job, self->frames[k], &self->box);
        return;
    }
    const sley_index bytes = columns * self->chain->arrays[arrays[0]].type.size;
    if (step->kind == SLY_FILL_STEP)
        (void)sly_cpu_fill(self->job->cpu, elements_of(self, arrays[0]), &(sly_move){.run = bytes},
                           sly_pattern_of(step));
    else
        memmove(elements_of(self, arrays[0]), elements_of(self, arrays[1]), (size_t)bytes);
}

/* Memory would be idle while the later steps run, so each step asks for its share of a piece that is to come. */
static void prefetch(const runner *self, int step)
{
    const sly_chain *const chain = self->chain;
    for (int k = 0; k < chain->array_count; k++) {
        const sley_index bytes = self->job->piece * chain->arrays[k].type.size;
        for (sley_index at = (sley_index)step * SLY_LINE; !self->buffers[k] && at < bytes;
             at += (sley_index)count_steps(self->job) * SLY_LINE)
            __builtin_prefetch(self->in_memory[k] + PIECES_AHEAD * bytes + at, 0, 2);
    }
}

static void run_piece(runner *self)
{
    const sly_chain *const chain = self->chain;
    const sley_index columns = self->box.column_end - self->box.column;
    for (const binding *bound = self->bindings; bound < self->bindings + self->binding_count; bound++)
        bound->address->address =
            self->buffers[bound->array] -
            distance_to(&self->box, bound->view->stride, chain->extent.rank) * chain->arrays[bound->array].type.size;
    for (int k = 0; k < count_steps(self->job); k++) {
        prefetch(self, k);
        run_step(self, k, columns);
    }
    for (int k = 0; k < chain->array_count; k++) {
        const sley_index bytes = columns * chain->arrays[k].type.size;
        if (self->buffers[k] && !chain->arrays[k].is_dead)
            sly_stream_bytes(self->in_memory[k], self->buffers[k], bytes);
        self->in_memory[k] += bytes;
        if (k == chain->source && self->buffers[k])
            self->buffers[k] += bytes;
    }
}

/* A row's first piece ends at a cache line of the first array that is streamed. */
static sley_index first_piece(const runner *self)
{
    for (int k = 0; k < self->chain->array_count; k++)
        if (self->buffers[k] && !self->chain->arrays[k].is_dead)
            return self->job->piece -
                   (sley_index)((uintptr_t)self->in_memory[k] % SLY_LINE) / self->chain->arrays[k].type.size;
    return self->job->piece;
}

/* If the chain is a producer whose source is staged, `room` gets all of that. */
static void run_indices(const sly_fused_job *job, sly_range indices, void *room)
{
    const sley_index row_length = job->chain.extent.size[job->chain.extent.rank - 1];
    sly_prepared_launch *const *any = job->launches;
    runner self;
    while (!*any)
        any++;
    start_runner(&self, job);
    if (room)
        self.buffers[job->chain.source] = room;
    while (indices.begin < indices.end) {
        indices.begin +=
            sly_next_indices(&self.box, &(*any)->job, indices.begin, sly_min(indices.end - indices.begin, row_length));
        const sley_index end = self.box.column_end;
        find_elements(&self);
        for (sley_index columns = first_piece(&self); self.box.column < end; columns = job->piece) {
            self.box.column_end = sly_min(self.box.column + columns, end);
            run_piece(&self);
            self.box.column = self.box.column_end;
        }
    }
    sly_finish_streaming();
}

static void run_share(const void *job, sly_range indices)
{
    run_indices(job, indices, NULL);
}

static void *produce(const void *context, sly_range numbers, void *room)
{
    const sly_fused_job *const job = context;
    const sly_chain_array *const source = &job->chain.arrays[job->chain.source];
    const bool is_staged = job->staged >> job->chain.source & 1;
    run_indices(job, numbers, is_staged ? room : NULL);
    return is_staged ? room : (char *)source->memory + source->offset + numbers.begin * source->type.size;
}

sley_status sly_run_chained_job(void *fused)
{
    const sly_fused_job *const job = fused;
    if (job->consumer) {
        sly_computation whole = *job->consumer;
        whole.producer = &(const sly_producer){produce, .context = job};
        return whole.algorithm->on_cpu(&whole);
    }
    sly_share_and_balance(run_share, job, (sly_range){0, sly_element_count(&job->chain.extent)});
    return SLEY_OK;
}
