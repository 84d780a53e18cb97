"""The gradients of botrys.torch, and PyTorch's streams."""

import pytest

import botrys

torch = pytest.importorskip("torch")
with_autograd = pytest.importorskip("botrys.torch")
needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU")


@pytest.fixture(params=["cpu", pytest.param("cuda", marks=needs_gpu)])
def leaf(request):
    torch.manual_seed(0)
    return lambda dtype, *shape: torch.randn(
        *shape, dtype=dtype, device=request.param, requires_grad=True
    )


@pytest.mark.parametrize("dtype", [torch.float64, torch.complex128])
@pytest.mark.parametrize("check", [torch.autograd.gradcheck, torch.autograd.gradgradcheck])
def test_gradients(leaf, dtype, check):
    assert check(with_autograd.expm, leaf(dtype, 2, 3, 3))
    for left, right in [((2,), (2, 3)), ((), (2, 3, 2)), ((2, 1), (3,))]:
        a, b = leaf(dtype, *left, 3, 3), leaf(dtype, *right)
        assert torch.allclose(with_autograd.solve(a, b), torch.linalg.solve(a, b))
        assert check(with_autograd.solve, (a, b))


def test_a_gradient_is_never_dropped(leaf):
    with pytest.raises(ValueError, match="botrys.torch"):
        botrys.expm(leaf(torch.float64, 2, 2))


@needs_gpu
def test_work_goes_on_the_callers_stream():
    a = torch.zeros(1000, 4, 4, device="cuda")
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        botrys.det(a)
        torch.cuda._sleep(1 << 27)
        a += 2 * torch.eye(4, device="cuda")
        assert (botrys.det(a) == 16).all()


@needs_gpu
def test_mixed_devices():
    with pytest.raises(ValueError, match="B is on the host"):
        botrys.solve(torch.eye(2, device="cuda"), torch.ones(2))
