# The targets of an operator package: its one library, `binary`, and what installs it. Operators.cmake includes this.

function(_npu_toolkit out)
  get_filename_component(folder "${CMAKE_CURRENT_FUNCTION_LIST_DIR}" REALPATH)
  get_filename_component(folder "${folder}/../../.." ABSOLUTE)
  set(${out} "${folder}" PARENT_SCOPE)
endfunction()

function(_npu_host_objects name)
  _npu_toolkit(toolkit)
  add_library(${name} OBJECT ${ARGN})
  target_include_directories(${name} SYSTEM PRIVATE "${toolkit}/include" "${toolkit}/lib/ascsim/include")
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
endfunction()

function(_npu_shared_library name)
  _npu_toolkit(toolkit)
  add_library(${name} SHARED)
  target_link_libraries(${name} PRIVATE "${toolkit}/lib/libascsim.so")
  # Two packages may give the same names to different functions. The registry keeps pointers into the library.
  target_link_options(${name} PRIVATE LINKER:-Bsymbolic LINKER:--no-undefined LINKER:-z,nodelete)
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE CXX INSTALL_RPATH "${toolkit}/lib" BUILD_WITH_INSTALL_RPATH ON
                                           LIBRARY_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/ascsim/${name}")
endfunction()

function(_npu_start_package name type)
  if(type STREQUAL "STATIC")
    add_library(${name} STATIC)
    set_target_properties(${name} PROPERTIES LINKER_LANGUAGE CXX)
  else()
    _npu_shared_library(${name})
    set_target_properties(${name} PROPERTIES OUTPUT_NAME cust_opapi)
  endif()
  cmake_language(EVAL CODE "cmake_language(DEFER CALL _npu_finish_package ${name})")
endfunction()

# Sets a variable of each further name to what has been recorded for `owner`.
macro(_npu_recall owner)
  foreach(_key IN ITEMS ${ARGN})
    get_property(${_key} GLOBAL PROPERTY _npu_${owner}_${_key})
  endforeach()
endmacro()

function(_npu_finish_package name)
  _npu_toolkit(toolkit)
  _npu_recall(${name} TYPE ENABLE_BINARY_PACKAGE libraries generations definitions flags folders)
  set(work "${CMAKE_BINARY_DIR}/ascsim/${name}")
  set(step "${toolkit}/bin/ascsim" package-step)

  set(parts "")
  set(kernels "")
  foreach(library IN LISTS libraries)
    if(NOT TARGET ${library})
      message(FATAL_ERROR "npu_op_package_add gives ${name} the library '${library}', which is no target.")
    endif()
    _npu_recall(${library} host_sources base tiling sources options)
    if(host_sources)
      list(APPEND parts ${library})
    elseif(base)
      list(APPEND parts ${tiling})
      _npu_json(base "${base}")
      list(JOIN sources ", " sources)
      list(JOIN options ", " options)
      list(APPEND kernels "{\"base\": ${base}, \"sources\": [${sources}], \"options\": [${options}]}")
    endif()
  endforeach()
  list(REMOVE_DUPLICATES parts)

  # It runs at every build, as only it knows which files the kernels include. It leaves an unchanged result alone.
  list(JOIN kernels ", " kernels)
  list(JOIN generations ", " generations)
  _npu_json(file "${work}/package.cpp")
  _npu_json_flag(binaries "${ENABLE_BINARY_PACKAGE}")
  file(WRITE "${work}/snapshot.json" "{\"step\": \"snapshot\", \"name\": \"${name}\", \"binaries\": ${binaries},
    \"file\": ${file}, \"generations\": [${generations}], \"libraries\": [${kernels}]}")
  add_custom_target(${name}_snapshot COMMAND ${step} "${work}/snapshot.json" BYPRODUCTS "${work}/package.cpp"
                    WORKING_DIRECTORY "${CMAKE_BINARY_DIR}" VERBATIM)

  # Calls read the operators' definitions, which a project may have given to npu_op_code_gen alone.
  foreach(part IN LISTS parts)
    _npu_recall(${part} host_sources)
    if(host_sources AND definitions)
      list(REMOVE_ITEM definitions ${host_sources})
    endif()
  endforeach()
  _npu_host_objects(${name}_registration "${work}/package.cpp" ${definitions})
  target_compile_options(${name}_registration PRIVATE ${flags})
  add_dependencies(${name}_registration ${name}_snapshot)
  list(APPEND parts ${name}_registration)

  set(loadable ${name})
  if(TYPE STREQUAL "STATIC")
    # A linker takes from an archive only the members that are called, and nothing calls a registration.
    list(TRANSFORM parts REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
    add_custom_command(OUTPUT "${work}/${name}.o" COMMAND "${CMAKE_LINKER}" -r ${objects} -o "${work}/${name}.o"
                       DEPENDS ${parts} ${objects} COMMAND_EXPAND_LISTS VERBATIM)
    target_sources(${name} PRIVATE "${work}/${name}.o")
    set(loadable ${name}_loadable)
    _npu_shared_library(${loadable})
  endif()
  target_link_libraries(${loadable} PRIVATE ${parts})

  if(NOT TARGET binary)
    add_custom_target(binary ALL)
  endif()
  add_dependencies(binary ${name})
  if(ENABLE_BINARY_PACKAGE)
    _npu_json(library "$<TARGET_FILE:${loadable}>")
    _npu_json_flag(skip "${ASCEND_SKIP_FAILED_COMPUTE_UNIT}")
    file(GENERATE OUTPUT "${work}/binary.json"
         CONTENT "{\"step\": \"binary\", \"library\": ${library}, \"skip\": ${skip}}")
    add_custom_command(OUTPUT "${work}/binary.done" COMMAND ${step} "${work}/binary.json"
                       COMMAND "${CMAKE_COMMAND}" -E touch "${work}/binary.done"
                       DEPENDS ${loadable} "${work}/binary.json" COMMENT "Compiling the kernels of ${name}" VERBATIM)
    add_custom_target(${name}_binary DEPENDS "${work}/binary.done")
    add_dependencies(binary ${name}_binary)
  endif()

  set(headers "")
  foreach(folder IN LISTS folders)
    file(GLOB found "${folder}/aclnn_*.h")
    list(APPEND headers ${found})
  endforeach()
  if(TYPE STREQUAL "RUN")
    _npu_add_installer(${name} ${headers})
  else()
    _npu_install_library(${name} ${headers})
  endif()
endfunction()

function(_npu_add_installer name)
  _npu_recall(${name} INSTALL_PATH ENABLE_CPACK files places)
  set(vendors "${CMAKE_BINARY_DIR}/ascsim/${name}/vendors")
  set(root "${vendors}/${name}")
  set(run COMMAND "${CMAKE_COMMAND}" -E)
  set(copies "")
  foreach(file place IN ZIP_LISTS files places)
    list(APPEND copies ${run} make_directory "${root}/${place}" ${run} copy "${file}" "${root}/${place}")
  endforeach()
  add_custom_target(${name}_contents ALL
    ${run} rm -rf "${root}"
    ${run} make_directory "${root}/op_api/include" "${root}/op_api/lib"
    ${run} copy ${ARGN} "${root}/op_api/include"
    ${run} copy "$<TARGET_FILE:${name}>" "${root}/op_api/lib"
    ${copies} VERBATIM)
  add_dependencies(${name}_contents binary)
  install(DIRECTORY "${vendors}" DESTINATION "${INSTALL_PATH}/packages")

  if(ENABLE_CPACK)
    file(STRINGS /etc/os-release system REGEX "^ID=")
    string(REGEX REPLACE "^ID=|\"" "" system "${system}")
    set(installer "custom_opp_${system}_${CMAKE_SYSTEM_PROCESSOR}.run")
    add_custom_target(${name}_package
      COMMAND sh "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/make_installer.sh" "${vendors}" ${name}
              "${CMAKE_BINARY_DIR}/${installer}"
      ${run} make_directory "${INSTALL_PATH}"
      ${run} copy_if_different "${CMAKE_BINARY_DIR}/${installer}" "${INSTALL_PATH}"
      COMMENT "Writing ${INSTALL_PATH}/${installer}" VERBATIM)
  else()
    add_custom_target(${name}_package ${run} copy_directory "${vendors}" "${INSTALL_PATH}/packages/vendors" VERBATIM)
  endif()
  add_dependencies(${name}_package ${name}_contents)
  if(NOT TARGET package)
    add_custom_target(package)
  endif()
  add_dependencies(package ${name}_package)
endfunction()

function(_npu_install_library name)
  _npu_toolkit(toolkit)
  _npu_recall(${name} TYPE INSTALL_PATH)
  string(TOLOWER ${TYPE} kind)
  set(work "${CMAKE_BINARY_DIR}/ascsim/${name}")
  file(READ "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/PackageTargets.cmake.in" targets)
  string(CONFIGURE "${targets}" targets @ONLY)
  file(GENERATE OUTPUT "${work}/${name}-targets.cmake" CONTENT "${targets}")
  file(WRITE "${work}/${name}-config.cmake" "include(\"\${CMAKE_CURRENT_LIST_DIR}/${name}-targets.cmake\")\n")
  install(FILES "$<TARGET_FILE:${name}>" DESTINATION "${INSTALL_PATH}/lib")
  install(FILES ${ARGN} DESTINATION "${INSTALL_PATH}/include")
  install(FILES "${work}/${name}-config.cmake" "${work}/${name}-targets.cmake"
          DESTINATION "${INSTALL_PATH}/lib/cmake/${name}")
endfunction()
