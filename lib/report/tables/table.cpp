#include "lib/report/tables/table.h"

#include <fmt/core.h>

#include <algorithm>

namespace steel_sweep {
namespace {

constexpr std::size_t kGutter = 2;
constexpr std::size_t kNarrowestWrap = 20;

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

struct Shown {
  std::size_t column, width;
};

// A table too wide for the terminal is cut into panels that each repeat its first column. A text
// column at the end of a panel takes what room is left, and wraps.
std::vector<std::vector<Shown>> cut_into_panels(const Table& table, std::size_t limit) {
  std::vector<std::vector<Shown>> panels(1);
  std::size_t used = 0;
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    std::size_t width = display_width(printable(table.columns[column].heading));
    for (const auto& row : table.rows)
      width = std::max(width, display_width(printable(row[column].text)));
    const bool wraps = column + 1 == table.columns.size() && !table.columns[column].numeric;
    if (limit > 0 && column == 0) width = std::min(width, std::max(limit / 2, kNarrowestWrap));
    if (limit > 0 && panels.back().size() > 1 &&
        used + (wraps ? std::min(width, kNarrowestWrap) : width) > limit) {
      panels.push_back({panels[0][0]});
      used = panels[0][0].width + kGutter;
    }
    if (limit > used && wraps) width = std::min(width, limit - used);
    panels.back().push_back({column, width});
    used += width + kGutter;
  }
  return panels;
}

class Panel {
 public:
  Panel(const Table& table, const Terminal& terminal, std::vector<Shown> shown)
      : table_(table), terminal_(terminal), shown_(std::move(shown)) {}

  // As many lines as the row's tallest cell needs.
  std::string line(const std::vector<Cell>& cells, const char* style = nullptr) const {
    Names lines(1);
    std::size_t indent = 0;
    std::vector<std::size_t> filled(1);
    for (const auto& [column, width] : shown_) {
      const Names parts = wrap(printable(cells[column].text), width);
      lines.resize(std::max(lines.size(), parts.size()));
      filled.resize(lines.size());
      for (std::size_t part = 0; part < parts.size(); ++part) {
        const std::size_t size = display_width(parts[part]);
        const std::size_t start =
            indent + (table_.columns[column].numeric ? width - std::min(width, size) : 0);
        const std::size_t padding =
            start > filled[part] ? start - filled[part] : std::min<std::size_t>(start, 1);
        lines[part].append(padding, ' ') +=
            painted(parts[part], style != nullptr ? style : code_of(cells[column].tone), terminal_);
        filled[part] += padding + size;
      }
      indent += width + kGutter;
    }
    for (std::string& text : lines) text.erase(text.find_last_not_of(' ') + 1);
    return join(lines, "\n") + "\n";
  }

  std::string rule() const {
    std::vector<Cell> cells(table_.columns.size());
    for (const auto& [column, width] : shown_)
      cells[column] = {std::string(width, '-'), Tone::kFaint};
    return line(cells);
  }

 private:
  const Table& table_;
  const Terminal& terminal_;
  std::vector<Shown> shown_;
};

std::string terminal_table(const Table& table, const Terminal& terminal) {
  std::string text =
      table.title.empty() ? "" : painted(printable(table.title), "1", terminal) + "\n\n";
  for (const std::string& line : table.code) text += "    " + printable(line) + "\n";
  if (!table.code.empty()) return text;
  Names panels;

  for (std::vector<Shown>& shown : cut_into_panels(table, terminal.width)) {
    const Panel panel(table, terminal, std::move(shown));
    std::string& lines = panels.emplace_back(panel.line(headings_of(table), "1") + panel.rule());
    for (const auto& row : table.rows) lines += panel.line(row);
  }
  text += join(panels, "\n");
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
    // Markdown ignores an underscore within a word, so those in names need no escaping.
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
  for (const std::string& code : table.code) text += "    " + printable(code) + "\n";
  if (!table.code.empty()) return text;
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

std::string to_csv(const Table& table, bool with_headings) {
  Names fields;
  for (const Column& column : table.columns) fields.push_back(csv_field(column.heading, false));
  std::string text = with_headings ? join(fields, ",") + "\n" : "";
  for (const auto& row : table.rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      fields[column] = csv_field(row[column].text, table.columns[column].numeric);
    }
    text += join(fields, ",") + "\n";
  }
  return text;
}

}  // namespace steel_sweep
