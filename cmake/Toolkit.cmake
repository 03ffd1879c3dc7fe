# Makes the build folder look like the vendor's toolkit, and compiles this project's own Ascend C with it.

# Makes `alias` a relative link to `original`. Both are paths from `base`.
function(ascsim_link base original alias)
  cmake_path(GET alias PARENT_PATH folder)
  file(MAKE_DIRECTORY ${base}/${folder})
  file(RELATIVE_PATH way /${folder} /${original})
  file(CREATE_LINK ${way} ${base}/${alias} SYMBOLIC)
endfunction()

# Makes each further path a link to the first: in the build folder, and in a folder of links alone that is installed.
set(aliases ${PROJECT_BINARY_DIR}/install/aliases)
function(ascsim_alias original)
  foreach(alias IN LISTS ARGN)
    ascsim_link(${PROJECT_BINARY_DIR} ${original} ${alias})
    ascsim_link(${aliases} ${original} ${alias})
  endforeach()
endfunction()

# Where projects and their scripts look, in the toolkits of different years.
set(platform ${CMAKE_HOST_SYSTEM_PROCESSOR}-linux)
ascsim_alias(bin/ascsim bin/atc bin/bisheng bin/ccec)
ascsim_alias(bin compiler/ccec_compiler/bin tools/ccec_compiler/bin)
ascsim_alias(include acllib/include runtime/include compiler/include ${platform}/include)
ascsim_alias(lib64 acllib/lib64 runtime/lib64 compiler/lib64 ${platform}/lib64)
ascsim_alias(lib/cmake tools/tikicpulib/lib/cmake)
ascsim_alias(lib/cmake/ASC compiler/tikcpp/ascendc_kernel_cmake tools/tikcpp/ascendc_kernel_cmake)
ascsim_alias(bin/setenv.bash set_env.sh toolkit/bin/setenv.bash)
configure_file(${CMAKE_CURRENT_LIST_DIR}/setenv.bash ${PROJECT_BINARY_DIR}/bin/setenv.bash COPYONLY)

# Each of the vendor's library names is a linker script that stands for our one library.
foreach(name IN ITEMS acl_mdl acl_op_compiler acl_op_executor exe_graph graph nnopbase opapi opp_registry rt2_registry
                      acl_rt acl_rtc ascend_dump ascendalog ascendc_runtime ascendcl c_sec cpudebug_acl_stub
                      error_manager graph_base mmpa npu_drv platform profapi register runtime runtime_camodel
                      tiling_api unified_dlog)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/lib64/lib${name}.so CONTENT "INPUT(../lib/libascsim.so)\n")
endforeach()
foreach(name IN ITEMS ascendc_runtime tiling_api)  # the vendor's are archives, which projects may name by their paths
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/lib64/lib${name}.a CONTENT "INPUT(../lib/libascsim.so)\n")
endforeach()

file(GLOB package_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_LIST_DIR} ${CMAKE_CURRENT_LIST_DIR}/*/*)
foreach(file IN LISTS package_files)
  configure_file(${CMAKE_CURRENT_LIST_DIR}/${file} ${PROJECT_BINARY_DIR}/lib/cmake/${file} COPYONLY)
endforeach()

# Adds `source`, compiled with the given flags, to an executable target.
function(ascsim_add_source target source)
  cmake_path(GET source STEM stem)
  cmake_path(ABSOLUTE_PATH source)
  set(object ${CMAKE_CURRENT_BINARY_DIR}/${target}.${stem}.o)
  add_custom_command(
    OUTPUT ${object}
    COMMAND ascsim cc -c ${source} -o ${object} -MD -MF ${object}.d -Wall -Wextra -Wno-missing-field-initializers ${ARGN}
    DEPENDS ascsim ascsim_plugin ${source}
    DEPFILE ${object}.d
    COMMENT "Building Ascend C object ${target}.${stem}.o"
    VERBATIM)
  target_sources(${target} PRIVATE ${object})
  target_link_libraries(${target} PRIVATE ascsim_library)
  set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX)
endfunction()
