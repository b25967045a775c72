import nbformat
from nbclient import NotebookClient

CELLS = [
    "import matplotlib.pyplot as plt, shapwidget as sw\nfont = plt.rcParams['font.family']",
    "sw.plots.waterfall(sw.Explanation({'年収': 1}, 0))",
    "plt.rcParams['font.family'] == font",
]


def test_a_plot_shows_once_and_leaves_the_font_alone():
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code) for code in CELLS])
    _, plot, same_font = NotebookClient(notebook).execute().cells
    assert ["image/png" in output.data for output in plot.outputs].count(True) == 1
    assert same_font.outputs[0].data["text/plain"] == "True"
