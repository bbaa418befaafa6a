"""Photograph a page of `corefnn resolve --to html` with its most frequent entity chosen."""

import argparse
import shutil
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("page", type=Path, metavar="PAGE.html")
    parser.add_argument("picture", type=Path, metavar="OUT.png")
    args = parser.parse_args()
    chromium = shutil.which("chromium") or sys.exit("chromium is not on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=FLAGS)
        page = browser.new_page(viewport={"width": 1100, "height": 620}, device_scale_factor=1.5)
        page.goto(args.page.resolve().as_uri())
        viewer = page.locator(".corefnn").first
        viewer.locator(".cn-list button").first.click()
        page.keyboard.press("n")  # the second mention has a link, and so a confidence to show
        viewer.screenshot(path=args.picture, scale="device")


if __name__ == "__main__":
    main()
