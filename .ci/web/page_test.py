"""Uses the server's page as a teacher would."""

import tempfile
import unittest
from pathlib import Path

from harness import EXAMPLES, Browser, server


class Page(unittest.TestCase):
    def setUp(self) -> None:
        self.link = self.enterContext(server(Path(self.enterContext(tempfile.TemporaryDirectory())) / "index"))
        self.page = self.enterContext(Browser())

    def submit(self, view: str, *files: Path) -> None:
        self.page.one(f"[data-view={view}]").click()
        self.page.one(".drop input").clear()
        self.page.one(".drop input").send_keys("\n".join(map(str, files)))
        self.page.one(".primary").click()

    def evidence(self, *clicks: str) -> str:
        """Opens the first passage that counts in the report on show."""
        self.page.switch_to.frame(self.page.one("iframe"))
        self.page.one("body.live")
        for selector in [*clicks, ".hit:not(.off)"]:
            self.page.one(selector).click()
        text = self.page.one(".pair").text
        self.page.switch_to.default_content()
        return text

    def expect_holdings(self, text: str) -> None:
        self.page.until(lambda: self.page.one("#holdings").text == text)

    def test_add_check_and_manage(self) -> None:
        page = self.page
        page.get(self.link)
        self.expect_holdings("0 sources")
        self.assertNotIn("token", page.current_url)
        self.submit("sources", *(EXAMPLES / "sources").iterdir(), *(EXAMPLES / "marathi/library").iterdir())
        self.expect_holdings("5 sources")

        self.submit("check", EXAMPLES / "essay.txt")
        self.assertIn("A vertical wall", self.evidence())
        self.submit("check", EXAMPLES / "marathi/nibandh.txt")
        self.assertIn("paani.txt", self.evidence())
        self.submit("cohort", EXAMPLES / "essay.txt", EXAMPLES / "sources/sea-walls.txt")
        self.assertIn("An upright wall", self.evidence(".ranking a"))

        page.one("[data-view=check]").click()
        page.one(".drop input").clear()
        page.one("textarea").send_keys((EXAMPLES / "sources/mangroves.txt").read_text()[:200])
        page.one(".primary").click()
        self.assertIn("mangroves.txt", self.evidence())

        page.one("[data-view=sources]").click()
        page.until(lambda: len(page.shown("#list tr")) == 5)
        page.one("#filter").send_keys("grov")
        page.until(lambda: page.execute_script("return document.querySelector('#list').rows.length") == 1)
        page.one("#list button").click()
        self.assertIn("On tropical coasts", page.one("dialog").text)
        page.one("dialog button").click()
        page.one("#list button:last-child").click()
        page.switch_to.alert.accept()
        self.expect_holdings("4 sources")
        self.assertEqual(page.errors(), [])

    def test_a_wrong_token_and_an_empty_index_are_explained(self) -> None:
        address, token = self.link.split("#token=")
        self.page.get(f"{address}#token=wrong")
        self.page.one("#sign-in input").send_keys(token + "\n")
        self.submit("check", EXAMPLES / "essay.txt")
        self.page.until(lambda: "nothing was checked" in self.page.one("#status").text)


unittest.main()
