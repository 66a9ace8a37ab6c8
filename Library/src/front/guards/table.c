/* Which of ParaView's filters needs what, and why. Each row has a test that fails without it. */
#include "base/numbers.h"
#include "front/haloblock_front.h"

#include <stdlib.h>
#include <string.h>

#define STEPS(...) .steps = {__VA_ARGS__}
#define WHOLE_SURFACE STEPS(HBLOCK_REMOVE_WRAPPED, HBLOCK_GATHER_SURFACE)

static const hblock_guard guards[] = {
    /* These work on a sample's neighbours. They ask for no ghosts on one rank, or none at all. */
    {"vtkCellDataToPointData", 1, STEPS(HBLOCK_GATHER_SURFACE)},
    {"vtkContourFilter", .ghost_levels = 1},
    /* Both ranks give the edges on their cut, unless one of them has those among its ghosts. */
    {"vtkExtractEdges", 1, WHOLE_SURFACE},
    /* It gives no centre to the cells that we mark as lying beyond a periodic mesh. */
    {"vtkGradientFilter", 1,
     STEPS(HBLOCK_SHOW_WRAPPED, HBLOCK_GATHER_SURFACE, HBLOCK_RESTORE_MARKS)},
    /* These work on a surface's neighbouring cells, but Contour and Slice pass no ghosts on. */
    {"vtkFeatureEdges", WHOLE_SURFACE},
    {"vtkPVFeatureEdges", WHOLE_SURFACE},
    {"vtkPolyDataNormals", WHOLE_SURFACE},
    {"vtkCurvatures", WHOLE_SURFACE},
    {"vtkSurfaceVectors", WHOLE_SURFACE},
    {"vtkIntegrateFlowThroughSurface", WHOLE_SURFACE},
    /* These reach further than any ghosts. */
    {"vtkSmoothPolyDataFilter", STEPS(HBLOCK_REMOVE_GHOSTS, HBLOCK_GATHER_SURFACE)},
    {"vtkDecimatePro", STEPS(HBLOCK_REMOVE_GHOSTS, HBLOCK_GATHER_SURFACE)},
    /* It follows a particle into the next block only by two layers, finds no partitions, and hangs
     * if a rank has no cell. */
    {"vtkPParticleTracerBase", 2, STEPS(HBLOCK_FILL_SPARE, HBLOCK_AS_MULTIBLOCK)},
    /* Its successor also hangs when a particle changes ranks, but starts each on the last that can.
     * In ParaView 5.13 it also crashes on any input but one image or rectilinear grid. */
    {"vtkParticleTracerBase", STEPS(HBLOCK_JOIN_ON_LAST, HBLOCK_FILL_SPARE), .until_vtk = 903},
    {"vtkParticleTracerBase", 2,
     STEPS(HBLOCK_FILL_SPARE, HBLOCK_AS_MULTIBLOCK, HBLOCK_SEND_TO_LAST)},
    /* It reads the whole extent from one rank's block. */
    {"vtkImageMedian3D", 2, STEPS(HBLOCK_KEEP_TO_BLOCK, HBLOCK_RESTORE_MARKS),
     .questions = {"GetKernelSize"}, .reach = HBLOCK_REACH_KERNEL},
    /* It gives flat cells or crashes, unless the cuts happen to suit it. */
    {"vtkPVExtractVOI", STEPS(HBLOCK_FIT_TO_SUBSET), .questions = {"GetSampleRate", "GetVOI"},
     .reach = HBLOCK_REACH_SAMPLE_RATE},
    /* Both ranks give a plane that lies on their cut, unless one of them has it among its ghosts.
     */
    {"vtkPVMetaSliceDataSet", .ghost_levels = 1},

    /* These count the points that two blocks share twice. The first also takes an empty array's
       range to be 0. */
    {"vtkExtractHistogram", STEPS(HBLOCK_REMOVE_GHOSTS, HBLOCK_MARK_SHARED, HBLOCK_STRIP_EMPTY)},
    /* It also runs once for each block, and hangs if a rank has no array. In ParaView 6 it crashes
     * on empty ones. */
    {"vtkSciVizStatistics",
     STEPS(HBLOCK_UNSTRUCTURE, HBLOCK_REMOVE_GHOSTS, HBLOCK_MERGE, HBLOCK_SPREAD_UNLESS_GRID,
           HBLOCK_MARK_SHARED),
     .until_vtk = 903},
    {"vtkSciVizStatistics", STEPS(HBLOCK_UNSTRUCTURE, HBLOCK_REMOVE_GHOSTS, HBLOCK_MERGE,
                                  HBLOCK_SPREAD, HBLOCK_MARK_SHARED)},
    /* Each rank also picks the points that are nearest among its own. */
    {"vtkPVGlyphFilter", 1, STEPS(HBLOCK_REMOVE_WRAPPED, HBLOCK_MARK_SHARED)},
    /* Its sums ignore the marks too, its gradients ask for no ghosts, and it hangs on the maximum
     * of an empty array. */
    {"vtkPythonCalculator", 1,
     STEPS(HBLOCK_MARK_SHARED, HBLOCK_STRIP_EMPTY, HBLOCK_MASK_SUMS, HBLOCK_RESTORE_MARKS),
     .questions = {"GetExpression"}},
    /* It writes every sample that it is given. */
    {"vtkCSVWriter", STEPS(HBLOCK_REMOVE_GHOSTS, HBLOCK_CROP_TO_ROWS, HBLOCK_DROP_SHARED),
     .questions = {"GetFieldAssociation"}},
    /* Each rank sums up its own block, and one of them is shown as the whole. */
    {"vtkExtractDataArraysOverTime",
     STEPS(HBLOCK_REMOVE_GHOSTS, HBLOCK_MARK_SHARED, HBLOCK_GATHER_SAMPLES),
     .questions = {"GetFieldAssociation"}},
    {"vtkComputeQuartiles", STEPS(HBLOCK_REMOVE_GHOSTS, HBLOCK_MARK_SHARED, HBLOCK_GATHER_SAMPLES)},

    /* Where the pieces of a .pvti overlap, its reader may take a cell from one's ghosts. */
    {"vtkFileSeriesWriter", STEPS(HBLOCK_CROP_PIECE)},
    {"vtkXMLPVDWriter", STEPS(HBLOCK_CROP_PIECE)},
    /* It writes ghosts to formats that cannot mark them. */
    {"vtkParallelSerialWriter", STEPS(HBLOCK_REMOVE_GHOSTS)},
    /* It crashes on an empty image. */
    {"vtkCellSizeFilter", STEPS(HBLOCK_UNSTRUCTURE_EMPTY)},
    /* It gives points for the ghosts too. */
    {"vtkCellCenters", STEPS(HBLOCK_CROP, HBLOCK_REMOVE_GHOSTS)},
    {"vtkPVCellCenters", STEPS(HBLOCK_CROP, HBLOCK_REMOVE_GHOSTS)},
    /* It spoils a curved grid that has ghosts already. */
    {"vtkGhostCellsGenerator", STEPS(HBLOCK_CROP)},
    /* Its box would take in the ghosts beyond a periodic mesh. */
    {"vtkResampleToImage", STEPS(HBLOCK_REMOVE_WRAPPED)},
    /* It runs on into the ghosts, even beyond a periodic mesh. */
    {"vtkStreamTracer", STEPS(HBLOCK_CROP)},
    /* On a structured block it caps or drops the faces next to ghosts, or corrupts memory. */
    {"vtkGeometryFilter", STEPS(HBLOCK_UNSTRUCTURE, HBLOCK_REMOVE_WRAPPED, HBLOCK_CROP)},
    /* It is collective once for each block, and joins regions through wrapped ghosts. */
    {"vtkConnectivityFilter", STEPS(HBLOCK_UNSTRUCTURE, HBLOCK_REMOVE_GHOSTS, HBLOCK_MERGE)},
    /* If rank 0 has only ghosts, the result lacks its area or volume. */
    {"vtkIntegrateAttributes", STEPS(HBLOCK_EMPTY_IF_GHOSTS)},
    /* It averages the marks like a field, and so loses them. */
    {"vtkTemporalStatistics", STEPS(HBLOCK_RESTORE_MARKS)},
    /* It drops the marks with the arrays that are not chosen. */
    {"vtkPassSelectedArrays", STEPS(HBLOCK_RESTORE_MARKS)},
    /* It refuses partitions. */
    {"vtkGroupDataSetsFilter", STEPS(HBLOCK_AS_MULTIBLOCK)},

    /* It blanks round every mark, and cannot sort blocks that are dealt among the ranks. */
    {"vtkImageVolumeRepresentation", STEPS(HBLOCK_CROP, HBLOCK_GATHER_BOXES)},
    /* Each rank stretches a texture of its own over its block. */
    {"vtkImageSliceRepresentation", STEPS(HBLOCK_CROP, HBLOCK_GATHER_LAYER),
     .questions = {"GetSliceMode", "GetSlice"}},
    /* An outline goes round the ghosts too, and feature edges show the cuts without them. Only
     * their names tell those representations from a surface. */
    {"vtkGeometryRepresentation", STEPS(HBLOCK_CROP_OUTLINE, HBLOCK_JOIN_FOR_EDGES),
     .questions = {"GetLogName"}},
    {"vtkPOutlineFilter", STEPS(HBLOCK_CROP)},
    {"vtkPOutlineCornerFilter", STEPS(HBLOCK_CROP)},
};

/* A test turns a row off by naming it in the environment. */
const hblock_guard *hblock_guard_at(int index, int vtk_major, int vtk_minor)
{
    static const hblock_guard none = {.filter = ""};
    const char *off = getenv("HALOBLOCK_UNGUARDED");
    if (index < 0 || (size_t)index >= COUNT_OF(guards))
        return NULL;
    const hblock_guard *rule = &guards[index];
    const bool is_needed = !rule->until_vtk || rule->until_vtk >= 100 * vtk_major + vtk_minor;
    return is_needed && !(off && strstr(off, rule->filter)) ? rule : &none;
}

static bool has_straight_axes(const char *name)
{
    return strcmp(name, "vtkImageData") == 0 || strcmp(name, "vtkRectilinearGrid") == 0 ||
           strcmp(name, "vtkPartitionedDataSet") == 0;
}

/* ParaView picks the classes that draw a slice and a volume when the data is first shown. */
bool hblock_still_draws(const char *representation, const char *before, const char *after)
{
    const bool is_volume = representation && strcmp(representation, "Volume") == 0,
               is_slice = representation && strcmp(representation, "Slice") == 0;
    if (!after || !(is_volume || is_slice))
        return !(is_volume || is_slice);
    return strcmp(before, after) == 0 ||
           (is_volume && has_straight_axes(before) && has_straight_axes(after));
}
