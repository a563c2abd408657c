// Enough to compile product.c without a CUDA toolkit.
typedef struct cublasContext *cublasHandle_t;
typedef enum { CUBLAS_OP_N, CUBLAS_OP_T } cublasOperation_t;
int cublasSgemm_v2(cublasHandle_t, cublasOperation_t, cublasOperation_t, int, int, int,
                   const float *, const float *, int, const float *, int, const float *, float *,
                   int);
#define cublasSgemm cublasSgemm_v2
