; y = a * x + y, one element for each work-item: saxpy.cl as LLVM IR.
target triple = "spirv64-unknown-unknown"

define spir_kernel void @saxpy(float %a, ptr addrspace(1) readonly %x, ptr addrspace(1) %y) {
entry:
  %i = call spir_func i64 @_Z13get_global_idj(i32 0)
  %x.at = getelementptr inbounds float, ptr addrspace(1) %x, i64 %i
  %y.at = getelementptr inbounds float, ptr addrspace(1) %y, i64 %i
  %x.i = load float, ptr addrspace(1) %x.at, align 4
  %y.i = load float, ptr addrspace(1) %y.at, align 4
  %scaled = fmul contract float %a, %x.i
  %sum = fadd contract float %scaled, %y.i
  store float %sum, ptr addrspace(1) %y.at, align 4
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)
