/* A YAML document as a tree, read with libyaml within limits on size, depth and the growth through aliases. */
#pragma once

#include "import/reader.h"

typedef struct RafterYaml RafterYaml;
typedef struct RafterYamlNode RafterYamlNode;

/* The first document of the reader's text; NULL after a fault. It owns its nodes and their texts. */
RafterYaml *rafter_yaml_read(RafterReader *reader);
void rafter_yaml_free(RafterYaml *yaml);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RafterYaml, rafter_yaml_free)

const RafterYamlNode *rafter_yaml_root(const RafterYaml *yaml);

/* The functions below take NULL, and a node of another kind, for an empty node. */

/* A mapping's value, in constant time. `key` is in lower case, and the file's may be in any. */
const RafterYamlNode *rafter_yaml_get(const RafterYamlNode *mapping, const char *key);

/* The items of a sequence, or the values of a mapping, which have keys. NULL and empty beyond the end. */
guint rafter_yaml_length(const RafterYamlNode *node);
const RafterYamlNode *rafter_yaml_item(const RafterYamlNode *node, guint index);
RafterSlice rafter_yaml_key(const RafterYamlNode *mapping, guint index);

/* A scalar's first 200 characters, ended by a 0. Empty for null. */
RafterSlice rafter_yaml_text(const RafterYamlNode *scalar);

/* The start of the node's line in the reader's text, for a fault. It takes linear time. */
const char *rafter_yaml_place(const RafterReader *reader, const RafterYamlNode *node);
