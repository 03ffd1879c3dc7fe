find_package(Boost CONFIG REQUIRED COMPONENTS context)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
find_library(SLEEF_LIBRARY sleef REQUIRED)

# One object library for each folder. tests/system/test_layers.py holds the rules on which may include which.
function(ascsim_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  if(NOT sources)
    return()
  endif()
  add_library(ascsim_${name} OBJECT ${sources})
  target_include_directories(ascsim_${name} PUBLIC ${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(ascsim_${name} PUBLIC fmt::fmt ${ARGN})
  target_compile_options(ascsim_${name} PRIVATE ${sanitizer_flags})
  set(layers ${layers} ascsim_${name} PARENT_SCOPE)
endfunction()

ascsim_layer(chips)
ascsim_layer(numeric)
ascsim_layer(events Boost::headers)
ascsim_layer(report Boost::headers nlohmann_json::nlohmann_json)
ascsim_layer(isa Boost::headers hwy::hwy ${SLEEF_LIBRARY})
ascsim_layer(machine Boost::context Threads::Threads)
ascsim_layer(check Boost::headers)
ascsim_layer(runtime Threads::Threads nlohmann_json::nlohmann_json)
ascsim_layer(host)
ascsim_layer(session nlohmann_json::nlohmann_json)
ascsim_layer(operators Boost::headers)
ascsim_layer(aclnn nlohmann_json::nlohmann_json)
ascsim_layer(worker Boost::headers nlohmann_json::nlohmann_json)
# They run once for each call, and compile faster so.
foreach(name IN ITEMS session operators aclnn worker)
  target_compile_options(ascsim_${name} PRIVATE -O1)
endforeach()

# What programs link.
add_library(ascsim_library SHARED)
target_link_libraries(ascsim_library PRIVATE ${layers})
target_link_options(ascsim_library PRIVATE LINKER:-Bsymbolic-functions LINKER:-z,nodelete)
if(NOT ASCSIM_SANITIZE)  # their runtimes are in the program
  target_link_options(ascsim_library PRIVATE LINKER:--no-undefined)
endif()
set_target_properties(ascsim_library PROPERTIES OUTPUT_NAME ascsim)

# The same code with nothing hidden, for unit tests.
add_library(ascsim_internals STATIC EXCLUDE_FROM_ALL)
target_link_libraries(ascsim_internals PUBLIC ${layers})
target_compile_options(ascsim_internals INTERFACE ${sanitizer_flags})
if(CMAKE_CROSSCOMPILING)
  return()
endif()

find_package(CLI11 REQUIRED)
add_subdirectory(compiler)

add_executable(ascsim cli/batch.cpp cli/explain.cpp cli/main.cpp cli/npy.cpp cli/op.cpp cli/package.cpp
                      runtime/options.cpp)
set_property(SOURCE cli/batch.cpp PROPERTY COMPILE_DEFINITIONS ASCSIM_PYTHON="$<TARGET_PROPERTY:ascsim,INTERPRETER>")
target_link_libraries(ascsim PRIVATE ascsim_driver ascsim_report ascsim_session CLI11::CLI11)
target_compile_options(ascsim PRIVATE -O1 -Wno-c23-extensions)
set_target_properties(ascsim PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_executable(ascsim_worker_program cli/worker_main.cpp)
target_include_directories(ascsim_worker_program PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(ascsim_worker_program PRIVATE ascsim_library)
set_target_properties(ascsim_worker_program PROPERTIES OUTPUT_NAME worker BUILD_RPATH_USE_ORIGIN ON
                                                       RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/ascsim)
add_dependencies(ascsim ascsim_plugin ascsim_library ascsim_worker_program)
