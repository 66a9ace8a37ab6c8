/*
 * The layouts are those of the HDF5 File Format Specification, with offsets and lengths of 8 bytes.
 *
 * 1. Find the layout message in the object header, which may continue in further blocks.
 * 2. Go down from the root that it names, into each node whose keys reach a listed chunk.
 */
#include "store/hdf5/h5_dataset.h"

#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "store/direct/raw.h"

enum { LAYOUT_MESSAGE = 8, CONTINUATION_MESSAGE = 16, CHUNKED_CLASS = 2 };
enum { NODE_HEADER_BYTES = 24, KEY_HEADER_BYTES = 8 };

#define UNDEFINED_ADDRESS UINT64_MAX
#define MAX_HEADER_BLOCKS 16
#define MAX_HEADER_BLOCK_BYTES MIB
#define MAX_LEVELS 16

static uint64_t little_endian(const unsigned char *bytes, int count)
{
    uint64_t value = 0;
    while (count-- > 0)
        value = value << 8 | bytes[count];
    return value;
}

/* What lies past the file's end reads as zeros. The caller frees the result, which may be NULL. */
static unsigned char *load(plain_file file, uint64_t address, size_t bytes)
{
    unsigned char *data = address < (uint64_t)file.size ? calloc(bytes + 1, 1) : NULL;
    if (data &&
        read_exactly(file.descriptor, data, min64((int64_t)bytes, file.size - (int64_t)address),
                     (int64_t)address, &(hblock_cost){0}, NULL) == HBLOCK_OK)
        return data;
    free(data);
    return NULL;
}

typedef struct {
    bool is_version_2;
    size_t message_header_bytes;
    struct {
        uint64_t address, bytes;
    } blocks[MAX_HEADER_BLOCKS];
    int block_count;
    bool has_root;
    uint64_t root;
} object_header;

static bool read_prefix(plain_file file, uint64_t address, object_header *header)
{
    unsigned char *prefix = load(file, address, 40);
    if (!prefix)
        return false;
    header->is_version_2 = memcmp(prefix, "OHDR\2", 5) == 0;
    if (header->is_version_2) {
        const unsigned flags = prefix[5];
        const int size_at = 6 + (flags & 0x20 ? 16 : 0) + (flags & 0x10 ? 4 : 0),
                  size_bytes = 1 << (flags & 3);
        header->message_header_bytes = flags & 4 ? 6 : 4;
        header->blocks->address = address + (uint64_t)(size_at + size_bytes);
        header->blocks->bytes = little_endian(prefix + size_at, size_bytes);
    } else {
        header->message_header_bytes = 8;
        header->blocks->address = address + 16;
        header->blocks->bytes = little_endian(prefix + 8, 4);
    }
    header->block_count = header->is_version_2 || prefix[0] == 1;
    free(prefix);
    return header->block_count > 0;
}

static void take_message(object_header *header, uint64_t type, const unsigned char *data,
                         size_t bytes, int axis_count)
{
    if (type == LAYOUT_MESSAGE && bytes >= 11 && data[0] == 3 && data[1] == CHUNKED_CLASS &&
        data[2] == axis_count + 1) {
        header->has_root = true;
        header->root = little_endian(data + 3, 8);
    }
    if (type == CONTINUATION_MESSAGE && bytes >= 16 && header->block_count < MAX_HEADER_BLOCKS) {
        /* In version 2, a signature comes before a block's messages, and a checksum after them. */
        const uint64_t frame = header->is_version_2 ? 4 : 0;
        header->blocks[header->block_count].address = little_endian(data, 8) + frame;
        header->blocks[header->block_count++].bytes = little_endian(data + 8, 8) - 2 * frame;
    }
}

static bool find_root(plain_file file, uint64_t address, int axis_count, uint64_t *root)
{
    object_header header = {0};
    if (!read_prefix(file, address, &header))
        return false;
    const int type_bytes = header.is_version_2 ? 1 : 2;
    for (int b = 0; b < header.block_count && !header.has_root; b++) {
        const size_t size = header.blocks[b].bytes;
        unsigned char *block =
            size <= MAX_HEADER_BLOCK_BYTES ? load(file, header.blocks[b].address, size) : NULL;
        for (size_t at = 0; block && at + header.message_header_bytes <= size;) {
            const uint64_t type = little_endian(block + at, type_bytes);
            const size_t bytes = little_endian(block + at + type_bytes, 2);
            at += header.message_header_bytes + bytes;
            if (at <= size)
                take_message(&header, type, block + at - bytes, bytes, axis_count);
        }
        free(block);
    }
    *root = header.root;
    return header.has_root;
}

typedef struct {
    int64_t origin[MAX_AXES];
} chunk_key;

typedef struct {
    plain_file file;
    const dataset_map *map;
    size_t capacity, entry_bytes; /* An entry is a key, and then a child's address. */
    chunk_key first, last;        /* Of the listed chunks. */
    chunk_key previous;           /* Keys must rise, which also rules out cycles. */
} tree_walk;

static int compare_keys(const chunk_key *a, const chunk_key *b)
{
    for (int d = 0; d < MAX_AXES; d++)
        if (a->origin[d] != b->origin[d])
            return a->origin[d] < b->origin[d] ? -1 : 1;
    return 0;
}

static chunk_key key_in(const tree_walk *walk, const unsigned char *entry)
{
    chunk_key key = {0};
    for (ptrdiff_t d = 0; d < walk->map->axis_count; d++)
        key.origin[d] = (int64_t)little_endian(entry + KEY_HEADER_BYTES + 8 * d, 8);
    return key;
}

static bool take_chunk(tree_walk *walk, const unsigned char *entry, const chunk_key *key,
                       uint64_t address)
{
    for (int d = 0; d < walk->map->axis_count; d++)
        if (key->origin[d] < 0 || key->origin[d] % walk->map->chunk[d] != 0)
            return false;
    if (compare_keys(key, &walk->previous) <= 0 || address > INT64_MAX)
        return false;
    walk->previous = *key;
    chunk_place *place = map_place(walk->map, key->origin);
    if (place)
        *place = (chunk_place){(int64_t)address, (int64_t)little_endian(entry, 4),
                               .skipped = (uint32_t)little_endian(entry + 4, 4)};
    return true;
}

static bool visit(tree_walk *walk, uint64_t address, int level_above);

/* A child holds the chunks from its own key up to the next child's. */
static bool visit_entries(tree_walk *walk, const unsigned char *entry, size_t count, int level)
{
    for (; count > 0; count--, entry += walk->entry_bytes) {
        const chunk_key key = key_in(walk, entry);
        const uint64_t child = little_endian(entry + walk->entry_bytes - 8, 8);
        if (level == 0) {
            if (!take_chunk(walk, entry, &key, child))
                return false;
            continue;
        }
        const chunk_key next =
            count > 1 ? key_in(walk, entry + walk->entry_bytes) : (chunk_key){{INT64_MAX}};
        if (compare_keys(&key, &next) >= 0)
            return false;
        if (compare_keys(&next, &walk->first) > 0 && compare_keys(&key, &walk->last) <= 0 &&
            !visit(walk, child, level))
            return false;
    }
    return true;
}

static bool visit(tree_walk *walk, uint64_t address, int level_above)
{
    unsigned char *page =
        load(walk->file, address, NODE_HEADER_BYTES + walk->capacity * walk->entry_bytes);
    if (!page)
        return false;
    const int level = page[5];
    const size_t count = little_endian(page + 6, 2);
    const bool is_good =
        memcmp(page, "TREE\1", 5) == 0 && count > 0 && count <= walk->capacity &&
        (level_above == MAX_LEVELS ? level < MAX_LEVELS : level == level_above - 1) &&
        visit_entries(walk, page + NODE_HEADER_BYTES, count, level);
    free(page);
    return is_good;
}

bool h5_read_btree(plain_file file, uint64_t header, unsigned node_capacity, const dataset_map *map)
{
    uint64_t root;
    if (!find_root(file, header, map->axis_count, &root))
        return false;
    /* A key has one more offset than the dataset has axes. */
    tree_walk walk = {file, map, node_capacity,
                      KEY_HEADER_BYTES + 8 * ((size_t)map->axis_count + 2), .previous = {{-1}}};
    for (int d = 0; d < map->axis_count; d++) {
        walk.first.origin[d] = map->listed.lo[d] * map->chunk[d];
        walk.last.origin[d] = (map->listed.hi[d] - 1) * map->chunk[d];
    }
    return root == UNDEFINED_ADDRESS || visit(&walk, root, MAX_LEVELS);
}
