// Columns of numbers from a CSV file, as spreadsheets and loggers save it.
#pragma once

#include <optional>
#include <string_view>

#include "lib/base/error.h"
#include "lib/base/text.h"

namespace steel_sweep {

struct CsvColumn {
  std::string name;
  std::vector<double> values = {};  // One for each row; NaN where there is no number.
  // The first cell that is neither a number nor blank. It matters only if the column is used.
  std::optional<InputError> fault = {};
  // The first `nan`. It is how numpy writes a gap, but in a command it shows a controller's
  // failure.
  std::optional<InputError> first_nan = {};
};

struct CsvTable {
  SourceLocation header;
  std::vector<CsvColumn> columns;
  std::vector<int> lines = {};  // The line of each row.

  SourceLocation place_of(std::size_t row) const { return {header.source, lines[row], 1}; }
};

// The header is the first row with one of the `landmarks` among its cells, and its separator is
// the file's. Rows above it, empty rows and rows that start with # are skipped. Throws InputError.
CsvTable read_csv(const std::string& name, std::string_view bytes, const Names& landmarks);

}  // namespace steel_sweep
