#include "listing/layout.hpp"

#include "listing/pruning.hpp"

#include <algorithm>
#include <climits>
#include <utility>

namespace texel::listing {
namespace {

constexpr std::size_t line_columns = 100;

/// Writes statements into lines.
class Typesetter {
public:
  explicit Typesetter(std::vector<std::string> types) : types_(std::move(types)) {}

  std::vector<std::string> lines_of(const Statement& statement) {
    write(statement, 0);
    return std::exchange(lines_, {});
  }

private:
  /// Text between two places where a line may break.
  struct Piece {
    std::string text;
    bool follows_space = false;
    int depth = 0; ///< In brackets.
    int cost = 0;  ///< Of breaking before it, in columns that are worth leaving empty instead.
  };

  bool is_type(const Token& token) const {
    return is_built_in_type(token.text) || std::ranges::contains(types_, token.text);
  }

  bool is_cast(TokenSpan run, std::size_t i) const {
    const Tokens& inside = run[i].inside;
    const bool is_called = i > 0 && run[i - 1].kind == Kind::word && !run[i - 1].is("return");
    return run[i].is("(") && !is_called && !inside.empty() &&
           (is_type(inside.back()) || inside.back().is("*"));
  }

  /// Whether `run[i]` is an operator with nothing to its left to work on.
  bool is_prefix(TokenSpan run, std::size_t i) const {
    if (!is_among(run[i].text, "- + * & ! ~ ++ --")) {
      return false;
    }
    return i == 0 || run[i - 1].is("return") || is_cast(run, i - 1) ||
           (run[i - 1].kind == Kind::symbol && !is_among(run[i - 1].text, "( [ ++ --"));
  }

  bool has_space_before(TokenSpan run, std::size_t i) const {
    const Token& token = run[i];
    const Token& before = run[i - 1];
    if (before.kind == Kind::symbol && token.kind == Kind::symbol &&
        lexemes_of(before.text + token.text).front().text != before.text) {
      return true;
    }
    const bool ends_label =
        token.is(":") && !std::ranges::contains(run.first(i), "?", &Token::text);
    if (ends_label || is_among(token.text, ", ; . -> [") || is_among(before.text, ". ->") ||
        is_prefix(run, i - 1) || is_cast(run, i - 1)) {
      return false;
    }
    if (token.is("(")) {
      return before.kind != Kind::word || is_among(before.text, "if for while switch return else");
    }
    return !(token.is("*") && is_type(before)) &&
           !(is_among(token.text, "++ --") && !is_prefix(run, i));
  }

  void add(TokenSpan run, std::size_t i, int depth) {
    constexpr int cost_of_depth = 24;
    const Token& token = run[i];
    const bool follows_space = i > 0 && has_space_before(run, i);
    const bool follows_operator =
        follows_space && run[i - 1].kind == Kind::symbol && !is_among(run[i - 1].text, "( [") &&
        !is_among(run[i - 1].text, "? :") && !(run[i - 1].is("*") && i > 1 && is_type(run[i - 2]));
    if (pieces_.empty() || (i == 0 && depth > 0)) {
      pieces_.push_back({"", false, depth, depth * cost_of_depth + 20});
    } else if (follows_operator || is_among(token.text, "? :")) {
      const bool is_loose = is_among(run[i - 1].text, ", ; && ||") || is_among(token.text, "? :");
      pieces_.push_back({"", follows_space, depth, depth * cost_of_depth + (is_loose ? 0 : 12)});
    } else if (follows_space) {
      pieces_.back().text += ' ';
    }
    pieces_.back().text += token.text;
    if (!token.is_block && is_among(token.text, "( [ {")) {
      for (std::size_t j = 0; j < token.inside.size(); ++j) {
        add(token.inside, j, depth + 1);
      }
      pieces_.back().text += token.is("(") ? ')' : token.is("[") ? ']' : '}';
    }
  }

  void end_line(std::size_t indent) {
    std::span<const Piece> rest = pieces_;
    while (!rest.empty()) {
      const bool is_first = rest.size() == pieces_.size();
      const std::size_t margin = indent + (is_first ? 0 : 4 * std::clamp(rest[0].depth, 1, 4));
      std::string line = std::string(margin, ' ') + rest[0].text;
      std::size_t taken = 1;
      std::size_t length = line.size();
      int best = INT_MIN;
      for (std::size_t i = 1; line.size() <= line_columns; ++i) {
        const int worth = i == rest.size() ? INT_MAX : static_cast<int>(line.size()) - rest[i].cost;
        if (worth >= best) {
          best = worth;
          taken = i;
          length = line.size();
        }
        if (i == rest.size()) {
          break;
        }
        line.append(rest[i].follows_space ? " " : "").append(rest[i].text);
      }
      lines_.push_back(line.substr(0, length));
      rest = rest.subspan(taken);
    }
    pieces_.clear();
  }

  void write(const Statement& statement, std::size_t indent) {
    for (const std::string& comment : statement.comments) {
      lines_.push_back(std::string(indent, ' ') + comment);
    }
    const std::size_t first_line = lines_.size();
    for (std::size_t i = 0; const Token& token : statement.code) {
      if (token.kind == Kind::directive) {
        end_line(indent);
        lines_.push_back(token.text);
      } else {
        add(statement.code, i, 0);
      }
      if (token.is_block) {
        end_line(indent);
        for (const Statement& inner : token.block) {
          write(inner, indent + 2);
        }
        pieces_.push_back({"}"});
      }
      ++i;
    }
    end_line(indent);
    if (indent == 0) {
      join_if_short(first_line);
    }
    lines_.back() += statement.remark;
  }

  /// A function of one short statement takes one line.
  void join_if_short(std::size_t first_line) {
    if (lines_.size() == first_line + 3 && lines_.back() == "}") {
      const std::string joined = lines_[first_line] + lines_[first_line + 1].substr(1) + " }";
      if (joined.size() <= line_columns && !joined.contains("//") &&
          lines_[first_line + 1].starts_with(' ')) {
        lines_.resize(first_line);
        lines_.push_back(joined);
      }
    }
  }

  std::vector<std::string> types_;
  std::vector<Piece> pieces_; ///< Of the line in hand.
  std::vector<std::string> lines_;
};

} // namespace

std::string laid_out(const Program& program) {
  Typesetter typesetter(defined_types(program));
  std::string text;
  bool follows_single_line = true;
  for (const File& file : program) {
    for (const Statement& declaration : file.declarations) {
      std::vector<std::string> lines = typesetter.lines_of(declaration);
      if (is_kernel(declaration)) {
        lines.insert_range(lines.begin(), file.heading);
      }
      if (file.is_users && &declaration == file.declarations.data()) {
        lines.insert(lines.begin(), "// From " + file.name + ":");
      }
      text += text.empty() || (follows_single_line && lines.size() == 1) ? "" : "\n";
      follows_single_line = lines.size() == 1;
      for (const std::string& line : lines) {
        text += line + '\n';
      }
    }
  }
  return text;
}

} // namespace texel::listing
