#include "listing/calls.hpp"

#include <algorithm>
#include <map>

namespace texel::listing {
namespace {

/// A definition ends with its return type, its name, its parameters and its body.
using Functions = std::map<std::string, const Tokens*>;

std::vector<Tokens> parameters_in(const Tokens& function) {
  return split_at(function.end()[-2].inside, ",");
}

std::string spelling(TokenSpan tokens) {
  std::string text;
  for_each_token(tokens, [&text](const Token& token) { text += token.text + ' '; });
  return text;
}

std::string result_type(const Tokens& function) {
  return spelling(TokenSpan(function).first(function.size() - 3));
}

std::string parameter_type(TokenSpan parameter) {
  return spelling(parameter.first(std::max<std::size_t>(parameter.size(), 1) - 1));
}

/// Calls `visit(run, index)` where `run[index]` is the function's name, before its arguments.
void for_each_call(const std::vector<Statement*>& users, const std::string& name,
                   const std::function<void(Tokens&, std::size_t)>& visit) {
  for (Statement* user : users) {
    for_each_run(user->code, [&](Tokens& run) {
      for (std::size_t i = run.size(); i-- > 1;) {
        if (run[i - 1].is(name) && run[i].is("(")) {
          visit(run, i - 1);
        }
      }
    });
  }
}

void remove_unread_parameters(Tokens& function, const std::vector<Statement*>& users) {
  const std::string name = declared_name(function);
  Tokens& list = function.end()[-2].inside;
  std::vector<Tokens> parameters = split_at(list, ",");
  for (std::size_t i = parameters.size(); i-- > 0 && parameters.size() > 1;) {
    if (mentions(TokenSpan(function).last(1), declared_name(parameters[i]))) {
      continue;
    }
    bool is_needed = false;
    for_each_call(users, name, [&](Tokens& run, std::size_t at) {
      const std::vector<Tokens> arguments = split_at(run[at + 1].inside, ",");
      is_needed =
          is_needed || arguments.size() != parameters.size() || may_have_effects(arguments[i]);
    });
    if (!is_needed) {
      for_each_call(users, name, [i](Tokens& run, std::size_t at) {
        std::vector<Tokens> arguments = split_at(run[at + 1].inside, ",");
        arguments.erase(arguments.begin() + i);
        run[at + 1].inside = joined_by(arguments, ",");
      });
      parameters.erase(parameters.begin() + i);
    }
  }
  list = joined_by(parameters, ",");
}

/// Whether the expression is a parameter of `owner`, a constant, or a call of a known function on
/// such, with no conversion on the way to `type`. Then it means the same outside `owner`.
bool only_passes_on(const Tokens& expression, const std::string& type, const Tokens& owner,
                    const Functions& functions) {
  for (const Tokens& parameter : parameters_in(owner)) {
    if (expression.size() == 1 && expression[0].is(declared_name(parameter))) {
      return parameter_type(parameter) == type;
    }
  }
  if (expression.size() != 2 || !expression[1].is("(") || !functions.contains(expression[0].text)) {
    return false;
  }
  const Tokens& called = *functions.at(expression[0].text);
  const auto fits = [&](const Tokens& argument, const Tokens& parameter) {
    return !any_token(argument, [](const Token& token) { return token.kind == Kind::word; }) ||
           only_passes_on(argument, parameter_type(parameter), owner, functions);
  };
  return result_type(called) == type &&
         std::ranges::equal(split_at(expression[1].inside, ","), parameters_in(called), fits);
}

Tokens with_arguments(TokenSpan expression, const std::vector<Tokens>& parameters,
                      const std::vector<Tokens>& arguments) {
  Tokens result;
  for (const Token& token : expression) {
    const auto parameter = std::ranges::find(parameters, token.text, declared_name);
    if (parameter != parameters.end()) {
      result.append_range(arguments.at(parameter - parameters.begin()));
    } else {
      result.emplace_back(token).inside = with_arguments(token.inside, parameters, arguments);
    }
  }
  return result;
}

/// Leaves a function alone if that would write a longer expression twice.
void bypass(const Tokens& function, const std::vector<Statement*>& users,
            const Functions& functions) {
  const Statements& body = function.back().block;
  if (body.size() != 1) {
    return;
  }
  const Tokens& code = body[0].code;
  const Tokens expression(code.begin() + (code[0].is("return") ? 1 : 0), code.end() - 1);
  const std::string name = declared_name(function);
  int calls = 0;
  for_each_call(users, name, [&calls](Tokens& /*run*/, std::size_t /*at*/) { ++calls; });
  const std::vector<Tokens> parameters = parameters_in(function);
  const auto is_read_once = [&](const Tokens& parameter) {
    int reads = 0;
    for_each_token(expression, [&](const Token& token) {
      reads += token.is(declared_name(parameter)) ? 1 : 0;
    });
    return reads == 1;
  };
  if ((calls == 1 || expression.size() == 1) && std::ranges::all_of(parameters, is_read_once) &&
      only_passes_on(expression, result_type(function), function, functions)) {
    for_each_call(users, name, [&](Tokens& run, std::size_t at) {
      const std::vector<Tokens> arguments = split_at(run[at + 1].inside, ",");
      run.erase(run.begin() + at);
      run[at].inside = with_arguments(expression, parameters, arguments);
    });
  }
}

} // namespace

void simplify_calls(Program& program) {
  const std::vector<Statement*> all = declarations_in(program);
  std::map<std::string, int> times_declared;
  for (const Statement* declaration : all) {
    ++times_declared[declared_name(declaration->code)];
  }
  Functions functions;
  for (File& file : program) {
    for (Statement& declaration : file.declarations) {
      Tokens& code = declaration.code;
      const std::string name = declared_name(code);
      if ((file.is_users && !declaration.has_our_parameters) || is_kernel(declaration) ||
          code.size() < 4 || !code.back().is_block || times_declared[name] > 1) {
        continue;
      }
      std::vector<Statement*> users = all;
      std::erase_if(users, [&](const Statement* each) {
        return each == &declaration || !mentions(each->code, name);
      });
      remove_unread_parameters(code, users);
      if (!file.is_users) {
        bypass(code, users, functions);
        functions[name] = &code;
      }
    }
  }
}

} // namespace texel::listing
