#include "formats/nwn/layout.h"

uint32_t nwn_put_part(NwnCompiler *compiler, NwnSection *section, ObBytes before, ObBytes now) {
    if (!compiler->in_place) {
        ob_extend(&section->out, -section->out.bytes.count % 4);
        size_t offset = section->out.bytes.count;
        ob_put(&section->out, now.at, now.count);
        return (uint32_t)offset;
    }
    compiler->misfit |= before.count != now.count;
    if (compiler->misfit || now.count == 0) {
        return 0;
    }
    size_t offset = (size_t)(before.at - section->before.at);
    uint8_t *destination = section->out.bytes.at + offset;
    compiler->misfit = memchr(section->written + offset, true, now.count) &&
                       !ob_same_bytes(destination, now.at, now.count);
    memcpy(destination, now.at, now.count);
    memset(section->written + offset, true, now.count);
    return (uint32_t)offset;
}

ObBytes nwn_old_array(const NwnCompiler *compiler, const NwnHeader *header, size_t at,
                      size_t size) {
    return header->before ? nwn_array(&compiler->base, header->before + at, size, "an array")
                          : (ObBytes){0};
}

void nwn_put_array(NwnCompiler *compiler, NwnHeader *header, size_t at, size_t size,
                   ObBytes items) {
    uint32_t offset =
        nwn_put_part(compiler, &compiler->model, nwn_old_array(compiler, header, at, size), items);
    if (!compiler->in_place) {
        nwn_put_u32(header, at, items.count > 0 ? offset : 0);
        nwn_put_u32(header, at + 4, (uint32_t)(items.count / size));
        nwn_put_u32(header, at + 8, (uint32_t)(items.count / size));
    }
}

void nwn_put_name(ObJob *job, uint8_t *field, size_t size, const char *name) {
    size_t length = strlen(name);
    if (length <= size && ob_same_bytes(field, name, OB_MIN(length + 1, size))) {
        return;
    }
    /* A field for just a file's name needs no closing zero. */
    size_t longest = size == NWN_LONGEST_FILE_NAME ? size : size - 1;
    if (length > longest) {
        ob_fail(job, OB_CANT_HOLD,
                "the name \"%s\" has %zu bytes, but a compiled model holds %zu there; shorten it",
                name, length, longest);
    }
    memset(field, 0, size);
    ob_copy_bytes(field, name, length);
}
