// The C calls for Python. NumPy arrays that need no conversion stay in C++ throughout; for all
// else, _function.py is asked.
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <map>

#include "bindings/c/python.hpp"
#include "interpreter_exit.hpp"
#include "shapes.hpp"

namespace botrys::python {
namespace {

using Entry = int (*)(const botrys_array*, const botrys_options*);

template <auto Call, class... Parameters>
Entry entry_of(int (* /*call*/)(Parameters...)) {
  return [](const botrys_array* arrays, const botrys_options* options) {
    return [&]<std::size_t... K>(std::index_sequence<K...>) { return Call(arrays[K]..., options); }
    (std::make_index_sequence<sizeof...(Parameters) - 1>());
  };
}

#define BOTRYS_ENTRY(name) {#name, entry_of<botrys_##name>(botrys_##name)},
const std::map<std::string, Entry> entries{
#include "calls.inc"
};

void raise_unless_ok(int code) {
  if (code == BOTRYS_OK) return;
  PyErr_SetString(code == BOTRYS_INVALID_ARGUMENT ? PyExc_ValueError
                  : code == BOTRYS_OUT_OF_MEMORY  ? PyExc_MemoryError
                                                  : PyExc_RuntimeError,
                  botrys_error());
  throw nb::python_error();
}

/// What an operand holds. Beside a triangle, a result has zeros.
enum class Holds { scalars, triangles, reals, ints, statuses };

int type_for(Holds holds, int scalar) {
  const int real = scalar < BOTRYS_COMPLEX_FLOAT ? scalar : scalar - 2;
  return holds <= Holds::triangles ? scalar : holds == Holds::reals ? real : BOTRYS_INT32;
}

/// The letters of its axes, and what it holds.
using Operand = std::pair<std::string, Holds>;

class Function {
 public:
  Function(std::string name, const std::string& call, std::vector<Operand> inputs,
           std::vector<Operand> results, nb::object prepare, nb::object explain)
      : name_(std::move(name)),
        entry_(entries.at(call)),
        inputs_(std::move(inputs)),
        results_(std::move(results)),
        prepare_(std::move(prepare)),
        explain_(std::move(explain)) {
    for (const char* type : {"float32", "float64", "complex64", "complex128", "int32"})
      types_.push_back(nb::str(type));
  }

  nb::object run(nb::tuple given, nb::handle out, int64_t extent, botrys_options options) const {
    if (given.size() != inputs_.size()) throw nb::type_error("botrys: the wrong number of arrays");
    const CallUnderWay under_way;
    raise_unless_ok(detail::c::start_on_host());
    std::array<Array, most_arrays> arrays;
    nb::object maker = numpy_;
    bool waits = false;
    const auto take = [&](nb::handle x) {
      return taken(maker.is(numpy_) ? nb::borrow(x) : maker.attr("export")(x));
    };
    if (!out.is_none() || !take_plain(given, arrays.data())) {
      const nb::object prepared = maker = prepare_(given, out);
      given = prepared.attr("inputs");
      // NOLINTNEXTLINE(performance-no-int-to-ptr): that is how Python has streams
      options.stream = reinterpret_cast<void*>(nb::cast<std::uintptr_t>(prepared.attr("stream")));
      waits = nb::cast<bool>(prepared.attr("waits"));
      for (std::size_t k = 0; k < inputs_.size(); ++k) arrays[k] = take(given[k]);
    }

    Shapes shapes(name_, extent);
    std::size_t count = 0, info = 0;
    for (; count < inputs_.size(); ++count) shapes.take(arrays[count], inputs_[count].first);
    nb::list results;
    nb::object statuses;
    for (const auto& [letters, holds] : results_) {
      const nb::object result = maker.attr(holds == Holds::triangles ? "zeros" : "empty")(
          shapes.of_result(letters), types_[type_for(holds, arrays[0].type()) - BOTRYS_FLOAT]);
      if (holds == Holds::statuses) {
        statuses = result;
        info = count;
      } else {
        results.append(result);
      }
      arrays[count] = take(result);
      arrays[count++].own_axes = shapes.present(letters).size();
    }

    const Batch batch({arrays.data(), count}, shapes.batch());
    // Each of several calls would check only its own part for overlap.
    if (!out.is_none() && !batch.takes_one_call())
      throw nb::value_error("botrys: with out, the batch axes of all arrays must join into two");
    const int code = compute(batch, info, waits, options);
    code == BOTRYS_MATRIX_FAILED ? void(explain_(statuses)) : raise_unless_ok(code);
    return results.size() == 1 ? nb::object(results[0]) : nb::tuple(results);
  }

 private:
  static Array taken(nb::handle object) {
    Array array{nb::cast<decltype(Array::held)>(object)};
    if (!array.is_within_reach())
      throw nb::value_error("botrys: an array is on a device that this botrys was not built for");
    return array;
  }

  /// Whether the inputs are NumPy's own, and need no conversion.
  bool take_plain(const nb::tuple& given, Array* arrays) const {
    for (std::size_t k = 0; k < inputs_.size(); ++k) {
      auto& held = arrays[k].held;
      if (!given[k].type().is(ndarray_) || !nb::try_cast(given[k], held, false) ||
          reinterpret_cast<std::uintptr_t>(held.data()) % held.itemsize() != 0)
        return false;
    }
    const int scalar = arrays[0].type();
    for (std::size_t k = 0; k < inputs_.size(); ++k) {
      if (arrays[k].type() != type_for(inputs_[k].second, scalar)) return false;
    }
    return scalar >= BOTRYS_FLOAT && scalar <= BOTRYS_COMPLEX_DOUBLE;
  }

  /// `info` is the place of the statuses, or 0.
  int compute(const Batch& batch, std::size_t info, bool waits, botrys_options options) const {
    const nb::gil_scoped_release unlocked;
    // A graph can neither wait, as the vendor's path may, nor raise. A member that fails gets its
    // NaN.
    const bool captured = detail::c::is_captured(options.stream);
    options.reproducible = captured ? 1 : 0;
    const int code = batch.each([&](const botrys_array* all) { return entry_(all, &options); });
    if (captured) return code;
    if (code == BOTRYS_OK && info > 0)
      return batch.each([&](const botrys_array* all) { return botrys_check(all[info], &options); });
    return code == BOTRYS_OK && waits ? botrys_wait(options.stream) : code;
  }

  std::string name_;
  Entry entry_;
  std::vector<Operand> inputs_, results_;
  nb::object prepare_, explain_;
  nb::object numpy_ = nb::module_::import_("numpy"), ndarray_ = numpy_.attr("ndarray");
  std::vector<nb::object> types_;
};

}  // namespace
}  // namespace botrys::python

NB_MODULE(_native, native) {  // NOLINT(performance-unnecessary-value-param): the macro's
  using namespace botrys::python;
  using namespace nb::literals;
  nb::set_leak_warnings(
      false);  // each Function lives as long as its module, in a cycle with Python
  nb::register_exception_translator([](const std::exception_ptr& thrown, void* /*payload*/) {
    try {
      std::rethrow_exception(thrown);
    } catch (const ShapeError& error) {
      const nb::object type = nb::module_::import_("numpy.linalg").attr("LinAlgError");
      PyErr_SetString(type.ptr(), error.what());
    }
  });
  native.def("version", botrys_version);
  native.def("describe", botrys_describe);
  native.def("start_on_gpu", [](int device, std::uintptr_t stream) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): that is how Python has streams
    raise_unless_ok(botrys::detail::c::start_on_gpu(device, reinterpret_cast<void*>(stream)));
  });
  CallUnderWay::watch_exit([] { botrys::detail::c::stop_at_exit(); });
  nb::enum_<Holds>(native, "Holds")
      .value("scalars", Holds::scalars)
      .value("triangles", Holds::triangles)
      .value("reals", Holds::reals)
      .value("ints", Holds::ints)
      .value("statuses", Holds::statuses);
  nb::class_<Function>(native, "Function")
      .def(nb::init<std::string, const std::string&, std::vector<Operand>, std::vector<Operand>,
                    nb::object, nb::object>())
      .def(
          "__call__",
          [](const Function& function, nb::tuple inputs, nb::handle out, int64_t extent, int order,
             int op, bool upper, bool unit_diagonal, bool periodic, double tolerance, bool rotation,
             int kind, double exponent) {
            return function.run(std::move(inputs), out, extent,
                                {nullptr, nullptr, nullptr, tolerance, order, op, 0, upper, 0,
                                 unit_diagonal, periodic, 0, rotation, kind, exponent});
          },
          "inputs"_a, "out"_a = nb::none(), "extent"_a = 0, "order"_a = 0, "op"_a = 0,
          "upper"_a = false, "unit_diagonal"_a = false, "periodic"_a = false, "tolerance"_a = 0.0,
          "rotation"_a = false, "function"_a = 0, "exponent"_a = 0.0);
}
