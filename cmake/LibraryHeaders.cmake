# Writes the headers of single library functions, such as adv_api/math/sin.h. Each stands for the whole library.
# No documentation lists them. Those in math/ follow the names that public operators include; the rest are such names.

set(library_headers ${PROJECT_BINARY_DIR}/lib/ascsim/include)

# `lib` is the older name of `adv_api`.
function(ascsim_library_header name whole)
  foreach(folder IN ITEMS adv_api lib)
    file(CONFIGURE OUTPUT ${library_headers}/${folder}/${name}.h CONTENT "#include \"${whole}\"\n")
  endforeach()
endfunction()

set(table ${PROJECT_SOURCE_DIR}/include/ascsim/library/tables/lanewise.inc)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${table})
file(STRINGS ${table} functions REGEX "^ASCSIM_ROW")
list(TRANSFORM functions REPLACE "^ASCSIM_ROW\\(([A-Za-z0-9]+),.*" "\\1")
list(FIND functions Gelu first_activation)
list(SUBLIST functions 0 ${first_activation} functions)
list(TRANSFORM functions REPLACE "([a-z])([A-Z])" "\\1_\\2")
list(TRANSFORM functions TOLOWER)
foreach(function IN LISTS functions)
  ascsim_library_header(math/${function} kernel_operator.h)
  ascsim_library_header(math/${function}_tiling tiling/tiling_api.h)
endforeach()

foreach(name IN ITEMS pad/broadcast pad/kernel_operator_pad_intf reduce/reduce)
  ascsim_library_header(${name} kernel_operator.h)
endforeach()
ascsim_library_header(matrix/matmul/matmul lib/matmul_intf.h)
