# Compiles OpenCL C and LLVM IR to validated SPIR-V as part of a CMake build.
cmake_minimum_required(VERSION 3.20)
project(kernels NONE)

find_program(CLANG NAMES clang-22 clang REQUIRED)
find_program(LLC_SPIRV llc-spirv REQUIRED)

# add_spirv(NAME SOURCE FLAGS...) builds NAME.spv, and its reflection as NAME.json.
function(add_spirv name source)
  cmake_path(ABSOLUTE_PATH source)
  if(source MATCHES "\\.cl$")
    add_custom_command(OUTPUT ${name}.bc
      COMMAND ${CLANG} -target spirv64 -O2 -c -emit-llvm ${source} -o ${name}.bc -MD -MF ${name}.d
      DEPENDS ${source} DEPFILE ${name}.d VERBATIM)
    set(source ${CMAKE_CURRENT_BINARY_DIR}/${name}.bc)
  endif()
  add_custom_command(OUTPUT ${name}.spv ${name}.json
    COMMAND ${LLC_SPIRV} -validate -reflect ${ARGN} ${source} -o ${name}.spv
    DEPENDS ${source} ${LLC_SPIRV} VERBATIM)
  add_custom_target(${name} ALL DEPENDS ${name}.spv)
endfunction()

add_spirv(saxpy ../saxpy.cl -target-env=opencl1.2)
add_spirv(histogram ../histogram.ll -target-env=vulkan1.3 -O2)
