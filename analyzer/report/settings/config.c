#include "analyzer/report/settings/config.h"

#include "analyzer/report/settings/yaml_tree.h"
#include "common/nearest.h"
#include "common/path.h"
#include "common/source/command.h"
#include "common/text.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

// Reading goes on after an error, of which only the first is kept.
typedef struct {
    Arena *arena;
    Config *config;
    const char *error;
} ConfigReader;

// A value, with the key that errors name. The node of an absent or empty value is NULL.
typedef struct {
    const char *key;
    const YamlNode *node;
} ConfigEntry;

enum { LARGEST_ARGUMENT = 255, LARGEST_ELEMENT = 1 << 20 };

static void set_error(ConfigReader *reader, const YamlNode *at, const char *message)
{
    if (!reader->error)
        reader->error = string_format(reader->arena, "%s:%zu:%zu: %s", reader->config->path,
                                      at->line, at->column, message);
}

#define fail(reader, at, ...) set_error(reader, at, string_format((reader)->arena, __VA_ARGS__))

// The nearest of the names or, with none near, all of them.
static const char *suggestion(Arena *arena, const char *name, StringList names)
{
    if (nearest_name(name, names))
        return did_you_mean(arena, name, names);
    const char *last = names.items[--names.count];
    return string_format(arena, "; expected `%s` or `%s`", strings_join(arena, names, "`, `"),
                         last);
}

static const char *read_string(ConfigReader *reader, ConfigEntry entry)
{
    if (entry.node->kind == NODE_SCALAR && *entry.node->text)
        return entry.node->text;
    fail(reader, entry.node, "`%s` needs a single value here", entry.key);
    return "";
}

// The value's position among the `choices`, which spaces separate; 0 if it is absent.
static size_t read_choice(ConfigReader *reader, ConfigEntry entry, const char *choices)
{
    if (!entry.node)
        return 0;
    StringList names = string_split(reader->arena, choices, " ");
    const char *text = read_string(reader, entry);
    for (size_t i = 0; i < names.count; i++)
        if (strcasecmp(text, names.items[i]) == 0)
            return i;
    fail(reader, entry.node, "`%s` cannot be `%s`%s", entry.key, text,
         suggestion(reader->arena, text, names));
    return 0;
}

// 0 if it is absent.
static int read_number(ConfigReader *reader, ConfigEntry entry, int largest)
{
    if (!entry.node)
        return 0;
    char *end;
    long number = strtol(read_string(reader, entry), &end, 10);
    if (!*end && number >= 1 && number <= largest)
        return (int)number;
    fail(reader, entry.node, "`%s` must be a whole number from 1 to %d", entry.key, largest);
    return 0;
}

// Accepts a single item in place of a list.
static YamlNode as_list(ConfigEntry entry)
{
    if (entry.node && entry.node->kind == NODE_LIST)
        return *entry.node;
    return (YamlNode){NODE_LIST, .items = {(YamlNode *)entry.node, entry.node != NULL, 0}};
}

// Refuses anything but a map with some of the `keys`, which spaces separate, each at most once.
static void check_keys(ConfigReader *reader, const YamlNode *map, const char *keys)
{
    StringList known = string_split(reader->arena, keys, " "), seen = {0};
    if (map->kind != NODE_MAP)
        fail(reader, map, "expected lines of the form `key: value`");
    for (size_t i = 0; i + 1 < map->items.count && !reader->error; i += 2) {
        const YamlNode *key = &map->items.items[i];
        const char *name = key->text ? key->text : "";
        if (!strings_contain(&known, name))
            fail(reader, key, "unknown key `%s`%s", name, suggestion(reader->arena, name, known));
        else if (!strings_add_once(reader->arena, &seen, name))
            fail(reader, key, "`%s` is given twice", name);
    }
}

static ConfigEntry entry_in(const YamlNode *map, const char *key)
{
    for (size_t i = 1; map->kind == NODE_MAP && i < map->items.count; i += 2)
        if (string_equal(map->items.items[i - 1].text, key) &&
            map->items.items[i].kind != NODE_EMPTY)
            return (ConfigEntry){key, &map->items.items[i]};
    return (ConfigEntry){key, NULL};
}

static void read_rules(ConfigReader *reader, ConfigEntry entry, RuleSet *set)
{
    YamlNode list = as_list(entry);
    list_each (const YamlNode, item, &list.items) {
        const char *complaint = item->kind == NODE_SCALAR
                                    ? rule_set_change(reader->arena, set, item->text, false)
                                    : "expected a rule's name, or a glob";
        if (complaint)
            fail(reader, item, "%s", complaint);
    }
}

static void read_excludes(ConfigReader *reader, ConfigEntry entry)
{
    YamlNode list = as_list(entry);
    list_each (const YamlNode, item, &list.items) {
        const char *pattern = read_string(reader, (ConfigEntry){entry.key, item});
        if (*pattern == '!')
            fail(reader, item, "a pattern cannot take back an exclusion with `!`");
        list_push(reader->arena, &reader->config->excludes, pattern);
    }
}

static void read_flags(ConfigReader *reader, ConfigEntry entry)
{
    static const char *const takes_path[] = {"-isystem", "-iquote", "-idirafter", "-include", "-I"};
    Arena *arena = reader->arena;
    StringList words = {0}, *flags = &reader->config->flags;
    YamlNode list = as_list(entry);
    list_each (const YamlNode, item, &list.items)
        if (!words_split(arena, read_string(reader, (ConfigEntry){entry.key, item}), false, &words))
            fail(reader, item, "a quote is not closed");
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        size_t kind = 0;
        while (kind < LENGTH(takes_path) && !string_starts_with(word, takes_path[kind]))
            kind++;
        if (kind == LENGTH(takes_path)) {
            bool is_value = i > 0 && word_is_among(words.items[i - 1], "-D -U");
            if (*word != '-' && !is_value)
                fail(reader, entry.node,
                     "`%s` is not a flag; a value with spaces needs quotes of its own", word);
            list_push(arena, flags, word);
            continue;
        }
        const char *path = word + strlen(takes_path[kind]);
        if (!*path && i + 1 == words.count)
            fail(reader, entry.node, "`%s` needs a path after it", word);
        else if (!*path)
            path = words.items[++i];
        list_push(arena, flags, takes_path[kind]);
        list_push(arena, flags,
                  path_absolute(arena, reader->config->folder, path + (*path == '=')));
    }
}

static DeclaredAllocator read_allocator(ConfigReader *reader, const YamlNode *map)
{
    static const Space spaces[] = {SPACE_DEVICE, SPACE_HOST, SPACE_PINNED, SPACE_MANAGED};
    check_keys(reader, map, "function space size-argument element-bytes pointer-argument");
    ConfigEntry function = entry_in(map, "function"), space = entry_in(map, "space");
    ConfigEntry element = entry_in(map, "element-bytes"),
                pointer = entry_in(map, "pointer-argument");
    if (!function.node || !space.node) {
        fail(reader, map, "this needs both `function` and `space`");
        return (DeclaredAllocator){0};
    }
    DeclaredAllocator allocator = {.function = read_string(reader, function)};
    if (strchr(allocator.function, '(') && !strstr(allocator.function, "operator"))
        fail(reader, function.node, "give the function's name without parentheses");
    allocator.space = spaces[read_choice(reader, space, "device host pinned managed")];
    allocator.size_argument = read_number(reader, entry_in(map, "size-argument"), LARGEST_ARGUMENT);
    allocator.element_bytes = element.node ? read_number(reader, element, LARGEST_ELEMENT) : 1;
    allocator.pointer_argument = read_number(reader, pointer, LARGEST_ARGUMENT);
    if (element.node && !allocator.size_argument)
        fail(reader, element.node, "`element-bytes` needs a `size-argument` to multiply");
    if (pointer.node && allocator.pointer_argument == allocator.size_argument)
        fail(reader, pointer.node, "one argument cannot be both the pointer and the size");
    return allocator;
}

static void read_allocators(ConfigReader *reader, ConfigEntry entry, bool are_accessors)
{
    YamlNode list = as_list(entry);
    list_each (const YamlNode, item, &list.items) {
        DeclaredAllocator allocator = read_allocator(reader, item);
        allocator.is_accessor = are_accessors;
        list_push(reader->arena, &reader->config->allocators, allocator);
    }
}

// The version is checked first: a later version may have keys that would be errors here.
static void read_version(ConfigReader *reader, const YamlNode *root)
{
    for (size_t i = 0; root->kind == NODE_MAP && i + 1 < root->items.count; i += 2) {
        const YamlNode *key = &root->items.items[i];
        if (!string_equal(key->text, "version"))
            continue;
        int version = read_number(reader, (ConfigEntry){key->text, key + 1}, INT16_MAX);
        if (version != CONFIG_VERSION)
            fail(reader, key + 1, "version %d needs a newer cublas-tidy; this one reads version %d",
                 version, CONFIG_VERSION);
    }
}

static void read_root(ConfigReader *reader, const YamlNode *root)
{
    Config *config = reader->config;
    read_version(reader, root);
    check_keys(reader, root,
               "version checks warnings-as-errors fail-on exclude baseline unified-memory flags "
               "allocators accessors");
    read_rules(reader, entry_in(root, "checks"), &config->enabled);
    read_rules(reader, entry_in(root, "warnings-as-errors"), &config->as_errors);
    config->fail_on = FAIL_ON_WARNING + read_choice(reader, entry_in(root, "fail-on"),
                                                    "warning error never unproved");
    read_excludes(reader, entry_in(root, "exclude"));
    ConfigEntry baseline = entry_in(root, "baseline");
    if (baseline.node)
        config->baseline =
            path_absolute(reader->arena, config->folder, read_string(reader, baseline));
    config->unified_memory =
        read_choice(reader, entry_in(root, "unified-memory"), "false true no yes off on") % 2;
    read_flags(reader, entry_in(root, "flags"));
    read_allocators(reader, entry_in(root, "allocators"), false);
    read_allocators(reader, entry_in(root, "accessors"), true);
}

Config config_default(void)
{
    return (Config){.enabled = rules_on_by_default(), .fail_on = FAIL_ON_WARNING};
}

const char *config_parse(Arena *arena, Config *config, const char *bytes, size_t size)
{
    ConfigReader reader = {arena, config, NULL};
    YamlTree tree = yaml_tree_read(arena, bytes, size);
    if (tree.error)
        fail(&reader, &tree.root, "%s", tree.error);
    else if (tree.root.kind != NODE_EMPTY)
        read_root(&reader, &tree.root);
    return reader.error;
}
