// What this build of botrys is.
#pragma once

#include <string>

namespace botrys {

/// "major.minor.patch".
std::string version();

/// The version and the build options, one "name: value" a line.
std::string configuration();

}  // namespace botrys
