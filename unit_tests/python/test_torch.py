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


@pytest.mark.parametrize("dtype", [torch.float64, torch.complex128])
def test_forward_mode(leaf, dtype):
    a, b = leaf(dtype, 2, 3, 3), leaf(dtype, 3)
    for call, inputs in [(with_autograd.expm, (a,)), (with_autograd.solve, (a, b))]:
        assert torch.autograd.gradcheck(call, inputs, check_forward_ad=True)
        assert torch.autograd.gradgradcheck(call, inputs, check_fwd_over_rev=True)


def test_a_tangent_is_never_dropped():
    forward = torch.autograd.forward_ad
    with forward.dual_level():
        dual = forward.make_dual(torch.ones(2), torch.ones(2))
        with pytest.raises(ValueError, match="tangent"):
            botrys.solve(torch.eye(2), dual)
        with pytest.raises(ValueError, match="out"):
            botrys.solve(torch.eye(2), torch.ones(2), out=dual)


def test_autograd_sees_a_write_to_out():
    weights, x = torch.ones(2, requires_grad=True), torch.tensor([2.0, 4])
    loss = (weights * x).sum()
    botrys.solve(2 * torch.eye(2), x, out=x)
    with pytest.raises(RuntimeError, match="inplace"):
        loss.backward()


def test_zero_gradient_without_storage():
    def modulus(a):
        return with_autograd.expm(a).abs().sum()

    second = torch.autograd.functional.hessian(modulus, torch.ones(1, 1))
    assert second.item() == pytest.approx(torch.e)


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
