// Links names to definitions without parsing. A name refers to the definitions that its file can
// see and, if the file sees a declaration, to the nearest definitions in other files. Where that is
// unclear it refers to more of them, which costs only time.
#include "analyzer/driver/tree/relevance.h"

#include "common/path.h"
#include "rules/contract.h"
#include "rules/libraries.h"

#include <ctype.h>
#include <string.h>

// The budget for files that are not essential: one for each essential file, and this many more.
enum { SPARE_FILES = 32 };

typedef struct {
    Arena *arena;
    Tree *tree;
    Table meanings;    // by file, name and whether it is called
    Table definitions; // by name and folder: those at or below it that other files can use
    Table followed;    // meanings, and whether only their essentials
    Table uses;        // pairs of files
    EntityList needed; // nearest to a cuBLAS call first
    size_t spare_files;
} Linker;

static File *file_of(const Linker *linker, const Entity *item)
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

static EntityList visible_items(Linker *linker, const File *file, const Name *name)
{
    EntityList items = {0};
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
static EntityList *definitions_under(Linker *linker, const Name *name, const char *path,
                                     size_t length)
{
    const char *key = string_format(linker->arena, "%s %.*s", name->text, (int)length, path);
    return table_value(&linker->definitions, key, sizeof(EntityList));
}

static void index_definitions(Linker *linker, Name *name)
{
    name->is_indexed = true;
    list_each (Entity *const, item, &name->items) {
        const char *path = file_of(linker, *item)->real;
        if (!(*item)->is_definition || (*item)->is_internal)
            continue;
        for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
            EntityList *items = definitions_under(linker, name, path, (size_t)(slash - path));
            list_push(linker->arena, items, *item);
        }
    }
}

// How a file knows a name that may be defined elsewhere.
typedef enum { KNOWN_NOT, KNOWN_BY_A_CALL, KNOWN_AS_DECLARED, KNOWN_AS_VIRTUAL } Knowledge;

static bool can_link(const File *from, const File *to, const Entity *item, Knowledge knowledge,
                     bool is_same_folder)
{
    // The methods of a source's own class are reached from elsewhere only through a base class.
    if (item->is_in_class && file_is_source(to) && knowledge != KNOWN_AS_VIRTUAL)
        return false;
    if (to->symbols.has_main)
        return !from->symbols.has_main && knowledge != KNOWN_BY_A_CALL;
    // A header may count on another being included before it.
    return knowledge != KNOWN_BY_A_CALL || file_is_source(to) ||
           (!file_is_source(from) && is_same_folder);
}

static bool sees(const File *file, uint32_t other)
{
    list_each (const uint32_t, index, &file->visible)
        if (*index == other)
            return true;
    return false;
}

// Only a source that sees a class can define or override its methods.
static bool can_define(const File *file, const EntityList *declarations)
{
    list_each (Entity *const, item, declarations)
        if (!(*item)->is_member || sees(file, (*item)->file))
            return true;
    return !declarations->count || !file_is_source(file);
}

// Adds the definitions in the folders nearest to `from`. For a virtual or weak function it adds
// all, since an override can be anywhere.
static void add_nearest(Linker *linker, const File *from, Name *name, Knowledge knowledge,
                        const EntityList *declarations, EntityList *meaning)
{
    if (!name->is_indexed)
        index_definitions(linker, name);
    size_t length = knowledge == KNOWN_AS_VIRTUAL ? 1 : strlen(from->real);
    for (bool is_found = false, is_first = true; length-- > 0 && !is_found;) {
        if (from->real[length] != '/')
            continue;
        const EntityList *items = definitions_under(linker, name, from->real, length);
        list_each (Entity *const, item, items) {
            const File *file = file_of(linker, *item);
            bool links = file != from && can_link(from, file, *item, knowledge, is_first) &&
                         can_define(file, declarations);
            if (links)
                list_push(linker->arena, meaning, *item);
            is_found |= links || file == from;
        }
        is_first = false;
    }
}

// C needs no declaration, and a header may count on one that its includer has seen. In a C++ source
// the declaration is guessed, and links to nothing.
static bool may_link_undeclared(const File *file, Mention mention)
{
    if (file_is_source(file))
        return file->input->language == LANGUAGE_C && mention.has_arguments;
    bool is_declared = false;
    list_each (Entity *const, item, &mention.name->items)
        is_declared |= (*item)->is_declaration;
    return mention.has_arguments || (mention.is_called && is_declared);
}

static const EntityList *meaning_of(Linker *linker, const File *file, Mention mention)
{
    static const EntityList nothing;
    if (mention.name->items.count == 0 || !mention.may_be_own ||
        string_equal(mention.name->text, "main"))
        return &nothing;
    const uintptr_t key[] = {file->index, (uintptr_t)mention.name, mention.is_called,
                             mention.has_arguments};
    EntityList *meaning = table_find(&linker->meanings, key, sizeof key);
    if (meaning)
        return meaning;
    meaning = arena_array(linker->arena, EntityList, 1);
    table_insert(&linker->meanings, key, sizeof key, meaning);

    EntityList visible =
        file->is_flag ? mention.name->items : visible_items(linker, file, mention.name);
    bool is_implicit = visible.count == 0 && may_link_undeclared(file, mention);
    Knowledge knowledge = is_implicit ? KNOWN_BY_A_CALL : KNOWN_NOT;
    EntityList declarations = {0};
    list_each (Entity *const, item, &visible) {
        if ((*item)->is_declaration && !(*item)->is_internal) {
            list_push(linker->arena, &declarations, *item);
            if (knowledge != KNOWN_AS_VIRTUAL)
                knowledge = (*item)->is_virtual ? KNOWN_AS_VIRTUAL : KNOWN_AS_DECLARED;
        }
        if ((*item)->is_definition)
            list_push(linker->arena, meaning, *item);
    }
    for (size_t i = 0; is_implicit && !mention.has_arguments && i < mention.name->items.count; i++)
        if (mention.name->items.items[i]->is_declaration)
            list_push(linker->arena, &declarations, mention.name->items.items[i]);
    if (knowledge != KNOWN_NOT)
        add_nearest(linker, file, mention.name, knowledge, &declarations, meaning);
    return meaning;
}

// Also the pieces from which macros paste a routine's name: `cublas`, `cublasS`, `blasSgemm`.
static bool is_cublas_name(const char *name)
{
    if (string_starts_with(name, "blas"))
        return isupper((unsigned char)name[4]) && !string_ends_with(name, "_t");
    const CheckedLibrary *library = library_of_name(name);
    const char *rest = library ? name + strlen(library->stem) : NULL;
    return rest && !string_ends_with(name, "_t") && (!*rest || isupper((unsigned char)*rest));
}

static bool is_memory_name(const char *name)
{
    return word_is_among(
        name, "cudaMalloc* cudaFree* cudaHost* cudaMemcpy* cudaDeviceReset* cuMem* "
              "hipMalloc* hipFree* hipHost* hipMemcpy* hipDeviceReset* acc_* omp_target_* "
              "malloc free calloc realloc aligned_alloc posix_memalign device_vector");
}

// Whether the mention runs the entity's code. Naming a macro expands it, and naming a class calls
// its constructors.
static bool is_call(Mention mention, const Entity *item)
{
    return mention.is_called || item->is_macro || item->is_member ||
           isupper((unsigned char)mention.name->text[0]);
}

// A header may count on a macro that its includer, or a flag, has defined before it.
static void add_to_macros(Linker *linker, const Name *name, Entity *user)
{
    list_each (Entity *const, item, &name->items)
        if ((*item)->is_macro)
            list_push(linker->arena, &(*item)->callers, user);
}

static void find_users(Linker *linker, const Entity *used)
{
    list_each (Name *const, name, &used->names) {
        if ((*name)->has_users)
            continue;
        (*name)->has_users = true;
        list_each (const NameUse, use, &(*name)->uses) {
            Mention mention = use->item->mentions.items[use->position];
            if (!use->item->is_definition)
                continue;
            const File *file = file_of(linker, use->item);
            const EntityList *meaning = meaning_of(linker, file, mention);
            if (meaning->count == 0 && !file_is_source(file))
                add_to_macros(linker, *name, use->item);
            list_each (Entity *const, item, meaning) {
                if (file->is_flag || is_call(mention, *item))
                    list_push(linker->arena, &(*item)->callers, use->item);
                else
                    list_push(linker->arena, &(*item)->users, use->item);
            }
        }
    }
}

File *file_program(File *file)
{
    while (file->program != file)
        file = file->program = file->program->program;
    return file;
}

static void record_use(Linker *linker, File *user, const Entity *item)
{
    File *file = file_of(linker, item);
    if (file_is_source(file) || item->leads_to_cublas)
        file_program(user)->program = file_program(file);
    const uint32_t key[] = {user->index, file->index};
    if (file != user && table_add(&linker->uses, key, sizeof key))
        list_push(linker->arena, &user->uses, file);
}

// Returns whether the item is needed now.
static bool need(Linker *linker, Entity *item, bool is_essential)
{
    File *file = file_of(linker, item);
    if (file_is_source(file) && !file->is_needed) {
        if (is_essential)
            linker->spare_files++;
        else if (linker->spare_files > 0)
            linker->spare_files--;
        else
            return false;
    }
    if (!item->is_needed)
        list_push(linker->arena, &linker->needed, item);
    item->is_needed = file->is_needed = true;
    return true;
}

static void need_callees(Linker *linker, const Entity *user, bool only_essentials)
{
    File *file = file_of(linker, user);
    list_each (const Mention, mention, &user->mentions) {
        const EntityList *meaning = meaning_of(linker, file, *mention);
        const uintptr_t key[] = {(uintptr_t)meaning, only_essentials};
        if (!table_add(&linker->followed, key, sizeof key)) // the same file has asked before
            continue;
        list_each (Entity *const, item, meaning) {
            bool is_essential = (*item)->handles_memory && is_call(*mention, *item);
            if ((is_essential || !only_essentials) && need(linker, *item, only_essentials))
                record_use(linker, file, *item);
        }
    }
}

// Whoever takes the address of a function that leads to cuBLAS may call it, or have it called.
static void need_users(Linker *linker, const Entity *item, const EntityList *users)
{
    list_each (Entity *const, user, users) {
        if (need(linker, *user, false)) {
            (*user)->has_callers_needed = true;
            record_use(linker, file_of(linker, *user), item);
        }
    }
}

static void need_caller(Linker *linker, Entity *item)
{
    if (item->is_definition) {
        item->leads_to_cublas = item->has_callers_needed = true;
        file_of(linker, item)->leads_to_cublas = true;
        need(linker, item, true);
    }
}

// Following every name would pull in all of a large program, most of it to no purpose. So only the
// callers of cuBLAS code, and the callees that themselves allocate, copy or use cuBLAS, are always
// read. The rest are read nearest first, until the budget of spare files is spent.
static void spread(Linker *linker)
{
    for (size_t i = 0; i < linker->needed.count; i++) {
        const Entity *item = linker->needed.items[i];
        find_users(linker, item);
        list_each (Entity *const, caller, &item->callers)
            need_caller(linker, *caller);
    }
    for (size_t i = 0; i < linker->needed.count; i++)
        need_callees(linker, linker->needed.items[i], true);
    for (size_t i = 0; i < linker->needed.count; i++) {
        const Entity *item = linker->needed.items[i];
        need_callees(linker, item, false);
        if (item->has_callers_needed) {
            find_users(linker, item);
            need_users(linker, item, &item->callers);
            need_users(linker, item, &item->users);
        }
    }
}

// Whether a cuBLAS name may be a routine with operands. Only those make a function's callers worth
// reading; cublasCreate does not. An unknown name may be a piece that a macro pastes into a
// routine's name, unless the project defines it.
static bool may_take_operands(const Table *routines_by_name, const Name *name)
{
    const Routine *routine = table_get(routines_by_name, name->text);
    if (routine)
        return routine->operand_count > 0;
    bool is_defined = false;
    list_each (Entity *const, item, &name->items)
        is_defined |= (*item)->is_definition && (*item)->mentions.count > 1;
    const CheckedLibrary *library = library_of_name(name->text);
    return !is_defined &&
           !(library && string_starts_with(name->text + strlen(library->stem), "Get"));
}

void relevance_mark(Tree *tree, bool has_no_bound)
{
    Linker linker = {.arena = tree->arena, .tree = tree};
    linker.spare_files = has_no_bound ? tree->files.count : SPARE_FILES;
    linker.followed.arena = linker.meanings.arena = linker.definitions.arena = linker.uses.arena =
        tree->arena;
    Table routines_by_name = {.arena = tree->arena};
    for (const Routine *routine = routines; routine < routines + routine_count; routine++) {
        table_put(&routines_by_name, routine->spelling, (void *)routine);
        table_put(&routines_by_name, routine->symbol, (void *)routine);
    }
    list_each (Name *const, name, &tree->names.all) {
        bool is_cublas = is_cublas_name((*name)->text);
        if (!is_cublas && !is_memory_name((*name)->text))
            continue;
        bool takes_operands = is_cublas && may_take_operands(&routines_by_name, *name);
        list_each (const NameUse, use, &(*name)->uses) {
            use->item->handles_memory = true;
            file_of(&linker, use->item)->names_cublas |= is_cublas && use->item->is_definition;
            if (takes_operands)
                need_caller(&linker, use->item);
        }
    }
    spread(&linker);
}

static bool sees_declaration(Linker *linker, const File *file, const Name *name)
{
    bool is_declared = false;
    EntityList visible = visible_items(linker, file, name);
    list_each (Entity *const, item, &visible) {
        if ((*item)->is_definition && (*item)->file == file->index)
            return false; // it has a variable of its own
        is_declared |= !(*item)->is_internal;
    }
    return is_declared;
}

FileList relevance_writers(Tree *tree, const char *global)
{
    Linker linker = {.arena = tree->arena, .tree = tree};
    const char *colon = strrchr(global, ':');
    const Name *name = table_get(&tree->names.table, colon ? colon + 1 : global);
    FileList writers = {0};
    bool is_needed = false;
    for (size_t i = 0; name && i < name->uses.count; i++) {
        const Entity *user = name->uses.items[i].item;
        File *file = file_of(&linker, user);
        is_needed |= user->is_needed;
        if (!file->parsed_in && !file->symbols.has_main && !file->is_flag && user->is_definition &&
            user->mentions.items[name->uses.items[i].position].may_write &&
            (user->has_local_extern || sees_declaration(&linker, file, name)))
            list_push(tree->arena, &writers, file);
    }
    return is_needed ? writers : (FileList){0};
}
