// Batched dense linear algebra on Kokkos Views.
#pragma once

#include <botrys/expm.hpp>
#include <botrys/solve.hpp>
#include <botrys/status.hpp>
#include <botrys/version.hpp>
#include <botrys/workspace.hpp>
