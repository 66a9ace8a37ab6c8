#include "catalog/dialects/xdmf/xdmf.h"

#include <string.h>

#include "catalog/attributes.h"

#define BLANKS " \t\r\n"

static bool is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

/* Commas may be decimal if there is no point, and each has a word to itself and a digit after it.
 * They are if the count then fits, or if it fits neither way and there are several words. */
static bool has_decimal_commas(const char *text, int64_t expected)
{
    int64_t words = 0, commas = 0;
    for (const char *word = text; *(word += strspn(word, BLANKS)); words++) {
        const int64_t before = commas;
        for (; *word && !strchr(BLANKS, *word); word++)
            if (*word == '.' || (*word == ',' && (commas++ > before || !is_digit(word[1]))))
                return false;
    }
    return commas && words + commas != expected && (words == expected || words > 1);
}

number_list xdmf_numbers(builder *b, const char *text, int64_t expected)
{
    const size_t length = strlen(text), most = length / 2 + 1;
    char *plain = copy_text(b, text, length);
    const bool is_decimal = has_decimal_commas(text, expected);
    if (is_decimal)
        add_note(b, "The commas in the sidecar's numbers were taken as decimal commas");
    for (size_t i = 0; i < length; i++)
        if (is_decimal && plain[i] == ',')
            plain[i] = '.';
        else if (i && strchr("dD", plain[i]) && (is_digit(plain[i - 1]) || plain[i - 1] == '.'))
            plain[i] = 'E';
    double *values = NEW(b, double, most);
    const hblock_attribute all = {"", HBLOCK_TEXT, 1, .values = &plain};
    return (number_list){values, attribute_numbers(&all, values, (int)most), HBLOCK_FLOAT64};
}
