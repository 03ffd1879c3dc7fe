# The install rules, for `cmake --install`, the Debian package and the wheel.
# The toolkit has the vendor's names for headers and libraries, so it keeps to a folder of its own.

if(SKBUILD)
  set(root ascsim/toolkit)
else()
  set(root lib/ascsim)
endif()

install(TARGETS ascsim DESTINATION ${root}/bin)
install(TARGETS ascsim_library DESTINATION ${root}/lib)
install(TARGETS ascsim_plugin ascsim_worker_program DESTINATION ${root}/lib/ascsim)
set_target_properties(ascsim_worker_program PROPERTIES INSTALL_RPATH $ORIGIN/..)
install(FILES ${PROJECT_BINARY_DIR}/bin/setenv.bash DESTINATION ${root}/bin)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/lib64 ${aliases}/ DESTINATION ${root})
install(DIRECTORY ${PROJECT_BINARY_DIR}/lib/cmake DESTINATION ${root}/lib)
install(DIRECTORY ${library_headers} DESTINATION ${root}/lib/ascsim)

if(SKBUILD)
  # pyproject.toml adds the package's modules.
  install(TARGETS _session DESTINATION ascsim)
  install(FILES python/ascsim_command.py DESTINATION .)
  install(CODE "set(root \"\${CMAKE_INSTALL_PREFIX}/${root}\")" SCRIPT cmake/ReplaceLinks.cmake)
  return()
endif()

if(TARGET _session)
  install(TARGETS _session DESTINATION ${root}/python/ascsim)
  install(DIRECTORY python/ascsim DESTINATION ${root}/python PATTERN __pycache__ EXCLUDE)
endif()

foreach(command IN ITEMS ascsim bisheng)
  ascsim_link(${PROJECT_BINARY_DIR}/install/commands ${root}/bin/${command} bin/${command})
endforeach()
install(DIRECTORY ${PROJECT_BINARY_DIR}/install/commands/ DESTINATION .)

install(FILES ${PROJECT_BINARY_DIR}/src/completion.bash DESTINATION share/bash-completion/completions RENAME ascsim)
set(ASCSIM_ZSH_COMPLETIONS share/zsh/site-functions CACHE STRING "Where to install the completion for zsh")
install(FILES ${PROJECT_BINARY_DIR}/src/completion.zsh DESTINATION ${ASCSIM_ZSH_COMPLETIONS} RENAME _ascsim)
install(DIRECTORY docs examples DESTINATION share/doc/ascsim PATTERN __pycache__ EXCLUDE)
install(FILES README.md README.zh.md CONTRIBUTING.md DESTINATION share/doc/ascsim)

if(TARGET _session)
  include(cmake/Debian.cmake)
endif()
