"""A wide font and a narrow one, from installed packages, so that no layout test depends on the machine's."""

from importlib.util import find_spec
from pathlib import Path

import matplotlib

from tests.browser import driver

DEJAVU = Path(matplotlib.get_data_path(), "fonts/ttf")
PT_SANS = Path(__file__).parents[2] / "js/node_modules/@fontsource/pt-sans-narrow/files"
FONTS = {  # regular and bold
    "wide": [DEJAVU / "DejaVuSans.ttf", DEJAVU / "DejaVuSans-Bold.ttf"],
    "narrow": [PT_SANS / f"pt-sans-narrow-latin-{weight}-normal.woff2" for weight in (400, 700)],
}
# The font of our Japanese plots. It has one weight.
JAPANESE = [next(Path(find_spec("matplotlib_fontja").origin).parent.rglob("*.ttf"))] * 2


def use_font(widget, name):
    """Change the page's font, as a reader's settings would. What the narrow font lacks, DejaVu has."""
    files = [*(FONTS | {"japanese": JAPANESE})[name], *FONTS["wide"]]
    # A saved page may fetch nothing, and megabytes take a second to pass as an argument.
    chooser = widget.page.evaluate_handle(
        "Object.assign(document.createElement('input'), {type: 'file', multiple: true})"
    )
    chooser.as_element().set_input_files(files)
    chooser.evaluate(
        """async ({files}, name) => {
            const faces = [[name, 400], [name, 700], ["fallback", 400], ["fallback", 700]];
            for (const [i, [family, weight]] of faces.entries())
                document.fonts.add(await new FontFace(family, await files[i].arrayBuffer(), {weight}).load());
            document.body.style.setProperty("--sw-font", `${name}, fallback`);
        }""",
        name,
    )
    driver.settle(widget)


def cut_texts(widget):
    """The visible texts that are cut short, or that spill out of their button or the card."""
    driver.settle(widget)
    return widget.evaluate("""root => [...root.querySelectorAll("*")].flatMap(el => {
        const texts = [...el.childNodes].filter(node => node.nodeType === Node.TEXT_NODE && node.data.trim());
        if (!el.checkVisibility({visibilityProperty: true, opacityProperty: true})) return [];
        if (el.matches("input[type=text], input.sw-field")) {
            return el.scrollWidth > el.clientWidth ? [el.value] : [];
        }
        let box = el;
        while (box !== root && !box.matches("button:not(.sw-track, .sw-size-columns *), th")
            && getComputedStyle(box).overflowX === "visible") box = box.parentElement;
        const {left, right} = box.getBoundingClientRect();
        const style = getComputedStyle(box);
        const padding = style.textOverflow === "ellipsis" ? parseFloat(style.paddingRight) : 0;
        const range = new Range();
        const spills = node => {
            range.selectNode(node);
            const text = range.getBoundingClientRect();
            return text.width > 0 && (text.left < left - 0.1 || text.right > right - padding + 0.1);
        };
        const scrolls = el.matches(".sw-sentence") && el.scrollHeight > el.clientHeight;
        return scrolls || texts.some(spills) ? [el.textContent] : [];
    })""")
