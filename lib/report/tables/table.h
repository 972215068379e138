// Tables and the text around them, for a terminal, Markdown or CSV. Users' text stays text in each.
#pragma once

#include <string>
#include <vector>

#include "lib/base/text.h"

namespace steel_sweep {

enum class Tone { kPlain, kGood, kBad, kFaint };

struct Cell {
  std::string text;
  Tone tone = Tone::kPlain;
};

struct Column {
  std::string heading;
  bool numeric = false;  // Aligned to the right; in CSV, left for a spreadsheet to read.
};

struct Table {
  std::string title;
  std::vector<Column> columns;
  std::vector<std::vector<Cell>> rows;
  std::vector<Cell> footnotes;
  Names code = {};  // Lines to copy. They are never wrapped, and take the place of the rows.
};

struct Terminal {
  bool colour = false;
  std::size_t width = 0;  // Columns; 0 for no limit.
};

// In a narrow terminal, text wraps at spaces and columns that do not fit go on below.
std::string to_terminal(const std::vector<Table>& tables, const Terminal& terminal);
std::string to_markdown(const std::vector<Table>& tables);
std::string to_csv(const Table& table, bool with_headings = true);

}  // namespace steel_sweep
