#include "support.h"

#include <math.h>

typedef double field_function(const int64_t at[3]);

/* Over a random distribution, whose poisoned ghosts must not count. */
static hblock_plane plane_of(hblock_profile_spec spec, field_function *function, int64_t index)
{
    hblock_layout *layout = make_layout(draw_distribution(spec.size, rank_count, true));
    const hblock_ghosts ghosts = draw_ghosts(2);
    void **blocks = poisoned_blocks(layout, &ghosts, sizeof(double));
    hblock_profile *profile;
    spec.type = HBLOCK_FLOAT64;
    OK(hblock_profile_create(&spec, &profile, &error));
    for (int64_t b = 0; blocks[b]; b++) {
        const hblock_box box = hblock_layout_box(layout, my_rank, b, &ghosts);
        double *next = blocks[b];
        FOR_EACH_INDEX (at, box)
            *next++ = function(at);
        hblock_profile_add(profile, blocks[b], box, hblock_layout_box(layout, my_rank, b, NULL),
                           NULL);
    }
    const hblock_plane *planes;
    OK(hblock_profile_finish(profile, world, &planes, &error));
    const hblock_plane found = planes[index];
    hblock_profile_destroy(&profile);
    free_blocks(blocks);
    hblock_layout_destroy(&layout);
    return found;
}

#define NEAR(got, wanted) \
    REQUIRE(fabs((got) - (wanted)) <= 1e-9 * fabs(wanted), "%.17g, not %.17g", got, wanted)

static double ramp(const int64_t at[3])
{
    return (double)(at[0] + 10 * at[1] + 100 * at[2]);
}

TEST(every_statistic_on_every_axis)
{
    const int64_t size[] = {6, 5, 4};
    const double slope[] = {1, 10, 100};
    for (int trial = 0; trial < 30; trial++) {
        const int axis = trial % 3;
        const int64_t index = draw(0, size[axis] - 1), count = 120 / size[axis];
        double least = slope[axis] * (double)index, range = 0, variance = 0;
        for (int a = 0; a < 3; a++) {
            const double n = a == axis ? 1 : (double)size[a];
            range += slope[a] * (n - 1);
            variance += slope[a] * slope[a] * (n * n - 1) / 12;
        }
        const hblock_plane got =
            plane_of((hblock_profile_spec){{6, 5, 4}, .axis = axis}, ramp, index);
        assert_true(got.count == count && got.min == least && got.max == least + range);
        NEAR(got.mean, least + range / 2);
        NEAR(got.sum, (least + range / 2) * (double)count);
        NEAR(got.deviation, sqrt(variance));
    }
}

static double ripple_on_a_large_mean(const int64_t at[3])
{
    return 1e12 + (at[0] % 2 ? 1 : -1);
}

TEST(a_large_mean_does_not_drown_the_deviation)
{
    const hblock_plane got =
        plane_of((hblock_profile_spec){{40, 30, 2}, .axis = 2}, ripple_on_a_large_mean, 1);
    assert_true(fabs(got.mean - 1e12) < 1e-3 && fabs(got.deviation - 1) < 1e-6);
}

static double with_gaps(const int64_t at[3])
{
    if (at[2] == 2 && at[0] == 3)
        return INFINITY;
    return at[2] == 1 || at[0] == 0 ? NAN : (double)at[0];
}

TEST(nans_are_left_out_and_infinities_are_not)
{
    const hblock_profile_spec spec = {{4, 3, 3}, .axis = 2};
    hblock_plane got = plane_of(spec, with_gaps, 0);
    assert_true(got.count == 9 && got.sum == 18 && got.min == 1);
    NEAR(got.mean, 2.0);
    got = plane_of(spec, with_gaps, 1);
    assert_true(got.count == 0 && got.sum == 0 && isnan(got.mean) && isnan(got.max));
    got = plane_of(spec, with_gaps, 2);
    assert_true(got.min == 1 && isinf(got.max) && isinf(got.sum) && isinf(got.mean));
}

static const double uneven[] = {0, 1, 3, 7};

static double position(const int64_t at[3])
{
    return uneven[(at[0] + 8) % 4];
}

TEST(uneven_axes_are_weighted)
{
    hblock_profile_spec spec = {{4, 3, 2}, .axis = 2, .coordinates = {uneven}};
    NEAR(plane_of(spec, position, 0).mean, 3.5); /* The mean of x over 0 to 7. */
    spec.size[0] = 3;
    spec.on_cells = true;
    NEAR(plane_of(spec, position, 0).mean, (0 * 1 + 1 * 2 + 3 * 4) / 7.0);
}

RUN_TESTS(cmocka_unit_test(every_statistic_on_every_axis),
          cmocka_unit_test(a_large_mean_does_not_drown_the_deviation),
          cmocka_unit_test(nans_are_left_out_and_infinities_are_not),
          cmocka_unit_test(uneven_axes_are_weighted))
