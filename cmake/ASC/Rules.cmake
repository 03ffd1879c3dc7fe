# The flags and rules of ASC and AICPU. The caller sets _asc_language to one, and _asc_flags.

set(CMAKE_${_asc_language}_FLAGS_DEBUG_INIT "-O0 -g")
set(CMAKE_${_asc_language}_FLAGS_RELEASE_INIT "-O3 -DNDEBUG")
set(CMAKE_${_asc_language}_FLAGS_RELWITHDEBINFO_INIT "-O2 -g -DNDEBUG")
set(CMAKE_${_asc_language}_FLAGS_MINSIZEREL_INIT "-Os -DNDEBUG")
cmake_initialize_per_config_variable(CMAKE_${_asc_language}_FLAGS "Flags of the ${_asc_language} compiler")

set(CMAKE_INCLUDE_FLAG_${_asc_language} "-I")
set(CMAKE_INCLUDE_SYSTEM_FLAG_${_asc_language} "-isystem ")
set(CMAKE_${_asc_language}_COMPILE_OPTIONS_PIC -fPIC)
set(CMAKE_SHARED_LIBRARY_${_asc_language}_FLAGS -fPIC)
set(CMAKE_SHARED_LIBRARY_SONAME_${_asc_language}_FLAG "-Wl,-soname,")
set(CMAKE_SHARED_LIBRARY_RUNTIME_${_asc_language}_FLAG "-Wl,-rpath,")
set(CMAKE_SHARED_LIBRARY_RUNTIME_${_asc_language}_FLAG_SEP ":")
set(CMAKE_EXECUTABLE_RUNTIME_${_asc_language}_FLAG "-Wl,-rpath,")
set(CMAKE_EXECUTABLE_RUNTIME_${_asc_language}_FLAG_SEP ":")
set(CMAKE_${_asc_language}_LINKER_WRAPPER_FLAG "-Xlinker" " ")
set(CMAKE_DEPFILE_FLAGS_${_asc_language} "-MD -MT <DEP_TARGET> -MF <DEP_FILE>")
set(CMAKE_${_asc_language}_DEPFILE_FORMAT gcc)
set(CMAKE_${_asc_language}_DEPENDS_USE_COMPILER TRUE)

set(_asc_linker "<CMAKE_${_asc_language}_COMPILER>")
if(CMAKE_ASC_COMPILER_LINKER)
  set(_asc_linker "\"${CMAKE_ASC_COMPILER_LINKER}\"")
endif()
set(_asc_archiver "<CMAKE_AR>")
if(CMAKE_ASC_COMPILER_AR)
  set(_asc_archiver "\"${CMAKE_ASC_COMPILER_AR}\"")
endif()
# CMake applies launchers only to the languages that it ships with.
list(JOIN CMAKE_${_asc_language}_COMPILER_LAUNCHER " " _asc_compile_with)
list(JOIN CMAKE_${_asc_language}_LINKER_LAUNCHER " " _asc_link_with)

set(CMAKE_${_asc_language}_COMPILE_OBJECT
    "${_asc_compile_with} <CMAKE_${_asc_language}_COMPILER> ${_asc_flags} <DEFINES> <INCLUDES> <FLAGS> -o <OBJECT> -c <SOURCE>")
set(CMAKE_${_asc_language}_LINK_EXECUTABLE "${_asc_link_with} ${_asc_linker} <LINK_FLAGS> <OBJECTS> -o <TARGET> <LINK_LIBRARIES>")
set(CMAKE_${_asc_language}_CREATE_SHARED_LIBRARY
    "${_asc_link_with} ${_asc_linker} -shared <LINK_FLAGS> <SONAME_FLAG><TARGET_SONAME> <OBJECTS> -o <TARGET> <LINK_LIBRARIES>")
set(CMAKE_${_asc_language}_CREATE_SHARED_MODULE "${_asc_link_with} ${_asc_linker} -shared <LINK_FLAGS> <OBJECTS> -o <TARGET> <LINK_LIBRARIES>")
set(CMAKE_${_asc_language}_CREATE_STATIC_LIBRARY "<CMAKE_COMMAND> -E remove -f <TARGET>" "${_asc_archiver} qcs <TARGET> <OBJECTS>")
set(CMAKE_${_asc_language}_INFORMATION_LOADED 1)
