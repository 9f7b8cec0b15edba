#include "formats/cal3d/cal3d.h"

#include "formats/cal3d/attributes.h"
#include "formats/cal3d/character.h"
#include "formats/cal3d/checks.h"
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

#define PART_EXTENSIONS ".csf .cmf .caf .crf .cpf .xsf .xmf .xaf .xrf .xpf"

#define CAL_FORMAT                                                                                 \
    .game = "cal3d", .attributes = cal_attributes, .sparse_keys = true, .lists_materials = true,   \
    .shares_textures = true, .uses_paths = true, .list_extensions = ".cfg",                        \
    .part_extensions = PART_EXTENSIONS, .vertex_frames = OB_SOME_VERTEX_FRAMES,                    \
    .metres_per_unit = 1, .facing = OB_FACING_MINUS_Y, .sniff = is_ours, .read = cal_read,         \
    .needs = cal_needs, .texture_names = cal_texture_names, .to_common = cal_to_common,            \
    .from_common = cal_from_common, .check = cal_check, .shows_backs = true,                       \
    .remaster = cal_remaster

const ObFormat ob_cal3d_format = {"cal3d", "Cal3D", ".cfg " PART_EXTENSIONS, CAL_FORMAT,
                                  .write = write_as_read};
const ObFormat ob_cal3d_binary_format = {"cal3d-binary", "binary Cal3D", ".cfg", CAL_FORMAT,
                                         .write = write_binary};
const ObFormat ob_cal3d_xml_format = {"cal3d-xml", "Cal3D XML", ".cfg", CAL_FORMAT,
                                      .write = write_xml};
