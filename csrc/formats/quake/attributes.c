#include "formats/quake/attributes.h"

ObAttributeSpecs quake_attributes(ObJob *job) {
    (void)job;
    static const ObAttributeSpec specs[] = {QUAKE_ATTRIBUTES(OB_SPEC)};
    return (ObAttributeSpecs){specs, OB_COUNT(specs)};
}
