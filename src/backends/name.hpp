// The name of a kernel as a template argument. A table refers by it to a kernel that is compiled in
// another file, so a wrong name is an error at link time.
#pragma once

#include <cstddef>

namespace botrys::detail {

struct Name {
  char text[24] = {};

  template <std::size_t Length>
  constexpr Name(const char (&literal)[Length]) {  // NOLINT(google-explicit-constructor)
    static_assert(Length <= sizeof text);
    for (std::size_t i = 0; i < Length; ++i) text[i] = literal[i];
  }
};

}  // namespace botrys::detail
