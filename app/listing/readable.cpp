#include "listing/readable.hpp"

#include "listing/calls.hpp"
#include "listing/folding.hpp"
#include "listing/layout.hpp"
#include "listing/preprocessing.hpp"
#include "listing/pruning.hpp"

namespace texel::listing {
namespace {

std::size_t token_count(const Program& program) {
  std::size_t count = 0;
  for (const File& file : program) {
    for (const Statement& declaration : file.declarations) {
      for_each_token(declaration.code, [&count](const Token& /*token*/) { ++count; });
    }
  }
  return count;
}

} // namespace

std::string readable(std::string_view program_text) {
  Program program = preprocessed(program_text);
  remove_decoration(program);
  remove_prototypes(program);
  // Each step can make work for the others.
  for (std::size_t before = 0; before != token_count(program);) {
    before = token_count(program);
    remove_unused_declarations(program);
    for (File& file : program) {
      for (Statement& declaration : file.declarations) {
        // `1 ? a : b` may not have the type of `a`. Only our own code is known not to mind.
        if (!file.is_users) {
          fold_constants(declaration.code);
        }
      }
    }
    simplify_calls(program);
  }
  return laid_out(program);
}

} // namespace texel::listing
