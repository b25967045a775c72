"""An OrderWidget on a page, as a learner handles and reads it."""

from tests.browser import driver


class Orders:
    def __init__(self, root):
        self.root, self.page = root, root.page
        self.sentence = root.get_by_role("status")
        self.progress = root.locator(".sw-progress")
        self.scrubber = root.get_by_role("slider", name="Progress")
        self.cells = root.locator(".sw-table tbody button")
        self.means = root.locator(".sw-table tfoot td")
        self.bars = root.locator(".sw-bar-label")
        self.problem = root.locator(".sw-problem")
        self.predictions = root.locator(".sw-hybrids tbody .sw-predicts")

    def button(self, name):
        return self.root.get_by_role("button", name=name, exact=True)

    def press(self, *names):
        for name in names:
            self.button(name).click()

    def handle(self, player):
        return self.root.locator(".sw-steps").get_by_title(player, exact=True).first

    def payoff(self, coalition):
        return self.root.get_by_label(f"Payoff of {coalition}", exact=True)

    def edit(self, coalition, text):
        self.payoff(coalition).fill(text)
        self.payoff(coalition).press("Enter")

    def centre(self, player):
        driver.settle(self.root)
        self.handle(player).scroll_into_view_if_needed()
        box = self.handle(player).bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def drag(self, player, onto):
        start, end = self.centre(player), self.centre(onto)
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=3)
        self.page.mouse.up()

    def order(self):
        """The names from top to bottom, as they are drawn."""
        driver.settle(self.root)
        return self.root.locator(".sw-handle").evaluate_all("""handles => handles
            .sort((a, b) => a.getBoundingClientRect().y - b.getBoundingClientRect().y)
            .map(handle => handle.title)""")

    def figures(self, player, names):
        """A large game's mean so far, and its exact or estimated value."""
        return self.root.locator(".sw-means .sw-row").nth(names.index(player)).locator(".sw-figures > *")

    def fits_window(self):
        """Whether the controls, the bars and the sentence are all in view at once."""
        driver.settle(self.root)
        return self.root.evaluate("""root => [".sw-buttons", ".sw-stage", ".sw-sentence"].every(part => {
            const element = root.querySelector(part);
            const {x, y, width, height} = element.getBoundingClientRect();
            const atop = edge => root.contains(document.elementFromPoint(x + width / 2, edge));
            return atop(y + 1) && atop(y + height - 1);
        })""")
