#include "lib/report/table.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace steel_sweep {
namespace {

constexpr std::size_t kGutter = 2;
constexpr std::size_t kNarrowestWrap = 24;

std::string painted(const std::string& text, const char* code, const Terminal& terminal) {
  if (!terminal.colour || *code == '\0' || text.empty()) return text;
  return fmt::format("\x1b[{}m{}\x1b[0m", code, text);
}

const char* code_of(Tone tone) {
  if (tone == Tone::kGood) return "32";
  if (tone == Tone::kBad) return "31";
  return tone == Tone::kFaint ? "2" : "";
}

Names wrap(std::string_view text, std::size_t width) {
  Names lines = {""};
  if (width == 0 || display_width(text) <= width) return {std::string(text)};
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::min(text.find(' ', start), text.size());
    const std::string_view word = text.substr(start, end - start);
    if (!lines.back().empty() && display_width(lines.back()) + 1 + display_width(word) > width)
      lines.emplace_back();
    lines.back() += (lines.back().empty() ? "" : " ") + std::string(word);
    start = end + 1;
  }
  return lines;
}

std::vector<Cell> headings_of(const Table& table) {
  std::vector<Cell> cells;
  for (const Column& column : table.columns) cells.push_back({column.heading});
  return cells;
}

// Which columns are shown in a terminal, and how wide.
class Layout {
 public:
  Layout(const Table& table, const Terminal& terminal) : table_(table), terminal_(terminal) {
    for (std::size_t column = 0; column < table.columns.size(); ++column) {
      std::size_t width = display_width(printable(table.columns[column].heading));
      for (const auto& row : table.rows)
        width = std::max(width, display_width(printable(row[column].text)));
      shown_.push_back({column, width});
    }
    while (overflow() > 0 && table.columns[shown_.back().column].expendable) shown_.pop_back();
    std::size_t& last = shown_.back().width;
    if (!table.columns[shown_.back().column].numeric && last >= overflow() + kNarrowestWrap)
      last -= overflow();
  }

  std::string line(const std::vector<Cell>& cells, const char* style = nullptr) const {
    std::string line;
    std::size_t indent = 0;
    for (const auto& [column, width] : shown_) {
      const Names parts = wrap(printable(cells[column].text), width);
      const char* code = style != nullptr ? style : code_of(cells[column].tone);
      const std::string padding(width - std::min(width, display_width(parts[0])), ' ');
      const std::string text = painted(parts[0], code, terminal_);
      line += table_.columns[column].numeric ? padding + text : text + padding;
      line += std::string(kGutter, ' ');
      for (std::size_t part = 1; part < parts.size(); ++part) {
        line.erase(line.find_last_not_of(' ') + 1);
        line += "\n" + std::string(indent, ' ') + painted(parts[part], code, terminal_);
      }
      indent += width + kGutter;
    }
    return line.erase(line.find_last_not_of(' ') + 1) + "\n";
  }

  std::string rule() const {
    std::vector<Cell> cells(table_.columns.size());
    for (const auto& [column, width] : shown_)
      cells[column] = {std::string(width, '-'), Tone::kFaint};
    return line(cells);
  }

 private:
  struct Shown {
    std::size_t column, width;
  };

  std::size_t overflow() const {
    std::size_t total = kGutter * (shown_.size() - 1);
    for (const Shown& shown : shown_) total += shown.width;
    return terminal_.width == 0 ? 0 : total - std::min(total, terminal_.width);
  }

  const Table& table_;
  const Terminal& terminal_;
  std::vector<Shown> shown_;
};

std::string terminal_table(const Table& table, const Terminal& terminal) {
  const Layout layout(table, terminal);
  std::string text =
      table.title.empty() ? "" : painted(printable(table.title), "1", terminal) + "\n\n";
  text += layout.line(headings_of(table), "1") + layout.rule();
  for (const auto& row : table.rows) text += layout.line(row);
  if (!table.footnotes.empty()) text += "\n";
  for (const Cell& note : table.footnotes) {
    for (const std::string& line : wrap(printable(note.text), terminal.width)) {
      text += painted(line, code_of(note.tone), terminal) + "\n";
    }
  }
  return text;
}

bool is_word_letter(char letter) {
  return (letter >= '0' && letter <= '9') || (letter >= 'a' && letter <= 'z') ||
         (letter >= 'A' && letter <= 'Z');
}

std::string markdown_text(const std::string& raw) {
  const std::string text(trim(printable(raw)));
  std::string escaped;
  for (std::size_t i = 0; i < text.size(); ++i) {
    // Within a word an underscore means nothing, and names are full of them.
    const bool inert =
        text[i] == '_' && i > 0 && is_word_letter(text[i - 1]) && is_word_letter(text[i + 1]);
    if (!inert && std::string_view("\\`*_[]<>|&~$#").find(text[i]) != std::string::npos)
      escaped += '\\';
    escaped += text[i];
  }
  return escaped;
}

std::string markdown_table(const Table& table) {
  const auto line = [](const std::vector<Cell>& cells) {
    Names parts;
    for (const Cell& cell : cells) parts.push_back(markdown_text(cell.text));
    return "| " + join(parts, " | ") + " |\n";
  };
  std::string text = table.title.empty() ? "" : "## " + markdown_text(table.title) + "\n\n";
  text += line(headings_of(table)) + "|";
  for (const Column& column : table.columns) text += column.numeric ? "---:|" : "---|";
  text += "\n";
  for (const auto& row : table.rows) text += line(row);
  for (const Cell& note : table.footnotes) text += "\n" + markdown_text(note.text) + "\n";
  return text;
}

// A spreadsheet would run text that starts like a formula; a leading apostrophe stops that.
std::string csv_field(std::string text, bool numeric) {
  if (!numeric && !text.empty() &&
      std::string_view("=+-@\t\r").find(text[0]) != std::string::npos) {
    text.insert(0, "'");
  }
  if (text.find_first_of(",\"\r\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + "\"";
}

}  // namespace

std::string to_terminal(const std::vector<Table>& tables, const Terminal& terminal) {
  Names parts;
  for (const Table& table : tables) parts.push_back(terminal_table(table, terminal));
  return join(parts, "\n");
}

std::string to_markdown(const std::vector<Table>& tables) {
  Names parts;
  for (const Table& table : tables) parts.push_back(markdown_table(table));
  return join(parts, "\n");
}

std::string to_csv(const Table& table) {
  Names fields;
  for (const Column& column : table.columns) fields.push_back(csv_field(column.heading, false));
  std::string text = join(fields, ",") + "\n";
  for (const auto& row : table.rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      fields[column] = csv_field(row[column].text, table.columns[column].numeric);
    }
    text += join(fields, ",") + "\n";
  }
  return text;
}

}  // namespace steel_sweep
