/* A column of titles, sentences and facts, of which the details are made. Text is plain, and is made printable here. */
#pragma once

#include "model/figure.h"

#include <gtk/gtk.h>

typedef struct {
    GtkBox *box;
    const char *heading; /* Waits for the first line under it, so that an empty section leaves no trace. */
    GtkGrid *grid;       /* Of the facts being added, or NULL. */
    int n_facts;
} RafterSheet;

/* Starts a section. The heading must live until the next. */
void rafter_sheet_begin(RafterSheet *sheet, const char *heading);

void rafter_sheet_add_widget(RafterSheet *sheet, GtkWidget *widget);

/* Nothing for NULL. `style` is a class of the style sheet, or NULL. */
void rafter_sheet_add_text(RafterSheet *sheet, const char *text, const char *style);

/* RafterWarning, or NULL. */
void rafter_sheet_add_warnings(RafterSheet *sheet, const GPtrArray *warnings);

/* Takes the value, and adds nothing if that is NULL. The remark may be NULL. */
void rafter_sheet_take_fact(RafterSheet *sheet, const char *name, char *value, const char *remark);

/* With its spread and its origin; nothing if it is unknown. Without a unit, it is a bare number. */
void rafter_sheet_add_figure(RafterSheet *sheet, const char *name, RafterFigure figure, const char *unit);
