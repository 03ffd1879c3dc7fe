# Run by cpack: adds to the staged package the Python packages that Debian lacks. Debian.cmake sets the variables.
execute_process(COMMAND ${CPACK_ASCSIM_PIP} --quiet --no-deps --no-compile --no-warn-conflicts ${CPACK_ASCSIM_CARRIED}
                        --target ${CPACK_TEMPORARY_DIRECTORY}/${CPACK_ASCSIM_PYTHON_FOLDER}
                COMMAND_ERROR_IS_FATAL ANY)
# Their commands name the interpreter of the build.
file(REMOVE_RECURSE ${CPACK_TEMPORARY_DIRECTORY}/${CPACK_ASCSIM_PYTHON_FOLDER}/bin)
