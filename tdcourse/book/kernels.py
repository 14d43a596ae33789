"""How the build starts each page's kernel, where there are socket files."""

import atexit
import multiprocessing
import os
import shutil
import subprocess
import tempfile
import threading
from multiprocessing.context import ForkServerProcess
from typing import Any

from jupyter_client import AsyncKernelManager


class SocketFileKernelManager(AsyncKernelManager):
    """Kernels that start side by side can be handed the same TCP port; files cannot collide."""

    def __init__(self, **options: Any) -> None:
        folder = tempfile.mkdtemp(dir="/tmp")  # a socket's path is limited to about 100 bytes
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
        super().__init__(transport="ipc", ip=f"{folder}/kernel", **options)

    async def start_kernel(self, **options: Any) -> None:  # type: ignore[override]
        # What a cell writes comes by message. This is only ZeroMQ's complaints as a kernel closes.
        await super().start_kernel(**options | {"stderr": subprocess.DEVNULL})


class ForkedKernelManager(SocketFileKernelManager):
    """Each kernel is a new copy of a process that has run `warm_up.py`, and never a page.

    That saves a page some seconds. Only Linux can fork safely with these libraries loaded.
    """

    shutdown_wait_time = 1.0  # a kernel would wait for loky's tracker, which waits for the kernel

    async def _async_launch_kernel(self: Any, kernel_cmd: list[str], **options: Any) -> None:
        multiprocessing.set_forkserver_preload(["tdcourse.book.warm_up"])
        kernel = Forked(target=serve, args=[self.connection_file, options["cwd"]], daemon=True)
        kernel.start()
        self.provisioner.process = kernel


class Forked(ForkServerProcess):
    """With as much of `Popen` as Jupyter uses. It waits only for a process that has ended."""

    stdin = stdout = stderr = None

    def poll(self) -> int | None:
        return self.exitcode

    wait = poll

    def send_signal(self: Any, number: int) -> None:
        os.kill(self.pid, number)


def serve(connection_file: str, folder: str) -> None:
    from ipykernel.kernelapp import launch_new_instance

    os.chdir(folder)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    # As in a new process, since tdlib starts processes of its own and tqdm makes a lock for them.
    multiprocessing.current_process().daemon = False
    multiprocessing.set_start_method(None, force=True)
    threading.Thread(target=end_with, args=[multiprocessing.parent_process()], daemon=True).start()
    launch_new_instance(["-f", connection_file], parent_handle=os.getppid())


def end_with(build: multiprocessing.Process) -> None:
    build.join()
    os._exit(1)
