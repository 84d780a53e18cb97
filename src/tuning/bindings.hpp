// The tuning of the calls from other languages, which name no execution space.
#pragma once

namespace botrys::detail::tuning {

/// Up to this many entries in all of A, a call on the host wakes no other thread.
inline constexpr int cpu_entries_for_one_thread = 512;

}  // namespace botrys::detail::tuning
