#pragma once

// As much of C's structure as tidying a program needs: brackets, and statements.

#include "listing/lexemes.hpp"

#include <functional>
#include <span>
#include <string>

namespace texel::listing {

struct Token;
struct Statement;
using Tokens = std::vector<Token>;
using TokenSpan = std::span<const Token>;
using Statements = std::vector<Statement>;

/// An opening bracket stands for all up to its partner.
struct Token {
  Kind kind = Kind::symbol;
  std::string text;
  Tokens inside;
  bool is_block = false; ///< Braces around statements, rather than around values.
  Statements block;

  bool is(std::string_view spelling) const { return text == spelling; }
};

/// Or a declaration. An `if` includes its `else`.
struct Statement {
  Tokens code;
  std::vector<std::string> comments{}; ///< The lines above it.
  std::string remark{};                ///< The comment after it.
  bool has_our_parameters = false; ///< It is a user's function, and texel's macro declared them.
};

/// One of the files that a program was joined from.
struct File {
  std::string name;
  bool is_users = false;
  std::vector<std::string> heading{}; ///< The comment at its top.
  Statements declarations{};
};
using Program = std::vector<File>;

/// Of tokens that do not yet hold what lies in their brackets. A comment that starts with a space
/// follows code on its line. Throws a UsageError if the brackets do not match.
Statements statements_of(TokenSpan flat);

/// The parts between one symbol, such as the arguments between commas.
std::vector<Tokens> split_at(TokenSpan tokens, std::string_view symbol);
Tokens joined_by(const std::vector<Tokens>& parts, std::string_view symbol);

/// Whether any token, at any depth, passes the test.
bool any_token(TokenSpan tokens, const std::function<bool(const Token&)>& test);
void for_each_token(TokenSpan tokens, const std::function<void(const Token&)>& visit);
bool mentions(TokenSpan tokens, std::string_view word);

/// Calls `visit` on the tokens, after each run of tokens within them.
void for_each_run(Tokens& tokens, const std::function<void(Tokens&)>& visit);

/// The one name that a declaration or parameter brings in. Empty if it is not so simple.
std::string declared_name(TokenSpan code);
std::vector<Statement*> declarations_in(Program& program);
bool is_kernel(const Statement& declaration);

bool is_assignment(const Token& token);
/// Whether an expression may change anything. Any call counts.
bool may_have_effects(TokenSpan expression);
/// Such as `a`, `2`, `a.x` or `f(a)[1]`, which need no brackets anywhere.
bool is_operand(TokenSpan expression);

} // namespace texel::listing
