#include "lib/io/files/stored_json.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <fstream>

#include "lib/base/caps.h"

namespace steel_sweep {
namespace {

// Makes the checks that nlohmann::json's parser lacks. Its callback interface could make them in
// the same pass, but takes quadratic time.
class StrictChecker : public Stored::json_sax_t {
 public:
  StrictChecker(const SourceLocation& place, const std::string& remedy)
      : place_(&place), remedy_(&remedy) {}

  bool null() override { return true; }
  bool boolean(bool /*value*/) override { return true; }
  bool number_integer(number_integer_t /*value*/) override { return true; }
  bool number_unsigned(number_unsigned_t /*value*/) override { return true; }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return true; }
  bool string(string_t& /*value*/) override { return true; }
  bool binary(binary_t& /*value*/) override { return true; }
  bool start_object(std::size_t /*size*/) override { return open(); }
  bool start_array(std::size_t /*size*/) override { return open(); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  // The full parse that follows this check throws the error.
  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const Stored::exception& /*fault*/) override {
    return false;
  }

  bool key(std::string& name) override {
    constexpr std::size_t kMaxKeys = 20'000;  // The search for duplicate keys is quadratic.
    std::vector<std::size_t>& seen = keys_.back();
    const std::size_t hash = std::hash<std::string>()(name);
    if (std::ranges::find(seen, hash) != seen.end())
      throw InputError(*place_, fmt::format("the key `{}` is given twice in one object", name),
                       *remedy_);
    if (seen.size() == kMaxKeys)
      throw InputError(*place_, fmt::format("an object has over {} keys", kMaxKeys), *remedy_);
    seen.push_back(hash);
    return true;
  }

 private:
  // The depth limit has 8 spare levels, because a stored scene is nested inside its file.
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
  StrictChecker checker(place, remedy);
  try {
    Stored::sax_parse(text, &checker);
    return Stored::parse(text);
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
  if (!format.is_number_integer() || format < 1)
    throw InputError(
        place, fmt::format("its `format` is {}, which is no version", format.dump().substr(0, 40)),
        "a format is a whole number, such as 1");
  throw InputError(place,
                   fmt::format("its `format` is {}, and this version reads up to {}",
                               format.dump().substr(0, 40), newest),
                   "it is from a newer steel-sweep; use that one");
}

std::string read_stored_file(const std::filesystem::path& file, const std::string& remedy) {
  constexpr double kGrowth = 6;  // Bytes of parsed JSON per byte of text.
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

void refuse_stored(const std::exception& fault, const SourceLocation& place,
                   const std::string& remedy) {
  const std::string_view words = fault.what();
  throw InputError(place,
                   fmt::format("something in it is missing or of the wrong type ({})",
                               words.substr(words.find(']') + 2, 200)),
                   remedy);
}

}  // namespace steel_sweep
