#include "app/row.h"

struct _RafterRow {
    GObject parent_instance;
    RafterStudy *study;
    const RafterVerdict *verdict;
};

G_DEFINE_FINAL_TYPE(RafterRow, rafter_row, G_TYPE_OBJECT)

RafterRow *rafter_row_new(RafterStudy *study, const RafterVerdict *verdict)
{
    RafterRow *self = g_object_new(RAFTER_TYPE_ROW, NULL);
    self->study = rafter_study_ref(study);
    self->verdict = verdict;
    return self;
}

void rafter_row_set_verdict(RafterRow *self, RafterStudy *study, const RafterVerdict *verdict)
{
    RafterStudy *before = self->study;
    self->study = rafter_study_ref(study);
    self->verdict = verdict;
    rafter_study_unref(before);
}

const RafterVerdict *rafter_row_get_verdict(RafterRow *self)
{
    return self->verdict;
}

static void rafter_row_finalize(GObject *object)
{
    g_clear_pointer(&RAFTER_ROW(object)->study, rafter_study_unref);
    G_OBJECT_CLASS(rafter_row_parent_class)->finalize(object);
}

static void rafter_row_class_init(RafterRowClass *class)
{
    G_OBJECT_CLASS(class)->finalize = rafter_row_finalize;
}

static void rafter_row_init(RafterRow *self)
{
}
