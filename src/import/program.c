#include "import/program.h"

enum {
    MOST_COMMAND_BYTES = 1000
};

static void append_word(GString *command, RafterSlice word)
{
    RafterSlice rest = word, user;

    if (command->len > 0)
        g_string_append_c(command, ' ');
    if (rafter_slice_take(&rest, "/home/") && rafter_slice_cut(rest, "/", &user, &word))
        g_string_append(command, "~/");

    g_autofree char *text = rafter_slice_dup(word);
    gboolean plain = text[strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "+,-./:=@_")] == 0;
    g_autofree char *quoted = plain ? g_steal_pointer(&text) : g_shell_quote(text);

    g_string_append(command, quoted);
}

char *rafter_reader_name_program(RafterReader *reader, RafterSlice command_line)
{
    RafterSlice rest = command_line, word;

    if (command_line.length == 0 || command_line.length > MOST_COMMAND_BYTES || !rafter_slice_next_word(&rest, &word))
        return g_strdup("./app");

    if (reader->profile->program == NULL) {
        g_autofree char *path = g_strdelimit(rafter_slice_dup(word), "\\", '/');

        reader->profile->program = g_path_get_basename(path);
    }

    GString *command = g_string_new(NULL);
    do
        append_word(command, word);
    while (rafter_slice_next_word(&rest, &word));
    return g_string_free(command, FALSE);
}
