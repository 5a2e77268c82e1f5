#include "chart/stamps.h"

#include <math.h>
#include <string.h>

#define PHASES 4 /* Positions within a pixel, along each axis. */
#define MOST_BYTES (24 << 20)
#define BYTES_PER_ENTRY 512
#define LANES 4

typedef guint32 Pixels __attribute__((vector_size(4 * LANES)));
typedef guint16 Channels __attribute__((vector_size(4 * LANES)));

/* The part of a row that is not clear, padded to a multiple of LANES. */
typedef struct {
    int x, y, length;
} Run;

typedef struct {
    GArray *runs;
    GArray *pixels; /* Of one run after another, premultiplied. */
} Picture;

struct RafterStamp {
    RafterStampFunc draw;
    gconstpointer key;
    gsize key_size;
    int left, top, width, height; /* In pixels, from the point it is printed at. */
    Picture pictures[PHASES][PHASES];
};

struct RafterStamps {
    GHashTable *set;
    double scale;
    gsize bytes;
};

static guint stamp_hash(gconstpointer data)
{
    const RafterStamp *stamp = data;
    guint hash = 0;
    for (gsize i = 0; i < stamp->key_size; i++)
        hash = 33 * hash + ((const guchar *)stamp->key)[i];
    return hash;
}

static gboolean stamp_equal(gconstpointer a, gconstpointer b)
{
    const RafterStamp *first = a, *second = b;
    return first->draw == second->draw && first->key_size == second->key_size &&
           memcmp(first->key, second->key, first->key_size) == 0;
}

static void stamp_free(gpointer data)
{
    RafterStamp *stamp = data;
    for (guint i = 0; i < PHASES * PHASES; i++) {
        Picture *picture = &stamp->pictures[i / PHASES][i % PHASES];
        g_clear_pointer(&picture->runs, g_array_unref);
        g_clear_pointer(&picture->pixels, g_array_unref);
    }
    g_free((gpointer)stamp->key);
    g_free(stamp);
}

RafterStamps *rafter_stamps_new(void)
{
    RafterStamps *stamps = g_new0(RafterStamps, 1);
    stamps->set = g_hash_table_new_full(stamp_hash, stamp_equal, stamp_free, NULL);
    return stamps;
}

void rafter_stamps_free(RafterStamps *stamps)
{
    g_hash_table_unref(stamps->set);
    g_free(stamps);
}

void rafter_stamps_forget(RafterStamps *stamps)
{
    g_hash_table_remove_all(stamps->set);
    stamps->bytes = 0;
}

static gboolean find_transform(RafterSheet *sheet, cairo_surface_t *surface)
{
    cairo_matrix_t matrix;
    RafterPoint scale, offset;
    cairo_get_matrix(sheet->canvas->cr, &matrix);
    cairo_surface_get_device_scale(surface, &scale.x, &scale.y);
    cairo_surface_get_device_offset(surface, &offset.x, &offset.y);
    sheet->scale = matrix.xx * scale.x;
    sheet->origin = (RafterPoint){matrix.x0 * scale.x + offset.x, matrix.y0 * scale.y + offset.y};
    return matrix.xy == 0 && matrix.yx == 0 && sheet->scale > 0 && matrix.yy * scale.y == sheet->scale;
}

static gboolean find_clip(RafterSheet *sheet, cairo_surface_t *surface)
{
    cairo_rectangle_list_t *list = cairo_copy_clip_rectangle_list(sheet->canvas->cr);
    gboolean simple = list->status == CAIRO_STATUS_SUCCESS && list->num_rectangles == 1;
    if (simple) {
        cairo_rectangle_t clip = list->rectangles[0];
        double left = sheet->origin.x + clip.x * sheet->scale, top = sheet->origin.y + clip.y * sheet->scale;
        sheet->left = fmax(round(left), 0);
        sheet->top = fmax(round(top), 0);
        sheet->right = fmin(round(left + clip.width * sheet->scale), cairo_image_surface_get_width(surface));
        sheet->bottom = fmin(round(top + clip.height * sheet->scale), cairo_image_surface_get_height(surface));
    }
    cairo_rectangle_list_destroy(list);
    return simple;
}

gboolean rafter_sheet_open(RafterSheet *sheet, RafterCanvas *canvas)
{
    cairo_surface_t *surface = cairo_get_group_target(canvas->cr);
    *sheet = (RafterSheet){canvas};
    if (!canvas->stamps || cairo_surface_get_type(surface) != CAIRO_SURFACE_TYPE_IMAGE)
        return FALSE;
    cairo_format_t format = cairo_image_surface_get_format(surface);
    if ((format != CAIRO_FORMAT_ARGB32 && format != CAIRO_FORMAT_RGB24) || !find_transform(sheet, surface) ||
        !find_clip(sheet, surface))
        return FALSE;

    if (canvas->stamps->scale != sheet->scale || canvas->stamps->bytes > MOST_BYTES)
        rafter_stamps_forget(canvas->stamps);
    canvas->stamps->scale = sheet->scale;

    cairo_surface_flush(surface);
    sheet->pixels = cairo_image_surface_get_data(surface);
    sheet->stride = cairo_image_surface_get_stride(surface);
    return sheet->pixels != NULL;
}

void rafter_sheet_close(RafterSheet *sheet)
{
    cairo_surface_mark_dirty(cairo_get_group_target(sheet->canvas->cr));
}

RafterStamp *rafter_sheet_find(RafterSheet *sheet, RafterStampFunc draw, gconstpointer key, gsize key_size,
                               RafterRect extent)
{
    RafterStamps *stamps = sheet->canvas->stamps;
    RafterStamp wanted = {draw, key, key_size};
    RafterStamp *stamp = g_hash_table_lookup(stamps->set, &wanted);
    if (stamp)
        return stamp;

    stamp = g_memdup2(&wanted, sizeof wanted);
    stamp->key = g_memdup2(key, key_size);
    stamp->left = floor(extent.left * sheet->scale) - 1;
    stamp->top = floor(extent.top * sheet->scale) - 1;
    stamp->width = ceil(extent.right * sheet->scale) + 2 - stamp->left;
    stamp->height = ceil(extent.bottom * sheet->scale) + 2 - stamp->top;
    g_hash_table_add(stamps->set, stamp);
    stamps->bytes += BYTES_PER_ENTRY;
    return stamp;
}

static void add_run(Picture *picture, const guint32 *row, int width, int y)
{
    int first = 0, end = width;
    while (first < end && row[first] == 0)
        first++;
    while (first < end && row[end - 1] == 0)
        end--;
    if (first == end)
        return;

    Run run = {first, y, (end - first + LANES - 1) / LANES * LANES};
    guint length = picture->pixels->len + run.length;
    g_array_append_val(picture->runs, run);
    g_array_append_vals(picture->pixels, row + first, end - first);
    g_array_set_size(picture->pixels, length);
}

static Picture draw_picture(const RafterSheet *sheet, const RafterStamp *stamp, RafterPoint within_pixel)
{
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, stamp->width, stamp->height);
    RafterCanvas canvas = {cairo_create(surface), sheet->canvas->fonts};
    cairo_translate(canvas.cr, within_pixel.x - stamp->left, within_pixel.y - stamp->top);
    cairo_scale(canvas.cr, sheet->scale, sheet->scale);
    cairo_set_line_join(canvas.cr, CAIRO_LINE_JOIN_ROUND);
    stamp->draw(&canvas, (RafterPoint){0, 0}, stamp->key);
    cairo_destroy(canvas.cr);
    cairo_surface_flush(surface);

    Picture picture = {g_array_new(FALSE, FALSE, sizeof(Run)), g_array_new(FALSE, TRUE, sizeof(guint32))};
    const guchar *pixels = cairo_image_surface_get_data(surface);
    gsize stride = cairo_image_surface_get_stride(surface);
    for (int y = 0; pixels && y < stamp->height; y++)
        add_run(&picture, (const guint32 *)(pixels + y * stride), stamp->width, y);
    cairo_surface_destroy(surface);
    sheet->canvas->stamps->bytes += BYTES_PER_ENTRY + picture.pixels->len * sizeof(guint32);
    return picture;
}

/* Porter and Duff's "over", with Blinn's exact division by 255. */
static inline Pixels blend(Pixels over, Pixels under)
{
    Pixels clear = ~over >> 24;
    Channels factor = (Channels)(clear | clear << 16);
    Channels even = ((Channels)under & 0xff) * factor + 0x80, odd = ((Channels)under >> 8) * factor + 0x80;
    return over + (Pixels)((even + (even >> 8)) >> 8 | ((odd + (odd >> 8)) & 0xff00));
}

static inline void blend_run(guint32 *row, const guint32 *pixels, int length)
{
    int i = 0;
    for (Pixels over, under; i + LANES <= length; i += LANES) {
        memcpy(&over, pixels + i, sizeof over);
        memcpy(&under, row + i, sizeof under);
        under = blend(over, under);
        memcpy(row + i, &under, sizeof under);
    }
    for (; i < length; i++)
        row[i] = blend((Pixels){pixels[i]}, (Pixels){row[i]})[0];
}

static void print_picture(RafterSheet sheet, const Picture *picture, int left, int top)
{
    const guint32 *pixels = (const guint32 *)picture->pixels->data;
    const Run *runs = (const Run *)picture->runs->data;
    for (guint i = 0, count = picture->runs->len; i < count; i++) {
        int x = left + runs[i].x, y = top + runs[i].y;
        int first = MAX(x, sheet.left), end = MIN(x + runs[i].length, sheet.right);
        if (y >= sheet.top && y < sheet.bottom && first < end)
            blend_run((guint32 *)(sheet.pixels + (gsize)y * sheet.stride) + first, pixels + (first - x), end - first);
        pixels += runs[i].length;
    }
}

void rafter_sheet_print(RafterSheet *sheet, RafterStamp *stamp, RafterPoint at)
{
    /* Of the stamp's far corner, which is positive for any stamp that reaches the sheet. */
    double x = sheet->origin.x + at.x * sheet->scale + stamp->left + stamp->width;
    double y = sheet->origin.y + at.y * sheet->scale + stamp->top + stamp->height;
    if (!(x > 0 && y > 0 && x < sheet->right + stamp->width && y < sheet->bottom + stamp->height))
        return;

    int across = (int)((x + 0.5 / PHASES) * PHASES), down = (int)((y + 0.5 / PHASES) * PHASES);
    int column = across % PHASES, row = down % PHASES;
    Picture *picture = &stamp->pictures[row][column];
    if (!picture->runs)
        *picture = draw_picture(sheet, stamp, (RafterPoint){(double)column / PHASES, (double)row / PHASES});
    print_picture(*sheet, picture, across / PHASES - stamp->width, down / PHASES - stamp->height);
}
