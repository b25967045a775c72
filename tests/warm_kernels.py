"""python tests/warm_kernels.py COMMAND ...: runs a command whose Jupyter kernels start with no wait.

The tests start over a hundred kernels, and each would spend more than a second on importing other projects'
libraries. On Linux, each is forked from this process, which has imported them. It is still a real ipykernel
in a process of its own, and imports shapwidget by itself. The release tests run the lessons in cold kernels.
"""

import gc
import json
import os
import signal
import socket
import socketserver
import subprocess
import sys
from importlib import import_module
from tempfile import TemporaryDirectory
from threading import Thread

# Not ipywidgets, which looks for its kernel when it is imported.
LIBRARIES = [
    "ipykernel.kernelapp",
    "ipykernel.ipkernel",
    "pandas",
    "matplotlib.pyplot",
    "sklearn.ensemble",
    "sklearn.inspection",
]


def run_with_warm_kernels(command):
    class Server(socketserver.ForkingMixIn, socketserver.UnixStreamServer):  # Windows has neither
        timeout, block_on_close = 0.1, False

    for library in LIBRARIES:
        import_module(library)
    # What these two choose when they are imported in a kernel. nbval compares with cold kernels' outputs.
    sys.modules["matplotlib"].rcParams["backend"] = "module://matplotlib_inline.backend_inline"
    sys.modules["pandas"].set_option("display.max_columns", 20)
    gc.freeze()  # or each kernel's collector would go through all of that, and so copy it
    with TemporaryDirectory() as folder, Server(f"{folder}/socket", Kernel) as server:
        launch = [sys.executable, "-S", __file__, "--launch", server.server_address, "{connection_file}"]
        import_module("ipykernel.kernelspec").write_kernel_spec(f"{folder}/kernels/python3", {"argv": launch})
        running = subprocess.Popen(command, env={**os.environ, "JUPYTER_PATH": folder})
        while running.poll() is None:
            server.handle_request()
        return running.returncode


class Kernel(socketserver.StreamRequestHandler):
    """In the forked process: take the launcher's place, and be a kernel for as long as it lives."""

    def handle(self):
        for number, stream in enumerate(socket.recv_fds(self.request, 1, 3)[1]):
            os.dup2(stream, number)
        folder, variables, connection_file = json.loads(self.rfile.readline())
        os.setsid()
        os.chdir(folder)
        os.environ.clear()
        os.environ.update(variables)
        sys.path[:1] = variables.get("PYTHONPATH", "").split(os.pathsep)
        sys.modules["numpy"].random.seed()  # or all kernels would draw the same numbers
        Thread(target=self.follow_launcher, daemon=True).start()
        sys.modules["ipykernel.kernelapp"].launch_new_instance(
            ["-f", connection_file], parent_handle=os.getppid()
        )

    def follow_launcher(self):
        while self.request.recv(1):
            os.killpg(0, signal.SIGINT)
        os.killpg(0, signal.SIGKILL)


def launch(address, connection_file):
    """The process that Jupyter starts, interrupts and kills. It ends when its kernel does."""
    with socket.socket(socket.AF_UNIX) as kernel:
        kernel.connect(address)
        socket.send_fds(kernel, [b"."], [0, 1, 2])
        kernel.sendall(json.dumps([os.getcwd(), dict(os.environ), connection_file]).encode() + b"\n")
        signal.signal(signal.SIGINT, lambda *_: kernel.send(b"."))
        kernel.recv(1)


if __name__ == "__main__":
    if sys.argv[1] == "--launch":
        launch(*sys.argv[2:4])
    elif sys.platform == "linux":
        sys.exit(run_with_warm_kernels(sys.argv[1:]))
    else:  # macOS's libraries are not safe to fork, and Windows can't fork
        sys.exit(subprocess.call(sys.argv[1:]))
