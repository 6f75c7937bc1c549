find_package(nlohmann_json REQUIRED)

add_executable(texel_cli
  batch_report.cpp
  commands.cpp
  compare.cpp
  compare_options.cpp
  compare_saved.cpp
  completion.cpp
  convert.cpp
  convert_insight.cpp
  convert_options.cpp
  devices.cpp
  diff.cpp
  info.cpp
  input.cpp
  kernel_source.cpp
  learn.cpp
  main.cpp
  man.cpp
  output.cpp
  prepare.cpp
  progress.cpp
  spelling.cpp
  view.cpp)
set_target_properties(texel_cli PROPERTIES OUTPUT_NAME texel INSTALL_RPATH $ORIGIN/../lib)
target_compile_definitions(texel_cli PRIVATE TEXEL_VERSION="${PROJECT_VERSION}")
target_link_libraries(texel_cli
  PRIVATE texel_io texel_compare texel_learn texel_listing texel_trace texel_view
          nlohmann_json::nlohmann_json)
add_dependencies(texel_cli texel_io_modules)

add_custom_command(TARGET texel_cli POST_BUILD
  COMMAND texel_cli man > texel.1
  COMMAND texel_cli completion > texel.bash)
install(TARGETS texel_cli)
# A package is made on another machine than it runs on, so its own set-up does this.
install(CODE "if(NOT DEFINED ENV{DESTDIR} AND NOT CMAKE_INSTALL_PREFIX MATCHES _CPack_Packages)
  execute_process(COMMAND \"\${CMAKE_INSTALL_PREFIX}/${CMAKE_INSTALL_BINDIR}/texel\" prepare)
endif()")
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/texel.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/texel.bash RENAME texel
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
