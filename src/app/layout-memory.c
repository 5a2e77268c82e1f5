#include "app/layout-memory.h"

#define WRITE_DELAY_MILLISECONDS 400

struct _RafterLayoutMemory {
    GObject parent_instance;
    char *path;
    GKeyFile *keys;
    guint delay;         /* 0 unless there is a change to write. */
    GThreadPool *writer; /* Of one thread, so that the last change is written last. */
};

G_DEFINE_FINAL_TYPE(RafterLayoutMemory, rafter_layout_memory, G_TYPE_OBJECT)

RafterLayoutMemory *rafter_layout_memory_obtain(void)
{
    static gpointer shared;
    if (shared)
        return g_object_ref(shared);
    shared = g_object_new(RAFTER_TYPE_LAYOUT_MEMORY, NULL);
    g_object_add_weak_pointer(shared, &shared);
    return shared;
}

/* A layout that cannot be kept is not worth interrupting the user for. */
static void write_text(gpointer data, gpointer path)
{
    g_autofree char *text = data;
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(GError) error = NULL;
    g_mkdir_with_parents(folder, 0700);
    if (!g_file_set_contents(path, text, -1, &error))
        g_debug("%s", error->message);
}

static void write_now(RafterLayoutMemory *self)
{
    g_clear_handle_id(&self->delay, g_source_remove);
    g_thread_pool_push(self->writer, g_key_file_to_data(self->keys, NULL, NULL), NULL);
}

static gboolean on_delay_over(gpointer self)
{
    write_now(self);
    return G_SOURCE_REMOVE;
}

GKeyFile *rafter_layout_memory_read(RafterLayoutMemory *self)
{
    return self->keys;
}

GKeyFile *rafter_layout_memory_change(RafterLayoutMemory *self)
{
    g_clear_handle_id(&self->delay, g_source_remove);
    self->delay = g_timeout_add(WRITE_DELAY_MILLISECONDS, on_delay_over, self);
    return self->keys;
}

static void rafter_layout_memory_finalize(GObject *object)
{
    RafterLayoutMemory *self = RAFTER_LAYOUT_MEMORY(object);
    if (self->delay)
        write_now(self);
    g_thread_pool_free(self->writer, FALSE, TRUE);
    g_key_file_unref(self->keys);
    g_free(self->path);
    G_OBJECT_CLASS(rafter_layout_memory_parent_class)->finalize(object);
}

static void rafter_layout_memory_class_init(RafterLayoutMemoryClass *class)
{
    G_OBJECT_CLASS(class)->finalize = rafter_layout_memory_finalize;
}

static void rafter_layout_memory_init(RafterLayoutMemory *self)
{
    self->path = g_build_filename(g_get_user_config_dir(), "rafter", "layout.ini", NULL);
    self->keys = g_key_file_new();
    self->writer = g_thread_pool_new(write_text, self->path, 1, FALSE, NULL);
    if (g_file_test(self->path, G_FILE_TEST_IS_REGULAR))
        g_key_file_load_from_file(self->keys, self->path, G_KEY_FILE_NONE, NULL);
}
