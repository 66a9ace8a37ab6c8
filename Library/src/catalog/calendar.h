/* CF's units of time, such as "hours since 2009-01-02", in all of its calendars. */
#ifndef HBLOCK_CATALOG_CALENDAR_H
#define HBLOCK_CATALOG_CALENDAR_H

#include <stdbool.h>
#include <stdint.h>

#define DAY_SECONDS 86400

typedef enum {
    CALENDAR_UNKNOWN,
    CALENDAR_STANDARD,
    CALENDAR_GREGORIAN,
    CALENDAR_JULIAN,
    CALENDAR_365,
    CALENDAR_366,
    CALENDAR_360
} calendar;

typedef struct {
    const char *text, *calendar_text; /* As the file gives them. The second may be NULL. */
    calendar calendar;
    double seconds; /* In one unit, or 0 if the unit is not known. */
    int months;     /* In one unit, if that is a month or a year. */
    bool has_epoch;
    int64_t epoch_day, epoch_month; /* Both are counted from the year 0. */
    int day_of_month;
    double epoch_seconds; /* Into that day, in UTC. */
} time_units;

time_units time_units_of(const char *text, const char *calendar_text);
bool can_convert_time(const time_units *from, const time_units *to);
double convert_time(double time, const time_units *from, const time_units *to);

/* It counts on through the years. */
int64_t day_number(calendar kind, int64_t year, int64_t month, int64_t day);

typedef struct {
    char text[32];
} date_text;

/* As in "2005-08-28 12:00", to the second. Empty if the units are NULL or have no epoch. */
date_text date_text_of(double time, const time_units *units);

/* Whether two times differ by no more than the rounding of a conversion. */
bool times_are_equal(double a, double b);

#endif
