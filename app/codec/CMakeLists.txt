# JPEG, PNG and PNM are built in. The other formats are modules that load on first use.
pkg_check_modules(codec_libraries REQUIRED IMPORTED_TARGET libjpeg libpng zlib libisal lcms2 libexif)

add_library(texel_codec STATIC
  backend.cpp
  bytes.cpp
  canvas.cpp
  colour_conversion.cpp
  colour_space.cpp
  decoder.cpp
  encoder.cpp
  exif.cpp
  formats.cpp
  io.cpp
  jpeg/common.cpp
  jpeg/reader.cpp
  jpeg/writer.cpp
  modules.cpp
  png/animation.cpp
  png/chunks.cpp
  png/filters.cpp
  png/metadata.cpp
  png/plain_rows.cpp
  png/reader.cpp
  png/writer.cpp
  pnm.cpp
  samples.cpp
  whole_image.cpp
  xmp.cpp)
target_link_libraries(texel_codec
  PUBLIC texel_internal
  PRIVATE PkgConfig::codec_libraries ${CMAKE_DL_LIBS})
# At plain -O2, GCC leaves the loops over rows scalar.
target_compile_options(texel_codec PRIVATE -ftree-vectorize)
# Modules call back into the program that loads them.
target_link_options(texel_codec INTERFACE -rdynamic)
