/* rafter-gui: the window. */
#include "config.h"

#include "app/application.h"

#include <glib/gi18n-lib.h>
#include <locale.h>

int main(int argc, char **argv)
{
    (void)setlocale(LC_ALL, "");
    bindtextdomain(GETTEXT_PACKAGE, RAFTER_LOCALE_DIR);
    bind_textdomain_codeset(GETTEXT_PACKAGE, "UTF-8");
    textdomain(GETTEXT_PACKAGE);
    g_set_application_name(_("Rafter"));

    g_autoptr(RafterApplication) application = rafter_application_new();
    return g_application_run(G_APPLICATION(application), argc, argv);
}
