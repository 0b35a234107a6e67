// A histogram in HIP. It needs no HIP headers: what they would declare is at the top, on SPIR-V's own built-ins.
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __shared__ __attribute__((shared))

__device__ unsigned long __spirv_BuiltInGlobalInvocationId(int dimension);
__device__ unsigned long __spirv_BuiltInLocalInvocationId(int dimension);
__device__ void __spirv_ControlBarrier(int execution, int memory, int semantics);

static __device__ void syncThreads() {
  const int workgroup = 2, sharedMemoryInOrder = 0x110;
  __spirv_ControlBarrier(workgroup, workgroup, sharedMemoryInOrder);
}

constexpr int bins = 256;

// Each block has as many threads as there are bins.
extern "C" __global__ void histogram(const unsigned char *bytes, unsigned long n, unsigned *counts) {
  __shared__ unsigned mine[bins];
  unsigned long i = __spirv_BuiltInGlobalInvocationId(0), bin = __spirv_BuiltInLocalInvocationId(0);
  mine[bin] = 0;
  syncThreads();
  if (i < n)
    __atomic_fetch_add(&mine[bytes[i]], 1u, __ATOMIC_RELAXED);
  syncThreads();
  __atomic_fetch_add(&counts[bin], mine[bin], __ATOMIC_RELAXED);
}
