/*
 * Every setting, for every door. A row has the setting's name, its member of run_settings, the work
 * that a change calls for, and then members of setting_row. A new one also needs its property in
 * HaloBlock.xml, its line in vtkHaloBlockReader.h and its row in the manual.
 */
#ifndef HBLOCK_SETTINGS_TABLE_H
#define HBLOCK_SETTINGS_TABLE_H

#define SHOWN(its_flag, its_form, its_initial, its_choices, its_help) \
    .shown = {.flag = (its_flag),                                     \
              .form = (its_form),                                     \
              .initial = (its_initial),                               \
              .choices = (its_choices),                               \
              .help = (its_help)}
#define SWITCH(flag, initial, help) SHOWN(flag, NULL, initial, "Off|On", help)
#define CHOICE(flag, choices, help) SHOWN(flag, choices, "0", choices, help)
#define TAKES(flag, form, initial, help) SHOWN(flag, form, initial, NULL, help)

/* clang-format off */
#define SETTINGS(X) \
    X("DataFolders", hblock_texts, data_folders, , REDO_SCAN, \
      TAKES("data-folder", "FOLDER", "", "a further folder from which raw bytes may come")) \
    X("Grid", hblock_texts, mesh, , REDO_VIEW, .most_texts = 1, \
      TAKES("grid", "NAME", "Auto", "only the mesh of this array")) \
    X("Arrays", hblock_texts, arrays, , REDO_VIEW, \
      TAKES("array", "NAME", "", "only this array")) \
    X("Vectors", hblock_texts, vectors, , REDO_VALUES, \
      TAKES("vector", "NAME=U,V,W", "", "an array that is made of others")) \
    X("Preview", int, preview, , REDO_PLACE, \
      TAKES("preview", "N", "0", "one stride that leaves at most N samples on any axis")) \
    X("Region", int, region, [6], REDO_VIEW, .least = INT_MIN, \
      TAKES("region", "X0,X1,Y0,Y1,Z0,Z1", "0,-1,0,-1,0,-1", "first and last samples; -1 is the end")) \
    X("Stride", int, stride, [3], REDO_VIEW, .least = 1, \
      TAKES("stride", "X,Y,Z", "1,1,1", "every n-th sample")) \
    X("Level", int, level, , REDO_VALUES, .least = -1, \
      TAKES("level", "N", "-1", "a refined mesh as one uniform mesh at this level")) \
    X("Centering", int, centering, , REDO_VALUES, \
      CHOICE("centering", "Auto|Points|Cells", "where values lie, if the file does not say")) \
    X("AxisOrder", hblock_texts, axis_order, , REDO_VALUES, .most_texts = 1, \
      TAKES("axis-order", "LETTERS", "", "the axes of plain datasets, slowest first, as in tzyx")) \
    X("StoredGhostLayers", int, stored_ghosts, [3], REDO_VALUES, \
      TAKES("stored-ghost-layers", "X,Y,Z", "0,0,0", "layers to strip from both ends")) \
    X("OverrideGeometry", int, override_geometry, , REDO_PLACE, \
      SWITCH("override-geometry", "0", "use Origin and Spacing in place of the file's geometry")) \
    X("Origin", double, origin, [3], REDO_PLACE, .overrides_geometry = true, \
      TAKES("origin", "X,Y,Z", "0,0,0", "the first point, in place of the file's geometry")) \
    X("Spacing", double, spacing, [3], REDO_PLACE, .overrides_geometry = true, \
      TAKES("spacing", "X,Y,Z", "1,1,1", "the distance between points, likewise")) \
    X("Coordinates", hblock_texts, coordinates, , REDO_PLACE, .most_texts = 3, \
      TAKES("coordinates", "X,Y,Z", "", "the datasets that hold the positions")) \
    X("ApplyScaling", int, apply_scaling, , REDO_VALUES, \
      SWITCH("no-scaling", "1", "ignore the file's units, scale, offset and missing values")) \
    X("Mask", hblock_texts, mask, , REDO_VALUES, .most_texts = 1, \
      TAKES("mask", "NAME", "Auto", "the array whose zeros mark missing samples, or None")) \
    X("ExtraIndex", int, extra_index, , REDO_VALUES, \
      TAKES("extra-index", "N", "0", "the entry of an axis that is not space, time or components")) \
    X("CoordinateSystem", int, system, , REDO_PLACE, \
      CHOICE("coordinate-system", "Auto|Stored|Cylindrical|Spherical|Globe", "what the coordinates mean")) \
    X("Periodic", int, periodic, [3], REDO_VALUES, .most = 2, \
      TAKES("periodic", "X,Y,Z", "0,0,0", "1: the first sample follows the last; 2: it is the last")) \
    X("VerticalScale", double, vertical_scale, , REDO_PLACE, .is_a_scale = true, \
      TAKES("vertical-scale", "S", "0", "multiplies z; 0 turns depths over in a picture")) \
    X("Collocate", int, collocation, , REDO_VALUES, \
      SHOWN("collocate", NULL, "2", "Off|On|Auto", "interpolate staggered components to one place")) \
    X("FieldsOptional", int, fields_optional, , REDO_VALUES, \
      SWITCH("fields-optional", "0", "also take files that have only values or local arrays")) \
    X("Threads", int, threads, , REDO_NOTHING, \
      TAKES("threads", "N", "0", "for each rank; 0 shares the cores among a node's ranks")) \
    X("CacheSize", int, cache_size, , REDO_NOTHING, \
      TAKES("cache-size", "MIB", "1024", "for decoded chunks that hold further steps")) \
    X("Distribution", int, distribution, , REDO_VIEW, \
      CHOICE("distribution", "Block|Cyclic", "how ParaView's ranks share a mesh")) \
    X("BlockSize", int, block_size, [3], REDO_NOTHING, \
      TAKES("block-size", "X,Y,Z", "0,0,0", "the cells of a cyclic block in ParaView")) \
    X("GhostLevels", int, ghost_levels, , REDO_VIEW, .least = -1, \
      TAKES("ghost-levels", "N", "-1", "the least that ParaView's filters get")) \
    X("ExchangeGhosts", int, exchange_ghosts, , REDO_VIEW, \
      SWITCH("no-exchange-ghosts", "1", "ParaView's ghosts come from the file")) \
    X("ShareScan", int, share_scan, , REDO_NOTHING, \
      CHOICE("share-scan", "Auto|On|Off", "whether ParaView's ranks share the work of opening"))
/* clang-format on */

#endif
