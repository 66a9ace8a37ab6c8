#include "reply.h"

#include <string.h>

static void put(FILE *reply, const char *key, const char *form, hblock_type type, size_t count,
                const void *values)
{
    if (type != HBLOCK_TEXT) {
        const size_t bytes = count * hblock_type_size(type);
        fprintf(reply, "%s %s %s %zu\n", key, form, hblock_type_name(type), bytes);
        if (bytes > 0)
            fwrite(values, 1, bytes, reply);
        return;
    }
    const char *const *texts = values;
    size_t bytes = 0;
    for (size_t i = 0; i < count; i++)
        bytes += strlen(texts[i]) + 1;
    fprintf(reply, "%s %s text %zu\n", key, form, bytes);
    for (size_t i = 0; i < count; i++)
        fwrite(texts[i], 1, strlen(texts[i]) + 1, reply);
}

void put_values(FILE *reply, const char *key, hblock_type type, size_t count, const void *values)
{
    put(reply, key, "many", type, count, values);
}

void put_integer(FILE *reply, const char *key, int64_t value)
{
    put(reply, key, "one", HBLOCK_INT64, 1, &value);
}

void put_real(FILE *reply, const char *key, double value)
{
    put(reply, key, "one", HBLOCK_FLOAT64, 1, &value);
}

void put_text(FILE *reply, const char *key, const char *value)
{
    put(reply, key, "one", HBLOCK_TEXT, 1, &value);
}

void begin_item(FILE *reply, const char *key)
{
    fprintf(reply, "%s begin - 0\n", key);
}

void end_item(FILE *reply)
{
    fputs("- end - 0\n", reply);
}
