#include "write/sidecar.h"

#include "base/numbers.h"
#include "base/text.h"
#include "store/multiblock.h"

#include <inttypes.h>
#include <locale.h>
#include <math.h>
#include <unistd.h>

/* A file that starts otherwise is someone else's, and is never replaced. */
#define HEAD "<?xml version=\"1.0\"?>\n<!-- HaloBlock wrote this, and may replace it. -->\n"

/* The XML of a field, and of its mesh. */
typedef struct step_entry {
    const char *name, *mesh, *values;
} step_entry;

static bool may_replace(const char *path)
{
    char start[sizeof HEAD] = "";
    FILE *file = refuse_special_file(path, NULL) == HBLOCK_OK ? fopen(path, "re") : NULL;
    const bool is_ours =
        file && fread(start, 1, sizeof start - 1, file) && strcmp(start, HEAD) == 0;
    if (file)
        fclose(file);
    return is_ours || !path_exists(path);
}

hblock_status sidecar_begin(sidecar *xdmf, const char *data_path, int steps, hblock_error *error)
{
    const char *slash = strrchr(data_path, '/');
    xdmf->data_name = slash ? slash + 1 : data_path;
    const char *dot = strrchr(xdmf->data_name, '.');
    snprintf(xdmf->path.text, sizeof xdmf->path.text, "%.*s.xmf",
             dot ? (int)(dot - data_path) : PATH_MAX, data_path);
    if (!may_replace(xdmf->path.text))
        snprintf(xdmf->path.text, sizeof xdmf->path.text, "%.*s.xmf", PATH_MAX, data_path);
    if (!may_replace(xdmf->path.text))
        return FAIL(error, HBLOCK_ERROR_FILE,
                    "%s: the sidecar would replace this file; choose another name",
                    xdmf->path.text);
    snprintf(xdmf->draft.text, sizeof xdmf->draft.text, "%.*s.%d.part", PATH_MAX, xdmf->path.text,
             (int)getpid());
    if (!(xdmf->stream = open_memstream(&xdmf->text, &xdmf->length)))
        return FAIL_MEMORY(error);
    fputs(HEAD "<Xdmf Version=\"2.0\">\n<Domain>\n", xdmf->stream);
    if ((xdmf->is_series = steps > 1))
        fputs("<Grid Name=\"steps\" GridType=\"Collection\" CollectionType=\"Temporal\">\n",
              xdmf->stream);
    return HBLOCK_OK;
}

static void put_text(FILE *out, const char *text)
{
    for (; *text; text++)
        if (strchr("<>&\"", *text))
            fprintf(out, "&#%d;", *text);
        else
            fputc((unsigned char)*text < ' ' ? '?' : *text, out);
}

/* The host program's locale may write a decimal comma. */
static void put_number(FILE *out, double number)
{
    const locale_t plain = newlocale(LC_NUMERIC_MASK, "C", (locale_t)0), before = uselocale(plain);
    fprintf(out, "%.17g", number);
    uselocale(before);
    freelocale(plain);
}

static void put_size(FILE *out, const int64_t size[3])
{
    fprintf(out, " Dimensions=\"%" PRId64 " %" PRId64 " %" PRId64 "\"", size[2], size[1], size[0]);
}

static void put_list(FILE *out, const double numbers[], int64_t count)
{
    fprintf(out,
            "  <DataItem Dimensions=\"%" PRId64
            "\" NumberType=\"Float\" Precision=\"8\" Format=\"XML\">",
            count);
    for (int64_t i = 0; i < count; i++) {
        fputs(i ? " " : "", out);
        put_number(out, numbers[i]);
    }
    fputs("</DataItem>\n", out);
}

static void put_dataset(FILE *out, const sidecar *xdmf, const char *group, int component,
                        hblock_type type, const int64_t size[3])
{
    static const char *const names[] = {"Char", "UChar", "Int",  "UInt",  "Int",
                                        "UInt", "Int",   "UInt", "Float", "Float"};
    fputs("  <DataItem", out);
    put_size(out, size);
    fprintf(out, " NumberType=\"%s\" Precision=\"%zu\" Format=\"HDF\">", names[type],
            hblock_type_size(type));
    put_text(out, xdmf->data_name);
    fputc(':', out);
    put_text(out, group);
    fprintf(out, "/%d</DataItem>\n", component);
}

static void put_mesh(FILE *out, const sidecar *xdmf, const hblock_field *field,
                     const field_place *place)
{
    enum { EVEN, UNEVEN, CURVED };
    static const char *const topologies[] = {"3DCoRectMesh", "3DRectMesh", "3DSMesh"},
                             *const geometries[] = {"ORIGIN_DXDYDZ", "VXVYVZ", "XYZ"};
    const double *const *lists = field->coordinates, *origin = field->origin;
    const int kind = place->cartesian ? CURVED : lists[0] || lists[1] || lists[2] ? UNEVEN : EVEN;
    int64_t points[3];
    double spacing[3], depth = INFINITY;
    for (size_t a = 0; a < 3; a++) {
        points[a] = max64(place->points[a], 1 + field->on_cells);
        if (place->points[a] > 1)
            depth = fmin(depth, fabs(lists[a] ? lists[a][1] - lists[a][0] : field->spacing[a]));
    }
    fprintf(out, " <Topology TopologyType=\"%s\"", topologies[kind]);
    put_size(out, points);
    fprintf(out, "/>\n <Geometry GeometryType=\"%s\">\n", geometries[kind]);
    for (size_t a = 0; a < 3; a++) {
        const bool is_flat = place->points[a] == 1;
        spacing[2 - a] =
            is_flat && isfinite(depth) ? depth : field->spacing[a] * place->direction[4 * a];
        if (kind == UNEVEN && lists[a])
            put_list(out, lists[a], points[a]);
        else if (kind == UNEVEN)
            put_list(out, (double[]){origin[a], origin[a] + spacing[2 - a]},
                     field->on_cells ? 2 : 1);
    }
    if (kind == CURVED)
        put_dataset(out, xdmf, place->cartesian, 0, HBLOCK_FLOAT64,
                    (int64_t[]){3 * points[0], points[1], points[2]});
    if (kind == EVEN) {
        put_list(out, (double[]){origin[2], origin[1], origin[0]}, 3);
        put_list(out, spacing, 3);
    }
    fputs(" </Geometry>\n", out);
}

static void put_values(FILE *out, const sidecar *xdmf, const char *group, const hblock_field *field,
                       const int64_t size[3])
{
    const bool is_marks = strcmp(field->name, CELL_MARKS_NAME) == 0;
    for (int c = 0; c < field->components; c++) {
        fputs(" <Attribute Name=\"", out);
        put_text(out, is_marks ? "vtkGhostType" : field->name);
        if (field->components > 1)
            fprintf(out, "_%d", c);
        fprintf(out, "\" AttributeType=\"Scalar\" Center=\"%s\">\n",
                field->on_cells ? "Cell" : "Node");
        put_dataset(out, xdmf, group, c, field->type, size);
        fputs(" </Attribute>\n", out);
    }
}

bool sidecar_add(sidecar *xdmf, const char *step_path, const hblock_field *field,
                 const int64_t size[3], const field_place *place)
{
    step_entry *entries =
        arena_grow(&xdmf->memory, xdmf->entries, xdmf->entry_count, sizeof *entries);
    const char *group = arena_format(&xdmf->memory, "%s/Block/%s", step_path, field->name);
    char *text = NULL;
    size_t length = 0;
    FILE *out = entries && group ? open_memstream(&text, &length) : NULL;
    if (!out)
        return false;
    put_mesh(out, xdmf, field, place);
    fputc('\0', out);
    put_values(out, xdmf, group, field, size);
    const bool is_whole = !ferror(out);
    const char *mesh =
        fclose(out) == 0 && is_whole && text ? arena_copy(&xdmf->memory, text, length) : NULL;
    free(text);
    xdmf->entries = entries;
    if (mesh)
        entries[xdmf->entry_count++] =
            (step_entry){strrchr(group, '/') + 1, mesh, mesh + strlen(mesh) + 1};
    return mesh != NULL;
}

static void put_time(const sidecar *xdmf)
{
    if (isnan(xdmf->time) && !xdmf->is_series)
        return;
    fputs(" <Time Value=\"", xdmf->stream);
    put_number(xdmf->stream, isnan(xdmf->time) ? xdmf->step : xdmf->time);
    fputs("\"/>\n", xdmf->stream);
}

/* Writes the mesh of that entry with all its fields, which are then struck off. */
static void put_grid(sidecar *xdmf, step_entry *first, bool is_alone)
{
    const char *mesh = first->mesh;
    fputs("<Grid GridType=\"Uniform\" Name=\"", xdmf->stream);
    put_text(xdmf->stream, first->name);
    fputs("\">\n", xdmf->stream);
    if (is_alone)
        put_time(xdmf);
    fputs(mesh, xdmf->stream);
    for (step_entry *entry = first; entry < xdmf->entries + xdmf->entry_count; entry++)
        if (entry->mesh && strcmp(entry->mesh, mesh) == 0) {
            fputs(entry->values, xdmf->stream);
            entry->mesh = NULL;
        }
    fputs("</Grid>\n", xdmf->stream);
}

void sidecar_end_step(sidecar *xdmf)
{
    bool has_several = false;
    for (size_t i = 1; i < xdmf->entry_count; i++)
        has_several |= strcmp(xdmf->entries[i].mesh, xdmf->entries->mesh) != 0;
    if (has_several) {
        fputs("<Grid Name=\"meshes\" GridType=\"Collection\" CollectionType=\"Spatial\">\n",
              xdmf->stream);
        put_time(xdmf);
    }
    for (size_t i = 0; i < xdmf->entry_count; i++)
        if (xdmf->entries[i].mesh)
            put_grid(xdmf, &xdmf->entries[i], !has_several);
    fputs(has_several ? "</Grid>\n" : "", xdmf->stream);
    arena_free(&xdmf->memory);
    xdmf->entries = NULL;
    xdmf->entry_count = 0;
    xdmf->step++;
}

hblock_status sidecar_write(sidecar *xdmf, hblock_error *error)
{
    fprintf(xdmf->stream, "%s</Domain>\n</Xdmf>\n", xdmf->is_series ? "</Grid>\n" : "");
    if (fflush(xdmf->stream) != 0 || ferror(xdmf->stream))
        return FAIL_MEMORY(error);
    FILE *file = fopen(xdmf->draft.text, "we");
    const bool is_whole = file && fwrite(xdmf->text, 1, xdmf->length, file) == xdmf->length;
    if (!file || fclose(file) != 0 || !is_whole)
        return FAIL_ERRNO(error, xdmf->draft.text, "write the file");
    return sync_file(xdmf->draft.text, error);
}

void sidecar_free(sidecar *xdmf)
{
    if (xdmf->stream) {
        fclose(xdmf->stream);
        unlink(xdmf->draft.text);
    }
    free(xdmf->text);
    arena_free(&xdmf->memory);
}
