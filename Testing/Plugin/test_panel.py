"""What the properties panel tells and offers, and what a state file keeps."""
from xml.etree import ElementTree

import numpy as np
from paraview import servermanager, simple

import refined
from harness import Case, arrays_of, error_of, main, output, read, vtk_messages, write
from netcdf import write_netcdf
from samples import F, dataset


def told(reader, name):
    reader.UpdatePipelineInformation()
    return reader.GetPropertyValue(name)


def fails(reader):
    with vtk_messages():
        reader.UpdatePipeline()
    return error_of(reader)


def columns(source, **properties):
    return arrays_of(servermanager.Fetch(
        simple.HaloBlockPlaneAverage(Input=source, **properties)).GetRowData())


class BeforeApply(Case):
    def test_the_size_is_told_and_a_preview_fits(self):
        path = write("huge.h5", {"f": dataset(shape=(4096, 16384, 16384), dtype="f4", fillvalue=3,
                                              chunks=(512, 1024, 1024)), "plane": F[0]})
        reader = read(path)
        for words in "need 4 TiB", "Grid f (shown): image, 16384 x 16384 x 4096", "Grid plane:":
            self.assertIn(words, told(reader, "Summary"))
        self.assertEqual(list(told(reader, "RegionBounds")), [0, 16383, 0, 16383, 0, 4095])
        reader.Preview = int(fails(reader).split("A Preview of ")[1].split()[0])
        self.assertRegex(told(reader, "Summary"), r"need [\d.]+ [MG]iB")
        reader.Preview = 16
        reader.UpdatePipeline()
        self.assertEqual(reader.GetDataInformation().GetExtent(), (0, 15, 0, 15, 0, 3))

    def test_a_preview_of_blocks_is_an_image(self):
        reader = read(refined.flash("plt", refined.Tree()), Preview=6)
        reader.UpdatePipeline()
        self.assertEqual(reader.GetDataInformation().GetExtent(), (0, 6, 0, 4, 0, 4))

    def test_arrays_that_cannot_load(self):
        path = write("two.h5", {"ta": F, "ua": F, "orog": F[0]})
        self.assertIn("Passed over orog", told(read(path), "Notes"))
        reader = read(path, Arrays=["TA"])
        self.assertIn("no array TA; choose from orog, ta, ua", fails(reader))
        reader.Arrays = ["ta"]
        self.assertEqual(fails(reader), "")
        reader.Grid = "orog"
        self.assertIn("Grid orog, which has orog", fails(reader))
        with vtk_messages() as messages:
            read(path, Arrays=["ta", "orog"]).UpdatePipeline()
        self.assertIn("Passed over orog", "".join(messages))

    def test_another_file_need_not_have_the_same_arrays(self):
        reader = read(write("a.h5", {"a": F, "b": F}), Arrays=["a"])
        reader.UpdatePipeline()
        reader.FileName = write("c.h5", {"c": F})
        self.assertEqual(fails(reader), "")

    def test_bookkeeping_is_not_shown(self):
        reader = read(write_netcdf("f.nc", {"f(z y x)": (F, dict(units="K"))}, title="run"))
        reader.UpdatePipeline()
        self.assertEqual(sorted(reader.FieldData.keys()),
                         ["HaloBlockNotes", "HaloBlockShield", "f/units", "title"])


class Working(Case):
    def test_covariances(self):
        u, w = np.random.default_rng(0).normal(size=(2, 7, 9, 11))
        u, w = 1e6 + u, 1e-6 * (w + u)
        w[:, 2, 3] = np.nan
        reader = read(write("f.h5", dict(u=u, w=w)), Vectors=["v=w,u"], GhostLevels=1)
        got = columns(reader, Covariances=["u,w", "v:0,v:1"])
        wanted = [np.cov(a[~np.isnan(b)], b[~np.isnan(b)], bias=True)[0, 1] for a, b in zip(u, w)]
        self.close([got["u_w_cov"], got["v:0_v:1_cov"]], [wanted] * 2, 1e-9)
        with vtk_messages() as messages:
            simple.HaloBlockPlaneAverage(Input=reader, Covariances=["u,v"]).UpdatePipeline()
        self.assertIn("Covariances has u,v", "".join(messages))

    def test_weights_on_a_sphere(self):
        lat = np.arange(-89.0, 90, 2)
        values = np.sin(np.radians(lat))[:, None] ** 2 * np.ones((3, 1, 8))
        path = write("f.h5", dict(f=values, y=lat, x=45.0 * np.arange(8)))
        for centering in "Points", "Cells":
            self.close(columns(read(path, Centering=centering), Weights="Sphere")["f_mean"],
                       [1 / 3] * 3, 2e-4)

    def test_the_chart_shows_the_means(self):
        average = simple.HaloBlockPlaneAverage(
            Input=read(write("f.h5", dict(f=F, v=np.stack([F] * 3, -1)))))
        shown = simple.Show(average, simple.CreateView("XYChartView"))
        self.assertEqual((shown.UseIndexForXAxis, shown.XArrayName), (0, "position"))
        self.assertEqual(sorted(shown.SeriesVisibility),
                         ["f_mean", "v_mean_X", "v_mean_Y", "v_mean_Z"])

    def test_a_state_keeps_names_in_latin_1(self):
        def latin(file, _):
            file[b"temp\xe9rature"] = F
            file[b"temp\xe9rature"].attrs[b"unit\xe9\x01"] = np.bytes_(b"\xb0C")

        reader = read(write("latin.h5", {"any": latin}))
        simple.Show(reader, simple.CreateRenderView())
        field = arrays_of(output(reader).GetFieldData())
        self.assertEqual(field[r"temp\xe9rature/unit\xe9\x01"], [r"\xb0C"])
        simple.SaveState("latin.pvsm")
        values = [element.get("value") for element in ElementTree.parse("latin.pvsm").iter()]
        self.assertIn(r"temp\xe9rature", values)


class FewBlocks(Case):
    def test_ranks_with_fewer_blocks_than_others(self):
        path = write("f.h5", {"f": np.ones((5, 5, 17))})
        for width in 8, 4:
            reader = read(path, Distribution="Cyclic", BlockSize=[width, 4, 4])
            outline = simple.Outline(Input=reader)
            outline.UpdatePipeline()
            self.assertEqual(outline.GetDataInformation().GetBounds(), (0, 16, 0, 4, 0, 4))


main(globals())
