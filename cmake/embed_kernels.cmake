# Writes OUTPUT, a C++ file that holds every .cl file under ROOT. PATTERN and FUNCTION, if given,
# choose other files and name the function that returns them.
if(NOT PATTERN)
  set(PATTERN *.cl)
  set(FUNCTION kernel_file)
endif()
file(GLOB_RECURSE paths RELATIVE ${ROOT} ${ROOT}/${PATTERN})
set(cases "")
foreach(path IN LISTS paths)
  file(READ ${ROOT}/${path} text)
  string(APPEND cases "  if (path == \"${path}\") {\n    return R\"kernel(${text})kernel\";\n  }\n")
endforeach()
file(WRITE ${OUTPUT} "#include <string_view>

namespace texel {
std::string_view ${FUNCTION}(std::string_view path) {
${cases}  return {};
}
} // namespace texel
")
