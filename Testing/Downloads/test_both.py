"""test_both.py FIRST SECOND: two plugins give one reader, which is the compiled one."""
import sys

from paraview import servermanager, simple

from cases import DATA

for plugin in sys.argv[1:]:
    simple.LoadPlugin(plugin)
factory = servermanager.vtkSMProxyManager.GetProxyManager().GetReaderFactory()
factory.UpdateAvailableReaders()
offered = factory.GetReaders(DATA + "/vortex.h5", servermanager.ActiveConnection.Session)
assert [offered.GetString(i) for i in range(offered.GetLength())].count("HaloBlockReader") == 1
reader = simple.HaloBlockReader(FileName=DATA + "/vortex.h5")
assert reader.GetClientSideObject().IsA("vtkHaloBlockReader")
assert "density" in reader.PointData.keys()
