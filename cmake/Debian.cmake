# The Debian package, which `cpack` makes.

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "ascsim" CACHE STRING "The Debian package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION "ascsim compiles Ascend C kernels and operators, and runs them with no NPU and no CANN.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "cmake, g++, make")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "clangd-22, gdb, python3-hypothesis, python3-torch")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_LIST_DIR}/prerm)

# Of the Python packages that pyproject.toml asks for, Debian has these. The package carries the others.
set(from_debian numpy psutil tqdm)
file(STRINGS ${PROJECT_SOURCE_DIR}/pyproject.toml CPACK_ASCSIM_CARRIED REGEX "^dependencies = ")
string(REGEX MATCHALL "\"[A-Za-z0-9_-]+" CPACK_ASCSIM_CARRIED "${CPACK_ASCSIM_CARRIED}")
list(TRANSFORM CPACK_ASCSIM_CARRIED REPLACE "\"" "")
list(REMOVE_ITEM CPACK_ASCSIM_CARRIED ${from_debian})
set(CPACK_ASCSIM_PIP ${Python_EXECUTABLE} -m pip install -c ${PROJECT_SOURCE_DIR}/scripts/requirements.txt)
set(CPACK_ASCSIM_PYTHON_FOLDER usr/${root}/python)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/CarryPython.cmake)

# The extension module is for one version of Python.
math(EXPR next "${Python_VERSION_MINOR} + 1")
list(TRANSFORM from_debian PREPEND python3-)
string(JOIN ", " CPACK_DEBIAN_PACKAGE_DEPENDS binutils clang-22 "python3 (>= 3.${Python_VERSION_MINOR})"
       "python3 (<< 3.${next})" ${from_debian})

set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
