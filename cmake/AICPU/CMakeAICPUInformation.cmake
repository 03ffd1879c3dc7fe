set(_asc_language AICPU)
set(_asc_flags "-x aicpu")
include("${CMAKE_CURRENT_LIST_DIR}/../ASC/Rules.cmake")
