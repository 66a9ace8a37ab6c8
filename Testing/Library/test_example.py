"""The manual's C program that reads a run."""
import numpy as np

from cases import Case, main
from programs import formula, needs_mpi, run
from samples import write


@needs_mpi
class Example(Case):
    def setUp(self):
        super().setUp()
        write("a.h5", {name: values for step in range(2) for name, values in (
            (f"Step#{step}@TIME", step / 4), (f"Step#{step}/Block/f/0", formula(5, step)),
            (f"Step#{step}/Block/f/1", formula(5, step) / 8))})

    def check(self, part, *settings, ranks):
        lines = run("read", "a.h5", "f", *settings, ranks=ranks).stdout.splitlines()
        wanted = [formula(5, step)[part] for step in range(2)]
        self.same(np.loadtxt(lines), [[step / 4, *values.shape[::-1], 1.125 * values.sum()]
                                      for step, values in enumerate(wanted)])

    def test_the_sum_of_each_step(self):
        self.check(np.s_[:], ranks=1)
        self.check(np.s_[:, ::2, 1:], "Region=1,-1,0,-1,0,-1", "Stride=1,2,1", ranks=3)

    def test_more_ranks_than_samples(self):
        self.check(np.s_[2:3, 1:2, :2], "Region=0,1,1,1,2,2", ranks=3)

    def test_what_it_lacks_is_named(self):
        self.assertIn("no field g", run("read", "a.h5", "g", status=1).stderr)
        self.assertIn("no setting Step", run("read", "a.h5", "f", "Step=2", status=1).stderr)


main()
