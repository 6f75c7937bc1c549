# Writes OUTPUT, a C++ file that holds every .cl file under ROOT.
file(GLOB_RECURSE paths RELATIVE ${ROOT} ${ROOT}/*.cl)
set(cases "")
foreach(path IN LISTS paths)
  file(READ ${ROOT}/${path} text)
  string(APPEND cases "  if (path == \"${path}\") {\n    return R\"kernel(${text})kernel\";\n  }\n")
endforeach()
file(WRITE ${OUTPUT} "#include <string_view>

namespace texel {
std::string_view kernel_file(std::string_view path) {
${cases}  return {};
}
} // namespace texel
")
