#include "lib/io/files/csv.h"

#include <csv.h>
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <sstream>

#include "lib/io/files/encoding.h"

namespace steel_sweep {
namespace {

// Trailing blank cells are kept, so that a row that was cut short can be told from one with gaps.
Names cells_of(std::string_view line, char separator) {
  Names cells;
  const auto keep = [](void* text, std::size_t size, void* list) {
    static_cast<Names*>(list)->emplace_back(trim({static_cast<const char*>(text), size}));
  };
  csv_parser parser{};
  csv_init(&parser, 0);
  csv_set_delim(&parser, static_cast<unsigned char>(separator));
  csv_parse(&parser, line.data(), line.size(), keep, nullptr, &cells);
  csv_fini(&parser, keep, nullptr, &cells);
  csv_free(&parser);
  if (separator == ' ') std::erase(cells, "");
  return cells;
}

bool are_blank(const Names& cells) { return std::ranges::all_of(cells, &std::string::empty); }

// Takes either decimal mark, and the minus sign of typeset text.
std::optional<double> number_in(std::string text) {
  if (const std::string_view minus = "−"; text.starts_with(minus))
    text.replace(0, minus.size(), "-");
  if (text.starts_with('+') && !text.starts_with("+-")) text.erase(0, 1);
  std::ranges::replace(text, ',', '.');
  double value = 0;
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  if (error != std::errc() || stop != end || !std::isfinite(value)) return std::nullopt;
  return value;
}

// As in 1,500. No such doubt is left by 0,500, 1,5 or 1234,500.
bool may_group_thousands(const std::string& cell, std::size_t mark) {
  const std::size_t first = cell.find_first_of("0123456789");
  return first < mark && cell[first] != '0' && mark - first <= 3 && cell.size() - mark == 4 &&
         cell.find_first_of("eE") == std::string::npos;
}

class CsvReader {
 public:
  explicit CsvReader(std::shared_ptr<const Source> source)
      : source_(std::move(source)), lines_(source_->text) {}

  CsvTable read(const Names& landmarks) {
    find_header(landmarks);
    for (std::string line; next_line(line);) {
      const Names cells = cells_of(line, separator_);
      if (!are_blank(cells) && !is_remark(cells)) add_row(cells);
    }
    if (table_.lines.empty())
      throw InputError(table_.header, "no row follows the header", "add a row for each time");
    for (const auto& [column, doubt] : doubts_) {
      if (!is_mark_certain_ && !column->fault) column->fault = doubt;
    }
    return std::move(table_);
  }

 private:
  SourceLocation here() const { return {source_, line_, 1}; }

  bool next_line(std::string& line) {
    ++line_;
    return static_cast<bool>(std::getline(lines_, line));
  }

  // A spreadsheet's error, such as #N/A or ####, also starts with a #, but is a cell of a row.
  bool is_remark(const Names& cells) const {
    const std::string& first = cells[0];
    if (!first.starts_with('#')) return false;
    const bool is_error =
        first.size() > 1 &&
        first.find_first_not_of("#ABCDEFGHIJKLMNOPQRSTUVWXYZ/0!?", 1) == std::string::npos &&
        first[1] != '0';
    return !is_error || cells.size() < table_.columns.size();
  }

  // A title may hold the landmark as a word, so a header must have a number in the row under it.
  bool is_above_numbers(char separator, bool skips_remarks) const {
    std::string_view rest = source_->text;
    rest.remove_prefix(std::min(offset_, rest.size()));
    while (!rest.empty()) {
      const std::size_t end = std::min(rest.find('\n'), rest.size() - 1);
      const Names cells = cells_of(rest.substr(0, end + 1), separator);
      rest.remove_prefix(end + 1);
      if (are_blank(cells) || (skips_remarks && cells[0].starts_with('#'))) continue;
      return std::ranges::any_of(
          cells, [](const std::string& cell) { return number_in(cell).has_value(); });
    }
    return false;
  }

  void find_header(const Names& landmarks) {
    std::optional<SourceLocation> lone;  // A header with no numbers under it.
    for (std::string line; next_line(line);) {
      offset_ += line.size() + 1;
      const bool is_plain = !line.starts_with('#');
      line.erase(0, line.find_first_not_of("# "));  // numpy.savetxt comments its header out.
      for (const char separator : {';', '\t', ',', ' '}) {
        // In `Time (s),knee` the space is part of a heading.
        if (separator == ' ' && line.find_first_of(";,") != std::string::npos) continue;
        const Names cells = cells_of(line, separator);
        if (cells.size() < 2 || std::ranges::find_first_of(cells, landmarks) == cells.end())
          continue;
        if (!is_above_numbers(separator, is_plain)) {
          lone = here();
          continue;
        }
        separator_ = separator;
        table_.header = here();
        for (const std::string& cell : cells) table_.columns.push_back({cell});
        return;
      }
    }
    if (lone)
      throw InputError(
          *lone, "no row of numbers follows this header",
          "put the numbers straight under it; `scale` takes the place of a row of units");
    throw InputError({source_, 1, 1},
                     fmt::format("no row has the heading `{}` beside another", landmarks[0]),
                     "start the file with a header, as in `t,elbow`, or name its time column with "
                     "`columns: {t: HEADING}`");
  }

  void add_row(Names cells) {
    const std::size_t width = table_.columns.size();
    while (cells.size() > width && cells.back().empty()) cells.pop_back();
    while (cells.size() < width && table_.columns[cells.size()].name.empty()) cells.emplace_back();
    if (cells.size() != width) {
      throw InputError(
          here(), fmt::format("this row has {} cells, and the header has {}", cells.size(), width),
          cells.size() > width && separator_ == ','
              ? "with decimal commas, separate the cells by semicolons"
              : "give each row a cell for each heading; was the file cut short?");
    }
    table_.lines.push_back(line_);
    for (std::size_t index = 0; index < width; ++index)
      add_cell(cells[index], table_.columns[index]);
  }

  void add_cell(const std::string& cell, CsvColumn& column) {
    double& value = column.values.emplace_back(std::nan(""));
    if (cell.empty() || column.fault) return;
    value = number_in(cell).value_or(value);
    if (std::isnan(value)) {
      std::optional<InputError>& fault =
          contains({"nan", "NaN"}, cell) ? column.first_nan : column.fault;
      if (fault) return;
      fault.emplace(
          here(), fmt::format("`{}` under `{}` is not a finite number", cell, column.name),
          "write a plain number, with no unit or thousands separator, or leave the cell empty");
      return;
    }
    const std::size_t mark = cell.find_first_of(".,");
    if (mark == std::string::npos) return;
    if (decimal_mark_ == 0) decimal_mark_ = cell[mark];
    // Where commas separate the cells, a point is the usual mark, and where semicolons do, a comma.
    const bool is_usual = cell[mark] == (separator_ == ';' ? ',' : '.');
    is_mark_certain_ = is_mark_certain_ || is_usual || !may_group_thousands(cell, mark);
    if (!is_mark_certain_)
      doubts_.try_emplace(
          &column, here(),
          fmt::format("in `{}` under `{}`, the mark may be decimal or may group thousands", cell,
                      column.name),
          "write numbers with no thousands separator, and decimals with more or fewer than three "
          "digits");
    if (decimal_mark_ != cell[mark])
      column.fault.emplace(
          here(),
          fmt::format("`{}` under `{}` has another decimal mark than the cells before it", cell,
                      column.name),
          "use one mark throughout, and no thousands separator");
  }

  std::shared_ptr<const Source> source_;
  std::istringstream lines_;
  int line_ = 0;
  std::size_t offset_ = 0;  // Of the next line, while the header is being sought.
  char separator_ = ',', decimal_mark_ = 0;
  bool is_mark_certain_ = false;
  std::map<CsvColumn*, InputError> doubts_;  // Each column's first cell that leaves the mark open.
  CsvTable table_;
};

}  // namespace

CsvTable read_csv(const std::string& name, std::string_view bytes, const Names& landmarks) {
  return CsvReader(decode_markup(name, bytes)).read(landmarks);
}

}  // namespace steel_sweep
