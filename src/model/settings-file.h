/* The JSON form of settings, which data/rafter-settings.schema.json and docs/settings.md describe. */
#pragma once

#include "model/json-reader.h"
#include "model/json-writer.h"
#include "model/settings.h"

#define RAFTER_SETTINGS_FORMAT "rafter-settings"
#define RAFTER_SETTINGS_VERSION 1

/* Reads a settings file, or the settings that a .rafter file was saved with. Errors name the file, the place and the
 * remedy. */
RafterSettings *rafter_settings_load(const char *path, GError **error);

/* Replaces the file atomically. */
gboolean rafter_settings_save(const RafterSettings *settings, const char *path, GError **error);

/* The same two, in memory. `text` is UTF-8 with a 0 at text[length], and errors call it `name`. Equal settings give
 * equal bytes. */
RafterSettings *rafter_settings_parse(const char *text, gsize length, const char *name, GError **error);
GBytes *rafter_settings_serialize(const RafterSettings *settings);

typedef struct {
    RafterJsonReader *json;
    gboolean strict; /* An unknown member is a fault: in a file that people write, it is a slip of the pen. */
    gboolean met_unknown_word;
} RafterSettingsReading;

/* Settings as a value in another document. The result is never NULL, but is of no use if the reader has a fault. */
RafterSettings *rafter_settings_read_json(RafterSettingsReading *reading);
void rafter_settings_write_json(const RafterSettings *settings, RafterJsonWriter *writer, const char *name);

/* The words of the enumerations, each list ended by NULL. */
extern const char *const rafter_grouping_words[], *const rafter_counting_words[], *const rafter_weighing_words[];
extern const char *const rafter_colouring_words[], *const rafter_palette_words[], *const rafter_weight_words[];
extern const char *const rafter_filter_words[];
