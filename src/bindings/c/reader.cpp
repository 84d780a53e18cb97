#include "bindings/c/reader.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <span>

namespace botrys::detail::c {
namespace {

struct Type {
  const char* name;
  int bytes, real;
};

constexpr Type types[] = {{"an unknown type", 1, 0},
                          {"float", 4, BOTRYS_FLOAT},
                          {"double", 8, BOTRYS_DOUBLE},
                          {"complex float", 8, BOTRYS_FLOAT},
                          {"complex double", 16, BOTRYS_DOUBLE},
                          {"32-bit integers", 4, BOTRYS_INT32},
                          {"64-bit integers", 8, BOTRYS_INT64}};

const Type& type_of(int code) { return types[code > 0 && code <= BOTRYS_INT64 ? code : 0]; }

template <class T>
double read(const void* data, int part) {
  T value;
  std::memcpy(&value, static_cast<const T*>(data) + part, sizeof value);
  return static_cast<double>(value);
}

std::string place_of(int owner) {
  return owner == gpu::host ? "the host" : "GPU " + std::to_string(owner);
}

}  // namespace

Reader::Reader(const char* call, const botrys_options* given)
    : Checks(call), options(given != nullptr ? *given : botrys_options{}) {
  if (!is_started()) fail("botrys_start has not been called");
}

Scalar Reader::lead(const char* name, const botrys_array& array, int axes) {
  if (array.type < BOTRYS_FLOAT || array.type > BOTRYS_COMPLEX_DOUBLE)
    fail(std::string(name) + " holds " + type_of(array.type).name +
         ", and must hold float, double or a complex of either");
  if (array.rank < axes || array.rank > axes + 2)
    fail(std::string(name) + " has rank " + std::to_string(array.rank) + ", and must have rank " +
         std::to_string(axes) + " to " + std::to_string(axes + 2));
  const auto scalar = static_cast<Scalar>(array.type - BOTRYS_FLOAT);
  if (!is_compiled(scalar))
    fail(std::string(name) + " holds " + type_of(array.type).name +
         ", which was left out of BOTRYS_SCALARS in this build");
  lead_ = name;
  type_ = array.type;
  batch_axes_ = array.rank - axes;
  for (int i = 0; i < array.rank; ++i) {
    if (__builtin_mul_overflow(lead_entries_, array.extents[i], &lead_entries_))
      lead_entries_ = INT64_MAX;
  }
  return scalar;
}

void Reader::lead_by_info(const botrys_array& info) {
  botrys_array as_scalars = info;
  as_scalars.type = BOTRYS_FLOAT + std::countr_zero(unsigned{BOTRYS_SCALAR_MASK});
  lead("info", as_scalars, 0);
}

void Reader::check(const char* name, const botrys_array& array, int type) {
  const auto refuse = [&](const std::string& reason) { fail(name + reason); };
  if (array.type != type)
    refuse(std::string(" holds ") + type_of(array.type).name + ", and must hold " +
           type_of(type).name);
  const std::span extents(array.extents, array.rank);
  if (std::ranges::any_of(extents, [](Index extent) { return extent < 0; }))
    refuse(" has a negative extent");
  if (std::ranges::count(extents, 0) > 0) return;
  if (array.data == nullptr) refuse(" is a null pointer");
  if (reinterpret_cast<std::uintptr_t>(array.data) % type_of(type_of(type).real).bytes != 0)
    refuse(" is not aligned");
  locate(name, owner_of(array));
}

void Reader::locate(const char* name, int owner) {
  const auto refuse = [&](const char* other, int its_owner) {
    fail(name + (" is on " + place_of(owner)) + ", and " + other + " on " + place_of(its_owner));
  };
  if (located_ != nullptr) {
    if (owner != owner_) refuse(located_, owner_);
    return;
  }
  if (owner != gpu::host && owner != queue_of(GpuSpace()).device)
    refuse("Kokkos", queue_of(GpuSpace()).device);
  located_ = name;
  owner_ = owner;
}

Operand Reader::input(const char* name, const botrys_array& array, int axes, Holds holds) {
  if (axes == sides)
    axes = rhs_axes_ = rhs_axes_ != 0 ? rhs_axes_ : array.rank == batch_axes_ + 1 ? 1 : 2;
  if (array.rank != batch_axes_ + axes)
    fail(std::string(name) + " has rank " + std::to_string(array.rank) + ", and must have rank " +
         std::to_string(batch_axes_ + axes) + " to go with " + lead_);
  check(name, array,
        holds == Holds::ints    ? BOTRYS_INT32
        : holds == Holds::reals ? type_of(type_).real
                                : type_);
  Operand operand{name, array.data, type_of(array.type).bytes, batch_axes_, axes};
  for (int i = 0; i < array.rank; ++i) {
    const int axis = (array.flags & BOTRYS_BATCH_LAST) == 0 ? Operand::row - batch_axes_ + i
                     : i < axes                             ? Operand::row + i
                                                            : Operand::inner - (i - axes);
    operand.extent[axis] = array.extents[i];
    operand.stride[axis] = array.extents[i] == 1 ? 0 : array.strides[i];
  }
  return operand;
}

Operand Reader::output(const char* name, const botrys_array& array, int axes, Holds holds) {
  if ((array.flags & BOTRYS_READ_ONLY) != 0) fail(std::string(name) + " is read-only");
  return input(name, array, axes, holds);
}

Operand Reader::optional(const char* name, const botrys_array& array, int axes, Holds holds) {
  return array.type == 0 && array.data == nullptr ? Operand{} : output(name, array, axes, holds);
}

botrys_array Reader::unstack(const char* name, botrys_array array, Index& count,
                             Index& step) const {
  if (array.rank != batch_axes_ + 3)
    fail(std::string(name) + " must have one axis more than " + lead_);
  const int axis = (array.flags & BOTRYS_BATCH_LAST) != 0 ? 2 : batch_axes_;
  count = array.extents[axis];
  step = array.strides[axis];
  for (int64_t* list : {array.extents, array.strides})
    std::shift_left(list + axis, list + array.rank, 1);
  --array.rank;
  return array;
}

Kokkos::complex<double> Reader::number(const char* name, const botrys_array& array) const {
  const int real = type_of(array.type).real;
  if (array.rank != 0 || array.data == nullptr || real == 0 || owner_of(array) != gpu::host)
    fail(std::string(name) + " must be one number, on the host");
  const DefaultFloatingPoint floating_point;  // denormals-are-zero would lose a float
  const auto part = real == BOTRYS_FLOAT    ? read<float>
                    : real == BOTRYS_DOUBLE ? read<double>
                    : real == BOTRYS_INT32  ? read<int32_t>
                                            : read<int64_t>;
  const Kokkos::complex<double> value(part(array.data, 0),
                                      real == array.type ? 0 : part(array.data, 1));
  if (value.imag() != 0 && type_ == type_of(type_).real) fail(std::string(name) + " must be real");
  return value;
}

Op Reader::op(int value) const {
  if (value < BOTRYS_NO_TRANSPOSE || value > BOTRYS_ADJOINT)
    fail("there is no op " + std::to_string(value));
  return static_cast<Op>(value);
}

Function Reader::function() const {
  if (options.function < BOTRYS_LOG || options.function > BOTRYS_POSITIVE_PART)
    fail("options.function must name a function, such as BOTRYS_LOG");
  return std::array{Function::log(),
                    Function::sqrt(),
                    Function::inverse_sqrt(),
                    Function::exp(),
                    Function::power(options.exponent),
                    Function::positive_part()}[options.function - BOTRYS_LOG];
}

const Gamma* Reader::gamma() {
  if (options.gamma == nullptr) return nullptr;
  return &gamma_.emplace(input("gamma", *options.gamma, 0),
                         static_cast<Scalar>(type_ - BOTRYS_FLOAT));
}

Options Reader::common() {
  Options all{.path = options.reproducible != 0 ? Path::own : Path::automatic};
  if (options.only == nullptr) return all;
  const botrys_array& only = *options.only;
  if (only.rank != 1) fail("only must have rank 1");
  check("only", only, only.type == BOTRYS_INT64 ? BOTRYS_INT64 : BOTRYS_INT32);
  all.only = Subset(Operand{"only",
                            only.data,
                            type_of(only.type).bytes,
                            1,
                            0,
                            {1, only.extents[0], 1, 1},
                            {0, only.strides[0], 0, 0}});
  return all;
}

}  // namespace botrys::detail::c
