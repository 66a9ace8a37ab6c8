<ServerManagerConfiguration>
  <ProxyGroup name="sources">
    <SourceProxy name="HaloBlockReader" class="vtkHaloBlockReader" label="HaloBlock Reader"
                 post_push="ScanOnAllRanks">
      <Documentation short_help="Reads structured fields in parallel.">
        Each rank reads its own block of a structured field, and gets its ghosts from its
        neighbours.
      </Documentation>

      <StringVectorProperty name="FileName" command="AddFileName"
                            clean_command="RemoveAllFileNamesOnAllRanks" repeat_command="1"
                            number_of_elements="0" animateable="0" panel_visibility="never">
        <FileListDomain name="files"/>
        <Documentation>One file, the files of a run, or a pattern such as u?_*.h5.</Documentation>
      </StringVectorProperty>

      <Property name="Reload" command="ReloadOnAllRanks" panel_visibility="never">
        <Documentation>Scans the files that have changed. Reload Files invokes this.</Documentation>
      </Property>

      <DoubleVectorProperty name="TimestepValues" information_only="1" repeatable="1">
        <TimeStepsInformationHelper/>
        <Documentation>The times of the steps.</Documentation>
      </DoubleVectorProperty>

      <StringVectorProperty name="ErrorMessage" command="GetErrorMessage" information_only="1"
                            number_of_elements="1" panel_visibility="never">
        <SimpleStringInformationHelper/>
        <Documentation>Why the last update failed; empty if it succeeded.</Documentation>
      </StringVectorProperty>

      <StringVectorProperty name="Summary" command="GetSummary" information_only="1"
                            number_of_elements="1" panel_visibility="never">
        <SimpleStringInformationHelper/>
        <Documentation>
          The memory that the applied settings need, the steps, and each mesh with its arrays.
        </Documentation>
      </StringVectorProperty>

      <StringVectorProperty name="Notes" command="GetNotes" information_only="1"
                            number_of_elements="1" panel_visibility="never">
        <SimpleStringInformationHelper/>
        <Documentation>What the reader guessed, and what it left out.</Documentation>
      </StringVectorProperty>

      <!-- Only a text with no label gets the panel's whole width, and scripts need the label. Python
           takes a property with an empty label for the input; a byte order mark is empty only to Qt. -->
      <StringVectorProperty name="SummaryInPanel" label="&#xFEFF;" command="GetSummary"
                            information_only="1" number_of_elements="1" panel_visibility="default">
        <SimpleStringInformationHelper/>
        <Hints><Widget type="one_liner_wrapped"/></Hints>
      </StringVectorProperty>
      <PropertyGroup label="Summary"><Property name="SummaryInPanel"/></PropertyGroup>

      <StringVectorProperty name="NotesInPanel" label="&#xFEFF;" command="GetNotes"
                            information_only="1" number_of_elements="1" panel_visibility="default">
        <SimpleStringInformationHelper/>
        <Hints><Widget type="one_liner_wrapped"/></Hints>
      </StringVectorProperty>
      <PropertyGroup label="Notes"><Property name="NotesInPanel"/></PropertyGroup>

      <StringVectorProperty name="GridInfo" command="GetGridNames" information_only="1">
        <StringArrayHelper/>
      </StringVectorProperty>
      <StringVectorProperty name="Grid" command="SetGrid" number_of_elements="1"
                            default_values="Auto">
        <StringListDomain name="list">
          <RequiredProperties><Property name="GridInfo" function="ArrayList"/></RequiredProperties>
        </StringListDomain>
        <Documentation>
          Which grid to load, where the file holds several. Each is named after one of its arrays.
          Auto takes the one on which the chosen arrays have the most values.
        </Documentation>
      </StringVectorProperty>

      <StringVectorProperty name="ArraysInfo" information_only="1">
        <ArraySelectionInformationHelper attribute_name="Field"/>
      </StringVectorProperty>
      <StringVectorProperty name="Arrays" command="SetFieldArrayStatus"
                            clean_command="ForgetNamedArrays" repeat_command="1"
                            number_of_elements="0" number_of_elements_per_command="2"
                            element_types="2 0" information_property="ArraysInfo">
        <ArraySelectionDomain name="array_list">
          <RequiredProperties><Property name="ArraysInfo" function="ArrayList"/></RequiredProperties>
        </ArraySelectionDomain>
        <Documentation>
          Which arrays to load. Those that lie on another grid are passed over.
        </Documentation>
      </StringVectorProperty>

      <IntVectorProperty name="Preview" command="SetPreview" number_of_elements="1" default_values="0">
        <IntRangeDomain name="range" min="0"/>
        <Documentation>
          For a quick look at a large field: one stride leaves at most this many samples on the
          longest axis. 0 is off.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="Centering" command="SetCentering" number_of_elements="1"
                         default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Auto"/>
          <Entry value="1" text="Points"/>
          <Entry value="2" text="Cells"/>
        </EnumerationDomain>
        <Documentation>
          Whether values lie on points or fill cells, where the file does not say. Auto means points.
        </Documentation>
      </IntVectorProperty>

      <StringVectorProperty name="AxisOrder" command="SetAxisOrder" number_of_elements="1"
                            default_values="">
        <Documentation>
          The axes of plain datasets on disk, slowest first, in the letters x, y, z, c (component)
          and t (time). Empty means as the file says, or else zyx.
        </Documentation>
      </StringVectorProperty>

      <IntVectorProperty name="Region" command="SetRegion" number_of_elements="6"
                         default_values="0 -1 0 -1 0 -1">
        <Documentation>
          The first and last sample to load on x, y and z. A last index of -1 is the end.
        </Documentation>
        <Hints>
          <ShowComponentLabels>
            <ComponentLabel component="0" label="First"/>
            <ComponentLabel component="1" label="Last"/>
          </ShowComponentLabels>
        </Hints>
      </IntVectorProperty>

      <IntVectorProperty name="RegionBounds" command="GetRegionBounds" information_only="1"
                         number_of_elements="6" default_values="0 0 0 0 0 0" panel_visibility="default">
        <SimpleIntInformationHelper/>
        <Documentation>The first and last sample that the mesh has on x, y and z.</Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="Stride" command="SetStride" number_of_elements="3"
                         default_values="1 1 1">
        <IntRangeDomain name="range" min="1 1 1"/>
        <Documentation>Load every n-th sample on x, y and z.</Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="Level" command="SetLevel" number_of_elements="1" default_values="-1">
        <IntRangeDomain name="range" min="-1"/>
        <Documentation>
          For a refined mesh. -1 gives the stored blocks. 0, 1 and so on give one uniform mesh at
          that level, whose cells Region and Stride then count. Choose it before adding filters.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="CoordinateSystem" command="SetCoordinateSystem"
                         number_of_elements="1" default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Auto"/>
          <Entry value="1" text="Stored"/>
          <Entry value="2" text="Cylindrical"/>
          <Entry value="3" text="Spherical"/>
          <Entry value="4" text="Globe"/>
        </EnumerationDomain>
        <Documentation>
          Auto does as the file says, with longitude and latitude flat. Stored shows indices or 1D
          coordinates as x, y and z. The others read the axes as (r, phi, z), as (r, theta, phi),
          and as longitude, latitude and height.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="Periodic" command="SetPeriodic" number_of_elements="3"
                         default_values="0 0 0">
        <Documentation>
          For x, y and z. 1 means that the first sample follows the last, and 2 that the last sample
          is the first again. The mesh then closes, ghosts wrap, and a Region may cross the seam.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="Collocate" command="SetCollocate" number_of_elements="1"
                         default_values="2">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Off"/>
          <Entry value="1" text="On"/>
          <Entry value="2" text="Auto"/>
        </EnumerationDomain>
        <Documentation>
          Interpolate staggered components to one place in the cell. Auto is on, unless Grid names a
          staggered field.
        </Documentation>
      </IntVectorProperty>

      <StringVectorProperty name="Mask" command="SetMask" number_of_elements="1"
                            default_values="Auto">
        <Documentation>
          The array whose zeros mark missing samples, such as land. Auto takes the masks that an
          ocean model states, and None takes no mask.
        </Documentation>
      </StringVectorProperty>

      <IntVectorProperty name="ExtraIndex" command="SetExtraIndex" number_of_elements="1"
                         default_values="0" panel_visibility="advanced">
        <IntRangeDomain name="range" min="0"/>
        <Documentation>
          Which entry to load of an axis that is neither space, time nor components, such as the
          member of an ensemble. The first is 0.
        </Documentation>
      </IntVectorProperty>

      <DoubleVectorProperty name="VerticalScale" command="SetVerticalScale" number_of_elements="1"
                            default_values="0">
        <Documentation>
          Multiplies z, or the height on a globe. 0 is automatic: depths and pressures are turned
          over, and a mesh of degrees by metres is stretched in the display alone.
        </Documentation>
      </DoubleVectorProperty>

      <IntVectorProperty name="OverrideGeometry" command="SetOverrideGeometry" number_of_elements="1"
                         default_values="0" panel_visibility="advanced">
        <BooleanDomain name="bool"/>
        <Documentation>
          Use Origin and Spacing in place of the file's geometry.
        </Documentation>
      </IntVectorProperty>

      <DoubleVectorProperty name="Origin" command="SetOrigin" number_of_elements="3"
                            default_values="0 0 0" panel_visibility="advanced">
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
                                   property="OverrideGeometry" value="1"/>
        </Hints>
        <Documentation>
          The position of the first point, or of the first cell's corner.
        </Documentation>
      </DoubleVectorProperty>

      <DoubleVectorProperty name="Spacing" command="SetSpacing" number_of_elements="3"
                            default_values="1 1 1" panel_visibility="advanced">
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
                                   property="OverrideGeometry" value="1"/>
        </Hints>
        <Documentation>
          The distance between samples on x, y and z.
        </Documentation>
      </DoubleVectorProperty>

      <StringVectorProperty name="Coordinates" command="AddCoordinates"
                            clean_command="RemoveAllCoordinates" repeat_command="1"
                            number_of_elements="0" number_of_elements_per_command="1"
                            panel_visibility="advanced">
        <Documentation>
          The paths of datasets with the coordinates on x, y and z: one for each sample, or one more
          for the faces of cells. 2D and 3D datasets give a curved grid. An empty path leaves its
          axis as it is.
        </Documentation>
      </StringVectorProperty>

      <IntVectorProperty name="StoredGhostLayers" command="SetStoredGhostLayers" number_of_elements="3"
                         default_values="0 0 0" panel_visibility="advanced">
        <Documentation>
          Layers that the writer left in the file, to strip from both ends of x, y and z.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="ApplyScaling" command="SetApplyScaling" number_of_elements="1"
                         default_values="1" panel_visibility="advanced">
        <BooleanDomain name="bool"/>
        <Documentation>
          Apply the file's units, scale and offset, and show its missing values as NaN.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="Distribution" command="SetDistribution" number_of_elements="1"
                         default_values="0" panel_visibility="advanced">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Block"/>
          <Entry value="1" text="Cyclic"/>
        </EnumerationDomain>
        <Documentation>
          Block gives each rank one block. Cyclic deals many round the ranks, so that all share the
          work on a feature that lies in one corner. Choose it before adding filters.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="BlockSize" command="SetBlockSize" number_of_elements="3"
                         default_values="0 0 0" panel_visibility="advanced">
        <Documentation>
          The cells of a cyclic block on x, y and z. All zeros give whole chunks, and about eight
          blocks for each rank.
        </Documentation>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="enabled_state"
                                   property="Distribution" value="1"/>
        </Hints>
      </IntVectorProperty>

      <IntVectorProperty name="GhostLevels" command="SetGhostLevels" number_of_elements="1"
                         default_values="-1" panel_visibility="advanced">
        <IntRangeDomain name="range" min="-1"/>
        <Documentation>
          The least number of ghost levels when there are two or more blocks; a filter may ask for
          more. -1 gives 1 to refined and cyclic blocks, and else 0.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="ExchangeGhosts" command="SetExchangeGhosts" number_of_elements="1"
                         default_values="1" panel_visibility="advanced">
        <BooleanDomain name="bool"/>
        <Documentation>
          Get ghosts from the neighbouring ranks. When off they are read from the file and ranks do
          not communicate, which a script needs if it updates only some ranks.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="ShareScan" command="SetShareScan" number_of_elements="1"
                         default_values="0" panel_visibility="never">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Auto"/>
          <Entry value="1" text="On"/>
          <Entry value="2" text="Off"/>
        </EnumerationDomain>
        <Documentation>
          Whether each file is scanned by one rank, which tells the others. Auto is on, except in
          symmetric pvbatch, where a script may make a reader on some ranks only.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="Threads" command="SetThreads" number_of_elements="1"
                         default_values="0" panel_visibility="advanced">
        <IntRangeDomain name="range" min="0"/>
        <Documentation>
          Threads for each rank. 0 shares the cores that a rank may use among the node's ranks.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="CacheSize" command="SetCacheSize" number_of_elements="1"
                         default_values="1024" panel_visibility="advanced">
        <IntRangeDomain name="range" min="0"/>
        <Documentation>
          MiB on each rank for decoded chunks that hold further time steps, so that playing the
          steps decodes each chunk once.
        </Documentation>
      </IntVectorProperty>

      <StringVectorProperty name="Vectors" command="AddVector" clean_command="RemoveAllVectors"
                            repeat_command="1" number_of_elements="0"
                            number_of_elements_per_command="1">
        <Documentation>
          Each text, such as wind=u,v,w, adds an array of three components. Its parts need not be
          loaded. With two parts, the third is 0.
        </Documentation>
      </StringVectorProperty>

      <StringVectorProperty name="DataFolders" command="AddDataFolder"
                            clean_command="RemoveAllDataFolders" repeat_command="1"
                            number_of_elements="0" number_of_elements_per_command="1"
                            panel_visibility="advanced">
        <Documentation>
          Further folders from which a header or a sidecar may take raw bytes. Its own folder, and
          those below it, are always allowed.
        </Documentation>
      </StringVectorProperty>

      <PropertyGroup label="Data folders" panel_visibility="advanced">
        <Property name="DataFolders"/>
      </PropertyGroup>
      <PropertyGroup label="Vectors, such as wind=u,v,w"><Property name="Vectors"/></PropertyGroup>
      <PropertyGroup label="Coordinates: a row each for x, y, z" panel_visibility="advanced">
        <Property name="Coordinates"/>
      </PropertyGroup>

      <Hints>
        <ReloadFiles property="Reload"/>
        <ReaderFactory extensions="h5 hdf5 hdf he5 h5part h5block h5hut vtkhdf nc nc4 nxs mat mnc cdf xmf xdmf xmf2 xdmf2 xmf3 xdmf3 ims dream3d emd athdf phdf nrrd nhdr mha mhd bov npy"
                       file_description="HaloBlock structured fields"/>
        <ReaderFactory filename_patterns="*"
                       file_description="HaloBlock structured fields, by any name"/>
        <ReaderFactory extensions="bp" filename_patterns="md.idx"
                       file_description="HaloBlock ADIOS2 BP3 files and indices"/>
        <ReaderFactory extensions="bp bp4 bp5" is_directory="1"
                       file_description="HaloBlock ADIOS2 BP folders"/>
        <ReaderFactory extensions="zarr" filename_patterns="*" is_directory="1"
                       file_description="HaloBlock AMReX plotfiles and Zarr stores"/>
      </Hints>
    </SourceProxy>
  </ProxyGroup>

  <!-- What the slice, the contour and the projection share. -->
  <ProxyGroup name="HaloBlock">
    <SourceProxy name="Filter" class="vtkHaloBlockFilter">
      <InputProperty name="Input" command="SetReader">
        <ProxyGroupDomain name="groups"><Group name="sources"/></ProxyGroupDomain>
        <Documentation>A HaloBlock reader. It need not have loaded anything.</Documentation>
      </InputProperty>

      <StringVectorProperty name="FieldsInfo" information_only="1">
        <ArraySelectionInformationHelper attribute_name="Field"/>
      </StringVectorProperty>
      <StringVectorProperty name="Fields" command="SetFieldArrayStatus"
                            clean_command="RemoveAllFields" repeat_command="1"
                            number_of_elements="0" number_of_elements_per_command="2"
                            element_types="2 0" information_property="FieldsInfo">
        <ArraySelectionDomain name="array_list">
          <RequiredProperties><Property name="FieldsInfo" function="ArrayList"/></RequiredProperties>
        </ArraySelectionDomain>
        <Documentation>The fields to give, whether the reader loads them or not.</Documentation>
      </StringVectorProperty>

      <DoubleVectorProperty name="TimestepValues" information_only="1" repeatable="1">
        <TimeStepsInformationHelper/>
        <Documentation>The times of the steps.</Documentation>
      </DoubleVectorProperty>

      <StringVectorProperty name="ErrorMessage" command="GetErrorMessage" information_only="1"
                            number_of_elements="1" panel_visibility="never">
        <SimpleStringInformationHelper/>
        <Documentation>Why the last update failed; empty if it succeeded.</Documentation>
      </StringVectorProperty>
    </SourceProxy>
  </ProxyGroup>

  <ProxyGroup name="filters">
    <SourceProxy name="HaloBlockSlice" class="vtkHaloBlockSlice" label="HaloBlock Slice"
                 base_proxygroup="HaloBlock" base_proxyname="Filter">
      <Documentation short_help="A plane, read straight from the files.">
        A plane through the reader's fields, as an image. It reads only what the plane meets, so the
        fields may be larger than memory.
      </Documentation>

      <DoubleVectorProperty name="BoundsInfo" command="GetMeshBounds" information_only="1"
                            number_of_elements="6" default_values="0 0 0 0 0 0">
        <SimpleDoubleInformationHelper/>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Origin" command="SetOrigin" number_of_elements="3"
                            default_values="0 0 0">
        <DoubleRangeDomain name="range" default_mode="mid">
          <RequiredProperties><Property name="BoundsInfo" function="RangeInfo"/></RequiredProperties>
        </DoubleRangeDomain>
        <Documentation>A point of the plane. At first it is the middle of the mesh.</Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Normal" command="SetNormal" number_of_elements="3"
                            default_values="0 0 1">
        <Documentation>The plane's normal.</Documentation>
      </DoubleVectorProperty>
      <PropertyGroup label="Plane" panel_widget="InteractivePlane">
        <Property function="Origin" name="Origin"/>
        <Property function="Normal" name="Normal"/>
        <Property function="Input" name="Input"/>
      </PropertyGroup>

      <IntVectorProperty name="Resolution" command="SetResolution" number_of_elements="1"
                         default_values="0">
        <IntRangeDomain name="range" min="0"/>
        <Documentation>
          The most samples along a side. 0 is the mesh's own, up to 2048.
        </Documentation>
      </IntVectorProperty>
    </SourceProxy>

    <SourceProxy name="HaloBlockContour" class="vtkHaloBlockContour" label="HaloBlock Contour"
                 base_proxygroup="HaloBlock" base_proxyname="Filter">
      <Documentation short_help="Isosurfaces, read straight from the files.">
        Isosurfaces of one of the reader's fields, which may be larger than memory. Further values
        read only the chunks that hold them.
      </Documentation>

      <StringVectorProperty name="ScalarsInfo" command="GetScalarNames" information_only="1">
        <StringArrayHelper/>
      </StringVectorProperty>
      <StringVectorProperty name="ContourBy" command="SetContourBy" number_of_elements="1"
                            default_values="">
        <StringListDomain name="list">
          <RequiredProperties><Property name="ScalarsInfo" function="ArrayList"/></RequiredProperties>
        </StringListDomain>
        <Documentation>The field whose isosurfaces are made.</Documentation>
      </StringVectorProperty>

      <DoubleVectorProperty name="ValueRange" command="GetValueRange" information_only="1"
                            number_of_elements="2" default_values="0 1">
        <SimpleDoubleInformationHelper/>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Isosurfaces" command="AddIsosurface"
                            clean_command="RemoveAllIsosurfaces" repeat_command="1"
                            number_of_elements="0" number_of_elements_per_command="1">
        <DoubleRangeDomain name="range" default_mode="mid">
          <RequiredProperties><Property name="ValueRange" function="RangeInfo"/></RequiredProperties>
        </DoubleRangeDomain>
        <Documentation>
          The values. Until the first update, their range is that of a few samples.
        </Documentation>
      </DoubleVectorProperty>

      <IntVectorProperty name="ComputeNormals" command="SetComputeNormals" number_of_elements="1"
                         default_values="1">
        <BooleanDomain name="bool"/>
        <Documentation>Give each point a normal, so that the surface looks smooth.</Documentation>
      </IntVectorProperty>
    </SourceProxy>

    <SourceProxy name="HaloBlockProjection" class="vtkHaloBlockProjection" label="HaloBlock Projection"
                 base_proxygroup="HaloBlock" base_proxyname="Filter">
      <Documentation short_help="A projection along an axis, read straight from the files.">
        The reader's fields along an axis, reduced to an image. They may be larger than memory.
      </Documentation>

      <IntVectorProperty name="Axis" command="SetAxis" number_of_elements="1" default_values="2">
        <EnumerationDomain name="enum">
          <Entry value="0" text="X"/>
          <Entry value="1" text="Y"/>
          <Entry value="2" text="Z"/>
        </EnumerationDomain>
        <Documentation>The axis along which to look.</Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="Method" command="SetMethod" number_of_elements="1" default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Integral"/>
          <Entry value="1" text="Mean"/>
          <Entry value="2" text="Min"/>
          <Entry value="3" text="Max"/>
        </EnumerationDomain>
        <Documentation>The first two weigh each sample by its length.</Documentation>
      </IntVectorProperty>
    </SourceProxy>

    <SourceProxy name="HaloBlockPlaneAverage" class="vtkHaloBlockPlaneAverage"
                 label="HaloBlock Plane Average">
      <Documentation short_help="Statistics of each plane along an axis.">
        The mean, sum, minimum, maximum and standard deviation of every array, in each plane of a
        distributed structured grid.
      </Documentation>

      <InputProperty name="Input" command="SetInputConnection">
        <ProxyGroupDomain name="groups">
          <Group name="sources"/>
          <Group name="filters"/>
        </ProxyGroupDomain>
        <DataTypeDomain name="input_type">
          <DataType value="vtkImageData"/>
          <DataType value="vtkRectilinearGrid"/>
          <DataType value="vtkStructuredGrid"/>
        </DataTypeDomain>
        <Documentation>The grid, or a composite data set of its parts.</Documentation>
      </InputProperty>

      <IntVectorProperty name="Axis" command="SetAxis" number_of_elements="1" default_values="2">
        <EnumerationDomain name="enum">
          <Entry value="0" text="X"/>
          <Entry value="1" text="Y"/>
          <Entry value="2" text="Z"/>
        </EnumerationDomain>
        <Documentation>The axis to which the planes are normal.</Documentation>
      </IntVectorProperty>

      <StringVectorProperty name="Covariances" command="AddCovariance"
                            clean_command="RemoveAllCovariances" repeat_command="1"
                            number_of_elements="0" number_of_elements_per_command="1">
        <Documentation>
          Each text, such as u,w, adds a column such as u_w_cov. Write v:0 for a component of v.
        </Documentation>
      </StringVectorProperty>

      <IntVectorProperty name="Weights" command="SetWeights" number_of_elements="1" default_values="2">
        <EnumerationDomain name="enum">
          <Entry value="2" text="Auto"/>
          <Entry value="0" text="Cartesian"/>
          <Entry value="1" text="Sphere"/>
        </EnumerationDomain>
        <Documentation>
          Sphere weighs each sample by its area on a globe, where y is the latitude in degrees.
          Auto does so where the file says that y is the latitude.
        </Documentation>
      </IntVectorProperty>

      <PropertyGroup label="Covariances, such as u,w"><Property name="Covariances"/></PropertyGroup>

      <Hints>
        <View type="XYChartView"/>
        <Representation view="XYChartView" type="HaloBlockChart"/>
        <Plotable/>
        <PipelineIcon name="XYChartView"/>
      </Hints>
    </SourceProxy>
  </ProxyGroup>

  <ProxyGroup name="writers">
    <WriterProxy name="HaloBlockWriter" class="vtkHaloBlockWriter" label="HaloBlock Writer"
                 supports_parallel="1">
      <Documentation short_help="Saves a structured grid from all ranks to one file.">
        Each rank writes its own part of one HDF5 file, which gets an XDMF sidecar.
      </Documentation>

      <InputProperty name="Input" command="SetInputConnection">
        <DataTypeDomain name="input_type">
          <DataType value="vtkImageData"/>
          <DataType value="vtkRectilinearGrid"/>
          <DataType value="vtkStructuredGrid"/>
        </DataTypeDomain>
        <Documentation>The grid, or a composite data set of its parts.</Documentation>
      </InputProperty>

      <StringVectorProperty name="FileName" command="SetFileName" number_of_elements="1"
                            panel_visibility="never">
        <Documentation>The file to write.</Documentation>
      </StringVectorProperty>

      <IntVectorProperty name="Compression" command="SetCompression" number_of_elements="1"
                         default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="None"/>
          <Entry value="1" text="gzip"/>
          <Entry value="2" text="zstd"/>
        </EnumerationDomain>
        <Documentation>Other programs read zstd only with a plugin for HDF5.</Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="WriteTimeSteps" command="SetWriteTimeSteps" number_of_elements="1"
                         default_values="0">
        <BooleanDomain name="bool"/>
        <Documentation>Saves all steps into the one file, and not only the present one.</Documentation>
      </IntVectorProperty>

      <StringVectorProperty name="ErrorMessage" command="GetErrorMessage" information_only="1"
                            number_of_elements="1" panel_visibility="never">
        <SimpleStringInformationHelper/>
        <Documentation>Why the last attempt failed; empty if it succeeded.</Documentation>
      </StringVectorProperty>

      <Hints>
        <Property name="Input" show="0"/>
        <Property name="FileName" show="0"/>
        <WriterFactory extensions="h5" file_description="HaloBlock files, with an XDMF sidecar"/>
      </Hints>
    </WriterProxy>
  </ProxyGroup>

  <ProxyGroup name="representations">
    <ChartRepresentationProxy name="HaloBlockChart" class="vtkXYChartRepresentation"
                              processes="client|dataserver|renderserver" post_creation="SetChartTypeToLine"
                              base_proxygroup="representations" base_proxyname="XYChartRepresentation">
      <Hints><InitializationHelper class="vtkSMHaloBlockChartHelper"/></Hints>
    </ChartRepresentationProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
