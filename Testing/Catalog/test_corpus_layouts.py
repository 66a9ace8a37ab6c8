"""Public files of other codes, opened with no setting, against the figures in their manifest."""
from harness import Case, main
from layouts import check_entry


class Layouts(Case):
    def test_a_pyramid_of_images(self):
        check_entry(self, "bdv", "0/cells")

    def test_depths_by_formula_terms(self):
        check_entry(self, "croco", Grid="u")  # The figures count land, so this needs Mask="None".


main()
