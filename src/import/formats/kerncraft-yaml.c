#include "import/formats/kerncraft-yaml.h"

#include <glib/gi18n-lib.h>
#include <yaml.h>

/* Real files have 8 levels and, for 32 cores, 250 kB and 25,000 nodes. libyaml's time grows with the square of the
 * depth, so reading stops at the first event that is too deep. */
#define MOST_BYTES (16 * 1024 * 1024)
#define MOST_DEPTH 32
#define MOST_NODES 1000000
#define LONGEST_TEXT 200

struct RafterYamlNode {
    const char *text;    /* Of a scalar. */
    GPtrArray *children; /* Of a sequence; a mapping's keys and values in turn. */
    GHashTable *values;  /* Of a mapping, by key in lower case. */
    gsize line;          /* From 0. */
    gsize weight;        /* Its nodes, with aliases written out. */
    const char *anchor;
};

struct RafterYaml {
    GPtrArray *nodes;
    GStringChunk *texts;
    RafterYamlNode *root;
};

typedef struct {
    RafterReader *reader;
    RafterYaml *yaml;
    GHashTable *anchors;
    RafterYamlNode *open[MOST_DEPTH];
    guint depth;
    gsize weight;
} Builder;

static void free_node(gpointer data)
{
    RafterYamlNode *node = data;

    g_clear_pointer(&node->children, g_ptr_array_unref);
    g_clear_pointer(&node->values, g_hash_table_unref);
    g_free(node);
}

void rafter_yaml_free(RafterYaml *yaml)
{
    g_ptr_array_unref(yaml->nodes);
    g_string_chunk_free(yaml->texts);
    g_free(yaml);
}

static const char *find_line(const RafterReader *reader, gsize number)
{
    RafterSlice rest = reader->text, line = reader->text;

    for (gsize i = 0; i <= number && rafter_slice_next_line(&rest, &line); i++)
        continue;
    return line.data;
}

static RafterYamlNode *add_node(Builder *builder, const yaml_event_t *event, const yaml_char_t *anchor)
{
    RafterYamlNode *node = g_new0(RafterYamlNode, 1);

    node->line = event->start_mark.line;
    node->weight = 1;
    if (anchor != NULL)
        node->anchor = g_string_chunk_insert(builder->yaml->texts, (const char *)anchor);
    builder->weight++;
    g_ptr_array_add(builder->yaml->nodes, node);
    return node;
}

/* An anchor counts only once its node is whole, so that no node can hold itself. */
static void attach(Builder *builder, RafterYamlNode *node)
{
    if (node->anchor != NULL)
        g_hash_table_insert(builder->anchors, g_strdup(node->anchor), node);
    node->anchor = NULL;
    if (builder->depth == 0) {
        builder->yaml->root = node;
        return;
    }

    RafterYamlNode *parent = builder->open[builder->depth - 1];
    if (parent->values != NULL && parent->children->len % 2 == 1) {
        const RafterYamlNode *key = g_ptr_array_index(parent->children, parent->children->len - 1);

        if (key->text != NULL)
            g_hash_table_insert(parent->values, g_ascii_strdown(key->text, -1), node);
    }
    g_ptr_array_add(parent->children, node);
    parent->weight += node->weight;
}

static void add_scalar(Builder *builder, const yaml_event_t *event)
{
    RafterYamlNode *node = add_node(builder, event, event->data.scalar.anchor);
    const char *text = (const char *)event->data.scalar.value;

    /* An escape can make a text that is not UTF-8. */
    if (!g_utf8_validate(text, -1, NULL) || (event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
                                             (strcmp(text, "~") == 0 || g_ascii_strcasecmp(text, "null") == 0)))
        text = "";
    node->text = g_string_chunk_insert_len(
        builder->yaml->texts, text, g_utf8_offset_to_pointer(text, MIN(g_utf8_strlen(text, -1), LONGEST_TEXT)) - text);
    attach(builder, node);
}

static void open_node(Builder *builder, const yaml_event_t *event, const yaml_char_t *anchor)
{
    if (builder->depth == MOST_DEPTH) {
        rafter_reader_fail(builder->reader, find_line(builder->reader, event->start_mark.line),
                           _("It is nested more than %d levels deep, which no machine file is."), MOST_DEPTH);
        return;
    }

    RafterYamlNode *node = add_node(builder, event, anchor);
    node->children = g_ptr_array_new();
    if (event->type == YAML_MAPPING_START_EVENT)
        node->values = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    builder->open[builder->depth++] = node;
}

static void add_alias(Builder *builder, const yaml_event_t *event)
{
    const char *anchor = (const char *)event->data.alias.anchor;
    RafterYamlNode *node = g_hash_table_lookup(builder->anchors, anchor);

    if (node == NULL) {
        rafter_reader_fail(builder->reader, find_line(builder->reader, event->start_mark.line),
                           _("No anchor “%s” stands before this alias. Write the value out."),
                           rafter_reader_quote(builder->reader, rafter_slice_of(anchor)));
        return;
    }
    builder->weight += node->weight;
    attach(builder, node);
}

static void take_event(Builder *builder, const yaml_event_t *event)
{
    if (event->type == YAML_SCALAR_EVENT)
        add_scalar(builder, event);
    else if (event->type == YAML_ALIAS_EVENT)
        add_alias(builder, event);
    else if (event->type == YAML_SEQUENCE_START_EVENT)
        open_node(builder, event, event->data.sequence_start.anchor);
    else if (event->type == YAML_MAPPING_START_EVENT)
        open_node(builder, event, event->data.mapping_start.anchor);
    else if ((event->type == YAML_SEQUENCE_END_EVENT || event->type == YAML_MAPPING_END_EVENT) && builder->depth > 0)
        attach(builder, builder->open[--builder->depth]);

    if (builder->weight > MOST_NODES) {
        rafter_reader_fail(builder->reader, find_line(builder->reader, event->start_mark.line),
                           _("With its aliases written out it has more than %d values, which no machine file has."),
                           MOST_NODES);
    }
}

static void parse(Builder *builder)
{
    RafterReader *reader = builder->reader;
    yaml_parser_t parser;
    gboolean ended = FALSE;

    if (!yaml_parser_initialize(&parser))
        g_error("Out of memory");
    yaml_parser_set_input_string(&parser, (const unsigned char *)reader->text.data, reader->text.length);
    while (!ended && !rafter_reader_failed(reader)) {
        yaml_event_t event;

        if (!yaml_parser_parse(&parser, &event)) {
            rafter_reader_fail(reader, find_line(reader, parser.problem_mark.line),
                               _("This is not valid YAML: %s. Correct it, or copy the whole file again."),
                               parser.problem != NULL ? parser.problem : "?");
            break;
        }
        take_event(builder, &event);
        ended = event.type == YAML_DOCUMENT_END_EVENT || event.type == YAML_STREAM_END_EVENT;
        yaml_event_delete(&event);
    }
    yaml_parser_delete(&parser);
}

RafterYaml *rafter_yaml_read(RafterReader *reader)
{
    g_autoptr(RafterYaml) yaml = g_new0(RafterYaml, 1);
    g_autoptr(GHashTable) anchors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Builder builder = {.reader = reader, .yaml = yaml, .anchors = anchors};
    const char *directive = rafter_slice_find(reader->text, "%TAG "); /* libyaml compares each with all the others. */

    yaml->nodes = g_ptr_array_new_with_free_func(free_node);
    yaml->texts = g_string_chunk_new(4096);
    if (reader->text.length > (gsize)MOST_BYTES)
        rafter_reader_fail(reader, NULL, _("It is larger than %d MiB, which no machine file is."), MOST_BYTES >> 20);
    else if (directive != NULL || rafter_slice_find(reader->text, "%TAG\t") != NULL)
        rafter_reader_fail(reader, directive, _("A machine file needs no TAG directive. Remove it."));
    else
        parse(&builder);
    return rafter_reader_failed(reader) ? NULL : g_steal_pointer(&yaml);
}

const RafterYamlNode *rafter_yaml_root(const RafterYaml *yaml)
{
    return yaml->root;
}

const RafterYamlNode *rafter_yaml_get(const RafterYamlNode *mapping, const char *key)
{
    return mapping != NULL && mapping->values != NULL ? g_hash_table_lookup(mapping->values, key) : NULL;
}

guint rafter_yaml_length(const RafterYamlNode *node)
{
    if (node == NULL || node->children == NULL)
        return 0;
    return node->values != NULL ? node->children->len / 2 : node->children->len;
}

const RafterYamlNode *rafter_yaml_item(const RafterYamlNode *node, guint index)
{
    if (index >= rafter_yaml_length(node))
        return NULL;
    return g_ptr_array_index(node->children, node->values != NULL ? 2 * index + 1 : index);
}

RafterSlice rafter_yaml_key(const RafterYamlNode *mapping, guint index)
{
    if (index >= rafter_yaml_length(mapping) || mapping->values == NULL)
        return rafter_slice_of("");
    return rafter_yaml_text(g_ptr_array_index(mapping->children, (gsize)2 * index));
}

RafterSlice rafter_yaml_text(const RafterYamlNode *scalar)
{
    return rafter_slice_of(scalar != NULL && scalar->text != NULL ? scalar->text : "");
}

const char *rafter_yaml_place(const RafterReader *reader, const RafterYamlNode *node)
{
    return node != NULL ? find_line(reader, node->line) : NULL;
}
