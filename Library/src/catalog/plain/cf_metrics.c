/* The variables in which models describe their grids. */
#include "catalog/plain/cf.h"

#include "catalog/words.h"

#include <string.h>

/* Short names mean other things in other files, so they count only on their model's dimensions. */
static const struct {
    const char *dimensions, *names;
    bool is_timeless; /* A variable of such a name that has times is a result. */
} metrics[] = {
    /* NEMO */
    {NULL,
     "e1t e1u e1v e1f e2t e2u e2v e2f e3t e3u e3v e3w e3f e3t0 e3u0 e3v0 e3w0 e3f0 e3uw0 e3vw0 "
     "e3tps e3wps glamt glamu glamv glamf gphit gphiu gphiv gphif gdept gdepu gdepv gdepw "
     "gdept0 gdepw0 tmask umask vmask fmask tmaskutil umaskutil vmaskutil fmaskutil mbathy "
     "misf fff fft toplevel bottomlevel",
     false},
    /* MOM, POP, CICE and CMIP */
    {NULL,
     "geolon geolat geolont geolatt geolonc geolatc geolonu geolatu geolonv geolatv areat "
     "areau areacello areacella volcello cellarea gridarea dxt dyt dxu dyu dxcu dycu dxcv dycv "
     "sinrot cosrot tlon tlong tlat ulon ulong ulat tarea uarea anglet kmt kmu",
     false},
    {"xh xq xtocean xuocean", "wet wetu wetv wetc coriolis ht hu", true},
    {"nlon ni", "angle htn hte hus huw ht hu regionmask", true},
    /* MITgcm */
    {"x xp1 xc xg i ig",
     "xc yc xg yg dxc dyc dxg dyg dxf dyf dxv raz hfacc hfacw hfacs maskc maskw masks anglecs "
     "anglesn fcori fcorig",
     false},
    /* ROMS */
    {"xirho xiu xiv xipsi xivert", "h hraw f angle", true},
    {"xirho xiu xiv xipsi xivert",
     "pm pn dmde dndx maskrho masku maskv maskpsi lonrho lonu lonv lonpsi lonvert latrho latu "
     "latv latpsi latvert xrho xu xv xpsi xvert yrho yu yv ypsi yvert zrho zw wetdrymaskrho "
     "wetdrymasku wetdrymaskv wetdrymaskpsi",
     false},
    /* WRF */
    {"westeast westeaststag",
     "xlong xlat xlongm xlatm xlongu xlatu xlongv xlatv xlongc xlatc clat clong mapfacm "
     "mapfacu mapfacv mapfacmx mapfacmy mapfacux mapfacuy mapfacvx mapfacvy mfvxinv f e "
     "sinalpha cosalpha sinalphau cosalphau sinalphav cosalphav area2d dx2d landmask lakemask "
     "xland nestpos",
     false}};

bool cf_is_metric(const node *dataset)
{
    const word name = word_of(dataset->name), standard = word_of(cf_text(dataset, "standard_name"));
    const int last = dataset->axis_count - 1;
    const node *along = last >= 0 && last < MAX_DATASET_AXES ? dataset->scales[last] : NULL;
    for (size_t i = 0; along && i < COUNT_OF(metrics); i++)
        if (word_in(name, metrics[i].names) && !(metrics[i].is_timeless && cf_is_timed(dataset)) &&
            (!metrics[i].dimensions || word_in(word_of(along->name), metrics[i].dimensions)))
            return true;
    return word_in(
        standard,
        "longitude latitude cellarea cellthickness coriolisparameter angleofrotationfromeasttox "
        "landbinarymask seabinarymask");
}
