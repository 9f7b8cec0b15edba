#include "formats/nwn/attributes.h"

#include "formats/nwn/keywords.h"

static ObAttributeType type_of(const NwnKeyword *keyword) {
    if (keyword->shape == NWN_WORD || keyword->shape == NWN_LINES) {
        return OB_TEXT;
    }
    return keyword->shape == NWN_BOOL || keyword->shape == NWN_INT ? OB_INTS : OB_FLOATS;
}

static uint32_t owner_of(const NwnKeyword *keyword) {
    if (nwn_applies(keyword, NWN_MODEL)) {
        return OB_ON_MODEL;
    }
    if (nwn_applies(keyword, NWN_CLIP)) {
        return OB_ON_CLIP;
    }
    return nwn_applies(keyword, NWN_MATERIAL) ? OB_ON_MATERIAL : OB_ON_NODE;
}

ObAttributeSpecs nwn_attributes(ObJob *job) {
    static const ObAttributeSpec own[] = {NWN_ATTRIBUTES(OB_SPEC)};
    ObAttributeSpec *specs = ob_scratch(job, OB_COUNT(own) + nwn_keyword_count, sizeof *specs);
    memcpy(specs, own, sizeof own);
    size_t count = OB_COUNT(own);
    NWN_EACH_SETTING (keyword) {
        specs[count++] =
            (ObAttributeSpec){nwn_attribute_name(keyword), type_of(keyword), owner_of(keyword)};
    }
    return (ObAttributeSpecs){specs, count};
}
