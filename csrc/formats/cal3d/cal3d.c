#include "formats/cal3d/cal3d.h"

#include "formats/cal3d/character.h"
#include "formats/cal3d/config.h"

static bool is_ours(ObBytes bytes) {
    return cal_is_binary(bytes) || cal_is_xml(bytes) || cal_is_config(bytes);
}

static ObBytes write_as_read(ObJob *job, const ObWriteRequest *request, ObCompanions *companions) {
    return cal_write(job, request, companions, OB_NONE);
}

static ObBytes write_binary(ObJob *job, const ObWriteRequest *request, ObCompanions *companions) {
    return cal_write(job, request, companions, false);
}

static ObBytes write_xml(ObJob *job, const ObWriteRequest *request, ObCompanions *companions) {
    return cal_write(job, request, companions, true);
}

#define CAL_FORMAT                                                                                 \
    .game = "cal3d", .metres_per_unit = 1, .facing = OB_FACING_MINUS_Y, .sniff = is_ours,          \
    .read = cal_read, .needs = cal_needs, .pictures = cal_pictures, .leave = cal_leave,            \
    .adopt = cal_adopt, .check = cal_check

const ObFormat ob_cal3d_format = {"cal3d", "Cal3D",
                                  ".cfg .csf .cmf .caf .crf .cpf .xsf .xmf .xaf .xrf .xpf",
                                  CAL_FORMAT, .write = write_as_read};
const ObFormat ob_cal3d_binary_format = {"cal3d-binary", "binary Cal3D", ".cfg", CAL_FORMAT,
                                         .write = write_binary};
const ObFormat ob_cal3d_xml_format = {"cal3d-xml", "Cal3D XML", ".cfg", CAL_FORMAT,
                                      .write = write_xml};
