# Picks the compiler of the ASC language.

if(NOT CMAKE_ASC_COMPILER)
  set(CMAKE_ASC_COMPILER "${ASCEND_CANN_PACKAGE_PATH}/bin/bisheng")
endif()
if(NOT EXISTS "${CMAKE_ASC_COMPILER}")
  message(FATAL_ERROR "CMAKE_ASC_COMPILER is '${CMAKE_ASC_COMPILER}', which does not exist.")
endif()
if(NOT CMAKE_ASC_SOURCE_FILE_EXTENSIONS)
  set(CMAKE_ASC_SOURCE_FILE_EXTENSIONS asc)
endif()
find_program(CMAKE_AR ar)
set(CMAKE_ASC_COMPILER_ENV_VAR ASC)

configure_file("${CMAKE_CURRENT_LIST_DIR}/CMakeASCCompiler.cmake.in" "${CMAKE_PLATFORM_INFO_DIR}/CMakeASCCompiler.cmake" @ONLY)
