// What Python needs beside botrys.h. It has no call to start or stop, and must not touch a GPU
// until it is given an array that is on one.
#pragma once

namespace botrys::detail::c {

/// Each of these returns a code of botrys.h.
int start_on_host();
/// Leaves the thread's current device as it is. The stream is that of the first call.
int start_on_gpu(int device, void* stream);
/// Calls on host arrays still work after this.
int stop_at_exit();

/// Whether a GPU's stream is being captured in a graph.
bool is_captured(void* stream);

}  // namespace botrys::detail::c
