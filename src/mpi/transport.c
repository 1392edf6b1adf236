#include "mpi/transport.h"

#include "base/clock.h"

#include <math.h>
#include <mpi.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum tag { TAG_LETTER, TAG_PULSE, TAG_FAREWELL };

#define USUAL_PATIENCE_SECONDS 600.0
#define PULSES_PER_PATIENCE 8
#define CLOSING_NAP 100e-6

struct office {
    int rank, ranks;
    struct last_word last_word;
    struct bytes requests, parcels; // of the sends under way: MPI_Request, and what each sends
    struct bytes places;            // that MPI_Testsome insists on giving
    size_t next_clearing;           // so many sends may be under way before all are looked at
    double patience, next_pulse;
    int *missed_pulses; // of each rank
    int farewells;
};

PRINTF_LIKE(2) static _Noreturn void give_up(const struct office *office, const char *format, ...)
{
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    office->last_word.say(office->last_word.context, text);
    ranks_abort();
}

static size_t sends_under_way(const struct office *office)
{
    return office->requests.size / sizeof(MPI_Request);
}

static void clear_finished_sends(struct office *office)
{
    MPI_Request *requests = (MPI_Request *)(void *)office->requests.data;
    struct bytes *parcels = (struct bytes *)(void *)office->parcels.data;
    size_t kept = 0, count = sends_under_way(office);
    office->places.size = 0;
    int finished, *places = bytes_extend(&office->places, count * sizeof(int));
    if (!places)
        give_up(office, "rank %d is out of memory", office->rank);
    MPI_Testsome((int)count, requests, &finished, places, MPI_STATUSES_IGNORE);
    for (size_t at = 0; at < count; at++) {
        if (requests[at] == MPI_REQUEST_NULL) {
            bytes_free(&parcels[at]);
        } else {
            requests[kept] = requests[at];
            parcels[kept++] = parcels[at];
        }
    }
    office->requests.size = kept * sizeof(MPI_Request);
    office->parcels.size = kept * sizeof *parcels;
    office->next_clearing = 2 * kept + 64;
}

static void send_tagged(struct office *office, int rank, enum tag tag, struct bytes *message)
{
    if (sends_under_way(office) >= office->next_clearing)
        clear_finished_sends(office);
    MPI_Request *request = bytes_extend(&office->requests, sizeof(MPI_Request));
    bytes_put(&office->parcels, message, sizeof *message);
    if (!request || office->parcels.failed || message->failed)
        give_up(office, "rank %d is out of memory", office->rank);
    MPI_Isend(message->data, (int)message->size, MPI_BYTE, rank, tag, MPI_COMM_WORLD, request);
    *message = (struct bytes){0};
}

static void send_letter(void *context, int rank, struct bytes *message)
{
    send_tagged(context, rank, TAG_LETTER, message);
}

static bool is_sending(void *context)
{
    clear_finished_sends(context);
    return sends_under_way(context) > 0;
}

// Rank 0 keeps in touch with every other rank, and they with it alone.
static int first_partner(const struct office *office)
{
    return office->rank ? 0 : 1;
}

static int partner_count(const struct office *office)
{
    return office->rank ? 1 : office->ranks - 1;
}

static void tell_partners(struct office *office, enum tag tag)
{
    for (int at = 0; at < partner_count(office); at++)
        send_tagged(office, first_partner(office) + at, tag, &(struct bytes){0});
}

// Counting its own pulses, a rank never blames another for time that it spent away itself.
static void keep_pulse(struct office *office)
{
    double now = clock_seconds();
    if (now < office->next_pulse)
        return;
    office->next_pulse = now + office->patience / PULSES_PER_PATIENCE;
    for (int at = 0, rank = first_partner(office); at < partner_count(office); at++, rank++)
        if (++office->missed_pulses[rank] > PULSES_PER_PATIENCE)
            give_up(office,
                    "rank %d has been silent for %g s, so the job ends; run it again to go on",
                    rank, office->patience);
    tell_partners(office, TAG_PULSE);
}

// A first probe may only make MPI look at the network.
static bool has_arrival(int source, MPI_Status *status)
{
    int arrived = false;
    for (int probe = 0; probe < 2 && !arrived; probe++)
        MPI_Iprobe(source, MPI_ANY_TAG, MPI_COMM_WORLD, &arrived, status);
    return arrived;
}

static bool all_said_farewell(const struct office *office)
{
    return office->farewells == partner_count(office);
}

// What follows rank 0's farewell belongs to the next post.
static bool receive_from(struct office *office, int source, int *rank, struct bytes *message)
{
    for (MPI_Status status;
         !(source == 0 && all_said_farewell(office)) && has_arrival(source, &status);) {
        int size;
        MPI_Get_count(&status, MPI_BYTE, &size);
        message->size = 0;
        if (size && !bytes_extend(message, (size_t)size))
            give_up(office, "rank %d is out of memory", office->rank);
        *rank = status.MPI_SOURCE;
        MPI_Recv(message->data, size, MPI_BYTE, *rank, status.MPI_TAG, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
        office->missed_pulses[*rank] = 0;
        office->farewells += status.MPI_TAG == TAG_FAREWELL;
        if (status.MPI_TAG == TAG_LETTER)
            return true;
    }
    return false;
}

static bool receive_letter(void *context, int *rank, struct bytes *message)
{
    keep_pulse(context);
    return receive_from(context, MPI_ANY_SOURCE, rank, message);
}

static double patience(void)
{
    const char *text = getenv("TILESTAR_PATIENCE");
    double seconds = text ? strtod(text, NULL) : 0;
    return seconds > 0 ? seconds : USUAL_PATIENCE_SECONDS;
}

bool post_open(struct post *post, const struct ranks *ranks, struct last_word last_word)
{
    *post = (struct post){.rank = ranks->rank, .ranks = ranks->count};
    if (ranks->count == 1)
        return true;
    struct office *office = malloc(sizeof *office);
    int *missed_pulses = calloc((size_t)ranks->count, sizeof *missed_pulses);
    if (!office || !missed_pulses) {
        free(office);
        free(missed_pulses);
        return false;
    }
    *office = (struct office){ranks->rank, ranks->count, last_word, .patience = patience(),
                              .missed_pulses = missed_pulses};
    office->next_pulse = clock_seconds() + office->patience / PULSES_PER_PATIENCE;
    *post =
        (struct post){ranks->rank, ranks->count, send_letter, receive_letter, is_sending, office};
    return true;
}

void post_close(struct post *post)
{
    struct office *office = post->context;
    if (!office)
        return;
    tell_partners(office, TAG_FAREWELL);
    struct bytes dropped = {0};
    for (double began = clock_seconds();; clock_sleep(CLOSING_NAP)) {
        for (int rank; receive_from(office, office->rank ? 0 : MPI_ANY_SOURCE, &rank, &dropped);)
            continue;
        if (!is_sending(office) && all_said_farewell(office))
            break;
        if (clock_seconds() - began > office->patience)
            give_up(office, "a rank has been silent for %g s, so the job ends", office->patience);
    }
    bytes_free(&dropped);
    bytes_free(&office->requests);
    bytes_free(&office->parcels);
    bytes_free(&office->places);
    free(office->missed_pulses);
    free(office);
    *post = (struct post){0};
}
