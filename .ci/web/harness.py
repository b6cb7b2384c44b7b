"""A headless browser, and a server of our own on loopback."""

import contextlib
import os
import shutil
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from selenium import webdriver
from selenium.common import StaleElementReferenceException
from selenium.webdriver.common.by import By
from selenium.webdriver.remote.webelement import WebElement
from selenium.webdriver.support.wait import WebDriverWait

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
BINARY = Path(os.environ["CRIBCHECK"]).resolve()


def cribcheck(folder: Path, *arguments: str | Path) -> str:
    done = subprocess.run([BINARY, *arguments], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@contextlib.contextmanager
def server(index: Path) -> Iterator[str]:
    """Gives the link that the server prints, token included."""
    environment = {name: value for name, value in os.environ.items() if name != "CRIBCHECK_TOKEN"}
    command = [BINARY, "serve", "--index", index, "--listen", "127.0.0.1:0"]
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield next(line for line in process.stderr if "http://" in line).split()[-1]
        finally:
            process.terminate()
            print(process.stderr.read(), end="")


class Browser(webdriver.Chrome):
    def __init__(self) -> None:
        options = webdriver.ChromeOptions()
        for flag in ["--headless=new", "--no-sandbox", "--disable-background-networking", "--window-size=1280,900"]:
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
        super().__init__(options, webdriver.ChromeService(shutil.which("chromedriver")))

    def shown(self, selector: str) -> list[WebElement]:
        return [found for found in self.find_elements(By.CSS_SELECTOR, selector) if found.is_displayed()]

    def until(self, condition: Callable[[], Any]) -> Any:
        return WebDriverWait(self, 60, 0.1, [StaleElementReferenceException]).until(lambda _: condition())

    def one(self, selector: str) -> WebElement:
        """The first visible element, once there is one."""
        return self.until(lambda: self.shown(selector))[0]

    def errors(self) -> list[str]:
        return [entry["message"] for entry in self.get_log("browser")]
