/*
 * catalog_server SOCKET RANKS: a reader as ParaView's plugins have it, for the tests here.
 *
 * 1. Each rank connects to the socket on which the test listens, and says which rank it is.
 * 2. It reads a request, which is one line of JSON, and makes the calls that this asks for.
 * 3. It sends its own reply, so that the test can compare the ranks.
 * 4. When the test hangs up, it frees everything, so that LeakSanitizer has the last word.
 */
#include "describe.h"
#include "filters.h"
#include "reply.h"

#include <cJSON.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum { MOST_READERS = 4096, MOST_ITEMS = 8 };
static hblock_reader *readers[MOST_READERS];
static hblock_filter *filters[MOST_READERS][HBLOCK_PROJECTION + 1];
static hblock_comm *world;

__attribute__((noreturn)) static void reject(const char *what, const char *name)
{
    fprintf(stderr, "The test's request is wrong: %s %s\n", what, name);
    abort();
}

static const cJSON *item(const cJSON *object, const char *key)
{
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

/* ParaView turns the word of a choice into its number. */
static double number_of(const char *name, const cJSON *value)
{
    if (!cJSON_IsString(value))
        return cJSON_IsBool(value) ? cJSON_IsTrue(value) : value->valuedouble;
    hblock_setting setting;
    for (int i = 0; hblock_setting_at(i, &setting); i++) {
        const char *word = setting.choices ? strstr(setting.choices, value->valuestring) : NULL;
        int place = 0;
        for (const char *at = setting.choices; word && at < word; at++)
            place += *at == '|';
        if (word && strcmp(setting.name, name) == 0)
            return place;
    }
    reject("there is no such choice of", name);
}

static bool takes_texts(const char *name)
{
    hblock_setting setting;
    for (int i = 0; hblock_setting_at(i, &setting); i++)
        if (strcmp(setting.name, name) == 0)
            return setting.kind >= HBLOCK_ONE_TEXT;
    return true;
}

static void choose_arrays(hblock_reader *reader, const cJSON *names)
{
    const hblock_texts fields = hblock_reader_contents(reader)->fields;
    hblock_reader_forget_named_fields(reader);
    for (size_t i = 0; i < fields.count; i++)
        hblock_reader_set_field_status(reader, fields.items[i], false);
    for (const cJSON *name = names->child; name; name = name->next)
        hblock_reader_set_field_status(reader, name->valuestring, true);
}

/* The request has the settings that have changed, each as a list. */
static hblock_status open_run(FILE *reply, hblock_reader **reader, const cJSON *settings,
                              hblock_error *error)
{
    if (!*reader && hblock_reader_create(reader, error) != HBLOCK_OK)
        return error->status;
    for (const cJSON *list = settings->child; list; list = list->next) {
        if (strcmp(list->string, "Arrays") == 0)
            continue;
        const bool is_text = takes_texts(list->string);
        double numbers[MOST_ITEMS];
        size_t count = 0;
        if (is_text)
            hblock_reader_clear_texts(*reader, list->string);
        for (const cJSON *value = list->child; value && count < MOST_ITEMS; value = value->next)
            if (is_text)
                hblock_reader_put_text(*reader, list->string, value->valuestring);
            else
                numbers[count++] = number_of(list->string, value);
        if (!is_text)
            hblock_reader_set_numbers(*reader, list->string, numbers, count);
    }
    hblock_status status = item(settings, "FileName")
                               ? hblock_reader_prepare_together(*reader, world, error)
                               : hblock_reader_prepare(*reader, error);
    if (item(settings, "Arrays") && hblock_reader_contents(*reader)->fields.count) {
        choose_arrays(*reader, item(settings, "Arrays"));
        status = hblock_reader_prepare(*reader, error);
    }
    status = hblock_comm_agree(world, status, error);
    if (status == HBLOCK_OK)
        describe_run(reply, *reader);
    return status;
}

static hblock_status read_step(FILE *reply, hblock_reader *reader, const cJSON *request,
                               hblock_error *error)
{
    const hblock_contents *contents = hblock_reader_contents(reader);
    const int step = item(request, "step")->valueint;
    const hblock_update update = {
        hblock_comm_rank(world), hblock_comm_size(world), .has_time = step < contents->time_count,
        .time = step < contents->time_count ? contents->times[step] : 0,
        .options.reference_path = cJSON_IsTrue(item(request, "reference_path"))};
    hblock_status status = hblock_reader_read(reader, world, &update, error);
    /* After a collective read the ranks must agree without our help. */
    if (!contents->may_communicate)
        status = hblock_comm_agree(world, status, error);
    if (status == HBLOCK_OK)
        describe_output(reply, reader);
    return status;
}

/* As the plane average's glue does with the last output. */
static hblock_status tabulate(FILE *reply, const hblock_reader *reader, const cJSON *request,
                              hblock_error *error)
{
    const hblock_output *output = hblock_reader_output(reader);
    hblock_input_block *blocks = calloc((size_t)output->block_count + 1, sizeof *blocks);
    const hblock_input input = {blocks, output->block_count, .field_data = output->field_data};
    for (int64_t b = 0; b < output->block_count; b++)
        blocks[b] =
            (hblock_input_block){hblock_reader_block(reader, b), hblock_reader_array(reader, b, 0)};
    const char *pair = item(request, "covariance")->valuestring;
    hblock_table *planes;
    const hblock_status status = hblock_table_of_input(
        world,
        &(hblock_table_request){item(request, "axis")->valueint, HBLOCK_WEIGHTS_AUTO, {&pair, 1}},
        &input, &planes, error);
    const hblock_output_array *column;
    for (int i = 0; planes && (column = hblock_table_column(planes, i)); i++)
        describe_array(reply, "columns", column);
    hblock_table_destroy(&planes);
    free(blocks);
    return status;
}

static void close_reader(int number)
{
    for (int kind = 0; kind <= HBLOCK_PROJECTION; kind++)
        hblock_filter_destroy(&filters[number][kind]);
    hblock_reader_destroy(&readers[number]);
}

static hblock_status answer(FILE *reply, const cJSON *request, hblock_error *error)
{
    const char *action = item(request, "action")->valuestring;
    if (strcmp(action, "probe") == 0) {
        put_integer(reply, "is_offered", hblock_reader_offers(item(request, "path")->valuestring));
        return HBLOCK_OK;
    }
    const int number = item(request, "reader")->valueint;
    if (number >= MOST_READERS)
        reject("too many readers are open for", action);
    if (strcmp(action, "close") == 0) {
        close_reader(number);
        return HBLOCK_OK;
    }
    if (strcmp(action, "filter") == 0)
        return run_filter(reply, &filters[number][item(request, "kind")->valueint], readers[number],
                          world, request, error);
    if (strcmp(action, "open") == 0)
        return open_run(reply, &readers[number], item(request, "settings"), error);
    return strcmp(action, "read") == 0 ? read_step(reply, readers[number], request, error)
                                       : tabulate(reply, readers[number], request, error);
}

static void serve(FILE *requests, FILE *reply)
{
    put_integer(reply, "rank", hblock_comm_rank(world));
    put_integer(reply, "process", getpid());
    end_item(reply);
    char *line = NULL;
    for (size_t room = 0; fflush(reply) == 0 && getline(&line, &room, requests) > 0;) {
        cJSON *request = cJSON_Parse(line);
        if (!request)
            reject("this is not JSON:", line);
        hblock_error error = {0};
        const hblock_status status = answer(reply, request, &error);
        put_integer(reply, "status", status);
        put_text(reply, "message", status == HBLOCK_OK ? "" : error.message);
        end_item(reply);
        cJSON_Delete(request);
    }
    free(line);
    for (int i = 0; i < MOST_READERS; i++)
        close_reader(i);
}

int main(int count, char *words[])
{
    if (count != 3)
        reject("the arguments are", "SOCKET RANKS");
#ifdef HBLOCK_WITH_MPI
    const bool is_parallel = strcmp(words[2], "1") != 0;
    if (is_parallel && (MPI_Init(NULL, NULL) || hblock_comm_create(MPI_COMM_WORLD, &world, NULL)))
        return 1;
#endif
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s", words[1]);
    const int line = socket(AF_UNIX, SOCK_STREAM, 0);
    if (line < 0 || connect(line, (const struct sockaddr *)&address, sizeof address) != 0)
        reject("nothing listens on", words[1]);
    FILE *requests = fdopen(line, "r"), *reply = fdopen(dup(line), "w");
    serve(requests, reply);
    fclose(requests);
    fclose(reply);
    hblock_comm_destroy(&world);
#ifdef HBLOCK_WITH_MPI
    if (is_parallel)
        MPI_Finalize();
#endif
    return 0;
}
