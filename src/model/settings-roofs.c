/* The user's changes to a machine's roofs. */
#include "model/settings.h"

#include "model/json-writer.h"

#define UNNAMED "unnamed machine "
#define DIGEST_CHARACTERS 12

gboolean rafter_roof_setting_is_idle(const RafterRoofSetting *roof)
{
    return roof->values->len == 0 &&
           (roof->added ||
            (roof->label == NULL && roof->visibility == RAFTER_VISIBILITY_AUTOMATIC && !roof->emphasised));
}

gboolean rafter_settings_changes_roofs(const RafterSettings *settings)
{
    for (guint i = 0; i < settings->roofs->len; i++) {
        if (!rafter_roof_setting_is_idle(g_ptr_array_index(settings->roofs, i)))
            return TRUE;
    }
    return FALSE;
}

gboolean rafter_settings_has_roof_values(const RafterSettings *settings)
{
    for (guint i = 0; i < settings->roofs->len; i++) {
        if (((const RafterRoofSetting *)g_ptr_array_index(settings->roofs, i))->values->len > 0)
            return TRUE;
    }
    return FALSE;
}

void rafter_settings_reset_roof(RafterSettings *settings, const char *name)
{
    g_ptr_array_remove(settings->roofs, (gpointer)rafter_settings_find_roof(settings, name));
    if (!rafter_settings_has_roof_values(settings))
        g_clear_pointer(&settings->machine, g_free);
}

void rafter_settings_reset_roofs(RafterSettings *settings)
{
    g_ptr_array_set_size(settings->roofs, 0);
    g_clear_pointer(&settings->machine, g_free);
    settings->all_roofs = FALSE;
}

void rafter_settings_copy_roofs(RafterSettings *to, const RafterSettings *from)
{
    rafter_settings_reset_roofs(to);
    to->all_roofs = from->all_roofs;
    to->machine = g_strdup(from->machine);
    for (guint i = 0; i < from->roofs->len; i++) {
        RafterRoofSetting *roof = g_memdup2(g_ptr_array_index(from->roofs, i), sizeof *roof);

        roof->name = g_strdup(roof->name);
        roof->label = g_strdup(roof->label);
        roof->values = g_array_copy(roof->values);
        g_ptr_array_add(to->roofs, roof);
    }
}

char *rafter_settings_name_machine(const RafterMachine *machine)
{
    if (machine->name != NULL && *machine->name != '\0')
        return g_strdup(machine->name);

    g_autoptr(GString) roofs = g_string_new(NULL);
    for (guint i = 0; i < machine->roofs->len; i++) {
        const RafterRoof *roof = g_ptr_array_index(machine->roofs, i);

        g_string_append_printf(roofs, "\n%s\n%u\n%u\n", roof->name, roof->threads, roof->packages);
        rafter_json_append_number(roofs, roof->value.value);
    }

    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, roofs->str, -1);
    return g_strdup_printf(UNNAMED "%.*s", DIGEST_CHARACTERS, digest);
}

gboolean rafter_settings_suit_machine(const RafterSettings *settings, const RafterMachine *machine)
{
    if (settings->machine == NULL || !rafter_settings_has_roof_values(settings))
        return TRUE;

    g_autofree char *name = rafter_settings_name_machine(machine);
    return g_str_equal(settings->machine, name);
}

void rafter_settings_claim_machine(RafterSettings *settings, const RafterMachine *machine)
{
    g_free(settings->machine);
    settings->machine = rafter_settings_has_roof_values(settings) ? rafter_settings_name_machine(machine) : NULL;
}

void rafter_settings_drop_roof_values(RafterSettings *settings)
{
    for (guint i = settings->roofs->len; i > 0; i--) {
        RafterRoofSetting *roof = g_ptr_array_index(settings->roofs, i - 1);

        g_array_set_size(roof->values, 0);
        if (rafter_roof_setting_is_idle(roof))
            g_ptr_array_remove_index(settings->roofs, i - 1);
    }
    g_clear_pointer(&settings->machine, g_free);
}

void rafter_roof_setting_put_value(RafterRoofSetting *roof, guint threads, double value)
{
    RafterRoofValue *for_any = NULL;
    RafterRoofValue *found = NULL;

    for (guint i = 0; i < roof->values->len; i++) {
        RafterRoofValue *each = &g_array_index(roof->values, RafterRoofValue, i);

        for_any = each->threads == 0 ? each : for_any;
        found = each->threads == threads ? each : found;
    }
    found = found != NULL ? found : for_any;
    if (found != NULL && value > 0)
        found->value = value;
    else if (found != NULL)
        g_array_remove_index(roof->values, found - (RafterRoofValue *)(gpointer)roof->values->data);
    else if (value > 0)
        g_array_append_vals(roof->values, &(RafterRoofValue){threads, value}, 1);
}
