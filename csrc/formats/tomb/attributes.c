#include "formats/tomb/attributes.h"

ObAttributeSpecs tomb_attributes(ObJob *job) {
    (void)job;
    static const ObAttributeSpec specs[] = {TOMB_ATTRIBUTES(OB_SPEC)};
    return (ObAttributeSpecs){specs, OB_COUNT(specs)};
}
