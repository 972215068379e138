#include "lib/input/stored_json.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <fstream>

#include "lib/base/caps.h"

namespace steel_sweep {
namespace {

// The library's own builder, with the checks that it lacks. Its callback interface is quadratic.
class StrictBuilder : public nlohmann::detail::json_sax_dom_parser<Stored> {
 public:
  StrictBuilder(Stored& tree, const SourceLocation& place, const std::string& remedy)
      : json_sax_dom_parser(tree), place_(&place), remedy_(&remedy) {}

  bool start_object(std::size_t size) { return open() && json_sax_dom_parser::start_object(size); }
  bool start_array(std::size_t size) { return open() && json_sax_dom_parser::start_array(size); }
  bool end_object() { return close() && json_sax_dom_parser::end_object(); }
  bool end_array() { return close() && json_sax_dom_parser::end_array(); }

  bool key(std::string& name) {
    constexpr std::size_t kMaxKeys = 20'000;  // Each is looked for among those before it.
    std::vector<std::size_t>& seen = keys_.back();
    const std::size_t hash = std::hash<std::string>()(name);
    if (std::ranges::find(seen, hash) != seen.end())
      throw InputError(*place_, fmt::format("the key `{}` is given twice in one object", name),
                       *remedy_);
    if (seen.size() == kMaxKeys)
      throw InputError(*place_, fmt::format("an object has over {} keys", kMaxKeys), *remedy_);
    seen.push_back(hash);
    return json_sax_dom_parser::key(name);
  }

 private:
  // A stored scene lies a few levels down.
  bool open() {
    keys_.emplace_back();
    if (static_cast<double>(keys_.size()) > cap(Cap::kDepth) + 8)
      refuse_excess(Cap::kDepth, *place_, "values are nested too deep", *remedy_);
    return true;
  }
  bool close() {
    keys_.pop_back();
    return true;
  }

  const SourceLocation* place_;
  const std::string* remedy_;
  std::vector<std::vector<std::size_t>> keys_;
};

}  // namespace

Stored parse_stored(std::string_view text, const SourceLocation& place, const std::string& remedy) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
    throw InputError(place, "it is UTF-16, as `>` in Windows PowerShell writes",
                     "save it as UTF-8");
  if (text.find('\0') != std::string::npos)
    throw InputError(place, "it holds a NUL byte, so it is not JSON", remedy);
  Stored json;
  StrictBuilder builder(json, place, remedy);
  try {
    Stored::sax_parse(text, &builder);
  } catch (const nlohmann::json::exception& fault) {
    const std::string_view words = fault.what();
    const bool is_cut = words.find("unexpected end of input") != std::string::npos ||
                        words.find("missing closing quote") != std::string::npos;
    throw InputError(
        place,
        is_cut ? "it is cut short: the JSON ends before it is whole"
               : fmt::format("it is not valid JSON ({})", words.substr(words.find(']') + 2, 200)),
        remedy);
  }
  return json;
}

long long whole_number(const Stored& json) {
  constexpr double kLargestExact = 9e15;
  const bool is_whole = !json.is_number_float() || (std::abs(json.get<double>()) <= kLargestExact &&
                                                    std::fmod(json.get<double>(), 1) == 0);
  return is_whole ? json.get<long long>() : json.get_ref<const Stored::number_integer_t&>();
}

void check_format(const Stored& json, int newest, const SourceLocation& place) {
  const Stored& format = json.at("format");
  if (format.is_number_integer() && format >= 1 && format <= newest) return;
  throw InputError(place,
                   fmt::format("its `format` is {}, and this version reads up to {}",
                               format.dump().substr(0, 40), newest),
                   "it is from a newer steel-sweep; use that one");
}

std::string read_stored_file(const std::filesystem::path& file, const std::string& remedy) {
  constexpr double kGrowth = 6;  // From text to a tree.
  const SourceLocation place = place_named(file.string());
  std::error_code error;
  if (const std::uintmax_t size = std::filesystem::file_size(file, error); !error)
    check_memory(kGrowth * static_cast<double>(size), place, "reading it",
                 "use results.csv for so large a sweep");
  std::ifstream stream(file, std::ios::binary);
  if (!stream || std::filesystem::is_directory(file, error))
    throw InputError(place, "cannot read it", remedy);
  std::string text;
  for (std::array<char, 65536> block{};
       stream.read(block.data(), block.size()) || stream.gcount() > 0;) {
    text.append(block.data(), static_cast<std::size_t>(stream.gcount()));
    check_memory(kGrowth * static_cast<double>(text.size()), place, "reading it", remedy);
  }
  return text;
}

void refuse_stored(const std::exception& fault, const SourceLocation& place, const std::string& remedy) {
  const std::string_view words = fault.what();
  throw InputError(place,
                   fmt::format("something in it is missing or of the wrong type ({})",
                               words.substr(words.find(']') + 2, 200)),
                   remedy);
}

}  // namespace steel_sweep
