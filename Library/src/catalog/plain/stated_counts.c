/* What stated counts settle: the order of the axes, how many are space, and the halos. */
#include "catalog/plain/statements.h"

#include "base/numbers.h"

/* A tensor has the most; a longer first axis is more likely to be time. */
#define MOST_LEADING_COMPONENTS 9

/* Gives `space` to the unnamed axes after the `first` of them. Returns a score; 0 is no fit. */
static int try_order(const stated_mesh *stated, const node *dataset, const char *space, int first,
                     char axes[MAX_AXES])
{
    int score = 1;
    for (int d = 0; d < dataset->axis_count && *space; d++) {
        if (axes[d] != '?' || first-- > 0)
            continue;
        const int a = (axes[d] = *space++) - 'x';
        if (!fits_count(stated, a, dataset->shape[d]))
            return 0;
        score += stated->found.value[COUNT][a] == (double)dataset->shape[d];
    }
    return score;
}

static bool name_spare_axis(builder *b, const node *dataset, bool is_complete, char axes[MAX_AXES])
{
    char *spare = strchr(axes, '?');
    if (!spare)
        return true;
    const int64_t length = dataset->shape[spare - axes];
    if (!strchr(axes, 'z') && (!is_complete || nearby_list(b, dataset, 'z', length)))
        *spare = 'z';
    else if (spare == axes && (length > MOST_LEADING_COMPONENTS || length == 1))
        *spare = b->store_has_steps ? 'c' : 't';
    else
        *spare = 'c';
    /* Without a count for z, only an order that has it in its usual place is credible. */
    return strchr(axes, *spare) == strrchr(axes, *spare) &&
           (*spare != 'c' || length <= MAX_COMPONENTS) &&
           (*spare != 'z' || strstr(axes, "xyz") || strstr(axes, "zyx"));
}

bool take_order_of_counts(builder *b, const node *dataset, char axes[MAX_AXES])
{
    static const char *const orders[2][2] = {{"yx", "xy"}, {"zyx", "xyz"}};
    if (strpbrk(axes, "xyz"))
        return false;
    const stated_mesh stated = mesh_stated_for(b, dataset, NULL);
    int unnamed = 0, best = 0;
    for (const char *letter = axes; *letter; letter++)
        unnamed += *letter == '?';
    const bool has_z = unnamed > 2 && (stated.found.known[COUNT][2] || stated.matrix);
    const bool prefers_x = stated.traits[COUNT][0] & X_SLOWEST;
    const int spare = unnamed - 2 - has_z;
    char chosen[MAX_AXES];
    for (int i = 0; spare >= 0 && spare <= 1 && i < 2 * (spare + 1); i++) {
        char tried[MAX_AXES];
        memcpy(tried, axes, sizeof tried);
        const int score =
            try_order(&stated, dataset, orders[has_z][i % 2 != prefers_x], i / 2, tried);
        if (score > best &&
            name_spare_axis(b, dataset, stated.traits[COUNT][0] & IS_COMPLETE, tried)) {
            best = score;
            memcpy(chosen, tried, sizeof chosen);
        }
    }
    if (best)
        memcpy(axes, chosen, sizeof chosen);
    else if (stated.matrix && spare == 0)
        for (const char *letter = orders[has_z][1]; *letter; letter++)
            axes[strcspn(axes, "?")] = *letter;
    return !strchr(axes, '?');
}

void find_halos(builder *b, const node *dataset, const char *axes, dataset_part *taken,
                int64_t layers[3])
{
    const stated_mesh stated = mesh_stated_for(b, dataset, axes);
    const extents *found = &stated.found;
    for (int d = 0; axes[d]; d++) {
        const int a = axes[d] - 'x';
        if (a < 0 || b->settings->stored_ghosts[a] || dataset->shape[d] == 1)
            continue;
        const int64_t below = (int64_t)found->value[HALO_BELOW][a],
                      above = (int64_t)found->value[HALO_ABOVE][a],
                      inner = dataset->shape[d] - below - above;
        if (below + above == 0 || inner < 1)
            continue;
        const char *source = found->source[below ? HALO_BELOW : HALO_ABOVE][a];
        const quantity count = found->known[COUNT][a] ? COUNT : INNER_SIZE;
        const double more = (double)inner - found->value[count][a];
        if (!found->known[count][a]) {
            add_note(b,
                     "No count shows whether the halo that %s states is stored. If it is, set "
                     "StoredGhostLayers",
                     source);
        } else if (more == 0 || more == 1) {
            layers[a] = min64(below, above);
            taken->start[d] = below - layers[a];
            taken->count[d] = inner + 2 * layers[a];
            add_note(b, "The halo is hidden, as its width is stated by %s", source);
        }
    }
}
