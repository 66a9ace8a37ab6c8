/* The date for which a time stands. */
#include "catalog/calendar.h"

#include "base/numbers.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#define MOST_YEARS 1e8

/* Months are counted as in time_units. */
static int64_t first_day_of(calendar kind, int64_t month)
{
    return day_number(kind, floor_div(month - 1, 12), modulo(month - 1, 12) + 1, 1);
}

/* From the start of the epoch's day. Whole months are the calendar's, whatever their lengths. */
static double seconds_of(double time, const time_units *units)
{
    if (!units->months)
        return time * units->seconds + units->epoch_seconds;
    const double months = time * units->months;
    const int64_t month = units->epoch_month + (int64_t)floor(months),
                  first = first_day_of(units->calendar, month);
    const double days =
        (double)(first - first_day_of(units->calendar, units->epoch_month)) +
        (months - floor(months)) * (double)(first_day_of(units->calendar, month + 1) - first);
    return days * DAY_SECONDS + units->epoch_seconds;
}

date_text date_text_of(double time, const time_units *units)
{
    date_text date = {""};
    if (!units || !units->has_epoch || !(units->seconds > 0) ||
        !(fabs(time * units->seconds) < MOST_YEARS * 365 * DAY_SECONDS))
        return date;
    const int64_t seconds = llround(seconds_of(time, units)), clock = modulo(seconds, DAY_SECONDS),
                  day = units->epoch_day + floor_div(seconds, DAY_SECONDS);
    calendar kind = units->calendar;
    if (kind == CALENDAR_STANDARD)
        kind = day >= day_number(kind, 1582, 10, 15) ? CALENDAR_GREGORIAN : CALENDAR_JULIAN;
    int64_t month = -((int64_t)1 << 36);
    for (int64_t step = (int64_t)1 << 36; step > 0; step /= 2)
        month += first_day_of(kind, month + step) <= day ? step : 0;
    int64_t year = floor_div(month - 1, 12);
    year -= year <= 0 && kind == CALENDAR_JULIAN; /* It has no year 0. */
    const int length =
        snprintf(date.text, sizeof date.text, "%.4" PRId64 "-%02d-%02d %02d:%02d:%02d", year,
                 (int)modulo(month - 1, 12) + 1, (int)(day - first_day_of(kind, month)) + 1,
                 (int)(clock / 3600), (int)(clock / 60 % 60), (int)(clock % 60));
    date.text[length - (clock == 0        ? strlen(" 00:00:00")
                        : clock % 60 == 0 ? strlen(":00")
                                          : 0)] = 0;
    return date;
}
