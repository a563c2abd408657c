// A handle holds memory on the device until it is destroyed.
#include "analyzer/checks/checks.h"

void check_handle_leak(Arena *arena, const Engine *engine, FindingList *findings)
{
    list_each (Region *const, handle, &engine->leaked_handles)
        list_push(
            arena, findings,
            (Finding){.rule = rule_name(RULE_HANDLE_LEAK),
                      .severity = SEVERITY_WARNING,
                      .location = (*handle)->location,
                      .call = (*handle)->location,
                      .message = string_format(arena, "the handle `%s` is never destroyed",
                                               (*handle)->name ? (*handle)->name : "created here"),
                      .why_no_witness = "no single call is at fault"});
}
