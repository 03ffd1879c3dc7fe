include("${CMAKE_CURRENT_LIST_DIR}/Determine.cmake")
_asc_determine_compiler(ASC asc 40)
