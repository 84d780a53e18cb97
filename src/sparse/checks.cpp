#include <botrys/sparse/matrix.hpp>

#include "runtime/checks.hpp"

namespace botrys::detail::sparse {

void require_apart(const char* call, Operand input, Operand output, bool may_be_same) {
  const Checks checks(call);
  for (const Operand* operand : {&input, &output}) checks.whole(*operand, *operand);
  checks.apart({&input}, {{&output, may_be_same ? &input : nullptr}}, {});
}

}  // namespace botrys::detail::sparse
