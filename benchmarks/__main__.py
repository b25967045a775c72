"""Run the benchmarks one after another, each in a process of its own: python -m benchmarks [NAME ...]"""

import os
import platform
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

PARTS = ["trees", "black_box", "engine", "plots", "widgets", "model_widget", "lessons"]

peers = Path(__file__).with_name("requirements.txt").read_text().split()
print(
    f"Python {platform.python_version()} on {platform.system()} {platform.machine()}, {os.cpu_count()} cores."
)
print(", ".join(f"{name} {version(name)}" for name in ["numpy", "scipy", "pandas", *peers]), flush=True)
for part in sys.argv[1:] or PARTS:
    subprocess.run([sys.executable, "-m", f"benchmarks.{part}"], check=True)
