// Lets clang-tidy read src/gpu/ as host code, on a machine that has no GPU toolkit.
#pragma once
#pragma clang system_header

#define __device__
#define __shared__ static
#define __align__(bytes) __attribute__((aligned(bytes)))

void __syncthreads();
void __syncwarp(unsigned mask);
struct int2 {
  int x, y;
};
int2 __ldg(const int2* address);
int __clz(int x);
template <class T>
T atomicMax(T* address, T value);
template <class T>
T __shfl_sync(unsigned mask, T value, int lane, int width);
template <class T>
T __shfl_xor_sync(unsigned mask, T value, int bits);
unsigned __float_as_uint(float x);
int __double2hiint(double x);
int __double2loint(double x);
double __hiloint2double(int high, int low);
