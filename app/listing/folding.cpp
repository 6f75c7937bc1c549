#include "listing/folding.hpp"

#include "listing/constants.hpp"

#include <algorithm>
#include <utility>

namespace texel::listing {
namespace {

Tokens whole_number(int value) {
  Tokens tokens(value < 0 ? 1 : 0, {Kind::symbol, "-"});
  tokens.push_back({Kind::number, std::to_string(std::abs(value))});
  return tokens;
}

std::optional<bool> truth_of(TokenSpan condition) {
  const std::optional<Constant> constant = constant_value(condition);
  return constant ? std::optional(constant->value != 0) : std::nullopt;
}

/// Where only the truth matters, `1 && a` is `a`, and `0 && a` is `0`.
Tokens folded_condition(const Tokens& condition) {
  if (condition.size() == 1 && condition[0].is("(")) {
    const Tokens inside = folded_condition(condition[0].inside);
    Tokens bracketed = condition;
    bracketed[0].inside = inside;
    return is_operand(inside) ? inside : bracketed;
  }
  if (mentions(condition, "?") || any_token(condition, is_assignment)) {
    return condition;
  }
  for (const auto& [sign, deciding] : {std::pair{"||", true}, {"&&", false}}) {
    const std::vector<Tokens> parts = split_at(condition, sign);
    if (parts.size() == 1) {
      continue;
    }
    std::vector<Tokens> open;
    for (const Tokens& part : parts) {
      const Tokens folded = folded_condition(part);
      if (truth_of(folded) == deciding && !std::ranges::any_of(open, may_have_effects)) {
        return whole_number(deciding ? 1 : 0);
      }
      if (truth_of(folded) != !deciding) {
        open.push_back(folded);
      }
    }
    return open.empty() ? whole_number(deciding ? 0 : 1) : joined_by(open, sign);
  }
  return condition;
}

/// Of an expression with no comma or assignment outside brackets.
Tokens folded_value(const Tokens& value) {
  if (const std::optional<Constant> constant = constant_value(value);
      constant && !constant->is_float) {
    return whole_number(static_cast<int>(constant->value));
  }
  const auto question = std::ranges::find(value, "?", &Token::text);
  int depth = 0;
  const auto colon = std::find_if(question, value.end(), [&depth](const Token& token) {
    depth += token.is("?") ? 1 : token.is(":") ? -1 : 0;
    return depth == 0;
  });
  if (colon == value.end()) {
    return value;
  }
  const Tokens condition = folded_condition({value.begin(), question});
  const Tokens yes = folded_value({question + 1, colon});
  const Tokens no = folded_value({colon + 1, value.end()});
  if (const std::optional<bool> truth = truth_of(condition)) {
    return *truth ? yes : no;
  }
  return joined_by({joined_by({condition, yes}, "?"), no}, ":");
}

bool precedes_value(const Token& token) {
  return is_assignment(token) || is_among(token.text, ", ; return");
}

/// Those of `(a)`, `(float)((a))` and `b = (a + 1);`.
void remove_spare_brackets(Tokens& run) {
  for (std::size_t i = 0; i < run.size(); ++i) {
    if (!run[i].is("(") || run[i].inside.empty() || split_at(run[i].inside, ",").size() > 1) {
      continue;
    }
    const bool starts = i == 0 || precedes_value(run[i - 1]);
    const bool ends = i + 1 == run.size() || is_among(run[i + 1].text, ", ;");
    // Beside anything but an operator, they may be a call's or a cast's.
    const bool follows_operator =
        starts || (run[i - 1].kind == Kind::symbol && !run[i - 1].is("("));
    const bool precedes_operator =
        ends || is_among(run[i + 1].text, ". [ < > <= >= == != ? : / % && || << >> | ^");
    const bool is_number = run[i].inside[0].kind == Kind::number;
    const bool is_cast = run[i].inside[0].inside.size() == 1 &&
                         is_built_in_type(run[i].inside[0].inside[0].text) &&
                         is_operand(TokenSpan(run[i].inside).subspan(1));
    const bool is_selected_from = !ends && is_among(run[i + 1].text, ". [");
    if ((starts && ends) || (follows_operator && is_cast && !is_selected_from) ||
        (follows_operator && is_operand(run[i].inside) &&
         (precedes_operator || is_number || run[i].inside.size() > 1))) {
      const Tokens inside = std::move(run[i].inside);
      run.insert_range(run.erase(run.begin() + i), inside);
    }
  }
}

void fold_expressions(Tokens& run) {
  Tokens folded;
  Tokens value;
  for (Token& token : run) {
    if (precedes_value(token)) {
      folded.append_range(folded_value(std::exchange(value, {})));
      folded.push_back(std::move(token));
    } else {
      value.push_back(std::move(token));
    }
  }
  folded.append_range(folded_value(value));
  run = std::move(folded);
  remove_spare_brackets(run);
}

/// What is left of `if (...) {...} else ...`: a shorter chain, a block or nothing.
Tokens folded_chain(Tokens code) {
  if (code.size() < 3 || !code[0].is("if") || !code[2].is_block) {
    return code;
  }
  code[1].inside = folded_condition(code[1].inside);
  Tokens otherwise = code.size() > 4 ? folded_chain({code.begin() + 4, code.end()}) : Tokens{};
  if (const std::optional<bool> truth = truth_of(code[1].inside)) {
    return *truth ? Tokens(1, code[2]) : otherwise;
  }
  code.resize(otherwise.empty() ? 3 : 4);
  code.append_range(otherwise);
  return code;
}

bool is_declaration(const Statement& statement) {
  const Tokens& code = statement.code;
  return code.size() > 1 && code[0].kind == Kind::word && !code[0].is("return") &&
         (code[1].kind == Kind::word || code[1].is("*"));
}

bool is_unread_constant(const Tokens& code, std::span<const Statement> later) {
  return code.size() > 4 && code[0].is("const") && code[3].is("=") &&
         split_at(code, ",").size() == 1 && !may_have_effects(TokenSpan(code).subspan(4)) &&
         std::ranges::none_of(
             later, [&](const Statement& each) { return mentions(each.code, code[2].text); });
}

bool can_be_jumped_to(const Statement& statement) {
  const Tokens& code = statement.code;
  return is_among(code[0].text, "case else") || (code.size() > 1 && code[1].is(":"));
}

void fold_statements(Statements& block) {
  Statements kept;
  for (std::size_t i = 0; i < block.size(); ++i) {
    Statement& statement = block[i];
    statement.code = folded_chain(std::move(statement.code));
    const Tokens& code = statement.code;
    if (code.size() == 1 && code[0].is_block &&
        std::ranges::none_of(code[0].block, is_declaration)) {
      kept.append_range(code[0].block);
    } else if (!code.empty() && !code[0].is(";") &&
               !is_unread_constant(code, std::span(block).subspan(i + 1))) {
      kept.push_back(statement);
    }
  }
  const auto leaving = std::ranges::find_if(
      kept, [](const Statement& each) { return is_among(each.code[0].text, "return continue"); });
  if (leaving != kept.end() && std::none_of(leaving, kept.end(), can_be_jumped_to)) {
    kept.erase(leaving + 1, kept.end());
  }
  block = std::move(kept);
}

} // namespace

void fold_constants(Tokens& code) {
  for_each_run(code, [](Tokens& run) {
    for (Token& token : run) {
      fold_statements(token.block);
    }
    fold_expressions(run);
  });
}

} // namespace texel::listing
