#include "catalog/calendar.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/ascii.h"
#include "base/numbers.h"
#include "catalog/words.h"

/* The year of UDUNITS, which CF follows. */
#define YEAR_DAYS 365.242198781

static calendar calendar_named(const char *text)
{
    static const char *const names[] = {[CALENDAR_STANDARD] = "standard gregorian",
                                        [CALENDAR_GREGORIAN] =
                                            "prolepticgregorian gregorianproleptic utc tai",
                                        [CALENDAR_JULIAN] = "julian",
                                        [CALENDAR_365] = "noleap 365day 365days 365d",
                                        [CALENDAR_366] = "allleap 366day 366days 366d",
                                        [CALENDAR_360] = "360day 360days 360d thirtydaymonths"};
    for (size_t kind = CALENDAR_STANDARD; text && *text && kind < COUNT_OF(names); kind++)
        if (word_in(word_of(text), names[kind]))
            return (calendar)kind;
    return text && *text ? CALENDAR_UNKNOWN : CALENDAR_STANDARD;
}

static void take_unit(const char *text, size_t length, time_units *units)
{
    static const struct {
        const char *words;
        double seconds;
    } known[] = {{"ns nanosecond nanoseconds", 1e-9},
                 {"us microsecond microseconds", 1e-6},
                 {"ms msec msecs millisecond milliseconds", 1e-3},
                 {"s sec secs second seconds", 1},
                 {"min mins minute minutes", 60},
                 {"h hr hrs hour hours", 3600},
                 {"d day days", DAY_SECONDS},
                 {"week weeks", 7 * DAY_SECONDS}};
    char own[sizeof(word)] = "";
    memcpy(own, text, (size_t)min64((int64_t)length, sizeof own - 1));
    const word unit = word_of(own);
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (word_in(unit, known[i].words))
            units->seconds = known[i].seconds;
    units->months = word_in(unit, "month months") ? 1 : word_in(unit, "yr year years") ? 12 : 0;
    const double year = units->calendar == CALENDAR_360   ? 360
                        : units->calendar == CALENDAR_365 ? 365
                        : units->calendar == CALENDAR_366 ? 366
                                                          : YEAR_DAYS;
    if (units->months)
        units->seconds = units->months * year * DAY_SECONDS / 12;
}

int64_t day_number(calendar kind, int64_t year, int64_t month, int64_t day)
{
    static const int days_before[] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334};
    if (kind == CALENDAR_360)
        return 360 * year + 30 * (month - 1) + day;
    if (kind == CALENDAR_STANDARD)
        kind = 10000 * year + 100 * month + day >= 15821015 ? CALENDAR_GREGORIAN : CALENDAR_JULIAN;
    const int64_t leap_years = year - (month <= 2); /* The last year whose leap day has passed. */
    /* The Julian count is moved so that its 5 October 1582 is the Gregorian 15 October. */
    const int64_t leap_days =
        kind == CALENDAR_365   ? 0
        : kind == CALENDAR_366 ? leap_years
        : kind == CALENDAR_JULIAN
            ? floor_div(leap_years, 4) - 2
            : floor_div(leap_years, 4) - floor_div(leap_years, 100) + floor_div(leap_years, 400);
    return 365 * year + days_before[month - 1] + day + leap_days;
}

/* Takes the digits after `mark`, if the text goes on with that. */
static bool take_after(const char **text, char mark, int64_t *number)
{
    const char *digits = *text + (mark != '\0');
    if ((mark && **text != mark) || *digits < '0' || *digits > '9' ||
        strspn(digits, "0123456789") > 9)
        return false;
    *number = strtoll(digits, (char **)text, 10);
    return true;
}

/* As in "6:30:15.5", or without colons as in "0630" and "063015". */
static double take_clock(const char **text)
{
    int64_t hours = 0, minutes = 0, seconds = 0;
    double fraction = 0;
    const size_t digits = strspn(*text, "0123456789");
    if (take_after(text, '\0', &hours) && digits > 2) {
        const int64_t packed = digits > 4 ? hours : 100 * hours;
        hours = packed / 10000, minutes = packed / 100 % 100, seconds = packed % 100;
    } else if (digits && take_after(text, ':', &minutes)) {
        take_after(text, ':', &seconds);
    }
    if (digits && **text == '.')
        for (int place = 1; *++*text >= '0' && **text <= '9'; place++)
            fraction += (**text - '0') / pow(10, place);
    return (double)(3600 * hours + 60 * minutes + seconds) + fraction;
}

/* As in "Z", "UTC", "-6", "-6:00" and "+0530". Gives the seconds by which it is ahead. */
static bool take_zone(const char *text, double *seconds)
{
    text += strspn(text, " ");
    text += starts_alike(text, "utc", 3) || starts_alike(text, "gmt", 3)
                ? 3
                : ascii_lower(*text) == 'z';
    const double sign = *text == '-' ? -1 : 1;
    text += *text == '-' || *text == '+';
    *seconds = sign * take_clock(&text);
    return text[strspn(text, " ")] == '\0';
}

static bool take_epoch(const char *text, time_units *units)
{
    const bool is_negative = *text == '-';
    text += is_negative;
    int64_t year, month = 1, day = 1;
    const size_t digits = strspn(text, "0123456789");
    if (!take_after(&text, '\0', &year))
        return false;
    const char mark = *text == '/' ? '/' : '-';
    if (take_after(&text, mark, &month)) {
        take_after(&text, mark, &day);
    } else if (digits > 4) { /* As in 200001 and 20000102. */
        const int64_t packed = digits > 6 ? year : 100 * year + 1;
        year = packed / 10000, month = packed / 100 % 100, day = packed % 100;
    }
    text += strspn(text, " T_");
    const double clock = take_clock(&text);
    double zone;
    if (month < 1 || month > 12 || day < 1 || day > 31 || clock > DAY_SECONDS ||
        !take_zone(text, &zone))
        return false;
    if (is_negative) /* Two of the calendars have no year 0. */
        year = (units->calendar == CALENDAR_STANDARD || units->calendar == CALENDAR_JULIAN) - year;
    units->epoch_day = day_number(units->calendar, year, month, day);
    units->epoch_month = 12 * year + month;
    units->day_of_month = (int)day;
    units->epoch_seconds = clock - zone;
    return true;
}

time_units time_units_of(const char *text, const char *calendar_text)
{
    time_units units = {text, calendar_text, .calendar = calendar_named(calendar_text)};
    const char *unit = text + strspn(text, " "), *rest = unit + strcspn(unit, " ");
    take_unit(unit, (size_t)(rest - unit), &units);
    rest += strspn(rest, " ");
    if (starts_alike(rest, "since ", 6) && units.calendar != CALENDAR_UNKNOWN)
        units.has_epoch = take_epoch(rest + 6 + strspn(rest + 6, " "), &units);
    if (*rest && !units.has_epoch)
        units.seconds = 0;
    return units;
}

static bool is_real_world(calendar kind)
{
    return kind == CALENDAR_STANDARD || kind == CALENDAR_GREGORIAN || kind == CALENDAR_JULIAN;
}

static bool are_the_same(const time_units *a, const time_units *b)
{
    return a->calendar == b->calendar && strcmp(a->text, b->text) == 0;
}

bool can_convert_time(const time_units *from, const time_units *to)
{
    const bool days_match = from->calendar == to->calendar ||
                            (is_real_world(from->calendar) && is_real_world(to->calendar));
    return are_the_same(from, to) ||
           (days_match && from->seconds > 0 && to->seconds > 0 && from->has_epoch == to->has_epoch);
}

double convert_time(double time, const time_units *from, const time_units *to)
{
    if (are_the_same(from, to))
        return time;
    /* Those who count in months mean the calendar's, whatever their lengths. */
    if (from->months && to->months && from->day_of_month == to->day_of_month &&
        from->epoch_seconds == to->epoch_seconds)
        return (time * from->months + (double)(from->epoch_month - to->epoch_month)) / to->months;
    const long double between = (long double)(from->epoch_day - to->epoch_day) * DAY_SECONDS +
                                from->epoch_seconds - to->epoch_seconds;
    return (double)(((long double)time * from->seconds + between) / to->seconds);
}

bool times_are_equal(double a, double b)
{
    return fabs(a - b) <= 2 * DBL_EPSILON * fabs(a);
}
