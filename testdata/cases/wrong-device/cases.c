#include "../cases.h"

#include <mpi.h>

void choose_device(void);

void made_before_the_switch(void)
{
    cudaSetDevice(0);
    cublasHandle_t h = new_handle();
    cudaSetDevice(1);
    cublasSscal(h, 8, &one, matrix(8, 1), 1); // expect: wrong-device "device 1 is current"
}

void made_before_the_rank_is_known(int rank)
{
    cublasHandle_t h = new_handle();
    cudaSetDevice(rank);
    cublasSscal(h, 8, &one, matrix(8, 1), 1); // expect: wrong-device "warning"
}

void an_operand_left_behind(void)
{
    cudaSetDevice(0);
    float *x = matrix(8, 1);
    cudaSetDevice(1);
    cublasSscal(new_handle(), 8, &one, x, 1); // expect: wrong-device "peer access"
}

void a_peers_operand(void)
{
    cudaSetDevice(0);
    float *x = matrix(8, 1);
    cudaSetDevice(1);
    cudaDeviceEnablePeerAccess(0, 0);
    cublasSscal(new_handle(), 8, &one, x, 1); // verdict: undecided
}

void chosen_first(int rank)
{
    cudaSetDevice(rank);
    cublasSscal(new_handle(), 8, &one, matrix(8, 1), 1); // verdict: proved
}

void switched_and_restored(void)
{
    int home;
    cublasHandle_t h = new_handle();
    float *x = matrix(8, 1);
    cudaGetDevice(&home);
    cudaSetDevice(3);
    cudaSetDevice(home);
    cublasSscal(h, 8, &one, x, 1); // verdict: proved
}

void one_handle_each(void)
{
    cublasHandle_t handles[2];
    float *x[2];
    for (int i = 0; i < 2; i++) {
        cudaSetDevice(i);
        handles[i] = new_handle();
        x[i] = matrix(8, 1);
    }
    for (int i = 0; i < 2; i++) {
        cudaSetDevice(i);
        cublasSscal(handles[i], 8, &one, x[i], 1); // verdict: proved
    }
}

void perhaps_switched_back(void)
{
    cudaSetDevice(0);
    cublasHandle_t h = new_handle();
    cudaSetDevice(1);
    choose_device();
    cublasSscal(h, 8, &one, matrix(8, 1), 1); // verdict: undecided
}

void a_callers_handle(cublasHandle_t h, int device)
{
    cudaSetDevice(device);
    cublasSscal(h, 8, &one, matrix(8, 1), 1); // verdict: conditional
}

void acc_set_device_num(int number, int type);

void switched_by_openacc(void)
{
    cudaSetDevice(0);
    cublasHandle_t h = new_handle();
    float *x = matrix(8, 1);
    acc_set_device_num(1, 4);
    cublasSscal(h, 8, &one, x, 1); // verdict: undecided
}

void start_timer(void);

static void move_to_own_device(void)
{
    int rank, count;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    cudaGetDeviceCount(&count);
    cudaSetDevice(rank % count);
}

void made_before_each_process_chooses(void)
{
    cublasHandle_t h = new_handle();
    move_to_own_device();
    start_timer();
    cublasSscal(h, 8, &one, matrix(8, 1), 1); // expect: wrong-device "each process"
}

void made_after_each_process_chooses(void)
{
    move_to_own_device();
    cublasHandle_t h = new_handle();
    MPI_Barrier(MPI_COMM_WORLD);
    cublasSscal(h, 8, &one, matrix(8, 1), 1); // verdict: proved
}

void perhaps_chosen_twice(void)
{
    choose_device();
    cublasHandle_t h = new_handle();
    move_to_own_device();
    cublasSscal(h, 8, &one, matrix(8, 1), 1); // verdict: undecided
}

void visits_its_own_device(void)
{
    cudaSetDevice(0);
    cublasHandle_t h = new_handle();
    move_to_own_device();
    cudaSetDevice(0);
    cublasSscal(h, 8, &one, matrix(8, 1), 1); // verdict: proved
}

void one_handle_for_each_device(int devices)
{
    cublasHandle_t h[16];
    float *x[16];
    for (int d = 0; d < devices; d++) {
        cudaSetDevice(d);
        h[d] = new_handle();
        x[d] = matrix(8, 1);
    }
    cublasSscal(h[devices - 1], 8, &one, x[devices - 1], 1); // verdict: proved
    for (int d = 0; d < devices; d++)
        cublasSscal(h[d], 8, &one, x[d], 1); // expect: wrong-device "device devices - 1 is current"
    for (int d = 0; d < devices; d++) {
        cudaSetDevice(d);
        cublasSscal(h[d], 8, &one, x[d], 1); // verdict: proved
    }
}
