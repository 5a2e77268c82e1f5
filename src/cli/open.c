/* rafter open: hands over to the window, which is a program of its own so that `rafter` needs no GTK. */
#include "cli/common.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <unistd.h>

#define WINDOW_PROGRAM "rafter-gui"

static char *find_window_program(void)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);

    if (self != NULL) {
        g_autofree char *directory = g_path_get_dirname(self);
        g_autofree char *beside = g_build_filename(directory, WINDOW_PROGRAM, NULL);
        char *found = g_find_program_in_path(beside);

        if (found != NULL)
            return found;
    }
    return g_find_program_in_path(WINDOW_PROGRAM);
}

static gboolean has_display(void)
{
    static const char *const variables[] = {"DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET", "BROADWAY_DISPLAY"};

    for (gsize i = 0; i < G_N_ELEMENTS(variables); i++) {
        const char *value = g_getenv(variables[i]);

        if (value != NULL && value[0] != '\0')
            return TRUE;
    }
    return FALSE;
}

static int execute_window(const char *program, char **paths)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

    g_strv_builder_add(builder, program);
    for (char **path = paths; *path != NULL; path++) {
        /* An absolute path is taken neither for an option nor for a URI. */
        g_autofree char *directory = g_get_current_dir();
        g_autofree char *absolute =
            g_path_is_absolute(*path) ? g_strdup(*path) : g_build_filename(directory, *path, NULL);

        g_strv_builder_add(builder, absolute);
    }

    g_auto(GStrv) command = g_strv_builder_end(builder);
    execv(program, command);
    rafter_cli_message(_("Cannot start “%s”: %s."), program, g_strerror(errno));
    return RAFTER_EXIT_FAILED;
}

int rafter_command_open(int argc, char **argv)
{
    g_autoptr(GOptionContext) context = rafter_cli_options_new(N_("[FILE…]"), N_("Open profiles in the window."), NULL);
    g_auto(GStrv) paths = rafter_cli_parse(context, argc, argv);
    if (paths == NULL)
        return RAFTER_EXIT_USAGE;

    for (char **path = paths; *path != NULL; path++) {
        if (access(*path, R_OK) != 0) {
            rafter_cli_message(_("Cannot read “%s”: %s."), *path, g_strerror(errno));
            return RAFTER_EXIT_FAILED;
        }
    }

    g_autofree char *program = find_window_program();
    if (program == NULL) {
        rafter_cli_message(_("The window, %s, is neither beside this program nor on the PATH. Build with -Dgui=true, "
                             "or use “rafter report” and “rafter plot”."),
                           WINDOW_PROGRAM);
        return RAFTER_EXIT_FAILED;
    }
    if (!has_display()) {
        rafter_cli_message(_("There is no display for the window. “rafter report” and “rafter plot” need none; "
                             "see “rafter --help”."));
        return RAFTER_EXIT_FAILED;
    }
    return execute_window(program, paths);
}
