include("${CMAKE_CURRENT_LIST_DIR}/../ASC/Determine.cmake")
_asc_determine_compiler(AICPU aicpu 35)
