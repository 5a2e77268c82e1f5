/* Reads JSON value by value. json-glib builds a tree many times the size of its text, recurses without a
 * limit, and cannot say where a wrong value stands; large profiles need better on all three counts.
 *
 * The first fault is kept, and after it every function does nothing and returns zero, so callers check once. */
#pragma once

#include <glib.h>

typedef struct RafterJsonReader RafterJsonReader;

/* `text` is borrowed, and text[length] must be 0. */
RafterJsonReader *rafter_json_reader_new(const char *text, gsize length);

/* The same, but JavaScript's literals pass too: bare and numeric names, single quotes and its escapes, trailing commas,
 * comments, NaN, Infinity, undefined, !0 and !1, .5. Nothing is evaluated. */
RafterJsonReader *rafter_json_reader_new_lenient(const char *text, gsize length);

void rafter_json_reader_free(RafterJsonReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RafterJsonReader, rafter_json_reader_free)

/* "line 3, column 14 (loops[0].flops): expected a number", translated; NULL if all is well. */
const char *rafter_json_reader_get_fault(const RafterJsonReader *reader);

/* The fault without its place: "expected a number". */
const char *rafter_json_reader_get_problem(const RafterJsonReader *reader);

/* How far the text has been read; after a fault, where that is. */
const char *rafter_json_reader_get_place(const RafterJsonReader *reader);

/* Notes a fault in the value that was read last. */
void rafter_json_reader_fail(RafterJsonReader *reader, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The first character of the next value. */
char rafter_json_peek(RafterJsonReader *reader);

/* Enter, then call next_member until it leaves the object and returns NULL. Read or skip each member's value. The name
 * holds until the next call on the reader. */
void rafter_json_enter_object(RafterJsonReader *reader);
const char *rafter_json_next_member(RafterJsonReader *reader);

void rafter_json_enter_array(RafterJsonReader *reader);
gboolean rafter_json_next_element(RafterJsonReader *reader);

/* Valid UTF-8, never NULL; it holds until the next call on the reader. */
const char *rafter_json_read_string(RafterJsonReader *reader);

/* Infinite if it is beyond the range of a double. */
double rafter_json_read_number(RafterJsonReader *reader);

gboolean rafter_json_read_boolean(RafterJsonReader *reader);
void rafter_json_skip(RafterJsonReader *reader);

/* Checks that only white space is left. */
void rafter_json_finish(RafterJsonReader *reader);
