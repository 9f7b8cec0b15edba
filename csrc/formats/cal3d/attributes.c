#include "formats/cal3d/attributes.h"

ObAttributeSpecs cal_attributes(ObJob *job) {
    (void)job;
    static const ObAttributeSpec specs[] = {CAL_ATTRIBUTES(OB_SPEC)};
    return (ObAttributeSpecs){specs, OB_COUNT(specs)};
}

const ObFloatsName *const cal_colour_names[3] = {&CAL_ATTR_AMBIENT_COLOUR, &CAL_ATTR_DIFFUSE_COLOUR,
                                                 &CAL_ATTR_SPECULAR_COLOUR};

CalFileNote cal_target_file(ObJob *job, const char *target) {
    return (CalFileNote){{ob_fill_name(job, CAL_ATTR_TARGET_FILE.name, target)},
                         {ob_fill_name(job, CAL_ATTR_TARGET_LAYOUT.name, target)}};
}
