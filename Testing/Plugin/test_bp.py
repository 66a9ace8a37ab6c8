"""BP files inside ParaView, whose libraries must get on with ADIOS2's."""
import adios
from harness import Case, Whole, integrals, is_offered, main, on_rank_0, read
from samples import formula


class BP(Case):
    def test_no_gaps_between_eight_blocks(self):
        for version in 3, 4, 5:
            path, field = f"version{version}.bp", formula(8, 8, 8)
            on_rank_0(lambda: adios.write(path, {"f": adios.in_blocks(field, 4, 4, 4)},
                                          version=version))
            self.assertTrue(is_offered(path))
            self.same(Whole(read(path, GhostLevels=1)).points["f"], field)
            self.close(integrals(read(path))["Volume"], [343])
            self.close(integrals(read(path, Centering="Cells"))["Volume"], [512])


main(globals())
