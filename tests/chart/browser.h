/* Headless Chromium with one local file, driven over a pipe by the DevTools protocol. Its input events are real. */
#pragma once

#include "support/support.h"

typedef struct Browser Browser;

/* NULL if Chromium is not installed. It can look up no host. */
Browser *browser_new(void);
void browser_free(Browser *browser);

/* Waits until the page has loaded. */
void browser_open(Browser *browser, const char *path);

/* The value of a JavaScript expression, as a string that holds until the next call. */
const char *browser_ask(Browser *browser, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* `element` is an expression for one; the pointer goes to its middle. */
void browser_point(Browser *browser, const char *element);
void browser_click(Browser *browser, const char *element);

void browser_press(Browser *browser, const char *key, int code);
void browser_type(Browser *browser, const char *text);

/* Since the page was opened: its errors and breaches of its policy, and the number of its requests, itself included. */
const char *browser_get_complaints(Browser *browser);
guint browser_count_requests(Browser *browser);
