// The parts of MPI that programs use around their cuBLAS calls. The constants' values are made up.
#pragma once

#include <stddef.h>

// clang-format off
#define MPI_VERSION 3
#define MPI_SUBVERSION 1
#define MPI_SUCCESS 0
#define MPI_MAX_PROCESSOR_NAME 256
#define MPI_MAX_ERROR_STRING 256

typedef int MPI_Comm, MPI_Datatype, MPI_Op, MPI_Request, MPI_Group, MPI_Info, MPI_Win, MPI_Fint;
typedef long MPI_Aint;
typedef long long MPI_Offset, MPI_Count;
typedef struct MPI_Status { int MPI_SOURCE, MPI_TAG, MPI_ERROR; } MPI_Status;

enum {
    MPI_UNDEFINED = -3, MPI_PROC_NULL, MPI_ANY_SOURCE, MPI_ANY_TAG = -1,
    MPI_THREAD_SINGLE, MPI_THREAD_FUNNELED, MPI_THREAD_SERIALIZED, MPI_THREAD_MULTIPLE,
    MPI_COMM_NULL, MPI_COMM_WORLD, MPI_COMM_SELF, MPI_COMM_TYPE_SHARED, MPI_INFO_NULL,
    MPI_REQUEST_NULL, MPI_DATATYPE_NULL, MPI_BYTE, MPI_CHAR, MPI_UNSIGNED_CHAR, MPI_SHORT, MPI_INT,
    MPI_UNSIGNED, MPI_LONG, MPI_UNSIGNED_LONG, MPI_LONG_LONG, MPI_LONG_LONG_INT,
    MPI_UNSIGNED_LONG_LONG, MPI_INT32_T, MPI_INT64_T, MPI_UINT32_T, MPI_UINT64_T, MPI_C_BOOL,
    MPI_FLOAT, MPI_DOUBLE, MPI_COMPLEX, MPI_DOUBLE_COMPLEX, MPI_C_FLOAT_COMPLEX,
    MPI_C_DOUBLE_COMPLEX, MPI_FLOAT_INT, MPI_DOUBLE_INT, MPI_SUM, MPI_PROD, MPI_MIN, MPI_MAX,
    MPI_MINLOC, MPI_MAXLOC, MPI_LAND, MPI_LOR
};
#define MPI_IN_PLACE ((void *)1)
#define MPI_STATUS_IGNORE ((MPI_Status *)0)
#define MPI_STATUSES_IGNORE ((MPI_Status *)0)

// A buffer, its length and its type.
#define __TIDY_SENT const void *, int, MPI_Datatype
#define __TIDY_RECEIVED void *, int, MPI_Datatype

#ifdef __cplusplus
extern "C" {
#endif
int MPI_Init(int *, char ***), MPI_Init_thread(int *, char ***, int, int *), MPI_Finalize(void);
int MPI_Initialized(int *), MPI_Finalized(int *);
__attribute__((noreturn)) int MPI_Abort(MPI_Comm, int);
int MPI_Get_processor_name(char *, int *), MPI_Error_string(int, char *, int *);
double MPI_Wtime(void), MPI_Wtick(void);

int MPI_Comm_rank(MPI_Comm, int *), MPI_Comm_size(MPI_Comm, int *), MPI_Comm_free(MPI_Comm *);
int MPI_Comm_dup(MPI_Comm, MPI_Comm *), MPI_Comm_split(MPI_Comm, int, int, MPI_Comm *);
int MPI_Comm_split_type(MPI_Comm, int, int, MPI_Info, MPI_Comm *);

int MPI_Send(__TIDY_SENT, int, int, MPI_Comm), MPI_Ssend(__TIDY_SENT, int, int, MPI_Comm);
int MPI_Recv(__TIDY_RECEIVED, int, int, MPI_Comm, MPI_Status *);
int MPI_Isend(__TIDY_SENT, int, int, MPI_Comm, MPI_Request *);
int MPI_Irecv(__TIDY_RECEIVED, int, int, MPI_Comm, MPI_Request *);
int MPI_Sendrecv(__TIDY_SENT, int, int, __TIDY_RECEIVED, int, int, MPI_Comm, MPI_Status *);
int MPI_Sendrecv_replace(__TIDY_RECEIVED, int, int, int, int, MPI_Comm, MPI_Status *);
int MPI_Wait(MPI_Request *, MPI_Status *), MPI_Waitall(int, MPI_Request *, MPI_Status *);
int MPI_Test(MPI_Request *, int *, MPI_Status *);

int MPI_Barrier(MPI_Comm), MPI_Bcast(__TIDY_RECEIVED, int, MPI_Comm);
int MPI_Reduce(const void *, __TIDY_RECEIVED, MPI_Op, int, MPI_Comm);
int MPI_Allreduce(const void *, __TIDY_RECEIVED, MPI_Op, MPI_Comm);
int MPI_Gather(__TIDY_SENT, __TIDY_RECEIVED, int, MPI_Comm);
int MPI_Scatter(__TIDY_SENT, __TIDY_RECEIVED, int, MPI_Comm);
int MPI_Allgather(__TIDY_SENT, __TIDY_RECEIVED, MPI_Comm);
int MPI_Alltoall(__TIDY_SENT, __TIDY_RECEIVED, MPI_Comm);
int MPI_Gatherv(__TIDY_SENT, void *, const int *, const int *, MPI_Datatype, int, MPI_Comm);
int MPI_Allgatherv(__TIDY_SENT, void *, const int *, const int *, MPI_Datatype, MPI_Comm);
int MPI_Scatterv(const void *, const int *, const int *, MPI_Datatype, __TIDY_RECEIVED, int,
                 MPI_Comm);
#ifdef __cplusplus
}
#endif
// clang-format on
