#include "mpi/transport.h"

#include "base/clock.h"

#include <math.h>
#include <mpi.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum tag { TAG_MESSAGE, TAG_HEARTBEAT, TAG_SHUTDOWN };

#define HEARTBEATS_PER_PATIENCE 8
#define SHUTDOWN_POLL_SECONDS 100e-6

struct channel {
    int rank, ranks;
    struct abort_notice abort_notice;
    struct bytes requests, buffers; // of the sends under way: MPI_Request, and what each sends
    struct bytes places;            // an output of MPI_Testsome; unused
    size_t next_clearing;           // the count of sends at which finished ones are next freed
    double patience, next_heartbeat;
    int *missed_heartbeats; // of each rank
    int shutdowns;
};

PRINTF_LIKE(2)
static _Noreturn void abort_job(const struct channel *channel, const char *format, ...)
{
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    channel->abort_notice.say(channel->abort_notice.context, text);
    ranks_abort();
}

static size_t sends_under_way(const struct channel *channel)
{
    return channel->requests.size / sizeof(MPI_Request);
}

static void clear_finished_sends(struct channel *channel)
{
    MPI_Request *requests = (MPI_Request *)(void *)channel->requests.data;
    struct bytes *buffers = (struct bytes *)(void *)channel->buffers.data;
    size_t kept = 0, count = sends_under_way(channel);
    channel->places.size = 0;
    int finished, *places = bytes_extend(&channel->places, count * sizeof(int));
    if (!places)
        abort_job(channel, "rank %d is out of memory", channel->rank);
    MPI_Testsome((int)count, requests, &finished, places, MPI_STATUSES_IGNORE);
    for (size_t at = 0; at < count; at++) {
        if (requests[at] == MPI_REQUEST_NULL) {
            bytes_free(&buffers[at]);
        } else {
            requests[kept] = requests[at];
            buffers[kept++] = buffers[at];
        }
    }
    channel->requests.size = kept * sizeof(MPI_Request);
    channel->buffers.size = kept * sizeof *buffers;
    channel->next_clearing = 2 * kept + 64;
}

static void send_tagged(struct channel *channel, int rank, enum tag tag, struct bytes *message)
{
    if (sends_under_way(channel) >= channel->next_clearing)
        clear_finished_sends(channel);
    MPI_Request *request = bytes_extend(&channel->requests, sizeof(MPI_Request));
    bytes_put(&channel->buffers, message, sizeof *message);
    if (!request || channel->buffers.failed || message->failed)
        abort_job(channel, "rank %d is out of memory", channel->rank);
    MPI_Isend(message->data, (int)message->size, MPI_BYTE, rank, tag, MPI_COMM_WORLD, request);
    *message = (struct bytes){0};
}

static void send_message(void *context, int rank, struct bytes *message)
{
    send_tagged(context, rank, TAG_MESSAGE, message);
}

static bool is_sending(void *context)
{
    clear_finished_sends(context);
    return sends_under_way(context) > 0;
}

// Rank 0 exchanges messages with every other rank, and they with it alone.
static int first_partner(const struct channel *channel)
{
    return channel->rank ? 0 : 1;
}

static int partner_count(const struct channel *channel)
{
    return channel->rank ? 1 : channel->ranks - 1;
}

static void tell_partners(struct channel *channel, enum tag tag)
{
    for (int at = 0; at < partner_count(channel); at++)
        send_tagged(channel, first_partner(channel) + at, tag, &(struct bytes){0});
}

// Silence is counted in this rank's own heartbeats, so that a pause of its own is not taken for
// another's.
static void send_heartbeats(struct channel *channel)
{
    double now = clock_seconds();
    if (now < channel->next_heartbeat)
        return;
    channel->next_heartbeat = now + channel->patience / HEARTBEATS_PER_PATIENCE;
    for (int at = 0, rank = first_partner(channel); at < partner_count(channel); at++, rank++)
        if (++channel->missed_heartbeats[rank] > HEARTBEATS_PER_PATIENCE)
            abort_job(channel,
                      "rank %d has been silent for %g s, so the job ends; run it again to go on",
                      rank, channel->patience);
    tell_partners(channel, TAG_HEARTBEAT);
}

// A first probe may only make MPI look at the network.
static bool has_arrival(int source, MPI_Status *status)
{
    int arrived = false;
    for (int probe = 0; probe < 2 && !arrived; probe++)
        MPI_Iprobe(source, MPI_ANY_TAG, MPI_COMM_WORLD, &arrived, status);
    return arrived;
}

static bool all_have_shut_down(const struct channel *channel)
{
    return channel->shutdowns == partner_count(channel);
}

// What follows rank 0's shutdown belongs to the next transport.
static bool receive_from(struct channel *channel, int source, int *rank, struct bytes *message)
{
    for (MPI_Status status;
         !(source == 0 && all_have_shut_down(channel)) && has_arrival(source, &status);) {
        int size;
        MPI_Get_count(&status, MPI_BYTE, &size);
        message->size = 0;
        if (size && !bytes_extend(message, (size_t)size))
            abort_job(channel, "rank %d is out of memory", channel->rank);
        *rank = status.MPI_SOURCE;
        MPI_Recv(message->data, size, MPI_BYTE, *rank, status.MPI_TAG, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
        channel->missed_heartbeats[*rank] = 0;
        channel->shutdowns += status.MPI_TAG == TAG_SHUTDOWN;
        if (status.MPI_TAG == TAG_MESSAGE)
            return true;
    }
    return false;
}

static bool receive_message(void *context, int *rank, struct bytes *message)
{
    send_heartbeats(context);
    return receive_from(context, MPI_ANY_SOURCE, rank, message);
}

bool transport_open(struct transport *transport, const struct ranks *ranks,
                    struct abort_notice abort_notice)
{
    *transport = (struct transport){.rank = ranks->rank, .ranks = ranks->count};
    if (ranks->count == 1)
        return true;
    struct channel *channel = malloc(sizeof *channel);
    int *missed_heartbeats = calloc((size_t)ranks->count, sizeof *missed_heartbeats);
    if (!channel || !missed_heartbeats) {
        free(channel);
        free(missed_heartbeats);
        return false;
    }
    *channel =
        (struct channel){ranks->rank, ranks->count, abort_notice, .patience = ranks_patience(),
                         .missed_heartbeats = missed_heartbeats};
    channel->next_heartbeat = clock_seconds() + channel->patience / HEARTBEATS_PER_PATIENCE;
    *transport = (struct transport){ranks->rank,     ranks->count, send_message,
                                    receive_message, is_sending,   channel};
    return true;
}

void transport_close(struct transport *transport)
{
    struct channel *channel = transport->context;
    if (!channel)
        return;
    tell_partners(channel, TAG_SHUTDOWN);
    struct bytes dropped = {0};
    for (double began = clock_seconds();; clock_sleep(SHUTDOWN_POLL_SECONDS)) {
        for (int rank; receive_from(channel, channel->rank ? 0 : MPI_ANY_SOURCE, &rank, &dropped);)
            continue;
        if (!is_sending(channel) && all_have_shut_down(channel))
            break;
        if (clock_seconds() - began > channel->patience)
            abort_job(channel, "a rank has been silent for %g s, so the job ends",
                      channel->patience);
    }
    bytes_free(&dropped);
    bytes_free(&channel->requests);
    bytes_free(&channel->buffers);
    bytes_free(&channel->places);
    free(channel->missed_heartbeats);
    free(channel);
    *transport = (struct transport){0};
}
