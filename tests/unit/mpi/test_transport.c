// The transport over an MPI of this file's own, in which a message from rank 1 is always waiting.
#include <mpi.h>
#include <stdlib.h>

#include "base/clock.h"
#include "mpi/transport.h"
#include "support.h"

static int sent_to[3];

// NOLINTBEGIN(readability-non-const-parameter, readability-inconsistent-declaration-parameter-name)
int MPI_Iprobe(int source, int tag, MPI_Comm comm, int *flag, MPI_Status *status)
{
    (void)source, (void)tag, (void)comm;
    *flag = true;
    *status = (MPI_Status){.MPI_SOURCE = 1, .MPI_TAG = 0};
    return MPI_SUCCESS;
}

int MPI_Get_count(const MPI_Status *status, MPI_Datatype type, int *count)
{
    (void)status, (void)type;
    *count = 0;
    return MPI_SUCCESS;
}

int MPI_Recv(void *data, int count, MPI_Datatype type, int source, int tag, MPI_Comm comm,
             MPI_Status *status)
{
    (void)data, (void)count, (void)type, (void)source, (void)tag, (void)comm, (void)status;
    return MPI_SUCCESS;
}

int MPI_Isend(const void *data, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
              MPI_Request *request)
{
    (void)data, (void)count, (void)type, (void)tag, (void)comm;
    *request = MPI_REQUEST_NULL;
    sent_to[to]++;
    return MPI_SUCCESS;
}

int MPI_Testsome(int count, MPI_Request requests[], int *finished, int places[],
                 MPI_Status statuses[])
{
    (void)count, (void)requests, (void)places, (void)statuses;
    *finished = 0;
    return MPI_SUCCESS;
}
// NOLINTEND(readability-non-const-parameter, readability-inconsistent-declaration-parameter-name)

// An idle rank hears nothing else from rank 0, and would take it for dead.
static void a_flooded_rank_0_still_sends_heartbeats(void **state)
{
    (void)state;
    static struct transport transport; // closing it would wait for the others
    setenv("TILESTAR_PATIENCE", "0.008", true);
    assert_true(transport_open(&transport, &(struct ranks){.count = 3}, (struct abort_notice){0}));
    clock_sleep(0.002);
    int sender;
    assert_true(transport.receive(transport.context, &sender, &(struct bytes){0}));
    assert_int_equal(sender, 1);
    assert_int_equal(sent_to[2], 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_flooded_rank_0_still_sends_heartbeats)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
