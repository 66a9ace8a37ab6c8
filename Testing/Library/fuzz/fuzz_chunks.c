/* An input is a header that describes the codecs, and then a stored chunk. */
#include "target.h"

#include "base/numbers.h"
#include "store/direct/codec.h"

typedef struct {
    uint8_t element, count, skipped;
    struct {
        uint8_t kind, parameter;
    } stages[4];
} header;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const codec kinds[] = {CODEC_UNKNOWN, CODEC_ZLIB,       CODEC_SHUFFLE, CODEC_FLETCHER32,
                                  CODEC_ZSTD,    CODEC_LZ4_BLOCKS, CODEC_BLOSC,   CODEC_LZF};
    if (size < sizeof(header))
        return 0;
    const header *given = (const header *)data;
    codec_chain codecs = {0};
    for (size_t i = 0; i < COUNT_OF(given->stages); i++) {
        const codec kind = kinds[given->stages[i].kind % COUNT_OF(kinds)];
        if (kind)
            codecs.stages[codecs.count++] =
                (codec_stage){kind, .width = given->stages[i].parameter};
    }
    if (!codecs_are_known(&codecs))
        return 0;
    const size_t element = 1U << given->element % 4, expected = element * (given->count + 1U);
    decoder state = {0};
    chunk_bytes chunk = {(const char *)(given + 1), size - sizeof *given, false};
    if (decode_chunk(&state, &codecs, given->skipped, expected, element, &chunk, &error) ==
        HBLOCK_OK) {
        REQUIRE(chunk.size == expected, "a chunk of another size was accepted");
        char copy[8 * 256];
        for (size_t i = 0; i < expected; i++) /* The sanitizer sees whether it is all there. */
            ((volatile char *)copy)[i] = chunk.data[i];
    } else {
        REQUIRE(error.status == HBLOCK_ERROR_FORMAT && error.message[0], "%s", error.message);
    }
    decoder_free(&state);
    return 0;
}
