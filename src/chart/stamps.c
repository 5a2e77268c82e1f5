#include "chart/stamps.h"

#include <math.h>
#include <string.h>

#define PHASES 4 /* Positions within a pixel, along each axis. */
#define MOST_BYTES (24 << 20)
#define BYTES_PER_ENTRY 512
#define LANES 4

/* A picture this narrow gets runs of one length, since a mispredicted branch costs more than a few clear pixels. */
#define MOST_EVEN_WIDTH 40

/* Prints are made a band of rows at a time, which stays in the processor's cache. */
#define BAND_HEIGHT 32

typedef guint32 Pixels __attribute__((vector_size(4 * LANES)));
typedef guint16 Channels __attribute__((vector_size(4 * LANES)));

/* The part of a row that is not clear, padded to a multiple of LANES. */
typedef struct {
    int x, length;
    guint start; /* Among the picture's pixels. */
} Run;

typedef struct {
    GArray *runs;   /* One for each row. */
    GArray *pixels; /* Premultiplied. */
    int top;        /* The clear rows above the first run. */
} Picture;

typedef struct {
    const Picture *picture;
    int left, top, bottom;
} Print;

struct RafterStamp {
    RafterStampFunc draw;
    gconstpointer key;
    gsize key_size;
    int left, top, width, height; /* In pixels, from the point it is printed at. */
    Picture pictures[PHASES][PHASES];
};

struct RafterStamps {
    GHashTable *set;
    GArray *prints; /* That the open sheet has yet to get. */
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
    stamps->prints = g_array_new(FALSE, FALSE, sizeof(Print));
    return stamps;
}

void rafter_stamps_free(RafterStamps *stamps)
{
    g_hash_table_unref(stamps->set);
    g_array_unref(stamps->prints);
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
    return sheet->pixels && sheet->left < sheet->right && sheet->top < sheet->bottom;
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

/* The columns of these rows that are not clear. */
static Run find_run(cairo_surface_t *surface, int top, int bottom)
{
    const guchar *pixels = cairo_image_surface_get_data(surface);
    int width = cairo_image_surface_get_width(surface), first = width, end = 0;
    for (gsize y = top; y < (gsize)bottom; y++) {
        const guint32 *row = (const guint32 *)(pixels + y * cairo_image_surface_get_stride(surface));
        for (int x = 0; x < first; x++)
            first = row[x] ? x : first;
        for (int x = width; x > end; x--)
            end = row[x - 1] ? x : end;
    }
    return first < end ? (Run){first, end - first} : (Run){0};
}

static Picture picture_of(cairo_surface_t *surface)
{
    Picture picture = {g_array_new(FALSE, FALSE, sizeof(Run)), g_array_new(FALSE, TRUE, sizeof(guint32))};
    int bottom = cairo_image_surface_get_height(surface);
    while (picture.top < bottom && find_run(surface, picture.top, picture.top + 1).length == 0)
        picture.top++;
    while (picture.top < bottom && find_run(surface, bottom - 1, bottom).length == 0)
        bottom--;

    Run all = find_run(surface, picture.top, bottom);
    for (int y = picture.top; y < bottom; y++) {
        const guchar *row = cairo_image_surface_get_data(surface) + (gsize)y * cairo_image_surface_get_stride(surface);
        Run run = all.length <= MOST_EVEN_WIDTH ? all : find_run(surface, y, y + 1);
        run.start = picture.pixels->len;
        g_array_append_vals(picture.pixels, row + run.x * sizeof(guint32), run.length);
        run.length = (run.length + LANES - 1) / LANES * LANES;
        g_array_set_size(picture.pixels, run.start + run.length);
        g_array_append_val(picture.runs, run);
    }
    return picture;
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

    Picture picture = picture_of(surface);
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

/* The part of it from row `top` to before row `bottom`. */
static void make_print(const RafterSheet *sheet, Print print, int top, int bottom)
{
    const guint32 *pixels = (const guint32 *)print.picture->pixels->data;
    const Run *runs = (const Run *)print.picture->runs->data;
    guchar *rows = sheet->pixels;
    gsize stride = sheet->stride;
    int left = sheet->left, right = sheet->right;
    for (int y = MAX(print.top, top), last = MIN(print.bottom, bottom); y < last; y++) {
        Run run = runs[y - print.top];
        int x = print.left + run.x, first = MAX(x, left), end = MIN(x + run.length, right);
        if (first < end)
            blend_run((guint32 *)(rows + y * stride) + first, pixels + run.start + (first - x), end - first);
    }
}

static void make_prints_by_bands(const RafterSheet *sheet, const GArray *prints)
{
    int n_bands = (sheet->bottom + BAND_HEIGHT - 1) / BAND_HEIGHT;
    g_autoptr(GPtrArray) bands = g_ptr_array_new_full(n_bands, (GDestroyNotify)g_ptr_array_unref);
    for (int band = 0; band < n_bands; band++)
        g_ptr_array_add(bands, g_ptr_array_new());
    for (guint i = 0; i < prints->len; i++) {
        Print *print = &g_array_index(prints, Print, i);
        for (int band = MAX(print->top, 0) / BAND_HEIGHT; band < n_bands && band * BAND_HEIGHT < print->bottom; band++)
            g_ptr_array_add(g_ptr_array_index(bands, band), print);
    }

    for (int band = 0; band < n_bands; band++) {
        const GPtrArray *members = g_ptr_array_index(bands, band);
        int top = MAX(band * BAND_HEIGHT, sheet->top), bottom = MIN((band + 1) * BAND_HEIGHT, sheet->bottom);
        for (guint i = 0; i < members->len; i++)
            make_print(sheet, *(const Print *)g_ptr_array_index(members, i), top, bottom);
    }
}

void rafter_sheet_close(RafterSheet *sheet)
{
    GArray *prints = sheet->canvas->stamps->prints;
    if (prints->len == 1)
        make_print(sheet, g_array_index(prints, Print, 0), sheet->top, sheet->bottom);
    else
        make_prints_by_bands(sheet, prints);
    g_array_set_size(prints, 0);
    cairo_surface_mark_dirty(cairo_get_group_target(sheet->canvas->cr));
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
    int top = down / PHASES - stamp->height + picture->top;
    Print print = {picture, across / PHASES - stamp->width, top, top + (int)picture->runs->len};
    g_array_append_val(sheet->canvas->stamps->prints, print);
}

void rafter_canvas_stamp(RafterCanvas *canvas, RafterStampFunc draw, gconstpointer key, gsize key_size,
                         RafterRect extent, RafterPoint at)
{
    RafterSheet sheet;
    if (!rafter_sheet_open(&sheet, canvas)) {
        draw(canvas, at, key);
        return;
    }
    rafter_sheet_print(&sheet, rafter_sheet_find(&sheet, draw, key, key_size, extent), at);
    rafter_sheet_close(&sheet);
}
