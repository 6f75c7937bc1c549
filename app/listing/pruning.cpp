#include "listing/pruning.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace texel::listing {
namespace {

/// Leaves an alias that is also some variable's name.
void replace_type(std::vector<Statement*> declarations, const Statement& alias) {
  std::erase(declarations, &alias);
  const auto for_each_use = [&](const auto& visit) {
    for (Statement* declaration : declarations) {
      for_each_run(declaration->code, [&](Tokens& run) {
        for (std::size_t i = 0; i < run.size(); ++i) {
          if (run[i].is(alias.code[2].text)) {
            visit(run[i], i > 0 ? run[i - 1].text : ",");
          }
        }
      });
    }
  };
  bool is_only_a_type = true;
  for_each_use([&](const Token& /*use*/, const std::string& before) {
    is_only_a_type =
        is_only_a_type &&
        (is_among(before, ", typedef const volatile static inline") || before.starts_with("__"));
  });
  if (is_only_a_type) {
    for_each_use([&](Token& use, const std::string& /*before*/) { use = alias.code[1]; });
  }
}

/// `at(dx, dy)` passes each offset on as `((dx) | 0)`, which only refuses a float.
void remove_integer_guards(Tokens& run) {
  for (std::size_t i = 1; i < run.size(); ++i) {
    if (!run[i - 1].text.starts_with("texel_") || !run[i].is("(")) {
      continue;
    }
    std::vector<Tokens> arguments = split_at(run[i].inside, ",");
    for (Tokens& argument : arguments) {
      const Tokens guard = argument.size() == 1 ? argument[0].inside : Tokens();
      if (guard.size() == 3 && guard[0].is("(") && guard[1].is("|") && guard[2].is("0")) {
        argument = guard[0].inside;
      }
    }
    run[i].inside = joined_by(arguments, ",");
  }
}

} // namespace

void remove_decoration(Program& program) {
  const std::vector<Statement*> all = declarations_in(program);
  for (File& file : program) {
    for (Statement& declaration : file.declarations) {
      Tokens& code = declaration.code;
      if (file.is_users) {
        for_each_run(code, remove_integer_guards);
        continue;
      }
      std::erase_if(code, [](const Token& token) {
        return is_among(token.text, "static inline __attribute__((always_inline))");
      });
      if (code.size() == 4 && code[0].is("typedef") && is_built_in_type(code[1].text)) {
        replace_type(all, declaration);
      }
    }
  }
}

void remove_prototypes(Program& program) {
  std::set<std::string> waiting; // For a definition that is yet to come.
  Program moved;
  for (File& file : program) {
    if (file.is_users) {
      for (Statement& declaration : file.declarations) {
        declaration.has_our_parameters = waiting.contains(declared_name(declaration.code));
      }
      continue;
    }
    moved.push_back({file.name, false, file.heading});
    for (Statement& declaration : std::exchange(file.declarations, {})) {
      const Tokens& code = declaration.code;
      const bool is_prototype = code.size() == 4 && code[2].is("(") && code[3].is(";");
      if (is_prototype && program.back().is_users) {
        waiting.insert(code[1].text);
      } else if (any_token(code,
                           [&](const Token& token) { return waiting.contains(token.text); })) {
        waiting.insert(declared_name(code));
        moved.back().declarations.push_back(std::move(declaration));
      } else {
        file.declarations.push_back(std::move(declaration));
      }
    }
  }
  program.append_range(std::move(moved));
}

void remove_unused_declarations(Program& program) {
  std::set<const Statement*> kept;
  std::set<std::string> needed = {""};
  const std::vector<Statement*> all = declarations_in(program);
  for (std::size_t before = SIZE_MAX; before != kept.size();) {
    before = kept.size();
    for (auto each = all.rbegin(); each != all.rend(); ++each) {
      const Statement& declaration = **each;
      if ((is_kernel(declaration) || needed.contains(declared_name(declaration.code))) &&
          kept.insert(&declaration).second) {
        for_each_token(declaration.code, [&](const Token& token) { needed.insert(token.text); });
      }
    }
  }
  for (File& file : program) {
    Statements used;
    for (Statement& declaration : file.declarations) {
      if (kept.contains(&declaration) && !declaration.code[0].is(";")) {
        used.push_back(std::move(declaration));
      }
    }
    file.declarations = std::move(used);
  }
}

std::vector<std::string> defined_types(const Program& program) {
  std::vector<std::string> names;
  for (const File& file : program) {
    for (const Statement& declaration : file.declarations) {
      if (declaration.code[0].is("typedef")) {
        names.push_back(declared_name(declaration.code));
      }
    }
  }
  return names;
}

} // namespace texel::listing
