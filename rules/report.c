#include "rules/report.h"

#include "rules/drawing.h"
#include "rules/rule.h"

Report report_of(Arena *arena, const char *tool, FindingList findings)
{
    Report report = {.tool = tool, .findings = findings, .draw = finding_pictures};
    for (Rule rule = 0; rule < RULE_COUNT; rule++)
        list_push(arena, &report.rules,
                  (RuleHelp){rule_name(rule), rule_summary(rule), rule_page(rule),
                             rule_is_on_by_default(rule)});
    return report;
}
