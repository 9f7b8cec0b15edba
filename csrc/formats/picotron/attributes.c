#include "formats/picotron/attributes.h"

ObAttributeSpecs pico_attributes(ObJob *job) {
    (void)job;
    static const ObAttributeSpec specs[] = {PICO_ATTRIBUTES(OB_SPEC)};
    return (ObAttributeSpecs){specs, OB_COUNT(specs)};
}
