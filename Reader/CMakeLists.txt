set(classes vtkHaloBlockContour vtkHaloBlockFilter vtkHaloBlockPlaneAverage vtkHaloBlockProjection
  vtkHaloBlockReader vtkHaloBlockSlice vtkHaloBlockWriter)
if(TARGET ParaView::RemotingServerManager)
  list(APPEND classes vtkSMHaloBlockChartHelper)
  set(client_sources HaloBlockShown.cxx)
endif()
vtk_module_add_module(HaloBlock::Reader
  CLASSES ${classes}
  SOURCES HaloBlockArrays.cxx HaloBlockBlocks.cxx HaloBlockCall.cxx HaloBlockChanges.cxx
    HaloBlockConsumers.cxx HaloBlockGuards.cxx HaloBlockExtent.cxx
    HaloBlockRanges.cxx HaloBlockRanks.cxx HaloBlockInput.cxx HaloBlockUpdate.cxx
    ${client_sources})
vtk_module_link(HaloBlock::Reader PRIVATE "$<BUILD_INTERFACE:haloblock_static>"
  "$<BUILD_INTERFACE:haloblock_front>")
vtk_module_link_options(HaloBlock::Reader PRIVATE "LINKER:--exclude-libs,ALL")
vtk_module_compile_options(HaloBlock::Reader PRIVATE ${haloblock_warnings})
vtk_module_compile_features(HaloBlock::Reader PRIVATE cxx_std_14)
