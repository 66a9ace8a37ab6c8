/*
 * catalog_server SOCKET RANKS: calls the library for the tests in Testing/Catalog.
 *
 * 1. Each rank connects to the socket on which the test listens, and says which rank it is.
 * 2. It reads a request, which is one line of JSON, and makes the calls that this asks for.
 * 3. It sends its own reply, so that the test can compare the ranks.
 * 4. When the test hangs up, it frees everything, so that LeakSanitizer has the last word.
 */
#include "describe.h"
#include "reply.h"
#include "settings.h"

#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

/* What a Reader in the test holds between requests. */
typedef struct {
    hblock_file *file;
    hblock_piece *piece;
} reader;

enum { MOST_READERS = 4096 };
static reader readers[MOST_READERS];
static hblock_comm *world;

static void close_reader(reader *chosen)
{
    hblock_piece_destroy(&chosen->piece);
    hblock_file_close(&chosen->file);
}

static hblock_status open_run(FILE *reply, reader *chosen, const cJSON *names,
                              const settings *given, hblock_error *error)
{
    const char **paths = calloc((size_t)cJSON_GetArraySize(names) + 1, sizeof *paths);
    size_t count = 0;
    for (const cJSON *name = names->child; name; name = name->next)
        paths[count++] = name->valuestring;
    hblock_status status =
        chosen->file ? hblock_run_configure(chosen->file, &given->run, error)
                     : hblock_run_open(world, paths, count, &given->run, &chosen->file, error);
    free(paths);
    status = hblock_comm_agree(world, status, error);
    if (status == HBLOCK_OK)
        describe_run(reply, chosen->file);
    return status;
}

/* The caller frees the result. */
static int *choose_arrays(const hblock_file *file, const cJSON *names, int *count)
{
    *count = names ? cJSON_GetArraySize(names) : hblock_file_array_count(file);
    int *arrays = calloc((size_t)*count + 1, sizeof *arrays);
    for (int i = 0; i < *count; i++) {
        const char *name = names ? cJSON_GetArrayItem(names, i)->valuestring : NULL;
        arrays[i] = name ? hblock_file_find_array(file, name) : i;
        if (arrays[i] < 0)
            reject("the run has no field", name);
    }
    return arrays;
}

static hblock_status read_piece(FILE *reply, reader *chosen, int step, const settings *given,
                                hblock_error *error)
{
    hblock_piece_request request = given->piece;
    int *arrays = choose_arrays(chosen->file, given->arrays, &request.array_count);
    request.arrays = arrays;
    request.selection.step = step;
    request.selection.grid = strcmp(given->grid, "Auto") == 0
                                 ? hblock_file_main_grid(chosen->file, arrays, request.array_count)
                                 : hblock_file_find_grid(chosen->file, given->grid);
    request.piece = hblock_comm_rank(world);
    request.pieces = hblock_comm_size(world);

    hblock_status status = chosen->piece ? HBLOCK_OK : hblock_piece_create(&chosen->piece, error);
    if (status == HBLOCK_OK)
        status = hblock_piece_read(chosen->piece, given->exchanges_ghosts ? world : NULL,
                                   chosen->file, &request, error);
    /* After a collective read the ranks must agree without our help. */
    if (!given->exchanges_ghosts)
        status = hblock_comm_agree(world, status, error);
    if (status == HBLOCK_OK)
        status = describe_piece(reply, chosen->file, &request, chosen->piece, error);
    free(arrays);
    return status;
}

static hblock_status answer(FILE *reply, cJSON *request, hblock_error *error)
{
    const char *action = cJSON_GetObjectItem(request, "action")->valuestring;
    const cJSON *paths = cJSON_GetObjectItem(request, "paths");
    if (strcmp(action, "probe") == 0) {
        put_integer(reply, "is_offered", hblock_file_probe(paths->child->valuestring));
        return HBLOCK_OK;
    }
    const int number = cJSON_GetObjectItem(request, "reader")->valueint;
    if (number >= MOST_READERS)
        reject("too many readers are open for", action);
    if (strcmp(action, "close") == 0) {
        close_reader(&readers[number]);
        return HBLOCK_OK;
    }
    const settings given = parse_settings(cJSON_GetObjectItem(request, "settings"));
    if (strcmp(action, "open") == 0)
        return open_run(reply, &readers[number], paths, &given, error);
    return read_piece(reply, &readers[number], cJSON_GetObjectItem(request, "step")->valueint,
                      &given, error);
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
        close_reader(&readers[i]);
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
