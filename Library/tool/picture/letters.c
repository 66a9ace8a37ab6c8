#include "letters.h"

/* ASCII from the blank on. Each digit is a row of five pixels, in base 32. */
static const char glyphs[][LETTER_HEIGHT + 1] = {
    "00000000", "44444040", "aa000000", "0avava00", "4fke5u40", "pp248jj0", "8kk8lid0", "44000000",
    "24444420", "84444480", "0a4a0000", "044v4400", "00000448", "000e0000", "00000040", "122488g0",
    "ehhlhhe0", "4ck444v0", "eh168gv0", "eh161he0", "iiiv2220", "vggu11u0", "egguhhe0", "v1224440",
    "ehhehhe0", "ehhf11e0", "00400400", "00400480", "02484200", "00v0v000", "08424800", "eh164040",
    "ehnlnge0", "4ahhvhh0", "uhhuhhu0", "fgggggf0", "uhhhhhu0", "vgguggv0", "vgguggg0", "fggjhhe0",
    "hhhvhhh0", "e44444e0", "11111he0", "hhisihh0", "ggggggv0", "hrlhhhh0", "hppljjh0", "ehhhhhe0",
    "uhhuggg0", "ehhhhle1", "uhhuhhh0", "fgge11u0", "v4444440", "hhhhhhe0", "hhhaa440", "hhhhlrh0",
    "hha4ahh0", "hha44440", "v1248gv0", "64444460", "g8842210", "c44444c0", "4a000000", "0000000v",
    "84000000", "00e1fhf0", "gguhhhu0", "00fgggf0", "11fhhhf0", "00ehvgf0", "78u88880", "00fhhf1e",
    "gguhhhh0", "40c444e0", "2062222c", "gghisih0", "c4444430", "00ullll0", "00uhhhh0", "00ehhhe0",
    "00uhhugg", "00fhhf11", "00noggg0", "00fge1u0", "88u88870", "00hhhhf0", "00hhaa40", "00hhlla0",
    "00ha4ah0", "00hhhf1e", "00v248v0", "24484420", "44444440", "84424480", "008l2000"};

bool is_inked(char letter, int column, int row)
{
    const char digit = glyphs[(letter >= ' ' && letter <= '~' ? letter : '?') - ' '][row];
    return column < 5 && (digit <= '9' ? digit - '0' : digit - 'a' + 10) >> (4 - column) & 1;
}
