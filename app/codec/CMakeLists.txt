texel_sanitize_if_asked()

# JPEG, PNG and PNM are built in. The other formats are modules that load on first use.
pkg_check_modules(codec_libraries REQUIRED IMPORTED_TARGET libjpeg libpng zlib libisal lcms2 pugixml)

add_library(texel_codec OBJECT
  backend.cpp
  bytes.cpp
  canvas.cpp
  coding.cpp
  colour_conversion.cpp
  colour_space.cpp
  decoder.cpp
  detection.cpp
  encoder.cpp
  exif.cpp
  formats.cpp
  iptc.cpp
  jpeg/coding.cpp
  jpeg/common.cpp
  jpeg/metadata.cpp
  jpeg/parts.cpp
  jpeg/reader.cpp
  jpeg/scan.cpp
  jpeg/segments.cpp
  jpeg/transcode.cpp
  jpeg/writer.cpp
  metadata.cpp
  modules.cpp
  narrowing.cpp
  palette.cpp
  parts.cpp
  png/animation.cpp
  png/chunks.cpp
  png/filters.cpp
  png/metadata.cpp
  png/plain_rows.cpp
  png/reader.cpp
  png/row_compressor.cpp
  png/writer.cpp
  pnm.cpp
  samples.cpp
  tags.cpp
  tiling.cpp
  whole_image.cpp
  xmp.cpp)
target_link_libraries(texel_codec
  PUBLIC texel_internal
  PRIVATE PkgConfig::codec_libraries)
# At plain -O2, GCC leaves the loops over rows scalar.
target_compile_options(texel_codec PRIVATE -ftree-vectorize)

function(texel_add_codec_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PACKAGES")
  set(target texel_codec_${name})
  list(TRANSFORM arg_SOURCES PREPEND ${name}/)
  texel_add_module(${target} ${name} texel_io_modules module_entry.cpp ${arg_SOURCES})
  target_link_libraries(${target} PRIVATE fmt::fmt)
  if(arg_PACKAGES)
    pkg_check_modules(${target} REQUIRED IMPORTED_TARGET ${arg_PACKAGES})
    target_link_libraries(${target} PRIVATE PkgConfig::${target})
  endif()
  # A missing symbol then fails the loading, not a call half-way through a file.
  target_link_options(${target} PRIVATE LINKER:-z,now)
endfunction()

texel_add_codec_module(webp SOURCES reader.cpp writer.cpp PACKAGES libwebp libwebpdemux libwebpmux)
texel_add_codec_module(heif SOURCES ../boxes.cpp parts.cpp reader.cpp writer.cpp PACKAGES libheif dav1d)
texel_add_codec_module(jp2 SOURCES ../boxes.cpp container.cpp pixels.cpp reader.cpp stream.cpp writer.cpp
                       PACKAGES libopenjp2>=2.5)
texel_add_codec_module(tiff SOURCES file.cpp metadata.cpp page.cpp page_writer.cpp position.cpp
                       pyramid_writer.cpp reader.cpp writer.cpp
                       PACKAGES libtiff-4>=4.5 Imath)
texel_add_codec_module(jxl SOURCES ../boxes.cpp reader.cpp writer.cpp PACKAGES libjxl>=0.7 libjxl_threads)
texel_add_codec_module(exr SOURCES reader.cpp writer.cpp PACKAGES OpenEXR>=3.1)

texel_add_codec_module(gif SOURCES quantiser.cpp reader.cpp writer.cpp PACKAGES cgif>=0.3 imagequant)
find_package(GIF 5.2 REQUIRED)
target_link_libraries(texel_codec_gif PRIVATE GIF::GIF)

texel_add_codec_module(stb SOURCES radiance.cpp reader.cpp writer.cpp)
find_path(STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)
# At -O2, GCC makes a call for every byte that stb_image reads.
set_source_files_properties(stb/reader.cpp PROPERTIES COMPILE_OPTIONS -O3)
target_include_directories(texel_codec_stb SYSTEM PRIVATE ${STB_INCLUDE_DIR})

# OpenCV's own CMake package comes only with all of OpenCV.
texel_add_codec_module(bmp SOURCES header.cpp reader.cpp writer.cpp)
find_path(OPENCV_IMGCODECS_INCLUDE_DIR opencv2/imgcodecs.hpp PATH_SUFFIXES opencv4 opencv5 REQUIRED)
find_library(OPENCV_IMGCODECS_LIBRARY opencv_imgcodecs REQUIRED)
find_library(OPENCV_CORE_LIBRARY opencv_core REQUIRED)
target_include_directories(texel_codec_bmp SYSTEM PRIVATE ${OPENCV_IMGCODECS_INCLUDE_DIR})
target_link_libraries(texel_codec_bmp PRIVATE ${OPENCV_IMGCODECS_LIBRARY} ${OPENCV_CORE_LIBRARY})
