#include "formats/tomb/slot_choice.h"

#include "base/map.h"
#include "base/text.h"
#include "formats/tomb/attributes.h"
#include "formats/tomb/counterparts.h"

enum { TAKEN = INT32_MAX };

typedef struct {
    ObJob *job;
    const ObModel *models;
    TombSlotChoice *choices;
    TombSlots slots;
    ObMap holders; /* This has the model in each slot, or TAKEN. */
    /* The roles are only looked up for a model of another game. */
    TombRoles from, to;
} Chooser;

static int32_t own_slot(const ObModel *model) {
    return ob_get_int(model->attributes, TOMB_ATTR_SLOT, OB_NONE);
}

static int32_t game_of(const Chooser *chooser, const ObModel *model) {
    return ob_get_int(model->attributes, TOMB_ATTR_GAME, chooser->slots.game);
}

/* Returns whether the model's own slot has to be looked for among this game's. */
static bool changes_game(const Chooser *chooser, const ObModel *model) {
    return !*ob_get_text(model->attributes, TOMB_ATTR_SLOT_NAME, "") &&
           own_slot(model) != OB_NONE &&
           tomb_native_game(game_of(chooser, model)) != tomb_native_game(chooser->slots.game);
}

/* Returns the moveable's slot that starts most like a name, as an example for whoever mistyped. */
static const char *similar_slot_name(const TombSlots *slots, const char *name) {
    const char *best = "ANIMATING1";
    size_t most = 2;
    for (size_t i = 0; i < slots->names[0].count; i++) {
        const char *known = slots->names[0].at[i];
        size_t shared = 0;
        while (known && known[shared] && (known[shared] | ' ') == (name[shared] | ' ') &&
               name[shared]) {
            shared++;
        }
        best = shared > most ? known : best;
        most = OB_MAX(most, shared);
    }
    return best;
}

static TombSlotChoice wanted_slot(const Chooser *chooser, const ObModel *model) {
    ObAttributes attributes = model->attributes;
    bool still = model->nodes.count == 0 && model->clips.count == 0;
    TombSlotChoice choice = {own_slot(model), ob_get_int(attributes, TOMB_ATTR_STATIC, still)};
    const char *name = ob_get_text(attributes, TOMB_ATTR_SLOT_NAME, "");
    if (*name) {
        choice.slot = tomb_slot_named(&chooser->slots, name, &choice.is_static);
        if (choice.slot == OB_NONE) {
            ob_fail(chooser->job, OB_BAD_ARGUMENT,
                    "%s has no slot \"%s\" for %s; name one such as %s or PLANT0, or "
                    "a number such as MOVEABLE_427 or STATIC_0",
                    tomb_game_title(chooser->job, chooser->slots.game), name, model->name,
                    similar_slot_name(&chooser->slots, name));
        }
    } else if (!OB_FIND_ATTRIBUTE(attributes, TOMB_ATTR_SLOT)) {
        choice.slot = tomb_slot_named(&chooser->slots, model->name, &choice.is_static);
    } else if (changes_game(chooser, model)) {
        choice.slot = OB_NONE;
    }
    return choice;
}

static int32_t *holder(Chooser *chooser, TombSlotChoice choice) {
    return ob_map_slot(&chooser->holders, (ObKey){{choice.is_static, choice.slot}});
}

static const char *name_of(const Chooser *chooser, TombSlotChoice choice) {
    return tomb_slot_name(&chooser->slots, choice.is_static, choice.slot);
}

static void warn_of_other_slot(const Chooser *chooser, size_t index) {
    ob_warn(chooser->job, "slot-changed", "%s has no slot in this game, so it goes into %s",
            chooser->models[index].name, name_of(chooser, chooser->choices[index]));
}

/* Returns the slot that the model gives up to an earlier one, or OB_NONE. */
static int32_t take_wanted(Chooser *chooser, size_t index, bool keeps_doubles) {
    const ObModel *model = &chooser->models[index];
    TombSlotChoice choice = chooser->choices[index] = wanted_slot(chooser, model);
    int32_t *rival = holder(chooser, choice);
    if (choice.slot == OB_NONE || *rival == OB_NONE) {
        *rival = (int32_t)index;
        return OB_NONE;
    }
    /* Real files may have had two in one slot all along. */
    if (choice.slot != own_slot(model) || choice.slot != own_slot(&chooser->models[*rival])) {
        ob_fail(chooser->job, OB_BAD_ARGUMENT,
                "both %s and %s would go into the slot %s; choose another for one",
                chooser->models[*rival].name, model->name, name_of(chooser, choice));
    }
    chooser->choices[index].slot = keeps_doubles ? choice.slot : OB_NONE;
    return keeps_doubles ? OB_NONE : choice.slot;
}

static TombCounterpart counterpart_of(Chooser *chooser, size_t index) {
    const ObModel *model = &chooser->models[index];
    int32_t slot = own_slot(model);
    if (chooser->choices[index].is_static) {
        bool fits = chooser->slots.game == TOMB_ENGINE || chooser->slots.names[true].count == 0 ||
                    tomb_known_name(&chooser->slots, true, slot);
        return (TombCounterpart){fits ? slot : OB_NONE, false};
    }
    if (!chooser->to.slots.job) {
        chooser->to = tomb_roles_of(chooser->job, chooser->slots.game);
    }
    if (!chooser->from.slots.job || chooser->from.slots.game != game_of(chooser, model)) {
        chooser->from = tomb_roles_of(chooser->job, game_of(chooser, model));
    }
    return tomb_counterpart(&chooser->from, &chooser->to, slot);
}

/* Returns the counterpart if another model has it already, and else OB_NONE. */
static int32_t take_counterpart(Chooser *chooser, size_t index, TombCounterpart found) {
    TombSlotChoice *choice = &chooser->choices[index];
    int32_t *rival = holder(chooser, (TombSlotChoice){found.slot, choice->is_static});
    if (*rival != OB_NONE) {
        return found.is_stand_in ? OB_NONE : found.slot;
    }
    *rival = (int32_t)index;
    choice->slot = found.slot;
    if (found.is_stand_in) {
        warn_of_other_slot(chooser, index);
    }
    return OB_NONE;
}

/* A moveable goes where the game only plays its animation. */
static void take_free(Chooser *chooser, size_t index) {
    TombSlotChoice *choice = &chooser->choices[index];
    for (int32_t i = 0; i == 0 || *holder(chooser, *choice) != OB_NONE; i++) {
        bool kind = false;
        choice->slot = choice->is_static
                           ? i
                           : tomb_slot_named(&chooser->slots,
                                             ob_print(chooser->job, "ANIMATING%d", i + 1), &kind);
        if (choice->slot == OB_NONE) {
            ob_fail(chooser->job, OB_CANT_HOLD,
                    "the game has no free ANIMATING slot for %s; choose its slot",
                    chooser->models[index].name);
        }
    }
    *holder(chooser, *choice) = TAKEN;
}

TombSlotChoice *tomb_settle_slots(ObJob *job, const ObDocument *document, int32_t game,
                                  TombObjects others, bool keeps_doubles) {
    size_t count = document->models.count;
    TombSlotChoice *choices = ob_scratch(job, count, sizeof *choices);
    int32_t *lost = ob_scratch_indices(job, count);
    Chooser chooser = {.job = job,
                       .models = document->models.at,
                       .choices = choices,
                       .slots = tomb_slots_of(job, game),
                       .holders = ob_map_new(job, 3 * count + others.count)};
    for (size_t i = 0; i < count; i++) {
        lost[i] = take_wanted(&chooser, i, keeps_doubles);
    }
    /* A slot goes to the very thing before it goes to a likeness. */
    for (int stand_ins = 0; stand_ins < 2; stand_ins++) {
        for (size_t i = 0; i < count; i++) {
            TombCounterpart found = changes_game(&chooser, &chooser.models[i])
                                        ? counterpart_of(&chooser, i)
                                        : (TombCounterpart){OB_NONE, false};
            if (found.slot != OB_NONE && found.is_stand_in == stand_ins) {
                lost[i] = take_counterpart(&chooser, i, found);
            }
        }
    }
    for (size_t i = 0; i < others.count; i++) {
        *holder(&chooser, (TombSlotChoice){others.at[i].slot, others.at[i].is_static}) = TAKEN;
    }
    for (size_t i = 0; i < count; i++) {
        if (choices[i].slot != OB_NONE) {
            continue;
        }
        take_free(&chooser, i);
        if (lost[i] != OB_NONE) {
            ob_warn(job, "slot-taken", "two models are for the slot %s, so the second goes into %s",
                    tomb_slot_name(&chooser.slots, choices[i].is_static, lost[i]),
                    name_of(&chooser, choices[i]));
        } else if (count + others.count > 1 || own_slot(&chooser.models[i]) != OB_NONE) {
            /* It is no news to a model that never had a slot, and is alone in its wad. */
            warn_of_other_slot(&chooser, i);
        }
    }
    return choices;
}

TombSlotChoice *tomb_choose_slots(ObJob *job, const ObDocument *document, int32_t game,
                                  TombObjects others) {
    return tomb_settle_slots(job, document, game, others, true);
}

void tomb_report_doubles(ObJob *job, const TombWad *wad) {
    ObMap seen = ob_map_new(job, wad->objects.count);
    for (size_t i = 0; i < wad->objects.count; i++) {
        const TombObject *object = &wad->objects.at[i];
        /* The count starts at OB_NONE, so the second of each slot makes it 1. */
        if (++*ob_map_slot(&seen, (ObKey){{object->is_static, object->slot}}) == 1) {
            TombSlots slots = tomb_slots_of(job, wad->game);
            ob_warn(job, "slot-shared",
                    "the slot %s has two models, and Tomb Editor drops the second; move or "
                    "remove one",
                    tomb_slot_name(&slots, object->is_static, object->slot));
        }
    }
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
