#include "tests/rules/call.h"

#include <criterion/criterion.h>

enum { ORIGIN = 512, SPACE = 1024, TRIALS = 30000 };

static uint64_t seed = 20240229;

static int64_t between(int64_t least, int64_t most)
{
    seed = seed * 6364136223846793005U + 1442695040888963407U;
    return least + (int64_t)(seed >> 33) % (most - least + 1);
}

static Footprint random_footprint(void)
{
    Footprint made;
    made.start = ORIGIN + between(-40, 40);
    made.run = between(0, 5);
    made.runs = between(1, 5);
    made.pitch = between(0, 24);
    made.count = between(1, 4);
    made.stride = between(-40, 40);
    return made;
}

// For each byte, a bit for each block that touches it.
static void paint(const Footprint *footprint, unsigned blocks[SPACE])
{
    for (int64_t block = 0; block < footprint->count; block++)
        for (int64_t run = 0; run < footprint->runs; run++)
            for (int64_t byte = 0; byte < footprint->run; byte++)
                blocks[footprint->start + block * footprint->stride + run * footprint->pitch +
                       byte] |= 1U << block;
}

Test(footprint, agrees_with_painting_every_byte)
{
    int interleaved = 0, overlapping = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        Footprint a = random_footprint(), b = random_footprint();
        if (trial % 4 == 0) // as for blocks of one matrix
            b.pitch = a.pitch;
        unsigned of_a[SPACE] = {0}, of_b[SPACE] = {0};
        paint(&a, of_a);
        paint(&b, of_b);
        bool shared = false, repeated = false;
        int64_t lowest = -1, end = a.start;
        for (int byte = 0; byte < SPACE; byte++) {
            if (!of_a[byte])
                continue;
            shared |= of_b[byte] != 0;
            repeated |= (of_a[byte] & (of_a[byte] - 1)) != 0;
            lowest = lowest < 0 ? byte : lowest;
            end = byte + 1;
        }
        if (footprints_overlap(&a, &b) != (shared ? ANSWER_YES : ANSWER_NO) ||
            footprint_blocks_overlap(&a) != (repeated ? ANSWER_YES : ANSWER_NO) ||
            footprint_lowest(&a) != (lowest < 0 ? a.start : lowest) || footprint_end(&a) != end)
            cr_assert_fail("trial %d", trial);
        overlapping += shared;
        interleaved += !shared && lowest >= 0 && !footprint_is_empty(&b) &&
                       lowest < footprint_end(&b) && footprint_lowest(&b) < end;
    }
    cr_expect(overlapping > TRIALS / 10 && interleaved > TRIALS / 10, "the trials are lopsided");
}

Test(footprint, decides_large_interleaved_operands)
{
    const int64_t head = 256, heads = 96, pitch = 3 * head * heads, tokens = 1 << 20;
    Footprint queries = {0, head, tokens, pitch, heads, head};
    Footprint keys = {head * heads, head, tokens, pitch, heads, head};
    cr_expect_eq(footprint_blocks_overlap(&queries), ANSWER_NO);
    cr_expect_eq(footprints_overlap(&queries, &keys), ANSWER_NO);
    keys.start--;
    cr_expect_eq(footprints_overlap(&queries, &keys), ANSWER_YES);

    Footprint even = {0, 4, 1 << 30, 8, 1, 0}, odd = {4, 4, 1 << 29, 16, 1, 0};
    cr_expect_eq(footprints_overlap(&even, &odd), ANSWER_NO);
}

static int64_t bytes_of(const char *symbol, const char *arguments, const char *operand)
{
    Numbers call = call_of(symbol, arguments);
    Footprint footprint;
    if (!operand_footprint(operand_named(&call, operand), &call, 1000, &footprint))
        return -1;
    return footprint_end(&footprint) - footprint_lowest(&footprint);
}

Test(footprint, ends_at_the_last_element)
{
    cr_expect_eq(bytes_of("cublasSgemm_v2", "m=5 k=3 lda=8", "A"), 84);
    cr_expect_eq(bytes_of("cublasSgemm_v2", "transa=CUBLAS_OP_T m=5 k=3 lda=8", "A"), 140);
    cr_expect_eq(bytes_of("cublasSgemm_v2", "m=5 k=0 lda=8", "A"), 0);
    cr_expect_eq(bytes_of("cublasDgemv_v2", "trans=CUBLAS_OP_T m=4 n=2 incx=-3", "x"), 80);
    cr_expect_eq(bytes_of("cublasSaxpy", "n=9 incx=0", "x"), 4);
    cr_expect_eq(bytes_of("cublasZhpr_v2", "n=4", "AP"), 160);
    cr_expect_eq(bytes_of("cublasSgbmv_v2", "m=9 n=4 kl=1 ku=2 lda=4", "A"), 64);
    cr_expect_eq(bytes_of("cublasSetMatrix", "rows=2 cols=3 elemSize=6 ldb=4", "B"), 60);
    cr_expect_eq(bytes_of("cublasIsamax_v2_64", "", "result"), 8);
    cr_expect_eq(bytes_of("cublasSgetrfBatched", "n=3 batchSize=5", "P"), 60);
}

Test(footprint, spans_a_strided_batch_and_one_matrix_of_a_pointer_array)
{
    const char *backwards = "m=2 n=2 ldc=2 strideC=-10 batchCount=3";
    cr_expect_eq(bytes_of("cublasHgemmStridedBatched", backwards, "C"), 48);
    cr_expect_eq(bytes_of("cublasSgemmBatched", "m=2 n=2 ldc=2 batchCount=3", "Carray"), 16);
}

Test(footprint, follows_the_order_of_a_layout)
{
    cr_expect_eq(bytes_of("cublasLtMatmul", "Adesc.rows=2 Adesc.cols=3 Adesc.ld=5", "A"), 48);
    cr_expect_eq(
        bytes_of("cublasLtMatmul", "Adesc.rows=2 Adesc.cols=3 Adesc.ld=5 Adesc.order=1", "A"), 32);
    cr_expect_eq(
        bytes_of("cublasLtMatmul", "Adesc.rows=2 Adesc.cols=3 Adesc.ld=64 Adesc.order=2", "A"), -1);
    cr_expect_eq(bytes_of("cublasLtMatmul", "workspaceSizeInBytes=77", "workspace"), 77);
}

Test(footprint, is_unknown_rather_than_wrong)
{
    cr_expect_eq(bytes_of("cublasSgemm_v2", "m=5 k=3 lda=?", "A"), -1);
    cr_expect_eq(bytes_of("cublasGemmEx", "m=5 k=3 lda=5 Atype=CUDA_R_4I", "A"), -1);
    cr_expect_eq(bytes_of("cublasSgemm_v2_64", "m=1 k=4000000000 lda=4000000000", "A"), -1);
}
