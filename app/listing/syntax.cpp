#include "listing/syntax.hpp"

#include <texel/error.hpp>

#include <algorithm>
#include <utility>

namespace texel::listing {
namespace {

/// Takes tokens off the front, up to and including `closer`.
Tokens nested(TokenSpan& flat, std::string_view closer) {
  Tokens tokens;
  while (!flat.empty() && !is_among(flat.front().text, ") ] }")) {
    Token& token = tokens.emplace_back(flat.front());
    flat = flat.subspan(1);
    if (is_among(token.text, "( [ {")) {
      token.inside = nested(flat, token.is("(") ? ")" : token.is("[") ? "]" : "}");
    }
  }
  if ((flat.empty() ? "" : flat.front().text) != closer) {
    throw UsageError("the program's brackets do not match");
  }
  flat = flat.subspan(flat.empty() ? 0 : 1);
  return tokens;
}

bool is_name(const Token& token) { return token.kind == Kind::word && !token.text.contains('('); }

bool is_comment(const Token& token) { return token.kind == Kind::comment; }

/// Whether braces that follow this much of a statement hold values.
bool awaits_values(TokenSpan before) {
  return std::ranges::any_of(
      before, [](const Token& token) { return is_among(token.text, "= return enum"); });
}

bool ends_with_block(TokenSpan code, TokenSpan rest) {
  const auto next = std::ranges::find_if_not(rest, is_comment);
  const auto is_aggregate = [](const Token& token) { return is_among(token.text, "struct union"); };
  const bool has_members =
      code.size() > 1 && !code.end()[-2].is("(") && std::ranges::any_of(code, is_aggregate);
  const bool is_do = code.size() > 1 && code.end()[-2].is("do");
  return code.back().is_block && !has_members && !is_do &&
         (next == rest.end() || !next->is("else"));
}

Statements cut_into_statements(TokenSpan tokens) {
  Statements statements;
  Statement next;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (is_comment(tokens[i])) {
      if (next.code.empty() && !tokens[i].text.starts_with(' ')) {
        next.comments.push_back(tokens[i].text);
      } else if (next.code.empty() && !statements.empty()) {
        statements.back().remark += tokens[i].text;
      }
      continue;
    }
    Token token = tokens[i];
    if (token.is("{") && !awaits_values(next.code)) {
      token.is_block = true;
      token.block = cut_into_statements(token.inside);
      token.inside.clear();
    }
    for_each_run(token.inside, [](Tokens& run) { std::erase_if(run, is_comment); });
    next.code.push_back(std::move(token));
    const Token& last = next.code.back();
    const bool is_setting = last.kind == Kind::directive && !last.text.contains("unroll");
    if (last.is(";") || is_setting || ends_with_block(next.code, tokens.subspan(i + 1))) {
      statements.push_back(std::exchange(next, {}));
    }
  }
  if (!next.code.empty()) {
    statements.push_back(std::move(next));
  }
  return statements;
}

} // namespace

Statements statements_of(TokenSpan flat) { return cut_into_statements(nested(flat, "")); }

std::vector<Tokens> split_at(TokenSpan tokens, std::string_view symbol) {
  std::vector<Tokens> parts(1);
  for (const Token& token : tokens) {
    if (token.is(symbol)) {
      parts.emplace_back();
    } else {
      parts.back().push_back(token);
    }
  }
  return parts;
}

Tokens joined_by(const std::vector<Tokens>& parts, std::string_view symbol) {
  Tokens tokens;
  for (const Tokens& part : parts) {
    if (&part != parts.data()) {
      tokens.push_back({Kind::symbol, std::string(symbol)});
    }
    tokens.append_range(part);
  }
  return tokens;
}

bool any_token(TokenSpan tokens, const std::function<bool(const Token&)>& test) {
  return std::ranges::any_of(tokens, [&](const Token& token) {
    return test(token) || any_token(token.inside, test) ||
           std::ranges::any_of(token.block,
                               [&](const Statement& each) { return any_token(each.code, test); });
  });
}

void for_each_token(TokenSpan tokens, const std::function<void(const Token&)>& visit) {
  any_token(tokens, [&](const Token& token) {
    visit(token);
    return false;
  });
}

bool mentions(TokenSpan tokens, std::string_view word) {
  return any_token(tokens, [word](const Token& token) { return token.is(word); });
}

void for_each_run(Tokens& tokens, const std::function<void(Tokens&)>& visit) {
  for (Token& token : tokens) {
    if (!token.inside.empty()) {
      for_each_run(token.inside, visit);
    }
    for (Statement& statement : token.block) {
      for_each_run(statement.code, visit);
    }
  }
  visit(tokens);
}

std::string declared_name(TokenSpan code) {
  if (std::ranges::any_of(code,
                          [](const Token& token) { return is_among(token.text, ", enum"); })) {
    return {};
  }
  const auto end = std::ranges::find_if(
      code, [](const Token& token) { return is_among(token.text, "( [ = ;"); });
  std::string name;
  for (const Token& token : std::span(code.begin(), end)) {
    // A tag is a second name.
    if (is_name(token) && is_among(name, "struct union")) {
      return {};
    }
    name = is_name(token) ? token.text : token.is_block ? "" : name;
  }
  return name;
}

std::vector<Statement*> declarations_in(Program& program) {
  std::vector<Statement*> all;
  for (File& file : program) {
    for (Statement& declaration : file.declarations) {
      all.push_back(&declaration);
    }
  }
  return all;
}

bool is_kernel(const Statement& declaration) {
  return std::ranges::any_of(
      declaration.code, [](const Token& token) { return is_among(token.text, "__kernel kernel"); });
}

bool is_assignment(const Token& token) {
  return is_among(token.text, "= += -= *= /= %= &= |= ^= <<= >>=");
}

bool may_have_effects(TokenSpan expression) {
  for (std::size_t i = 0; i < expression.size(); ++i) {
    const Token& token = expression[i];
    const bool is_call = i > 0 && token.is("(") && expression[i - 1].kind == Kind::word;
    if (is_call || is_assignment(token) || is_among(token.text, "++ --") ||
        may_have_effects(token.inside)) {
      return true;
    }
  }
  return false;
}

bool is_operand(TokenSpan expression) {
  if (expression.empty() || expression[0].kind == Kind::symbol) {
    return expression.size() == 1 && expression[0].is("(");
  }
  for (std::size_t i = 1; i < expression.size(); ++i) {
    if (!is_among(expression[i].text, "( [ . ->") && !is_among(expression[i - 1].text, ". ->")) {
      return false;
    }
  }
  return true;
}

} // namespace texel::listing
