#include "store/hdf5/h5_dataset.h"

#include "base/numbers.h"

static codec codec_of(int filter)
{
    static const struct {
        int filter;
        codec kind;
    } known[] = {{H5Z_FILTER_SHUFFLE, CODEC_SHUFFLE},
                 {H5Z_FILTER_FLETCHER32, CODEC_FLETCHER32},
                 {H5Z_FILTER_DEFLATE, CODEC_ZLIB},
                 {FILTER_ZSTD, CODEC_ZSTD},
                 {FILTER_LZF, CODEC_LZF},
                 {FILTER_BLOSC, CODEC_BLOSC},
                 {FILTER_LZ4, CODEC_LZ4_BLOCKS}};
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (known[i].filter == filter)
            return known[i].kind;
    return CODEC_UNKNOWN;
}

hblock_status h5_read_filters(hid_t creation, h5_filter filters[MAX_CODECS], codec_chain *codecs,
                              hblock_error *error)
{
    const int count = H5Pget_nfilters(creation);
    if (count < 0 || count > MAX_CODECS)
        return H5_FAIL(error, "cannot list the filters");
    for (int i = 0; i < count; i++) {
        h5_filter *filter = &filters[i];
        size_t parameters = 1;
        unsigned flags, first_parameter = 0;
        filter->id = H5Pget_filter2(creation, (unsigned)i, &flags, &parameters, &first_parameter,
                                    sizeof filter->name - 1, filter->name, NULL);
        if (filter->id < 0)
            return H5_FAIL(error, "cannot list the filters");
        codecs->stages[i] = (codec_stage){codec_of(filter->id), first_parameter};
    }
    codecs->count = count;
    return HBLOCK_OK;
}
