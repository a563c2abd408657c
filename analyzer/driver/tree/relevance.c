// A name means the items that its file can see and, where those include a declaration, the nearest
// definitions elsewhere. In doubt it means more rather than less: that costs only time.
#include "analyzer/driver/tree/relevance.h"

#include "analyzer/driver/inputs/path.h"
#include "rules/contract.h"

#include <ctype.h>
#include <string.h>

typedef struct {
    Arena *arena;
    Tree *tree;
    Table meanings;         // by file, name and whether it is called
    Table definitions;      // by name and folder: those at or below it that other files can use
    Table without_operands; // the routines that only set things up
    ItemList pending;
} Linker;

static File *file_of(const Linker *linker, const Item *item)
{
    return linker->tree->files.items[item->file];
}

// The first of the name's items in that file or a later one.
static size_t first_item_from(const Name *name, size_t low, uint32_t file)
{
    for (size_t high = name->items.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (name->items.items[middle]->file < file)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static ItemList visible_items(Linker *linker, const File *file, const Name *name)
{
    ItemList items = {0};
    size_t next = 0;
    for (size_t i = 0; i < file->visible.count && next < name->items.count; i++) {
        uint32_t index = file->visible.items[i];
        if (name->items.items[next]->file < index)
            next = first_item_from(name, next, index);
        for (; next < name->items.count && name->items.items[next]->file == index; next++)
            list_push(linker->arena, &items, name->items.items[next]);
    }
    return items;
}

// `folder` is the first `length` bytes of `path`.
static ItemList *definitions_under(Linker *linker, const Name *name, const char *path,
                                   size_t length)
{
    const char *key = string_format(linker->arena, "%s %.*s", name->text, (int)length, path);
    ItemList *items = table_get(&linker->definitions, key);
    if (!items) {
        items = arena_array(linker->arena, ItemList, 1);
        table_put(&linker->definitions, key, items);
    }
    return items;
}

static void index_definitions(Linker *linker, Name *name)
{
    name->is_indexed = true;
    list_each (Item *const, item, &name->items) {
        const char *path = file_of(linker, *item)->real;
        if (!(*item)->is_definition || (*item)->is_internal)
            continue;
        for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
            ItemList *items = definitions_under(linker, name, path, (size_t)(slash - path));
            list_push(linker->arena, items, *item);
        }
    }
}

// An override can be anywhere, so a virtual method means them all.
static void add_nearest(Linker *linker, const File *from, Name *name, bool is_virtual,
                        ItemList *meaning)
{
    if (!name->is_indexed)
        index_definitions(linker, name);
    bool is_found = false;
    for (size_t length = is_virtual ? 1 : strlen(from->real); length-- > 0 && !is_found;) {
        if (from->real[length] != '/')
            continue;
        const ItemList *items = definitions_under(linker, name, from->real, length);
        list_each (Item *const, item, items) {
            const File *file = file_of(linker, *item);
            bool is_another_program = from->outline.has_main && file->outline.has_main;
            if (file == from) {
                is_found = true;
            } else if (!is_another_program && (is_virtual || file_is_source(file) ||
                                               !file_is_source(from) || !(*item)->is_member)) {
                list_push(linker->arena, meaning, *item);
                is_found = true;
            }
        }
    }
}

static bool may_lack_declarations(const File *file)
{
    return file->lacks_header || !file_is_source(file) || file->input->language == LANGUAGE_C;
}

static const ItemList *meaning_of(Linker *linker, const File *file, Mention mention)
{
    static const ItemList nothing;
    if (mention.name->items.count == 0 || string_equal(mention.name->text, "main"))
        return &nothing;
    const uintptr_t key[] = {file->index, (uintptr_t)mention.name, mention.is_called};
    ItemList *meaning = table_find(&linker->meanings, key, sizeof key);
    if (meaning)
        return meaning;
    meaning = arena_array(linker->arena, ItemList, 1);
    table_insert(&linker->meanings, key, sizeof key, meaning);

    ItemList visible = visible_items(linker, file, mention.name);
    bool is_declared = visible.count == 0 && mention.is_called && may_lack_declarations(file);
    bool is_virtual = false;
    list_each (Item *const, item, &visible) {
        is_declared |= (*item)->is_declaration && !(*item)->is_internal;
        is_virtual |= (*item)->is_virtual;
        if ((*item)->is_definition)
            list_push(linker->arena, meaning, *item);
    }
    if (is_declared)
        add_nearest(linker, file, mention.name, is_virtual, meaning);
    return meaning;
}

// Also the pieces from which macros paste a routine's name: `cublas`, `cublasS`, `blasSgemm`.
static bool is_cublas_name(const char *name)
{
    if (string_starts_with(name, "blas"))
        return isupper((unsigned char)name[4]) && !string_ends_with(name, "_t");
    return string_starts_with(name, "cublas") && !string_ends_with(name, "_t") &&
           (name[6] == '\0' || isupper((unsigned char)name[6]));
}

static void mark_leading(Linker *linker, Item *item)
{
    if (item->is_definition && !item->leads_to_cublas) {
        item->leads_to_cublas = file_of(linker, item)->leads_to_cublas = true;
        list_push(linker->arena, &linker->pending, item);
    }
}

static void mark_needed(Linker *linker, Item *item)
{
    if (!item->is_needed) {
        item->is_needed = file_of(linker, item)->is_needed = true;
        list_push(linker->arena, &linker->pending, item);
    }
}

static void find_users(Linker *linker, Name *name)
{
    name->has_users = true;
    list_each (Item *const, user, &name->mentions) {
        Mention mention = {.name = name};
        list_each (const Mention, other, &(*user)->mentions)
            mention.is_called |= other->name == name && other->is_called;
        const ItemList *meaning = meaning_of(linker, file_of(linker, *user), mention);
        list_each (Item *const, item, meaning)
            list_push(linker->arena, &(*item)->users, *user);
    }
}

// Making a handle is no reason to read a function's callers: only calls with operands are.
static void mark_callers(Linker *linker)
{
    list_each (Name *const, name, &linker->tree->names.all) {
        if (!is_cublas_name((*name)->text))
            continue;
        list_each (Item *const, item, &(*name)->mentions) {
            file_of(linker, *item)->names_cublas |= (*item)->is_definition;
            if (!table_get(&linker->without_operands, (*name)->text))
                mark_leading(linker, *item);
        }
    }
    while (linker->pending.count) {
        Item *item = linker->pending.items[--linker->pending.count];
        list_each (Name *const, name, &item->names)
            if (!(*name)->has_users)
                find_users(linker, *name);
        list_each (Item *const, user, &item->users)
            mark_leading(linker, *user);
    }
}

File *file_program(File *file)
{
    while (file->program != file)
        file = file->program = file->program->program;
    return file;
}

static void record_use(Linker *linker, File *user, const Item *item, Table *recorded)
{
    File *file = file_of(linker, item);
    if (file_is_source(file) || item->leads_to_cublas)
        file_program(user)->program = file_program(file);
    const uint32_t key[] = {user->index, file->index};
    if (file != user && !table_find(recorded, key, sizeof key)) {
        table_insert(recorded, key, sizeof key, file);
        list_push(linker->arena, &user->uses, file);
    }
}

static void mark_callees(Linker *linker)
{
    list_each (File *const, file, &linker->tree->files)
        list_each (Item *const, item, &(*file)->outline.items)
            if ((*item)->leads_to_cublas)
                mark_needed(linker, *item);
    Table recorded = {.arena = linker->arena};
    while (linker->pending.count) {
        const Item *user = linker->pending.items[--linker->pending.count];
        File *file = file_of(linker, user);
        list_each (const Mention, mention, &user->mentions) {
            const ItemList *meaning = meaning_of(linker, file, *mention);
            list_each (Item *const, item, meaning) {
                record_use(linker, file, *item, &recorded);
                mark_needed(linker, *item);
            }
        }
    }
}

void relevance_mark(Tree *tree)
{
    Linker linker = {.arena = tree->arena, .tree = tree};
    linker.meanings.arena = linker.definitions.arena = linker.without_operands.arena = tree->arena;
    for (const Routine *routine = routines; routine < routines + routine_count; routine++) {
        if (routine->operand_count == 0) {
            table_put(&linker.without_operands, routine->spelling, &linker);
            table_put(&linker.without_operands, routine->symbol, &linker);
        }
    }
    mark_callers(&linker);
    mark_callees(&linker);
}
