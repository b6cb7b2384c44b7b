"""Clicks through the HTML report, and feeds it text that is meant to break out."""

import json
import shutil
import tempfile
import unittest
from pathlib import Path

from harness import EXAMPLES, Browser, cribcheck
from selenium.webdriver import ActionChains, Keys


class Report(unittest.TestCase):
    @classmethod
    def setUpClass(cls) -> None:
        cls.browser = cls.enterClassContext(Browser())

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        shutil.copytree(EXAMPLES / "sources", self.folder / "sources")
        shutil.copy(EXAMPLES / "essay.txt", self.folder)
        cribcheck(self.folder, "ingest", "sources")

    def tearDown(self) -> None:
        self.assertEqual(self.browser.errors(), [])

    def open(self, *arguments: str | Path) -> Browser:
        cribcheck(self.folder, *arguments, "--output", "report.html")
        self.browser.get((self.folder / "report.html").as_uri())
        return self.browser

    def percentage(self, *flags: str) -> str:
        result = json.loads(cribcheck(self.folder, "query", "essay.txt", "--format", "json", *flags))
        return f"{result['similarity']:.1%}"

    def test_a_passage_opens_beside_its_source(self) -> None:
        page = self.open("query", "essay.txt")
        self.assertEqual(page.shown(".pair"), [])
        page.one(".hit.c0").click()
        here, there = page.shown(".pair .side")
        self.assertIn("An upright wall", here.text)
        self.assertIn("A vertical wall", there.text)
        self.assertEqual(here.location["y"], there.location["y"])
        for mark in ["same", "synonym", "changed"]:
            self.assertTrue(page.shown(f".pair .{mark}"), mark)
        page.one(".map .c1:not(.off)").click()
        self.assertIn("salt-marshes.txt", page.one(".pair").text)

    def test_switches_count_again_as_the_command_line_would(self) -> None:
        page = self.open("query", "essay.txt")
        original = self.percentage()
        self.assertEqual(page.one(".percent").text, original)
        page.one("[data-source='0'] input").click()
        self.assertEqual(page.one(".percent").text, self.percentage("--exclude-source", "sea-walls.txt"))
        page.one("[data-reason=quotation] input").click()
        both = self.percentage("--exclude-source", "sea-walls.txt", "--include-quotations")
        self.assertEqual(page.one(".percent").text, both)

        page.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": "print"})
        for printed in [f"Originally {original}", both, "Dismissed: sources/sea-walls.txt", "Counted: quotations"]:
            self.assertIn(printed, page.one(".changes").text)
        self.assertEqual(len(page.shown(".pair")), 3)
        self.assertIn("SHA-256", page.one(".record").text)
        page.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": ""})
        page.one("[data-do=reset]").click()
        self.assertEqual((page.one(".percent").text, page.shown(".changes")), (original, []))

    def test_a_template_switch_restores_the_denominator(self) -> None:
        (self.folder / "sheet.txt").write_text((self.folder / "essay.txt").read_text().split("\n\n")[-1])
        page = self.open("query", "essay.txt", "--template", "sheet.txt")
        self.assertEqual(page.one(".percent").text, self.percentage("--template", "sheet.txt"))
        page.one("[data-reason=template] input").click()
        self.assertEqual(page.one(".percent").text, self.percentage())

    def test_it_works_by_keyboard(self) -> None:
        page = self.open("query", "essay.txt")
        ActionChains(page).send_keys("n", "n").perform()
        self.assertIn("An upright wall", page.one(".pair").text)
        ActionChains(page).send_keys(Keys.TAB, Keys.ENTER).perform()
        self.assertIn("Dismissed: the passage at lines", page.one(".changes").text)
        ActionChains(page).send_keys(Keys.ESCAPE).perform()
        self.assertEqual(page.shown(".pair"), [])
        ActionChains(page).send_keys(Keys.TAB, Keys.ENTER).perform()
        self.assertIn("Their stems slow", page.one(".pair").text)

    def test_marathi_fits_a_phone_in_the_dark(self) -> None:
        page = self.open("query", "--ingest", EXAMPLES / "marathi/library", EXAMPLES / "marathi/nibandh.txt")
        background = lambda: page.one("body").value_of_css_property("background-color")
        light = background()
        phone = {"width": 360, "height": 740, "deviceScaleFactor": 1, "mobile": False}
        page.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)
        self.addCleanup(page.execute_cdp_cmd, "Emulation.clearDeviceMetricsOverride", {})
        dark = {"features": [{"name": "prefers-color-scheme", "value": "dark"}]}
        page.execute_cdp_cmd("Emulation.setEmulatedMedia", dark)
        self.addCleanup(page.execute_cdp_cmd, "Emulation.setEmulatedMedia", {"features": []})
        page.one(".hit").click()
        self.assertEqual(page.one(".pair p[lang]").get_attribute("lang"), "mr")
        self.assertNotEqual(background(), light)
        self.assertLessEqual(page.execute_script("return document.documentElement.scrollWidth"), 360)

    def test_a_cohort_leads_from_its_summary_to_a_pair_and_back(self) -> None:
        page = self.open("cohort", "essay.txt", "sources")
        self.assertEqual((len(page.shown(".ranking tbody tr")), page.shown("article")), (2, []))
        page.one(".ranking a").click()
        page.one(".hit:not(.off)").click()
        self.assertEqual(len(page.shown(".pair .side")), 2)
        page.back()
        page.one("#summary")

    def test_markup_in_documents_and_names_stays_text(self) -> None:
        markup = "</script><script>window.broken=1</script><img src=x onerror=window.broken=1>"
        name = "\"'><img src=x onerror=window.broken=1><script>.txt"
        text = (self.folder / "essay.txt").read_text().replace("Their stems", f"Their {markup} stems")
        (self.folder / name).write_text(text)
        (self.folder / "sources" / name).write_text(text + " The end.")
        cribcheck(self.folder, "ingest", "sources", "--meta", f"title={markup}")
        page = self.open("query", name, "essay.txt")
        page.one(".ranking a").click()
        page.one(".hit").click()
        page.one("[data-source] input").click()
        self.assertEqual(page.one("h1").text, name)
        for selector, expected in [(".text", markup), (".pair", markup), ("aside", markup), (".changes", name)]:
            self.assertIn(expected, page.one(selector).text)
        counts = "return [window.broken, document.scripts.length, document.images.length]"
        self.assertEqual(page.execute_script(counts), [None, 1, 0])


unittest.main()
