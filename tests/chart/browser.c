#include "browser.h"

#include <sys/socket.h>
#include <unistd.h>

#define PATIENCE_SECONDS 120

struct Browser {
    TestScratch *scratch;
    GSubprocess *process;
    GSocketConnection *connection;
    GDataInputStream *input;
    char *session, *answer;
    int serial;

    GString *complaints;
    guint requests;
    gboolean loaded;
};

static JsonObject *receive(Browser *self)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *text = g_data_input_stream_read_upto(self->input, "", 1, NULL, NULL, &error);
    g_assert_no_error(error);
    g_assert_nonnull(text);
    g_data_input_stream_read_byte(self->input, NULL, NULL);

    JsonObject *message = test_parse_json(text);
    const char *event = json_object_get_string_member_with_default(message, "method", "");
    self->loaded |= g_str_equal(event, "Page.loadEventFired");
    self->requests += g_str_equal(event, "Network.requestWillBeSent");
    if (g_str_equal(event, "Log.entryAdded") || g_str_equal(event, "Runtime.exceptionThrown") ||
        g_str_equal(event, "Page.javascriptDialogOpening"))
        g_string_append(self->complaints, text);
    return message;
}

/* `format` gives the members of the parameters. */
G_GNUC_PRINTF(3, 4) static JsonObject *call(Browser *self, const char *method, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *parameters = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    g_autofree char *text = g_strdup_printf("{\"id\": %d, \"sessionId\": \"%s\", \"method\": \"%s\", \"params\": {%s}}",
                                            ++self->serial, self->session ? self->session : "", method, parameters);
    g_assert_true(g_output_stream_write_all(g_io_stream_get_output_stream(G_IO_STREAM(self->connection)), text,
                                            strlen(text) + 1, NULL, NULL, NULL));
    while (TRUE) {
        g_autoptr(JsonObject) message = receive(self);
        if (json_object_get_int_member_with_default(message, "id", 0) != self->serial)
            continue;
        if (!json_object_has_member(message, "result"))
            g_error("Chromium refused %s", text);
        return json_object_ref(json_object_get_object_member(message, "result"));
    }
}

#define tell(...) json_object_unref(call(__VA_ARGS__))

static char *quote(const char *text)
{
    g_autoptr(JsonNode) node = json_node_init_string(json_node_alloc(), text);
    return json_to_string(node, FALSE);
}

/* Takes the descriptor. */
static GSubprocess *launch(const char *program, TestScratch *scratch, int descriptor)
{
    g_autofree char *folder = g_strconcat("--user-data-dir=", test_scratch_file(scratch, "chromium"), NULL);
    const char *const command[] = {program,
                                   "--headless",
                                   "--disable-gpu",
                                   "--disable-quic",
                                   "--no-first-run",
                                   "--disable-background-networking",
                                   "--disable-component-update",
                                   "--disable-sync",
                                   "--host-resolver-rules=MAP * ~NOTFOUND",
                                   "--remote-debugging-pipe",
                                   "--window-size=1400,1000",
                                   folder,
                                   "about:blank",
                                   geteuid() == 0 ? "--no-sandbox" : NULL, /* Its sandbox refuses root. */
                                   NULL};
    g_autoptr(GError) error = NULL;
    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_SILENCE | G_SUBPROCESS_FLAGS_STDERR_SILENCE);
    g_subprocess_launcher_unsetenv(launcher, "G_DEBUG");
    g_subprocess_launcher_setenv(launcher, "DBUS_SESSION_BUS_ADDRESS", "disabled:", TRUE);
    g_subprocess_launcher_setenv(launcher, "XDG_CONFIG_HOME", scratch->path, TRUE);
    g_subprocess_launcher_setenv(launcher, "XDG_CACHE_HOME", scratch->path, TRUE);
    g_subprocess_launcher_take_fd(launcher, dup(descriptor), 3);
    g_subprocess_launcher_take_fd(launcher, descriptor, 4);
    GSubprocess *process = g_subprocess_launcher_spawnv(launcher, command, &error);
    g_assert_no_error(error);
    return process;
}

Browser *browser_new(void)
{
    g_autofree char *program = g_find_program_in_path("chromium");
    if (!program)
        return NULL;

    int ends[2];
    g_assert_no_errno(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends));
    g_autoptr(GSocket) socket = g_socket_new_from_fd(ends[0], NULL);
    g_socket_set_timeout(socket, PATIENCE_SECONDS);

    Browser *self = g_new0(Browser, 1);
    self->scratch = test_scratch_new();
    self->process = launch(program, self->scratch, ends[1]);
    self->connection = g_socket_connection_factory_create_connection(socket);
    self->input = g_data_input_stream_new(g_io_stream_get_input_stream(G_IO_STREAM(self->connection)));
    self->complaints = g_string_new(NULL);

    g_autoptr(JsonObject) target = call(self, "Target.createTarget", "\"url\": \"about:blank\"");
    g_autoptr(JsonObject) session = call(self, "Target.attachToTarget", "\"targetId\": \"%s\", \"flatten\": true",
                                         json_object_get_string_member(target, "targetId"));
    self->session = g_strdup(json_object_get_string_member(session, "sessionId"));
    const char *const watched[] = {"Page.enable", "Log.enable", "Runtime.enable", "Network.enable"};
    for (guint i = 0; i < G_N_ELEMENTS(watched); i++)
        tell(self, watched[i], " ");
    tell(self, "Emulation.setFocusEmulationEnabled", "\"enabled\": true");
    return self;
}

/* Chromium ends when its pipe is closed. */
void browser_free(Browser *browser)
{
    g_io_stream_close(G_IO_STREAM(browser->connection), NULL, NULL);
    g_subprocess_wait(browser->process, NULL, NULL);
    g_object_unref(browser->input);
    g_object_unref(browser->connection);
    g_object_unref(browser->process);
    g_string_free(browser->complaints, TRUE);
    g_free(browser->session);
    g_free(browser->answer);
    test_scratch_free(browser->scratch);
    g_free(browser);
}

void browser_open(Browser *browser, const char *path)
{
    g_autofree char *uri = g_filename_to_uri(path, NULL, NULL);
    browser_ask(browser, "0");
    browser->loaded = FALSE;
    browser->requests = 0;
    g_string_truncate(browser->complaints, 0);
    tell(browser, "Page.navigate", "\"url\": \"%s\"", uri);
    while (!browser->loaded)
        json_object_unref(receive(browser));
}

const char *browser_ask(Browser *browser, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *expression = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    g_autofree char *as_string = g_strdup_printf("String(%s)", expression);
    g_autofree char *quoted = quote(as_string);
    g_autoptr(JsonObject) reply = call(browser, "Runtime.evaluate", "\"expression\": %s", quoted);
    JsonObject *result = json_object_get_object_member(reply, "result");
    if (json_object_has_member(reply, "exceptionDetails"))
        g_error("%s: %s", expression, json_object_get_string_member(result, "description"));
    g_free(browser->answer);
    browser->answer = g_strdup(json_object_get_string_member(result, "value"));
    return browser->answer;
}

void browser_point(Browser *browser, const char *element)
{
    browser_ask(browser,
                "(box => `\"x\": ${box.x + box.width / 2}, \"y\": ${box.y + box.height / 2}`)"
                "((%s).getBoundingClientRect())",
                element);
    tell(browser, "Input.dispatchMouseEvent", "\"type\": \"mouseMoved\", %s", browser->answer);
}

void browser_click(Browser *browser, const char *element)
{
    browser_point(browser, element);
    for (int up = 0; up <= 1; up++)
        tell(browser, "Input.dispatchMouseEvent", "\"type\": \"%s\", \"button\": \"left\", \"clickCount\": 1, %s",
             up ? "mouseReleased" : "mousePressed", browser->answer);
}

void browser_press(Browser *browser, const char *key, int code)
{
    for (int up = 0; up <= 1; up++)
        tell(browser, "Input.dispatchKeyEvent", "\"type\": \"%s\", \"key\": \"%s\", \"windowsVirtualKeyCode\": %d",
             up ? "keyUp" : "rawKeyDown", key, code);
}

void browser_type(Browser *browser, const char *text)
{
    g_autofree char *quoted = quote(text);
    tell(browser, "Input.insertText", "\"text\": %s", quoted);
}

const char *browser_get_complaints(Browser *browser)
{
    browser_ask(browser, "0");
    return browser->complaints->str;
}

guint browser_count_requests(Browser *browser)
{
    return browser->requests;
}
