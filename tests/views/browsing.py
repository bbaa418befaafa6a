SIZES = {"desktop": {"width": 1280, "height": 800}, "phone": {"width": 390, "height": 720}}

IS_ON_TOP = """element => {
    const box = element.getClientRects()[0];
    return element.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2));
}"""


def settle(page):
    """Wait until the page has stopped correcting its scrolling, so that what is checked next stays so."""
    page.evaluate("async () => { for (let i = 0; i < 16; i++) await new Promise(requestAnimationFrame); }")


def assert_in_sight(page, selector):
    settle(page)
    elements = page.locator(selector).all()
    assert elements and all(element.evaluate(IS_ON_TOP) for element in elements)


def fits_the_window(page):
    boxes = page.locator("html, main, .cn-text")
    return boxes.evaluate_all("boxes => boxes.every(box => box.scrollWidth <= box.clientWidth)")
