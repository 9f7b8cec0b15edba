#include "formats/tomb/placing.h"

#include "base/map.h"
#include "base/text.h"
#include "formats/tomb/attributes.h"
#include "formats/tomb/slots.h"

static bool same_slots(int32_t game, int32_t other) {
    return (game == TOMB_TRNG ? TOMB_TR4 : game) == (other == TOMB_TRNG ? TOMB_TR4 : other);
}

static TombPlace wanted_place(const TombSlots *slots, const ObModel *model) {
    ObAttributes attributes = model->attributes;
    bool still = model->nodes.count == 0 && model->clips.count == 0;
    TombPlace place = {ob_get_int(attributes, TOMB_ATTR_SLOT, OB_NONE),
                       ob_get_int(attributes, TOMB_ATTR_STATIC, still)};
    const char *name = ob_get_text(attributes, TOMB_ATTR_SLOT_NAME, "");
    int32_t game = ob_get_int(attributes, TOMB_ATTR_GAME, slots->game);
    if (*name) {
        place.slot = tomb_slot_named(slots, name, &place.is_static);
        if (place.slot == OB_NONE) {
            ob_fail(slots->job, OB_BAD_ARGUMENT,
                    "the game has no slot \"%s\" for %s; name one such as ANIMATING1 or PLANT0, or "
                    "a number such as MOVEABLE_427 or STATIC_0",
                    name, model->name);
        }
    } else if (!OB_FIND_ATTRIBUTE(attributes, TOMB_ATTR_SLOT)) {
        place.slot = tomb_slot_named(slots, model->name, &place.is_static);
    } else if (!same_slots(game, slots->game) && !place.is_static) {
        TombSlots own = tomb_slots_of(slots->job, game);
        bool is_static = false;
        name = tomb_slot_name(&own, false, place.slot);
        place.slot = ob_starts_ignoring_case(name, "MOVEABLE_")
                         ? OB_NONE
                         : tomb_slot_named(slots, name, &is_static);
    }
    return place;
}

static int32_t *holder(ObMap *taken, bool is_static, int32_t slot) {
    return ob_map_slot(taken, (ObKey){{is_static, slot}});
}

/* A moveable goes where the game only plays its animation. */
static int32_t free_slot(const TombSlots *slots, ObMap *taken, const ObModel *model,
                         bool is_static) {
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
            ob_warn(slots->job, "%s has no slot in this game, so it goes into %s", model->name,
                    tomb_slot_name(slots, is_static, slot));
            return slot;
        }
    }
}

TombPlace *tomb_choose_places(ObJob *job, const ObDocument *document, int32_t game,
                              TombObjects others) {
    const ObModel *models = document->models.at;
    size_t count = document->models.count;
    TombSlots slots = tomb_slots_of(job, game);
    TombPlace *places = ob_scratch(job, count, sizeof *places);
    ObMap taken = ob_map_new(job, 2 * count + others.count);
    for (size_t i = 0; i < count; i++) {
        TombPlace place = places[i] = wanted_place(&slots, &models[i]);
        int32_t *rival = holder(&taken, place.is_static, place.slot);
        /* Real files may have had two in one slot all along. */
        if (place.slot != OB_NONE && *rival != OB_NONE &&
            (place.slot != ob_get_int(models[i].attributes, TOMB_ATTR_SLOT, OB_NONE) ||
             place.slot != ob_get_int(models[*rival].attributes, TOMB_ATTR_SLOT, OB_NONE))) {
            ob_fail(job, OB_BAD_ARGUMENT,
                    "both %s and %s would go into the slot %s; choose another for one",
                    models[*rival].name, models[i].name,
                    tomb_slot_name(&slots, place.is_static, place.slot));
        }
        *rival = (int32_t)i;
    }
    for (size_t i = 0; i < others.count; i++) {
        *holder(&taken, others.at[i].is_static, others.at[i].slot) = INT32_MAX;
    }
    for (size_t i = 0; i < count; i++) {
        if (places[i].slot == OB_NONE) {
            places[i].slot = free_slot(&slots, &taken, &models[i], places[i].is_static);
        }
    }
    return places;
}

static bool stayed(const TombObject *object) {
    return object->before && object->before->slot == object->slot;
}

static void insert(TombObjects *list, TombObject object, bool replaces) {
    size_t place = 0;
    for (size_t i = 0; i < list->count; i++) {
        TombObject *other = &list->at[i];
        bool alike = other->is_static == object.is_static;
        if (replaces && alike && other->slot == object.slot) {
            *other = object;
            return;
        }
        place = (alike ? other->slot <= object.slot : object.is_static) ? i + 1 : place;
    }
    memmove(&list->at[place + 1], &list->at[place], (list->count++ - place) * sizeof object);
    list->at[place] = object;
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
