# The Python package. In the build folder it is python/ascsim; in a wheel, it carries the installation as toolkit/.
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_session NB_SUPPRESS_WARNINGS binding.cpp ${PROJECT_SOURCE_DIR}/src/runtime/options.cpp)
target_link_libraries(_session PRIVATE ascsim_chips ascsim_report ascsim_session)
add_dependencies(ascsim _session)
set(ASCSIM_INTERPRETER ${Python_EXECUTABLE} CACHE FILEPATH "The Python that `ascsim batch` tries first")
set_target_properties(ascsim PROPERTIES INTERPRETER ${ASCSIM_INTERPRETER})
set_target_properties(_session PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/ascsim)

if(SKBUILD)
  target_compile_definitions(_session PRIVATE ASCSIM_ROOT="toolkit")
else()
  target_compile_definitions(_session PRIVATE ASCSIM_ROOT="../..")
  file(GLOB_RECURSE modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ascsim/*.py ascsim/*.pyi
       ascsim/py.typed)
  foreach(module IN LISTS modules)
    cmake_path(GET module PARENT_PATH folder)
    file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${folder})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${module} ${CMAKE_CURRENT_BINARY_DIR}/${module} SYMBOLIC)
  endforeach()
endif()
