#include <botrys/version.hpp>

#include "build_info.hpp"

namespace botrys {

std::string version() { return detail::build_version; }

std::string configuration() { return detail::build_configuration; }

}  // namespace botrys
