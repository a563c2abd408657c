#include "common/source/command.h"

#include "common/decode.h"
#include "common/path.h"
#include "common/utf8.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

// Options files such as `@flags.rsp` can name each other and themselves, so reading them is
// limited.
enum { MAX_NESTED_LISTS = 16, MAX_OPTIONS_FILES = 64, OPTIONS_FILE_LIMIT = 4 << 20 };

// What is done with a flag's value.
typedef enum {
    TAKE_DEFINITION,
    TAKE_UNDEFINITION,
    TAKE_QUOTE_FOLDER,
    TAKE_FOLDER,
    TAKE_SYSTEM_FOLDER,
    TAKE_TOOLKIT,
    TAKE_FILE, // a path, or else a name to look for in the include folders
    TAKE_STANDARD,
    TAKE_LANGUAGE,
    TAKE_DEFAULT_STREAM,
    TAKE_RELOCATABLE,
    TAKE_OPTIONS_FILE,
    TAKE_LIST, // more flags, separated by commas: `-Xcompiler -O2,-DA`
    TAKE_NOTHING,
} Treatment;

// A flag that takes a value, as in `-I dir` or `-I=dir`. With `may_join`, `-Idir` does too.
typedef struct {
    const char *name;
    Treatment treatment;
    bool may_join;
} ValueFlag;

static const ValueFlag value_flags[] = {
    {"-D", TAKE_DEFINITION, true},
    {"--define-macro", TAKE_DEFINITION, false},
    {"-U", TAKE_UNDEFINITION, true},
    {"--undefine-macro", TAKE_UNDEFINITION, false},
    {"-I", TAKE_FOLDER, true},
    {"--include-path", TAKE_FOLDER, false},
    {"--include-directory", TAKE_FOLDER, false},
    {"-isystem", TAKE_SYSTEM_FOLDER, true},
    {"--system-include", TAKE_SYSTEM_FOLDER, false},
    {"-iquote", TAKE_QUOTE_FOLDER, true},
    {"-idirafter", TAKE_SYSTEM_FOLDER, true},
    {"--cuda-path", TAKE_TOOLKIT, false},
    {"-include-pch", TAKE_NOTHING, false},
    {"-include", TAKE_FILE, true},
    {"--include", TAKE_FILE, false},
    {"-imacros", TAKE_FILE, true},
    {"--pre-include", TAKE_FILE, false},
    {"--preinclude", TAKE_FILE, false},
    {"-std", TAKE_STANDARD, false},
    {"--std", TAKE_STANDARD, false},
    {"-x", TAKE_LANGUAGE, true},
    {"--x", TAKE_LANGUAGE, false},
    {"--default-stream", TAKE_DEFAULT_STREAM, false},
    {"-default-stream", TAKE_DEFAULT_STREAM, false},
    {"--relocatable-device-code", TAKE_RELOCATABLE, false},
    {"-rdc", TAKE_RELOCATABLE, false},
    {"--options-file", TAKE_OPTIONS_FILE, false},
    {"-optf", TAKE_OPTIONS_FILE, false},
    {"-Xcompiler", TAKE_LIST, false},
    {"--compiler-options", TAKE_LIST, false},
    {"-Wp,", TAKE_LIST, true},
};

// The macros that nvcc's own switches define, as `nvcc --dryrun` shows.
static const struct {
    const char *switches, *macro;
} nvcc_switches[] = {
    {"-dc --device-c", "-D__CUDACC_RDC__"},
    {"-G --device-debug", "-D__CUDACC_DEBUG__"},
    {"-ewp --extensible-whole-program", "-D__CUDACC_EWP__"},
    {"-extended-lambda --extended-lambda -expt-extended-lambda --expt-extended-lambda",
     "-D__CUDACC_EXTENDED_LAMBDA__"},
    {"-expt-relaxed-constexpr --expt-relaxed-constexpr", "-D__CUDACC_RELAXED_CONSTEXPR__"},
};

// These flags are dropped with their value, which could otherwise be taken for a source or a flag.
static const char dropped_pairs[] =
    "-o --output-file -MF -MT -MQ -MJ -gencode -arch -code --generate-code --gpu-architecture "
    "-ccbin --compiler-bindir -Xlinker --linker-options -Xptxas --ptxas-options -Xcudafe "
    "-Xassembler -Xnvlink -Xfatbin -Xclang -Xarch_device -mllvm -target -isysroot --sysroot "
    "-J -module -L -l --param";

typedef struct {
    Arena *arena;
    const char *folder;
    Command command;
    bool is_nvcc; // nvcc splits values at commas: `-DA,B` defines both
    int depth, options_files;
} Reader;

// `quote` is the one that is open, or 0. It stays set if the text ends first.
static const char *read_word(Text *word, const char *next, bool has_escapes, char *quote)
{
    const Typography *odd = typography_at(next);
    if (odd && string_equal(odd->plain, "-")) {
        text_add(word, "-");
        next += strlen(odd->bytes);
    }
    while (*next && (*quote || !flag_space_at(text_string(word), next))) {
        size_t size = (size_t)character_at(next).size;
        bool is_escape = has_escapes && *next == '\\' &&
                         (!*quote || (*quote == '"' && next[1] && strchr("\"\\$`", next[1])));
        if (is_escape) {
            size = next[1] ? 2 : 1;
            text_append(word, next + 1, next[1] && next[1] != '\n');
        } else if (*quote ? *next == *quote : *next == '"' || *next == '\'') {
            *quote = (char)(*quote ? '\0' : *next);
        } else {
            text_append(word, next, size);
        }
        next += size;
    }
    return next;
}

bool words_split(Arena *arena, const char *line, bool has_escapes, StringList *words)
{
    char quote = '\0';
    for (const char *next = line; *next;) {
        Text word = {.arena = arena};
        size_t space = flag_space_at("", next);
        next = space ? next + space : read_word(&word, next, has_escapes, &quote);
        if (!space)
            list_push(arena, words, text_string(&word));
    }
    return !quote;
}

StringList command_split(Arena *arena, const char *line)
{
    StringList words = {0};
    words_split(arena, line, true, &words);
    return words;
}

// Commas in quotes or parentheses, or after a backslash, belong to the item.
static StringList split_at_commas(Arena *arena, const char *list)
{
    StringList items = {0};
    Text item = {.arena = arena};
    int parentheses = 0;
    bool is_quoted = false;
    for (const char *next = list; *next; next++) {
        if (*next == ',' && parentheses <= 0 && !is_quoted) {
            list_push(arena, &items, text_string(&item));
            item = (Text){.arena = arena};
            continue;
        }
        next += next[0] == '\\' && next[1] == ',';
        parentheses += (*next == '(') - (*next == ')');
        is_quoted ^= *next == '"';
        text_append(&item, next, 1);
    }
    list_push(arena, &items, text_string(&item));
    return items;
}

static void read_words(Reader *reader, StringList words);

static void read_nested(Reader *reader, const char *text)
{
    if (reader->depth == MAX_NESTED_LISTS) {
        reader->command.error = "its lists of options nest too deeply";
        return;
    }
    reader->depth++;
    read_words(reader, command_split(reader->arena, text));
    reader->depth--;
}

static void read_options_file(Reader *reader, const char *name)
{
    Arena *arena = reader->arena;
    if (++reader->options_files > MAX_OPTIONS_FILES) {
        reader->command.error = "it names too many options files";
        return;
    }
    const char *path = path_join(arena, reader->folder, name);
    FileContents file = data_decode(arena, file_read(arena, path, OPTIONS_FILE_LIMIT));
    if (file.bytes)
        read_nested(reader, file.bytes);
    else if (!string_ends_with(name, ".modmap")) // CMake writes those only while it builds
        reader->command.error =
            string_format(arena, "cannot read the options file %s: %s", path, file.error);
}

static bool has_file(Arena *arena, const char *folder, const char *name)
{
    return path_exists(path_join(arena, folder, name));
}

// Whether the folder is a cuBLAS package, which conda and pip install apart from the toolkit. A
// folder with other files beside NVIDIA's headers is a project that has copied those in.
static bool holds_only_cuda_libraries(Arena *arena, const char *folder)
{
    DIR *listing = has_file(arena, folder, "cublas_api.h") ? opendir(folder) : NULL;
    if (!listing)
        return false;
    bool has_others = false;
    for (const struct dirent *entry; (entry = readdir(listing));)
        has_others |= !word_is_among(
            entry->d_name,
            ".* __* cublas* cufft* curand* cusolver* cusparse* cudnn* cutensor* nv* npp*");
    closedir(listing);
    return !has_others || has_file(arena, folder, "../conda-meta") ||
           has_file(arena, folder, "../../../conda-meta");
}

// Adds an -I folder. One with the toolkit's headers counts as -isystem, so that they are not
// checked.
static void add_folder(Arena *arena, CompileFlags *flags, const char *folder)
{
    bool is_library = has_file(arena, folder, "cuda_runtime_api.h") ||
                      has_file(arena, folder, "thrust/device_vector.h") ||
                      holds_only_cuda_libraries(arena, folder);
    StringList *list = is_library ? &flags->system_folders : &flags->folders;
    list_push(arena, list, folder);
}

static void set_language(Command *command, const char *name)
{
    command->has_language = true;
    if (word_is_among(name, "c c-header"))
        command->language = LANGUAGE_C;
    else if (string_starts_with(name, "c++"))
        command->language = LANGUAGE_CXX;
    else if (word_is_among(name, "cu cuda hip"))
        command->language = LANGUAGE_CUDA;
    else
        command->has_language = false;
}

static void take_item(Reader *reader, const ValueFlag *flag, const char *value)
{
    Arena *arena = reader->arena;
    CompileFlags *flags = &reader->command.flags;
    const char *path = path_join(arena, reader->folder, value);
    if (!*value)
        return;
    switch (flag->treatment) {
    case TAKE_DEFINITION:
    case TAKE_UNDEFINITION:
        list_push(
            arena, &flags->macros,
            string_format(arena, flag->treatment == TAKE_DEFINITION ? "-D%s" : "-U%s", value));
        break;
    case TAKE_QUOTE_FOLDER:
        list_push(arena, &flags->quote_folders, path);
        break;
    case TAKE_FOLDER:
        add_folder(arena, flags, path);
        break;
    case TAKE_SYSTEM_FOLDER:
        list_push(arena, &flags->system_folders, path);
        break;
    case TAKE_TOOLKIT:
        flags->toolkit = flags->toolkit ? flags->toolkit : path;
        break;
    case TAKE_FILE:
        list_push(arena, &flags->forced_includes, path_exists(path) ? path : value);
        break;
    case TAKE_STANDARD:
        flags->standard = value;
        break;
    case TAKE_LANGUAGE:
        set_language(&reader->command, value);
        break;
    case TAKE_DEFAULT_STREAM:
        reader->command.has_per_thread_stream = string_equal(value, "per-thread");
        break;
    case TAKE_RELOCATABLE:
        if (string_equal(value, "true"))
            list_push(arena, &flags->compiler_macros, "-D__CUDACC_RDC__");
        break;
    case TAKE_OPTIONS_FILE:
        read_options_file(reader, value);
        break;
    case TAKE_LIST:
        read_nested(reader, value);
        break;
    case TAKE_NOTHING:
        break;
    }
}

static void take_value(Reader *reader, const ValueFlag *flag, const char *value)
{
    if (!reader->is_nvcc && flag->treatment != TAKE_LIST) {
        take_item(reader, flag, value);
        return;
    }
    StringList items = split_at_commas(reader->arena, value);
    if (flag->treatment == TAKE_LIST) { // a flag and its value may be two items
        take_item(reader, flag, strings_join(reader->arena, items, " "));
        return;
    }
    list_each (const char *const, item, &items)
        take_item(reader, flag, *item);
}

static void take_switch(Reader *reader, const char *word)
{
    Command *command = &reader->command;
    CompileFlags *flags = &command->flags;
    memory_flags_add(&flags->memory, word);
    for (size_t i = 0; i < LENGTH(nvcc_switches); i++)
        if (word_is_among(word, nvcc_switches[i].switches))
            list_push(reader->arena, &flags->compiler_macros, nvcc_switches[i].macro);
    flags->has_wide_reals |= word_is_among(word, "-r8 -Mr8 -fdefault-real-8");
    flags->has_wide_integers |= word_is_among(word, "-i8 -fdefault-integer-8");
    flags->is_cuda_fortran |= word_is_among(word, "-cuda -Mcuda*");
    bool is_fixed_form = word_is_among(word, "-ffixed-form -Mfixed -fixed");
    if (is_fixed_form || word_is_among(word, "-ffree-form -Mfree -Mfreeform -free")) {
        flags->is_fixed_form = is_fixed_form;
        flags->is_free_form = !is_fixed_form;
    } else if (word_is_among(word, "-fopenmp -fopenmp=* -mp -mp=* -qopenmp -qopenmp=*"))
        list_push(reader->arena, &flags->macros, "-D" OPENMP_MACRO);
    else if (word_is_among(word, "-fopenacc -fopenacc=* -acc -acc=*"))
        list_push(reader->arena, &flags->macros, "-D" OPENACC_MACRO);
    else if (string_equal(word, "-cuda") && command->reads_c_as_cxx)
        set_language(command, "cuda");
    else if (string_equal(word, "--driver-mode=g++"))
        command->reads_c_as_cxx = true;
    else if (string_starts_with(word, "--c++"))
        flags->standard = word + 2;
}

// Reads one flag. Returns how many words it took: 2 if `next` is its value.
static size_t read_flag(Reader *reader, const char *word, const char *next)
{
    for (const ValueFlag *flag = value_flags; flag < value_flags + LENGTH(value_flags); flag++) {
        if (!string_starts_with(word, flag->name))
            continue;
        const char *rest = word + strlen(flag->name);
        if (*rest == '\0') {
            take_value(reader, flag, next);
            return 2;
        }
        if (*rest == '=' || flag->may_join) {
            take_value(reader, flag, rest + (*rest == '='));
            return 1;
        }
    }
    if (word_is_among(word, dropped_pairs))
        return 2;
    take_switch(reader, word);
    return 1;
}

static void read_words(Reader *reader, StringList words)
{
    for (size_t i = 0; i < words.count && !reader->command.error;) {
        const char *word = words.items[i];
        if (word[0] == '-') {
            i += read_flag(reader, word, i + 1 < words.count ? words.items[i + 1] : "");
            continue;
        }
        if (word[0] == '@')
            read_options_file(reader, word + 1);
        else
            list_push(reader->arena, &reader->command.operands, word);
        i++;
    }
}

// Reads the flags in an environment variable such as NVCC_APPEND_FLAGS, if the compiler is nvcc.
static void read_variable(Reader *reader, const char *name)
{
    if (reader->is_nvcc && getenv(name))
        read_nested(reader, getenv(name));
}

static void read_compiler(Reader *reader, const char *path)
{
    Arena *arena = reader->arena;
    const char *name = path_name(path);
    reader->command.has_compiler = true;
    reader->command.reads_c_as_cxx = strstr(name, "++") || string_equal(name, "mpicxx");
    reader->is_nvcc = string_starts_with(name, "nvcc");
    if (reader->is_nvcc || word_is_among(name, "nvc nvc++ nvfortran"))
        list_push(arena, &reader->command.flags.compiler_macros,
                  reader->is_nvcc ? "-D__NVCC__" : "-D__NVCOMPILER");
    if (reader->is_nvcc && path[0] == '/') {
        const char *toolkit = path_folder(arena, path_folder(arena, path));
        if (has_file(arena, toolkit, "include/cuda_runtime.h"))
            reader->command.flags.toolkit = toolkit;
    }
}

static bool is_launcher(const char *path)
{
    const char *name = path_name(path);
    return string_ends_with(name, "ccache") || word_is_among(name, "distcc icecc");
}

size_t command_compiler_length(StringList words)
{
    size_t length = 0;
    while (length < words.count && !strchr("-@", words.items[length][0]))
        if (!is_launcher(words.items[length++]))
            break;
    return length;
}

Command command_read(Arena *arena, StringList words, const char *folder)
{
    Reader reader = {.arena = arena, .folder = folder};
    size_t compiler = command_compiler_length(words);
    if (compiler) {
        read_compiler(&reader, words.items[compiler - 1]);
        words = (StringList){words.items + compiler, words.count - compiler, 0};
    }
    read_variable(&reader, "NVCC_PREPEND_FLAGS");
    read_words(&reader, words);
    read_variable(&reader, "NVCC_APPEND_FLAGS");
    return reader.command;
}

void command_add_flags(Arena *arena, Command *command, StringList words)
{
    Reader reader = {arena, .command = *command};
    read_words(&reader, words);
    command->has_per_thread_stream = reader.command.has_per_thread_stream;
    command->flags = reader.command.flags;
}

static StringList folders_in(Arena *arena, const char *variable)
{
    StringList folders = {0};
    const char *value = getenv(variable);
    char *rest = value && *value ? string_copy(arena, value) : NULL;
    for (const char *folder; (folder = strsep(&rest, ":"));)
        list_push(arena, &folders, *folder ? folder : ".");
    return folders;
}

CompileFlags command_flags(Arena *arena, const Command *command, Language language)
{
    Reader reader = {arena, .command = *command};
    CompileFlags *own = &reader.command.flags;
    StringList *lists[] = {&own->quote_folders, &own->folders, &own->system_folders,
                           &own->forced_includes};
    for (size_t i = 0; i < LENGTH(lists); i++) {
        StringList shared = *lists[i];
        *lists[i] = (StringList){0};
        strings_append(arena, lists[i], shared);
    }
    own->macros = own->compiler_macros = (StringList){0};
    // A CUDA source without a command is taken to be nvcc's.
    reader.is_nvcc = language == LANGUAGE_CUDA && !command->has_compiler;
    if (reader.is_nvcc)
        list_push(arena, &own->compiler_macros, "-D__NVCC__");
    list_each (const char *const, macro, &command->flags.compiler_macros)
        if (language == LANGUAGE_CUDA || !string_starts_with(*macro, "-D__CUDACC_"))
            list_push(arena, &own->compiler_macros, *macro);
    read_variable(&reader, "NVCC_PREPEND_FLAGS");
    strings_append(arena, &own->macros, command->flags.macros);
    reader.command.has_per_thread_stream |= command->has_per_thread_stream;
    read_variable(&reader, "NVCC_APPEND_FLAGS");
    if (reader.command.has_per_thread_stream)
        list_push(arena, &own->macros, "-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");

    CompileFlags flags = *own;
    StringList common = folders_in(arena, "CPATH");
    list_each (const char *const, folder, &common)
        add_folder(arena, &flags, *folder);
    if (language == LANGUAGE_C)
        strings_append(arena, &flags.system_folders, folders_in(arena, "C_INCLUDE_PATH"));
    // With no compile command, a `.c` file may turn out to be C++, so it gets C++'s folders too.
    if (language != LANGUAGE_FORTRAN && (language != LANGUAGE_C || !command->has_compiler))
        strings_append(arena, &flags.system_folders, folders_in(arena, "CPLUS_INCLUDE_PATH"));
    if (flags.standard && (strstr(flags.standard, "++") != NULL) == (language == LANGUAGE_C))
        flags.standard = NULL;
    return flags;
}
