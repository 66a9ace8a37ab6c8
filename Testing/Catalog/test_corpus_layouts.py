"""Public files of other codes, opened with no setting, against the figures in their manifest."""
from harness import Case, main
from layouts import check_entry


class Layouts(Case):
    def test_a_pyramid_of_images(self):
        check_entry(self, "bdv")

    def test_curved_blocks(self):
        check_entry(self, "stagyy")


main()
