add_library(texel_view STATIC
  camera.cpp font.cpp inspection.cpp overlay.cpp renderer.cpp screen.cpp tour.cpp viewer.cpp)
target_link_libraries(texel_view
  PUBLIC texel_internal
  PRIVATE texel_io texel_compare texel_samples)

find_file(TEXEL_FONT DejaVuSansMono.ttf REQUIRED PATHS /usr/share/fonts
          PATH_SUFFIXES truetype/dejavu dejavu-sans-mono-fonts dejavu TTF)
target_include_directories(texel_view SYSTEM PRIVATE ${STB_INCLUDE_DIR})
# #embed is C++26's.
set_source_files_properties(font.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
  COMPILE_DEFINITIONS TEXEL_FONT="${TEXEL_FONT}"
  COMPILE_OPTIONS "-Wno-c++26-extensions;-Wno-c23-extensions")

option(TEXEL_BUILD_WINDOW "Give `texel view` its window, if OpenCV's highgui is installed" ON)
find_library(OPENCV_HIGHGUI_LIBRARY opencv_highgui)
find_library(OPENCV_IMGPROC_LIBRARY opencv_imgproc)
pkg_check_modules(x11 QUIET IMPORTED_TARGET x11)

if(TEXEL_BUILD_WINDOW AND OPENCV_HIGHGUI_LIBRARY AND x11_FOUND)
  texel_add_module(texel_window window texel_view highgui_screen.cpp pointer_watch.cpp)
  # Xlib's macros would upset OpenCV's headers.
  set_target_properties(texel_window PROPERTIES UNITY_BUILD OFF)
  target_include_directories(texel_window SYSTEM PRIVATE ${OPENCV_IMGCODECS_INCLUDE_DIR})
  target_link_libraries(texel_window PRIVATE
    ${OPENCV_HIGHGUI_LIBRARY} ${OPENCV_IMGPROC_LIBRARY} ${OPENCV_CORE_LIBRARY} PkgConfig::x11)
else()
  message(STATUS "Building `texel view` without a window")
endif()
target_compile_definitions(texel_view PRIVATE TEXEL_HAS_WINDOW=$<TARGET_EXISTS:texel_window>)
