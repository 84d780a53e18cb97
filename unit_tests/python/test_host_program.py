"""botrys inside a Python program that forks, exits, sets traps, and has streams and graphs."""

import os
import subprocess
import sys

import pytest


def run(code, **environment):
    """Returns what a program prints. It must end well, and print no error."""
    done = subprocess.run(
        [sys.executable, "-W", "ignore", "-c", code],
        capture_output=True,
        text=True,
        timeout=120,
        env=os.environ | environment,
        check=False,
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.strip()


CALLING_THREADS = """
import threading, time, numpy as np, botrys
def call(a):
    while True:
        botrys.expm(a)
for a in (np.ones((2000, 8, 8)), [[1, 2], [3, 4]], np.ones((300, 300)) / 300):
    threading.Thread(target=call, args=(a,), daemon=True).start()
time.sleep(0.2)
"""


def test_exit_while_daemon_threads_call():
    for _ in range(3):
        assert run(CALLING_THREADS + "print('done')") == "done"


def test_calls_from_atexit_and_from_destructors():
    code = """
import atexit
atexit.register(lambda: print(botrys.det([[2.0]])))
import botrys, numpy as np
class Last:
    def __del__(self, det=botrys.det, a=np.array([[3.0]]), print=print):
        print(float(det(a)))
last = Last()
botrys.det([[1.0]])
"""
    assert run(code).split() == ["2.0", "3.0"]


def test_fork_while_other_threads_call():
    code = """
import os, signal, sys
for _ in range(10):
    time.sleep(0.01)
    if (child := os.fork()) == 0:
        signal.alarm(20)
        right = all(botrys.det(np.eye(n)[None].repeat(9, 0)).all() for n in (30, 300))
        sys.exit(0 if right else 1)
    print(os.waitpid(child, 0)[1], end="", flush=True)
"""
    assert run(CALLING_THREADS + code) == "0" * 10


def test_flush_to_zero():
    pytest.importorskip("torch")
    code = """
import numpy as np, torch, botrys
a, b = np.array([[1e-300, 1e-308], [0, 1e-300]]), np.array([1e-300, 1e-292])
torch.set_flush_denormal(True)
print(round(botrys.solve(a, b)[0], 9) + 0.0)
"""
    assert run(code) == "0.0"


def test_host_arrays_need_no_gpu():
    code = "import botrys; print(botrys.det([[2.0]]))"
    assert run(code, CUDA_VISIBLE_DEVICES="", HIP_VISIBLE_DEVICES="") == "2.0"


@pytest.fixture
def torch():
    module = pytest.importorskip("torch")
    if not module.cuda.is_available():
        pytest.skip("no GPU")
    return module


@pytest.mark.usefixtures("torch")
def test_host_arrays_make_no_context_on_a_gpu():
    code = """
import torch, botrys
botrys.det(torch.eye(2))
print(torch._C._cuda_hasPrimaryContext(0))
"""
    assert run(code) == "False"


@pytest.mark.usefixtures("torch")
def test_graphs_replay_and_many_streams_keep_a_bounded_workspace():
    code = """
import torch, botrys
a = torch.randn(20, 200, 200, dtype=torch.float64, device="cuda") / 20
small = a[:, :8, :8]
botrys.det(small)
graph = torch.cuda.CUDAGraph()
with torch.cuda.graph(graph):
    f, x = botrys.expm(small), botrys.inv(a)
free = torch.cuda.mem_get_info()[0]
for priority in (0, -1):
    for _ in range(32):
        with torch.cuda.stream(torch.cuda.Stream(priority=priority)):
            botrys.expm(small.repeat(500, 8, 8))
        torch.cuda.empty_cache()
a.mul_(2)
graph.replay()
print(torch.allclose(f, torch.matrix_exp(small)), torch.allclose(x, torch.linalg.inv(a)))
print(free - torch.cuda.mem_get_info()[0] < 2 << 30)
"""
    assert run(code).split() == ["True"] * 3
