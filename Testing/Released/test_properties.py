"""The released proxies still have their properties, with the same kinds, defaults and choices."""
import json
import pathlib

from paraview import servermanager

from harness import Case, main

PROXIES = json.loads(pathlib.Path(__file__).with_name("interface.json").read_text())["proxies"]


class Properties(Case):
    def check(self, found, released):
        self.assertEqual(found.GetClassName(), "vtkSM" + released["kind"])
        if "default" in released:
            self.assertEqual([found.GetElement(i) for i in range(found.GetNumberOfElements())],
                             released["default"])
        for text, value in released.get("choices", {}).items():
            choices = found.FindDomain("vtkSMEnumerationDomain")
            self.assertIn((text, value), [(choices.GetEntryText(i), choices.GetEntryValue(i))
                                          for i in range(choices.GetNumberOfEntries())])

    def test_all(self):
        for name, properties in PROXIES.items():
            group = "sources" if name.endswith("Reader") else "filters"
            proxy = servermanager.ProxyManager().NewProxy(group, name)
            for key, released in properties.items():
                with self.subTest(key):
                    self.check(proxy.GetProperty(key), released)


main(globals())
