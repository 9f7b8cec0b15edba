/* Reads an MD2's GL commands, which are a second copy of its mesh, and compares the two. */
#include <float.h>
#include <math.h>

#include "base/map.h"
#include "formats/quake/md2.h"

enum { CORNER_SIZE = 12, TEXELS_APART = 2 };

typedef struct {
    float u, v;
    int32_t vertex;
} Md2Corner;

typedef OB_ARRAY(Md2Corner) Md2Corners;

/* Returns three corners for each triangle of the strips and fans. */
static Md2Corners command_corners(ObJob *job, const Md2Encoding *encoding) {
    ObBytes words = encoding->sections[MD2_COMMANDS];
    Md2Corners corners = {0};
    for (size_t at = 0; at + sizeof(int32_t) <= words.count;) {
        int32_t stated = (int32_t)ob_load_u32(words.at + at);
        size_t count = (size_t)(stated < 0 ? -(int64_t)stated : stated);
        at += sizeof(int32_t);
        if (count == 0 || count > (words.count - at) / CORNER_SIZE) {
            break;
        }
        for (size_t i = 2; i < count; i++) {
            const size_t picks[] = {stated < 0 ? 0 : i - 2, i - 1, i};
            for (size_t k = 0; k < 3; k++) {
                Md2Corner corner;
                memcpy(&corner, words.at + at + CORNER_SIZE * picks[k], sizeof corner);
                OB_PUSH(job, corners, corner);
            }
        }
        at += CORNER_SIZE * count;
    }
    return corners;
}

/* A corner is known by its vertex and by the two others of its triangle, in either order. */
static ObKey key_of(int32_t vertex, int32_t second, int32_t third) {
    return (ObKey){{vertex, OB_MIN(second, third), OB_MAX(second, third)}};
}

/* Returns for each of the mesh's corners the commands' corner that is nearest in its UV among those
 * of the same triangle, or OB_NONE. */
static int32_t *match_corners(ObJob *job, const ObMesh *mesh, Md2Corners commands) {
    enum { MOST_TRIES = 8 };
    ObMap last = ob_map_new(job, commands.count + mesh->corners.count);
    int32_t *earlier = ob_scratch(job, commands.count, sizeof *earlier);
    for (size_t i = 0; i < commands.count; i++) {
        const Md2Corner *triangle = &commands.at[i - i % 3];
        int32_t *slot =
            ob_map_slot(&last, key_of(triangle[i % 3].vertex, triangle[(i + 1) % 3].vertex,
                                      triangle[(i + 2) % 3].vertex));
        earlier[i] = *slot;
        *slot = (int32_t)i;
    }
    int32_t *matches = ob_scratch_indices(job, mesh->corners.count);
    for (size_t i = 0; i < mesh->corners.count; i++) {
        const int32_t *triangle = &mesh->corners.at[i - i % 3];
        const float *uv = &mesh->uv_sets.at[0].uvs.at[2 * i];
        int32_t other = *ob_map_slot(
            &last, key_of(triangle[i % 3], triangle[(i + 1) % 3], triangle[(i + 2) % 3]));
        float least = FLT_MAX;
        for (int tries = 0; ob_in_range(other, commands.count) && tries < MOST_TRIES;
             tries++, other = earlier[other]) {
            float gap =
                fabsf(commands.at[other].u - uv[0]) + fabsf(1 - commands.at[other].v - uv[1]);
            matches[i] = gap < least ? other : matches[i];
            least = fminf(least, gap);
        }
    }
    return matches;
}

size_t md2_take_lost_uvs(ObJob *job, const Md2Encoding *encoding, const bool *is_lost,
                         ObMesh *mesh) {
    Md2Corners commands = command_corners(job, encoding);
    const int32_t *matches = match_corners(job, mesh, commands);
    size_t left = 0;
    for (size_t i = 0; i < mesh->corners.count; i++) {
        const Md2Corner *found =
            is_lost[i] && ob_in_range(matches[i], commands.count) ? &commands.at[matches[i]] : NULL;
        if (found && fabsf(found->u) <= 1 && fabsf(found->v) <= 1) {
            mesh->uv_sets.at[0].uvs.at[2 * i] = found->u;
            mesh->uv_sets.at[0].uvs.at[2 * i + 1] = 1 - found->v;
        } else {
            left += is_lost[i];
        }
    }
    return left;
}

size_t md2_count_disagreements(ObJob *job, const Md2Encoding *encoding, const ObMesh *mesh) {
    Md2Corners commands = command_corners(job, encoding);
    const int32_t *matches = match_corners(job, mesh, commands);
    QuakeTexel size = encoding->header.skin_size;
    /* Some files state a huge skin, only to have fine UVs. */
    float slack[] = {fmaxf(TEXELS_APART / (float)OB_MAX(size.s, 1), 1 / 256.0F),
                     fmaxf(TEXELS_APART / (float)OB_MAX(size.t, 1), 1 / 256.0F)};
    size_t count =
        commands.count > mesh->corners.count ? (commands.count - mesh->corners.count) / 3 : 0;
    for (size_t first = 0; first < mesh->corners.count; first += 3) {
        const int32_t *vertices = &mesh->corners.at[first];
        bool agrees = true;
        for (size_t i = first; i < first + 3; i++) {
            const float *uv = &mesh->uv_sets.at[0].uvs.at[2 * i];
            agrees = agrees && ob_in_range(matches[i], commands.count) &&
                     fabsf(commands.at[matches[i]].u - uv[0]) <= slack[0] &&
                     fabsf(1 - commands.at[matches[i]].v - uv[1]) <= slack[1];
        }
        bool has_area =
            vertices[0] != vertices[1] && vertices[1] != vertices[2] && vertices[0] != vertices[2];
        count += has_area && !agrees;
    }
    return count;
}
