/* The reports of Intel Advisor that are not read. They are recognised so that the answer can name one that is. */
#include "import/formats/advisor.h"

#include <glib/gi18n-lib.h>

static gboolean is_packed_page(RafterSlice text)
{
    return rafter_slice_find(text, "<title>Intel Advisor Report") != NULL ||
           rafter_slice_find(text, "<title>Intel® Advisor Report") != NULL;
}

static gboolean is_roofs_text(RafterSlice text)
{
    return rafter_slice_find(text, "Bandwidth (single-threaded) ") != NULL &&
           rafter_slice_find(text, "Add Peak") != NULL && rafter_slice_find(text, "compute\n") != NULL;
}

gboolean rafter_advisor_is_unreadable(RafterSlice text)
{
    return is_packed_page(text) || is_roofs_text(text) || rafter_slice_find(text, "Survey Data version") != NULL ||
           rafter_slice_find(text, "<Survey_Data") != NULL ||
           rafter_slice_find(text, " Function_Call_Sites_and_Loops=") != NULL;
}

void rafter_advisor_refuse(RafterReader *reader)
{
    if (is_packed_page(reader->text))
        rafter_reader_fail(reader, NULL,
                           _("This is Intel Advisor's full report, whose data is packed. To export the roofline alone, "
                             "run: %s"),
                           RAFTER_ADVISOR_PAGE);
    else
        rafter_reader_fail(
            reader, NULL,
            _("This report of Intel Advisor is text or XML, or is cut short. To write it as CSV, run: %s"),
            is_roofs_text(reader->text) ? RAFTER_ADVISOR_ROOFS : RAFTER_ADVISOR_SURVEY);
}
