/* Small texts for people. */
#include "front/haloblock_front.h"

#include <stdio.h>

const char *hblock_version(void)
{
    return HBLOCK_VERSION;
}

hblock_short_text hblock_size_text(double bytes)
{
    static const char *const units[] = {"bytes", "KiB", "MiB", "GiB", "TiB", "PiB"};
    size_t unit = 0;
    while (bytes >= 999.5 && unit + 1 < sizeof units / sizeof *units) {
        bytes /= 1024;
        unit++;
    }
    hblock_short_text made;
    snprintf(made.text, sizeof made.text, "%.3g %s", bytes, units[unit]);
    return made;
}
