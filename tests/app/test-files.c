/* Opening files, and the window's pages and dialogs. */
#include "driver.h"

#include "app/explanation-view.h"

static void test_every_template_loads(Driver *driver)
{
    g_assert_nonnull(driver_find_label(driver->window, "See What Limits Your Loops"));
    g_object_unref(g_object_ref_sink(g_object_new(RAFTER_TYPE_EXPLANATION_VIEW, NULL)));

    GtkWindow *shortcuts = GTK_WINDOW(gtk_application_window_get_help_overlay(GTK_APPLICATION_WINDOW(driver->window)));
    g_assert_nonnull(shortcuts);

    gtk_widget_activate_action(GTK_WIDGET(driver->window), "app.about", NULL);
    driver_wait_for(driver_find_label(NULL, "Legal"));
    gtk_window_destroy(GTK_WINDOW(gtk_widget_get_root(driver_find_label(NULL, "Legal"))));
}

static void on_style_error(GtkCssProvider *provider, GtkCssSection *section, const GError *error)
{
    g_assert_no_error(error);
}

static void test_style_sheet_parses(Driver *driver)
{
    g_autoptr(GtkCssProvider) provider = gtk_css_provider_new();
    g_signal_connect(provider, "parsing-error", G_CALLBACK(on_style_error), NULL);
    gtk_css_provider_load_from_resource(provider, "/org/rafter/Rafter/style.css");
    g_autofree char *rules = gtk_css_provider_to_string(provider);
    test_assert_contains(rules, "warningbar");
}

static void test_open(Driver *driver)
{
    RafterProfile *profile = profile_of_solver();
    rafter_warnings_add(&profile->warnings, "runs-differ", "The runs <b>differ</b> & more.");
    rafter_warnings_add(&profile->machine->warnings, "machine-busy", "The machine was busy.");
    driver_show(driver, profile);

    g_assert_cmpstr(gtk_window_get_title(GTK_WINDOW(driver->window)), ==, "shown.rafter");
    g_assert_nonnull(driver_find_label(driver->window, "The runs <b>differ</b> & more."));
    g_assert_nonnull(driver_find_label(driver->window, "The machine was busy."));
    const char *const cells[] = {"triad", "kernels.c:10", "6.00 s", "0.0625",
                                 "Mixed", "Compute",      "5.76 s", "no floating-point"};
    for (guint i = 0; i < G_N_ELEMENTS(cells); i++)
        g_assert_nonnull(driver_find_label(driver->table, cells[i]));

    rafter_view_state_select(driver->state, driver_row(driver, "triad"));
    driver_show(driver, profile_of_machine());
    g_assert_null(rafter_view_state_get_selected(driver->state));
    g_assert_false(gtk_widget_get_mapped(GTK_WIDGET(driver->table)));
    g_assert_null(driver_find_label(driver->window, "The machine was busy."));
}

static void open_two(Driver *driver, const char *first, const char *second)
{
    g_autoptr(GFile) first_file = g_file_new_for_path(first);
    g_autoptr(GFile) second_file = g_file_new_for_path(second);
    rafter_window_open_together(driver->window, (GFile *const[]){first_file, second_file}, 2);
}

static void test_files_combine(Driver *driver)
{
    open_two(driver, test_scratch_write(driver->scratch, "table.csv", "name,DRAM intensity,GFLOP/s\nstencil,0.5,5\n"),
             driver_save(driver, "node.rafter", profile_of_machine()));
    driver_wait_for(driver_find_label(driver->table, "stencil"));
    g_assert_cmpstr(gtk_window_get_title(GTK_WINDOW(driver->window)), ==, "table.csv and 1 more file");
    g_assert_nonnull(driver_find_label(driver->table, "Memory (DRAM)"));
    g_assert_null(driver_find_label(driver->table, "Gain"));
}

static void test_recordings_open_apart(Driver *driver)
{
    open_two(driver, driver_save(driver, "before", profile_of_solver()),
             driver_save(driver, "after", profile_of_solver()));
    driver_wait_for(driver_find_label(driver->window, "before") && driver_find_label(NULL, "after"));

    GtkRoot *other = gtk_widget_get_root(driver_find_label(NULL, "after"));
    g_assert_true(other != GTK_ROOT(driver->window));
    gtk_window_destroy(GTK_WINDOW(other));
}

static void test_command_can_be_copied(Driver *driver)
{
    RafterProfile *profile = profile_of_solver();
    rafter_warnings_add(&profile->warnings, "rough-time", "The time is rough.")->command =
        g_strdup("make\ntime ./a <in");
    driver_show(driver, profile);

    driver_wait_for(driver_find_label(driver->window, "time ./a <in"));
    GtkWidget *label = driver_find_label(driver->window, "make\ntime ./a <in");
    g_assert_true(gtk_label_get_selectable(GTK_LABEL(label)));
    g_signal_emit_by_name(gtk_widget_get_prev_sibling(label), "clicked");

    g_auto(GValue) copied = G_VALUE_INIT;
    g_value_init(&copied, G_TYPE_STRING);
    g_assert_true(
        gdk_content_provider_get_value(gdk_clipboard_get_content(gtk_widget_get_clipboard(label)), &copied, NULL));
    g_assert_cmpstr(g_value_get_string(&copied), ==, "make\ntime ./a <in");
}

static gboolean is_ready_to_open(GtkWindow *dialog, GFile *file)
{
    g_autoptr(GListModel) selection = gtk_file_chooser_get_files(GTK_FILE_CHOOSER(dialog));
    g_autoptr(GFile) offered = g_list_model_get_item(selection, 0);
    return offered && g_file_equal(offered, file) && gtk_widget_is_sensitive(gtk_window_get_default_widget(dialog));
}

static void test_open_dialog(Driver *driver)
{
    g_autoptr(GFile) file = g_file_new_for_path(driver_save(driver, "chosen.rafter", profile_of_solver()));
    driver_xdotool("key ctrl+o");
    driver_wait_for(driver_find_label(NULL, "All files"));

    /* Typing the path would race with the dialog's completion of it. */
    GtkWindow *dialog = GTK_WINDOW(gtk_widget_get_root(driver_find_label(NULL, "All files")));
    driver_await_window("Open.a.Profile");
    driver_xdotool("key ctrl+l");
    driver_wait_for(GTK_IS_EDITABLE(gtk_window_get_focus(dialog)));
    gtk_editable_set_text(GTK_EDITABLE(gtk_window_get_focus(dialog)), g_file_peek_path(file));
    driver_wait_for(is_ready_to_open(dialog, file));
    gtk_widget_activate(gtk_window_get_default_widget(dialog));
    driver_wait_for(g_str_equal(gtk_window_get_title(GTK_WINDOW(driver->window)), "chosen.rafter"));
}

static void test_error_page(Driver *driver)
{
    driver_open(driver, test_scratch_write(driver->scratch, "<a&b>.rafter", "{\"format\": \"rafter\", "));
    driver_wait_for(driver_find_label(driver->window, "<a&b>.rafter"));
    g_assert_nonnull(driver_find_label(driver->window, "Cannot Open the File"));
    driver_show(driver, profile_of_solver());
}

static void test_error_keeps_document(Driver *driver)
{
    driver_show(driver, profile_of_solver());
    driver_open(driver, test_scratch_file(driver->scratch, "<absent>.rafter"));
    driver_wait_for(driver_find_label(NULL, "<absent>.rafter"));
    g_assert_nonnull(driver_find_label(driver->table, "triad"));
    gtk_window_destroy(GTK_WINDOW(gtk_widget_get_root(driver_find_label(NULL, "<absent>.rafter"))));
}

static void test_later_file_wins(Driver *driver)
{
    driver_open(driver, driver_save(driver, "first.rafter", profile_of_machine()));
    driver_show(driver, profile_of_solver());
    g_assert_cmpstr(gtk_window_get_title(GTK_WINDOW(driver->window)), ==, "shown.rafter");

    RafterWindow *closed = rafter_window_new(gtk_window_get_application(GTK_WINDOW(driver->window)));
    g_autoptr(GFile) file = g_file_new_for_path(test_scratch_file(driver->scratch, "first.rafter"));
    rafter_window_open(closed, file);
    gtk_window_destroy(GTK_WINDOW(closed));
}

static void test_two_processes_without_bus(Driver *driver)
{
    const char *const names[] = {"one.rafter", "two.rafter"};
    GSubprocess *processes[G_N_ELEMENTS(names)];
    g_autoptr(GError) error = NULL;
    for (guint i = 0; i < G_N_ELEMENTS(names); i++) {
        const char *path = driver_save(driver, names[i], profile_of_solver());
        processes[i] = g_subprocess_new(G_SUBPROCESS_FLAGS_NONE, &error, test_rafter_path(), path, NULL);
        g_assert_no_error(error);
    }
    for (guint i = 0; i < G_N_ELEMENTS(names); i++)
        driver_await_window(names[i]);

    for (guint i = 0; i < G_N_ELEMENTS(names); i++) {
        driver_await_window(names[i]);
        driver_xdotool("key ctrl+q");
        driver_wait_for(g_subprocess_get_identifier(processes[i]) == NULL);
        g_subprocess_wait_check(processes[i], NULL, &error);
        g_assert_no_error(error);
        g_object_unref(processes[i]);
    }
}

int main(int argc, char **argv)
{
    driver_init(&argc, &argv);
    driver_add_test("/window/every-template-loads", test_every_template_loads);
    driver_add_test("/window/style-sheet-parses", test_style_sheet_parses);
    driver_add_test("/window/open", test_open);
    driver_add_test("/window/files-combine", test_files_combine);
    driver_add_test("/window/recordings-open-apart", test_recordings_open_apart);
    driver_add_test("/window/command-can-be-copied", test_command_can_be_copied);
    driver_add_test("/window/open-dialog", test_open_dialog);
    driver_add_test("/window/error-page", test_error_page);
    driver_add_test("/window/error-keeps-document", test_error_keeps_document);
    driver_add_test("/window/later-file-wins", test_later_file_wins);
    driver_add_test("/window/two-processes-without-bus", test_two_processes_without_bus);
    return g_test_run();
}
