# The plugin must match the Clang that loads it, which is the one that builds ascsim.
file(REAL_PATH ${CMAKE_CXX_COMPILER} clang)
cmake_path(GET clang PARENT_PATH llvm_bin)
cmake_path(GET llvm_bin PARENT_PATH llvm)
if(NOT EXISTS ${llvm}/include/clang/AST/ASTConsumer.h OR NOT EXISTS ${llvm}/lib/libLLVMSupport.a)
  message(FATAL_ERROR "The development files of Clang and LLVM are not under ${llvm}. Run scripts/setup.sh.")
endif()

add_library(ascsim_llvm INTERFACE)
target_include_directories(ascsim_llvm SYSTEM INTERFACE ${llvm}/include)
target_include_directories(ascsim_llvm INTERFACE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)

# ccache does not notice when an embedded file changes, so its hash goes on the command line.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS frontend/documented_names.txt)
file(MD5 ${CMAKE_CURRENT_SOURCE_DIR}/frontend/documented_names.txt names_hash)
set_source_files_properties(frontend/wording.cpp PROPERTIES COMPILE_DEFINITIONS ASCSIM_NAMES_HASH=${names_hash})

file(GLOB plugin_sources CONFIGURE_DEPENDS frontend/*.cpp passes/*.cpp)
add_library(ascsim_plugin MODULE ${plugin_sources})
target_link_libraries(ascsim_plugin PRIVATE ascsim_llvm)
target_compile_options(ascsim_plugin PRIVATE -O1 -Wno-c23-extensions)
set_target_properties(ascsim_plugin PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET default
                                               LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/ascsim)

# The static support library keeps the command's start-up short.
file(GLOB driver_sources CONFIGURE_DEPENDS *.cpp)
add_library(ascsim_driver STATIC ${driver_sources} frontend/wording.cpp)
target_compile_options(ascsim_driver PRIVATE -Wno-c23-extensions)
target_link_libraries(ascsim_driver PUBLIC ascsim_llvm fmt::fmt ${llvm}/lib/libLLVMSupport.a ${llvm}/lib/libLLVMDemangle.a
                                    PRIVATE ascsim_chips)
execute_process(COMMAND ${clang} -print-resource-dir OUTPUT_VARIABLE resources OUTPUT_STRIP_TRAILING_WHITESPACE)
target_compile_definitions(ascsim_driver PRIVATE ASCSIM_CLANG="${llvm_bin}/clang++" ASCSIM_CLANG_INCLUDE="${resources}/include"
                                         PUBLIC ASCSIM_VERSION="${PROJECT_VERSION}")
