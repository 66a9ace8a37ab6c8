#include "store/bp/bp_file.h"

const store_driver bp_driver = {.name = "BP",
                                .probe = bp_is_meant,
                                .name_length = bp_name_length,
                                .growth = bp_stamp,
                                .index_name = BP_INDEX_NAME,
                                .file_bytes = sizeof(bp_file),
                                .dataset_bytes = sizeof(bp_array),
                                .open = bp_open,
                                .close = bp_close,
                                .helper = "bp_helper",
                                .patience = bp_patience,
                                .scan = bp_scan,
                                .read_whole = bp_read_whole,
                                .open_dataset = bp_open_array,
                                .close_dataset = bp_close_array,
                                .describe = bp_describe,
                                .read = bp_read};
