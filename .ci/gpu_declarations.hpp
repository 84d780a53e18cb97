// Lets clang-tidy read the GPU kernels as host code, on a machine that has no GPU toolkit.
#pragma once
#pragma clang system_header

#define __device__
#define __shared__ static
#define __align__(bytes) __attribute__((aligned(bytes)))

#define __global__
#define __launch_bounds__(threads, blocks)
#define BOTRYS_RUNTIME(name) runtime##name

enum Error { runtimeSuccess };
enum { runtimeFuncAttributeMaxDynamicSharedMemorySize };
const char* runtimeGetErrorString(Error error);
Error runtimeSetDevice(int device);
Error runtimeMemsetAsync(void* memory, int value, unsigned long bytes, void* stream);
Error runtimeFuncSetAttribute(const void* kernel, int attribute, int value);
Error runtimeLaunchKernel(const void* kernel, unsigned blocks, int threads, void** parameters,
                          unsigned long bytes, void* stream);
template <class Exec>
void* stream_of(const Exec& exec);

struct uint3 {
  unsigned x, y, z;
};
extern uint3 threadIdx, blockIdx, blockDim;

void __syncthreads();
int __syncthreads_and(int condition);
int __syncthreads_or(int condition);
unsigned __ballot_sync(unsigned mask, int condition);
unsigned __activemask();
void __syncwarp(unsigned mask);
struct int2 {
  int x, y;
};
int2 __ldg(const int2* address);
int __clz(int x);
int __ffs(int x);
template <class T>
T atomicMax(T* address, T value);
template <class T>
T atomicOr(T* address, T value);
template <class T>
T atomicAdd(T* address, T value);
template <class T>
T __shfl_sync(unsigned mask, T value, int lane, int width);
template <class T>
T __shfl_xor_sync(unsigned mask, T value, int bits);
unsigned __float_as_uint(float x);
int __double2hiint(double x);
int __double2loint(double x);
double __hiloint2double(int high, int low);
