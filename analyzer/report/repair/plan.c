#include "analyzer/report/repair/plan.h"

#include "common/file.h"
#include "common/path.h"
#include "common/source/language.h"
#include "common/unsaved.h"

#include <string.h>
#include <sys/stat.h>

// Fortran compilers ignore or reject text beyond these columns.
enum { FIXED_FORM_COLUMNS = 72, FREE_FORM_COLUMNS = 132 };

static const char *with_line_ends_of(Arena *arena, const SourceText *text, const Edit *edit)
{
    uint32_t line = source_text_line_at(text, edit->location.offset);
    if (line == text->line_starts.count) // the last has no line end
        line--;
    if (line == 0)
        return edit->replacement;
    size_t end = source_text_line_end(text, line), next = source_text_line_start(text, line + 1);
    Text replacement = {.arena = arena};
    for (const char *at = edit->replacement; *at; at++) {
        if (*at == '\n')
            text_append(&replacement, text->bytes + end, next - end);
        else if (at[0] != '\r' || at[1] != '\n')
            text_append(&replacement, at, 1);
    }
    return text_string(&replacement);
}

// Adds the edit to the fix, or returns why not.
static const char *add_edit(Policy *policy, FixPlan *fix, Edit edit)
{
    Arena *arena = policy->arena;
    const char *name = edit.location.file;
    if (!name)
        return "part of it lies in no file";
    if (policy_excludes(policy, name))
        return string_format(arena, "%s is excluded", name);
    edit.location.file = path_resolved(arena, name);
    const SourceText *text = source_text(&policy->sources, edit.location.file);
    struct stat status = {0};
    bool is_current = unsaved_find(name) || (stat(edit.location.file, &status) == 0 &&
                                             compare_times(status.st_ctim, policy->started) <= 0);
    if (!text || !is_current)
        return string_format(arena, "%s changed while it was being checked", name);
    if (text->is_transcoded)
        return string_format(arena, "%s is in UTF-16", name);
    if (!edit_fits(&edit, text))
        return string_format(arena, "%s does not hold the text that was checked", name);
    if (policy->options.fix && !(status.st_mode & S_IWUSR))
        return string_format(arena, "%s is read-only", name);
    edit.replacement = with_line_ends_of(arena, text, &edit);
    list_push(arena, &fix->edits, edit);
    return NULL;
}

static bool are_same(const Edit *a, const Edit *b)
{
    return location_starts_at(a->location, b->location) &&
           a->location.length == b->location.length && string_equal(a->replacement, b->replacement);
}

static bool collide(const Edit *a, const Edit *b)
{
    return string_equal(a->location.file, b->location.file) &&
           (a->location.offset == b->location.offset ||
            (a->location.offset < edit_end(b) && b->location.offset < edit_end(a)));
}

static bool has_edit(const EditList *edits, const Edit *wanted)
{
    list_each (const Edit, edit, edits)
        if (are_same(edit, wanted))
            return true;
    return false;
}

static bool has_all(const EditList *edits, const EditList *wanted)
{
    list_each (const Edit, edit, wanted)
        if (!has_edit(edits, edit))
            return false;
    return true;
}

static const char *prepare(Policy *policy, FixPlan *fix)
{
    if (fix->finding->fix.edits.count == 0)
        return "its text comes from a macro";
    list_each (const Edit, edit, &fix->finding->fix.edits) {
        const char *obstacle = add_edit(policy, fix, *edit);
        if (obstacle)
            return obstacle;
    }
    list_sort(&fix->edits, edits_compare);
    for (size_t i = 1; i < fix->edits.count; i++)
        if (collide(&fix->edits.items[i - 1], &fix->edits.items[i]))
            return "its edits overlap";
    return NULL;
}

// Two fixes that want different text in one place, as for two callers of one wrapper.
static bool fixes_conflict(const FixPlan *a, const FixPlan *b)
{
    list_each (const Edit, mine, &a->edits)
        list_each (const Edit, theirs, &b->edits)
            if (collide(mine, theirs) && !are_same(mine, theirs))
                return true;
    return false;
}

// Each fix was proved alone, so two different ones for one call may not be right together.
static bool must_wait(const FixPlan *fix, const FixPlan *earlier)
{
    Location a = fix->finding->location, b = earlier->finding->location;
    Location call = fix->finding->call, other = earlier->finding->call;
    bool same_call = call.file && location_starts_at(call, other);
    bool at_other_callers = !location_holds(call, a) && !location_holds(other, b) &&
                            !(string_equal(a.file, b.file) && a.line == b.line);
    return same_call && !at_other_callers && !has_all(&earlier->edits, &fix->edits) &&
           !has_all(&fix->edits, &earlier->edits);
}

static FilePlan *file_plan(Policy *policy, Plan *plan, const char *path)
{
    list_each (FilePlan, file, &plan->files)
        if (string_equal(file->path, path))
            return file;
    FilePlan file = {path, path_shown(policy->arena, path),
                     .text = source_text(&policy->sources, path)};
    list_push(policy->arena, &plan->files, file);
    return list_last(&plan->files);
}

// Whether the edit's line, with all of `edits`, would push Fortran code over its margin.
static bool crosses_margin(const SourceText *text, const Edit *edit, const EditList *edits)
{
    FileKind kind = file_kind_of(edit->location.file);
    if (kind.language != LANGUAGE_FORTRAN)
        return false;
    uint32_t line = source_text_line_at(text, edit->location.offset);
    size_t start = source_text_line_start(text, line), end = source_text_line_end(text, line);
    size_t length = end - start, new_length = length;
    list_each (const Edit, other, edits)
        if (string_equal(other->location.file, edit->location.file) &&
            other->location.offset >= start && edit_end(other) <= end)
            new_length += strlen(other->replacement) - other->location.length;
    if (!kind.is_fixed_form)
        return length <= FREE_FORM_COLUMNS && new_length > FREE_FORM_COLUMNS;
    // A shorter line would pull sequence numbers in from beyond the margin.
    return new_length != length && (new_length > FIXED_FORM_COLUMNS || length > FIXED_FORM_COLUMNS);
}

// Adds the fix's edits to those `accepted`, or returns why not.
static const char *admit(Policy *policy, const Plan *plan, const FixPlan *fix, EditList *accepted)
{
    list_each (const FixPlan, other, &plan->fixes) {
        if (other != fix && fixes_conflict(fix, other))
            return "another finding's fix wants other text there";
        if (other->is_planned && must_wait(fix, other))
            return "another fix changes the same call; run again";
    }
    size_t before = accepted->count;
    list_each (const Edit, edit, &fix->edits)
        if (!has_edit(accepted, edit))
            list_push(policy->arena, accepted, *edit);
    list_each (const Edit, edit, &fix->edits) {
        if (crosses_margin(source_text(&policy->sources, edit->location.file), edit, accepted)) {
            accepted->count = before;
            return "it would move Fortran code across the line's last column";
        }
    }
    return NULL;
}

Plan plan_fixes(Policy *policy, const FindingList *findings)
{
    Plan plan = {0};
    list_each (const Finding, finding, findings) {
        FixPlan fix = {.finding = finding};
        if (finding->fix.is_certain)
            fix.obstacle = prepare(policy, &fix);
        else if (!finding->fix.summary)
            fix.obstacle = "no edit of the call's arguments is known to correct it";
        else
            fix.obstacle = finding->fix.why_uncertain;
        list_push(policy->arena, &plan.fixes, fix);
    }
    EditList accepted = {0};
    list_each (FixPlan, fix, &plan.fixes) {
        if (fix->finding->fix.is_certain && !fix->obstacle) {
            fix->obstacle = admit(policy, &plan, fix, &accepted);
            fix->is_planned = !fix->obstacle;
        }
    }
    list_sort(&accepted, edits_compare);
    list_each (const Edit, edit, &accepted) {
        FilePlan *file = file_plan(policy, &plan, edit->location.file);
        list_push(policy->arena, &file->edits, *edit);
    }
    return plan;
}

EditList plan_one_fix(Policy *policy, const Finding *finding, const Fix *fix)
{
    Finding *chosen = arena_copy(policy->arena, finding, sizeof *finding);
    chosen->fix = *fix;
    chosen->fix.is_certain = true;
    Plan plan = plan_fixes(policy, &(FindingList){chosen, 1, 1});
    return plan.fixes.items[0].is_planned ? plan.fixes.items[0].edits : (EditList){0};
}

Text plan_result(Arena *arena, const FilePlan *file)
{
    Text result = {.arena = arena};
    text_add_edited(&result, file->text, 0, file->text->size, file->edits.items, file->edits.count);
    return result;
}
