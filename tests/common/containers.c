#include "common/file.h"
#include "common/list.h"
#include "common/table.h"
#include "tests/support/sandbox.h"

#include <criterion/criterion.h>

TestSuite(containers, .init = sandbox_open, .fini = sandbox_close);

Test(containers, a_list_keeps_its_items_as_it_grows)
{
    LIST(int) numbers = {0};
    for (int i = 0; i < 1000; i++)
        list_push(test_arena, &numbers, i);
    int expected = 0;
    list_each (const int, number, &numbers)
        cr_assert_eq(*number, expected++);
    cr_assert_eq(expected, 1000);
}

Test(containers, a_table_finds_every_key_and_no_other)
{
    Table table = {.arena = test_arena};
    const char *first = table_intern(&table, "key 0");
    for (int i = 0; i < 1000; i++)
        table_intern(&table, string_format(test_arena, "key %d", i));
    cr_assert_eq(table.count, 1000);
    cr_assert_eq(table_get(&table, "key 0"), first);
    cr_assert_null(table_get(&table, "key 1000"));
}

Test(containers, reading_refuses_large_files_and_pipes)
{
    sandbox_write("five", "12345");
    cr_assert_str_eq(file_read(test_arena, "five", 5).bytes, "12345");
    cr_assert_str_eq(file_read(test_arena, "five", 4).error, "5 bytes is over the limit of 4");
    sandbox_run("mkfifo pipe");
    cr_assert_str_eq(file_read(test_arena, "pipe", 4).error, "not a regular file");
}
