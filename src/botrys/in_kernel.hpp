// Calls for use inside a kernel, on one matrix. They need no library to be linked.
//
// Matrices are Views of rank 2 in any memory and layout, and B may have rank 1. Each call returns
// its status, and one that fails leaves NaN in its result.
#pragma once

#include <botrys/in_kernel/serial.hpp>
#include <botrys/in_kernel/team.hpp>
