#include "formats/tomb/slot_choice.h"

#include "base/map.h"
#include "base/text.h"
#include "formats/tomb/attributes.h"
#include "formats/tomb/slots.h"

static bool same_slots(int32_t game, int32_t other) {
    return (game == TOMB_TRNG ? TOMB_TR4 : game) == (other == TOMB_TRNG ? TOMB_TR4 : other);
}

static TombSlotChoice wanted_slot(const TombSlots *slots, const ObModel *model) {
    ObAttributes attributes = model->attributes;
    bool still = model->nodes.count == 0 && model->clips.count == 0;
    TombSlotChoice choice = {ob_get_int(attributes, TOMB_ATTR_SLOT, OB_NONE),
                             ob_get_int(attributes, TOMB_ATTR_STATIC, still)};
    const char *name = ob_get_text(attributes, TOMB_ATTR_SLOT_NAME, "");
    int32_t game = ob_get_int(attributes, TOMB_ATTR_GAME, slots->game);
    if (*name) {
        choice.slot = tomb_slot_named(slots, name, &choice.is_static);
        if (choice.slot == OB_NONE) {
            ob_fail(slots->job, OB_BAD_ARGUMENT,
                    "the game has no slot \"%s\" for %s; name one such as ANIMATING1 or PLANT0, or "
                    "a number such as MOVEABLE_427 or STATIC_0",
                    name, model->name);
        }
    } else if (!OB_FIND_ATTRIBUTE(attributes, TOMB_ATTR_SLOT)) {
        choice.slot = tomb_slot_named(slots, model->name, &choice.is_static);
    } else if (!same_slots(game, slots->game) && !choice.is_static) {
        TombSlots own = tomb_slots_of(slots->job, game);
        bool is_static = false;
        name = tomb_slot_name(&own, false, choice.slot);
        choice.slot = ob_starts_ignoring_case(name, "MOVEABLE_")
                          ? OB_NONE
                          : tomb_slot_named(slots, name, &is_static);
    }
    return choice;
}

static int32_t *holder(ObMap *taken, bool is_static, int32_t slot) {
    return ob_map_slot(taken, (ObKey){{is_static, slot}});
}

/* A moveable goes where the game only plays its animation. That is no news if it never had a slot
 * and `is_alone` in its wad. */
static int32_t free_slot(const TombSlots *slots, ObMap *taken, const ObModel *model, bool is_static,
                         bool is_alone) {
    for (int32_t i = 0;; i++) {
        bool kind = false;
        int32_t slot =
            is_static ? i
                      : tomb_slot_named(slots, ob_print(slots->job, "ANIMATING%d", i + 1), &kind);
        if (slot == OB_NONE) {
            ob_fail(slots->job, OB_CANT_HOLD,
                    "the game has no free ANIMATING slot for %s; choose its slot", model->name);
        }
        if (*holder(taken, is_static, slot) == OB_NONE) {
            *holder(taken, is_static, slot) = INT32_MAX;
            if (!is_alone || OB_FIND_ATTRIBUTE(model->attributes, TOMB_ATTR_SLOT)) {
                ob_warn(slots->job, "%s has no slot in this game, so it goes into %s", model->name,
                        tomb_slot_name(slots, is_static, slot));
            }
            return slot;
        }
    }
}

TombSlotChoice *tomb_choose_slots(ObJob *job, const ObDocument *document, int32_t game,
                                  TombObjects others) {
    const ObModel *models = document->models.at;
    size_t count = document->models.count;
    TombSlots slots = tomb_slots_of(job, game);
    TombSlotChoice *choices = ob_scratch(job, count, sizeof *choices);
    ObMap taken = ob_map_new(job, 2 * count + others.count);
    for (size_t i = 0; i < count; i++) {
        TombSlotChoice choice = choices[i] = wanted_slot(&slots, &models[i]);
        int32_t *rival = holder(&taken, choice.is_static, choice.slot);
        /* Real files may have had two in one slot all along. */
        if (choice.slot != OB_NONE && *rival != OB_NONE &&
            (choice.slot != ob_get_int(models[i].attributes, TOMB_ATTR_SLOT, OB_NONE) ||
             choice.slot != ob_get_int(models[*rival].attributes, TOMB_ATTR_SLOT, OB_NONE))) {
            ob_fail(job, OB_BAD_ARGUMENT,
                    "both %s and %s would go into the slot %s; choose another for one",
                    models[*rival].name, models[i].name,
                    tomb_slot_name(&slots, choice.is_static, choice.slot));
        }
        *rival = (int32_t)i;
    }
    for (size_t i = 0; i < others.count; i++) {
        *holder(&taken, others.at[i].is_static, others.at[i].slot) = INT32_MAX;
    }
    for (size_t i = 0; i < count; i++) {
        if (choices[i].slot == OB_NONE) {
            choices[i].slot = free_slot(&slots, &taken, &models[i], choices[i].is_static,
                                        count + others.count == 1);
        }
    }
    return choices;
}

static bool stayed(const TombObject *object) {
    return object->before && object->before->slot == object->slot;
}

static void insert(TombObjects *list, TombObject object, bool replaces) {
    size_t index = 0;
    for (size_t i = 0; i < list->count; i++) {
        TombObject *other = &list->at[i];
        bool alike = other->is_static == object.is_static;
        if (replaces && alike && other->slot == object.slot) {
            *other = object;
            return;
        }
        index = (alike ? other->slot <= object.slot : object.is_static) ? i + 1 : index;
    }
    memmove(&list->at[index + 1], &list->at[index], (list->count++ - index) * sizeof object);
    list->at[index] = object;
}

TombObjects tomb_arrange(ObJob *job, TombObjects objects, TombObjects others) {
    TombObjects list = {ob_alloc(job, objects.count + others.count, sizeof *list.at), others.count};
    ob_copy_bytes(list.at, others.at, others.count * sizeof *list.at);
    for (size_t i = 0; i < objects.count; i++) {
        if (stayed(&objects.at[i])) {
            list.at[list.count++] = objects.at[i];
        }
    }
    for (size_t i = 0; i < objects.count; i++) {
        if (!stayed(&objects.at[i])) {
            insert(&list, objects.at[i], others.count > 0);
        }
    }
    return list;
}
