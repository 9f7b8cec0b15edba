#include "formats/quake/stand_ins.h"

#include "base/text.h"
#include "formats/quake/roles.h"

/* Each field lists words, with spaces between. */
typedef struct {
    const char *roles;   /* The names of a player's clips of this sort hold one of these. */
    const char *words;   /* An artist's clip of this sort has one of these. */
    const char *failing; /* A clip with one of these will do if there is no such. */
} Sort;

static const Sort sorts[] = {
    {"stand stnd", "stand stnd idle idling", ""},
    {"death deth", "death deth die dying", "dead"},
    {"pain", "pain hurt hit damage", ""},
    {"att light", "attack attak fire firing shoot shot", "punch slash swing stab"},
    {"walk", "walk sneak", "run jog"},
    {"run", "run jog", "walk sprint"},
    {"jump", "jump", ""},
    {"flip", "flipoff", ""},
    {"salute", "salut", ""},
    {"taunt", "taunt", "cheer"},
    {"wave", "wave waving", ""},
    {"point", "point", ""},
    {"land", "land", ""},
    {"swim", "swim", ""},
};

static const char crouching_words[] = "crouch duck sneak crstnd crstand crwalk cratt crpain crde";
/* With one of these a clip is another posture or direction, or only a part of the motion. */
static const char misleading_words[] =
    "up down sit sitting lie lying pose strafe left right back backward backwards start end stop "
    "land turn block to";

/* Splits at all but letters, and before a capital that follows a small letter. */
static ObTexts words_of(ObJob *job, const char *name) {
    ObTexts words = {0};
    size_t start = 0;
    for (size_t i = 0; i == 0 || name[i - 1]; i++) {
        bool is_letter = ob_lower(name[i]) >= 'a' && ob_lower(name[i]) <= 'z';
        bool is_hump = i > start && ob_lower(name[i]) != name[i] && name[i - 1] >= 'a';
        /* A single letter only tells variants apart, as a number does. */
        if ((!is_letter || is_hump) && i > start + 1) {
            OB_PUSH(job, words, ob_text_from_field(job, name + start, i - start));
        }
        start = !is_letter ? i + 1 : is_hump ? i : start;
    }
    return words;
}

typedef bool Match(const char *text, const char *word);

static bool starts_or_ends(const char *text, const char *word) {
    size_t length = strlen(text);
    return ob_starts_ignoring_case(text, word) ||
           (length > strlen(word) && ob_same_name(text + length - strlen(word), word));
}

static bool matches_any(const char *text, Match *matches, const char *list) {
    while (*list) {
        char word[16] = {0};
        size_t length = strcspn(list, " ");
        memcpy(word, list, length);
        if (matches(text, word)) {
            return true;
        }
        list += length + (list[length] == ' ');
    }
    return false;
}

static size_t count_matches(ObTexts words, Match *matches, const char *list) {
    size_t count = 0;
    for (size_t i = 0; i < words.count; i++) {
        count += matches_any(words.at[i], matches, list);
    }
    return count;
}

static const Sort *sort_of(const char *role) {
    for (const Sort *sort = sorts; sort < sorts + OB_COUNT(sorts); sort++) {
        if (matches_any(role, ob_holds_ignoring_case, sort->roles)) {
            return sort;
        }
    }
    return sorts;
}

static bool is_crouched_role(const char *role) {
    return ob_starts_ignoring_case(role, "cr");
}

/* These say how badly a clip suits, and each counts before all that follow. */
enum { MISLEADS, WRONG_POSTURE, IS_FAILING, FURTHER_WORDS, LETTERS, FLAWS };

typedef struct {
    int32_t clip;
    size_t flaws[FLAWS];
} Candidate;

static Candidate judged(ObJob *job, const ObModel *model, size_t clip, const char *role) {
    const char *name = model->clips.at[clip].name;
    const Sort *sort = sort_of(role);
    ObTexts words = words_of(job, name);
    bool crouches = count_matches(words, ob_starts_ignoring_case, crouching_words) > 0;
    size_t own = count_matches(words, starts_or_ends, sort->words);
    size_t failing = count_matches(words, starts_or_ends, sort->failing);
    bool only_crouches = crouches && sort == sorts && is_crouched_role(role);
    if (own + failing == 0 && !only_crouches) {
        return (Candidate){OB_NONE, {0}};
    }
    bool misleads = count_matches(words, ob_same_name, misleading_words) > 0;
    for (const Sort *other = sorts; other < sorts + OB_COUNT(sorts); other++) {
        for (size_t i = 0; i < words.count; i++) {
            misleads |= matches_any(words.at[i], starts_or_ends, other->words) &&
                        !matches_any(words.at[i], starts_or_ends, sort->words) &&
                        !matches_any(words.at[i], starts_or_ends, sort->failing);
        }
    }
    bool is_upright_role = !is_crouched_role(role);
    return (Candidate){(int32_t)clip,
                       {misleads || (crouches && is_upright_role), crouches == is_upright_role,
                        own == 0, words.count, strlen(name)}};
}

/* Equal ones go by their names, so that the order of the clips makes no difference. */
static bool is_better(const ObModel *model, const Candidate *a, const Candidate *b) {
    for (size_t i = 0; i < FLAWS; i++) {
        if (a->flaws[i] != b->flaws[i]) {
            return a->flaws[i] < b->flaws[i];
        }
    }
    return strcmp(model->clips.at[a->clip].name, model->clips.at[b->clip].name) < 0;
}

static Candidate plainest(ObJob *job, const ObModel *model, const char *role) {
    Candidate best = {OB_NONE, {0}};
    for (size_t i = 0; i < model->clips.count; i++) {
        ObJobMark mark = ob_mark(job);
        Candidate each = judged(job, model, i, role);
        ob_rewind(job, mark);
        if (each.clip != OB_NONE && (best.clip == OB_NONE || is_better(model, &each, &best))) {
            best = each;
        }
    }
    return best;
}

int32_t quake_clip_like(ObJob *job, const ObModel *model, const char *role) {
    Candidate best = plainest(job, model, role);
    return is_crouched_role(role) && best.flaws[WRONG_POSTURE] ? OB_NONE : best.clip;
}

/* Returns the clip that the artist has named for the nearest upright run of the same sort. */
static int32_t nearest_named(const ObModel *model, QuakeFrameRuns runs, size_t index) {
    for (size_t step = 2; step < 2 * runs.count; step++) {
        /* An index before the first wraps round, and so is out of range too. */
        size_t other = step % 2 == 0 ? index - step / 2 : index + step / 2;
        if (other < runs.count && !is_crouched_role(runs.at[other].name) &&
            sort_of(runs.at[other].name) == sort_of(runs.at[index].name) &&
            quake_player_clip(model, runs.at[other].name) != OB_NONE) {
            return quake_player_clip(model, runs.at[other].name);
        }
    }
    return OB_NONE;
}

static int32_t clip_of_sort(ObJob *job, const ObModel *model, QuakeFrameRuns runs, size_t index) {
    const char *role = runs.at[index].name;
    int32_t named = quake_player_clip(model, role);
    if (named != OB_NONE) {
        return named;
    }
    Candidate best = plainest(job, model, role);
    bool crouches_too =
        best.clip != OB_NONE && is_crouched_role(role) && !best.flaws[WRONG_POSTURE];
    named = crouches_too ? OB_NONE : nearest_named(model, runs, index);
    return named == OB_NONE ? best.clip : named;
}

int32_t quake_clip_for_run(ObJob *job, const ObModel *model, QuakeFrameRuns runs, size_t index) {
    int32_t clip = clip_of_sort(job, model, runs, index);
    for (size_t i = 0; clip == OB_NONE && i < runs.count; i++) {
        clip = strcmp(runs.at[i].name, "stand") == 0 ? clip_of_sort(job, model, runs, i) : OB_NONE;
    }
    return OB_MAX(clip, 0);
}
