/* The table: its rows, its columns and its selection. */
#include "driver.h"

#include "app/row.h"

#include <math.h>

static const RafterFrame *frame_of(Driver *driver)
{
    return rafter_chart_get_frame(driver_chart(driver));
}

static RafterPoint locate(Driver *driver, const char *function)
{
    return chart_locate(driver_chart(driver), driver_row(driver, function));
}

static void point_at_values(Driver *driver, double intensity, double rate)
{
    driver_point(driver, driver->chart_view,
                 rafter_frame_project(frame_of(driver), (RafterPoint){log10(intensity), log10(rate)}));
}

static const RafterVerdict *row_at(Driver *driver, guint position)
{
    g_autoptr(RafterRow) row = g_list_model_get_item(G_LIST_MODEL(gtk_column_view_get_model(driver->table)), position);
    return row ? rafter_row_get_verdict(row) : NULL;
}

static const RafterVerdict *selected_in_table(Driver *driver)
{
    g_autoptr(GtkBitset) selected = gtk_selection_model_get_selection(gtk_column_view_get_model(driver->table));
    return row_at(driver, gtk_bitset_get_minimum(selected));
}

static gboolean is_scrolled_into_view(Driver *driver, const char *text)
{
    GtkWidget *label = driver_find_label(driver->table, text);
    graphene_rect_t bounds;
    return label && gtk_widget_compute_bounds(label, GTK_WIDGET(driver->table), &bounds) && bounds.origin.y > 0 &&
           bounds.origin.y + bounds.size.height <= gtk_widget_get_height(GTK_WIDGET(driver->table));
}

static void test_dot_selects_row(Driver *driver)
{
    RafterProfile *profile = profile_of_solver();
    for (guint i = 0; i < 2000; i++)
        profile_add_loop(profile, "filler", 0.0001, 0.03, 1e9);
    profile_add_loop(profile, "lastly", 0.00001, 4, 2e9);
    driver_show(driver, profile);
    g_assert_false(is_scrolled_into_view(driver, "lastly"));

    driver_point(driver, driver->chart_view, locate(driver, "lastly"));
    driver_xdotool("click 1");
    driver_wait_for(selected_in_table(driver) == driver_row(driver, "lastly"));
    driver_wait_for(is_scrolled_into_view(driver, "lastly"));

    point_at_values(driver, 8, 5e9);
    driver_xdotool("click 1");
    driver_wait_for(selected_in_table(driver) == NULL);
}

static void test_row_selects_dot(Driver *driver)
{
    driver_show(driver, profile_of_solver());
    driver_click(driver, driver_find_label(driver->table, "parallel"));
    driver_wait_for(frame_of(driver)->scene->threads == 4);
    g_assert_true(frame_of(driver)->scene->selected->verdict == driver_row(driver, "parallel"));

    driver_click(driver, driver_find_label(driver->table, "outlier"));
    driver_wait_for(rafter_rect_contains(frame_of(driver)->plot, locate(driver, "outlier")));
    driver_xdotool("key Escape");
    driver_wait_for(frame_of(driver)->scene->selected == NULL && selected_in_table(driver) == NULL);
}

static void test_sorting(Driver *driver)
{
    driver_show(driver, profile_of_solver());
    g_assert_true(row_at(driver, 0) == driver_row(driver, "triad"));
    rafter_view_state_select(driver->state, driver_row(driver, "triad"));

    /* "parse" has no fraction of a roof, and stays last both ways. */
    driver_click(driver, driver_find_label(driver->table, "% of Roof"));
    driver_wait_for(row_at(driver, 0) == driver_row(driver, "product"));
    g_assert_true(row_at(driver, 4) == driver_row(driver, "parse"));
    driver_click(driver, driver_find_label(driver->table, "% of Roof"));
    driver_wait_for(row_at(driver, 0) == driver_row(driver, "outlier"));
    g_assert_true(row_at(driver, 4) == driver_row(driver, "parse"));

    driver_click(driver, driver_find_label(driver->table, "Name"));
    driver_wait_for(row_at(driver, 4) == driver_row(driver, "triad"));
    g_assert_true(selected_in_table(driver) == driver_row(driver, "triad"));
}

static void test_by_function(Driver *driver)
{
    RafterProfile *profile = profile_of_solver();
    profile_add_loop(profile, "triad", 2, 0.5, 2e9)->line = 20;
    driver_show(driver, profile);
    rafter_view_state_select(driver->state, driver_row(driver, "triad"));

    driver_xdotool("key ctrl+2");
    driver_wait_for(driver_find_label(driver->table, "8.00 s"));
    g_assert_cmpuint(frame_of(driver)->scene->dots->len, ==, 4);
    g_assert_true(selected_in_table(driver) == driver_row(driver, "triad"));
    driver_xdotool("key ctrl+1");
    driver_wait_for(frame_of(driver)->scene->dots->len == 5);
}

int main(int argc, char **argv)
{
    driver_init(&argc, &argv);
    driver_add_test("/table/dot-selects-row", test_dot_selects_row);
    driver_add_test("/table/row-selects-dot", test_row_selects_dot);
    driver_add_test("/table/sorting", test_sorting);
    driver_add_test("/table/by-function", test_by_function);
    return g_test_run();
}
