/* Packs rows into the team's buffers, sends them and unpacks them. In a buffer each cargo follows the last, with the
 * rows for all partners, and the parts of a row side by side. */
#include "interop/mpi/particle_launches.h"
#include "interop/mpi/route.h"
#include "particles/temporaries.h"

#include <stdio.h>

enum { TAG = 8, ALIGNMENT = 256 }; /* send.c has the first tags */

typedef enum direction { LEAVING, ARRIVING } direction; /* and the team's buffers */

typedef struct exchange {
    const sly_mpi_cargo *cargo, *end;
    const sly_mpi_route *route;
    sley_mpi_team *team;
} exchange;

/* clang-format off */
SLEY_CODE(
    SLEY_KERNEL(number_elements, (row, k), out(int64_t, 2, positions), in(int32_t, 1, rows))
    {
        sley_at(positions, row, k) = sley_at(rows, row) * sley_size(positions, 1) + k;
    }
)
/* clang-format on */

static sley_index rows_going(const exchange *job, direction way)
{
    return way == LEAVING ? job->route->leaving : job->route->arriving;
}

static sley_index row_bytes(const sly_mpi_cargo *cargo)
{
    return cargo->parts * sly_mpi_row_length(cargo->from[0]) * cargo->from[0].type.size;
}

static sley_index room_for(const sly_mpi_cargo *cargo, sley_index rows)
{
    return sly_round_up(rows * row_bytes(cargo), ALIGNMENT);
}

/* Takes one part of the rows that the route lists from `first` on. */
static sley_status gather_rows(sley_array to, const sly_mpi_cargo *cargo, int part, const sly_mpi_route *route,
                               sley_index first)
{
    const sley_array from = cargo->from[part];
    const sley_index count = to.extent.size[0], length = sly_mpi_row_length(from);
    const sley_array rows = sly_mpi_rows_of(route->rows, first, count);
    if (cargo->shifts)
        return sly_mpi_launches_for(from.type)->gather_shifted(
            to, from, rows, sly_mpi_rows_of(sley_project(*cargo->shifts, part), first, count));
    if (length == 1)
        return sley_gather(to, from, rows);
    sley_array positions = sley_create_as(sley_type_of(int64_t), sley_dims(count, length));
    sley_status status = number_elements(positions.extent, positions, rows);
    if (status == SLEY_OK)
        status = sley_gather(to, from, positions);
    (void)sley_destroy(&positions);
    return status;
}

/* The rows of one cargo, as the buffer has them, but in the device's memory. */
static sley_array create_staging(const sly_mpi_cargo *cargo, sley_index rows)
{
    sley_extent extent = cargo->parts > 1 ? sley_dims(rows, cargo->parts) : cargo->from[0].extent;
    extent.size[0] = rows;
    return sley_create_as(sly_mpi_plain(cargo->from[0].type), extent);
}

static sley_array part_of(sley_array staging, const sly_mpi_cargo *cargo, int part)
{
    return cargo->parts > 1 ? sley_project(sley_transpose(staging), part) : staging;
}

static sley_status pack(const exchange *job, const sly_mpi_cargo *cargo, sley_index start)
{
    sley_array staging = create_staging(cargo, job->route->leaving);
    sley_status status = sley_status_of(staging);
    for (int part = 0; status == SLEY_OK && part < cargo->parts; part++)
        status = gather_rows(part_of(staging, cargo, part), cargo, part, job->route, job->route->own);
    if (status == SLEY_OK)
        status = sley_copy(sly_mpi_packed(job->team->buffers[LEAVING].bytes, start, staging), staging);
    (void)sley_destroy(&staging);
    return status;
}

static sley_status unpack(const exchange *job, const sly_mpi_cargo *cargo, sley_index start)
{
    const sly_mpi_route *const route = job->route;
    sley_array staging = create_staging(cargo, route->arriving);
    sley_status status = sley_status_of(staging);
    if (status == SLEY_OK)
        status = sley_copy(staging, sly_mpi_packed(job->team->buffers[ARRIVING].bytes, start, staging));
    for (int part = 0; status == SLEY_OK && part < cargo->parts; part++)
        status =
            sley_copy(sly_mpi_rows_of(cargo->to[part], route->own, route->arriving), part_of(staging, cargo, part));
    (void)sley_destroy(&staging);
    return status;
}

static sley_status for_each_cargo(const exchange *job, direction way,
                                  sley_status (*act)(const exchange *, const sly_mpi_cargo *, sley_index start))
{
    sley_status status = SLEY_OK;
    sley_index start = 0;
    for (const sly_mpi_cargo *cargo = job->cargo; status == SLEY_OK && cargo < job->end; cargo++) {
        const sley_index room = room_for(cargo, rows_going(job, way));
        if (room > 0)
            status = act(job, cargo, start);
        start += room;
    }
    return status;
}

/* A buffer grows by a quarter more than it must, as the next rows will be about as many. */
static sley_status ready_buffer(const exchange *job, direction way)
{
    sly_mpi_buffer *const buffer = &job->team->buffers[way];
    sley_index bytes = 0;
    for (const sly_mpi_cargo *cargo = job->cargo; cargo < job->end; cargo++)
        bytes += room_for(cargo, rows_going(job, way));
    if (bytes == 0)
        return SLEY_OK;
    sley_status status =
        sly_mpi_reserve(buffer, bytes > sley_count(buffer->bytes) ? bytes + bytes / 4 : bytes, job->team);
    if (status == SLEY_OK && way == LEAVING)
        status = for_each_cargo(job, LEAVING, pack);
    return status == SLEY_OK ? sly_mpi_hand_over(buffer, way == ARRIVING) : status;
}

/* Returns the number of messages. Without `requests`, it only counts them. */
static int post(const exchange *job, direction way, MPI_Request *requests, sley_status *status)
{
    const sley_mpi_team *const team = job->team;
    const sly_mpi_route *const route = job->route;
    sley_index start = 0;
    int count = 0;
    for (const sly_mpi_cargo *cargo = job->cargo; cargo < job->end; cargo++) {
        sley_index at = start;
        for (const sly_mpi_partner *partner = route->partners; partner < route->partners + route->partner_count;
             partner++) {
            const sley_index end = at + (way == LEAVING ? partner->sent : partner->received) * row_bytes(cargo);
            for (; at < end; at = sly_min(at + team->piece, end), count++)
                if (requests)
                    *status = sly_mpi_first(
                        *status, sly_mpi_post(&requests[count], way == LEAVING, team->buffers[way].address + at,
                                              sly_min(team->piece, end - at), partner->rank, TAG, team));
        }
        start += room_for(cargo, rows_going(job, way));
    }
    return count;
}

/* Collective. */
static sley_status agree_on_cargo(sley_status status, const exchange *job)
{
    char text[400] = "";
    sley_index bytes = 0;
    for (const sly_mpi_cargo *cargo = job->cargo; status == SLEY_OK && cargo < job->end; cargo++) {
        const size_t used = strlen(text);
        bytes += row_bytes(cargo);
        (void)snprintf(text + used, sizeof text - used, "%s%jd of %.100s", used > 0 ? ", " : "",
                       cargo->parts * sly_mpi_row_length(cargo->from[0]),
                       sley_describe_type_(cargo->from[0].type).text);
    }
    return sly_mpi_agree_on(job->team->communicator, status, "%jd bytes for each particle (%s)", bytes, text);
}

static sley_status copy_own_rows(const exchange *job)
{
    const sley_index own = job->route->own;
    sley_status status = SLEY_OK;
    for (const sly_mpi_cargo *cargo = job->cargo; own > 0 && cargo < job->end; cargo++)
        for (int part = 0; status == SLEY_OK && part < cargo->parts; part++)
            status = gather_rows(sly_mpi_rows_of(cargo->to[part], 0, own), cargo, part, job->route, 0);
    return status;
}

sley_status sly_mpi_send_cargo(sley_status status, const sly_mpi_cargo *cargo, int count, const sly_mpi_route *route,
                               sley_mpi_team *team)
{
    if (status != SLEY_OK)
        return sly_mpi_agree(team->communicator, status);
    const exchange job = {cargo, cargo + count, route, team};
    const int receives = post(&job, ARRIVING, NULL, NULL), messages = receives + post(&job, LEAVING, NULL, NULL);
    MPI_Request *const requests = calloc((size_t)messages + 1, sizeof(MPI_Request));
    status = requests ? ready_buffer(&job, ARRIVING) : sly_mpi_out_of_memory();
    if (status == SLEY_OK)
        status = ready_buffer(&job, LEAVING);
    status = sly_mpi_first(status, agree_on_cargo(status, &job));
    if (status == SLEY_OK) {
        (void)post(&job, ARRIVING, requests, &status);
        (void)post(&job, LEAVING, requests + receives, &status);
        status = sly_mpi_first(status, copy_own_rows(&job));
        status =
            sly_mpi_first(status, sly_mpi_check(MPI_Waitall(messages, requests, MPI_STATUSES_IGNORE), "in a message"));
        if (status == SLEY_OK)
            status = for_each_cargo(&job, ARRIVING, unpack);
        status = sly_mpi_agree(team->communicator, status);
    }
    free(requests);
    return status;
}
