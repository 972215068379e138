// Combines the page's source files and its data into one HTML file.
#include <algorithm>
#include <set>

#include "lib/io/files/embedded.h"
#include "lib/report/page/page_data.h"

namespace steel_sweep {
namespace {

std::string_view page_file(std::string_view name) {
  const auto found = std::ranges::find(page_files(), name, &EmbeddedFile::name);
  if (found == page_files().end())
    throw std::logic_error("the page has no file " + std::string(name));
  return found->text;
}

// The modules are concatenated into one scope, each after the modules that it imports. So their
// top-level names must differ, and an import must be `import { … } from "./NAME";`.
void append_module(std::string_view name, std::set<std::string_view>& added, std::string& script) {
  constexpr std::string_view kFrom = "from \"./";
  if (!added.insert(name).second) return;
  std::string own;
  for (std::string_view rest = page_file(name); !rest.empty();) {
    if (rest.starts_with("import ")) {
      rest.remove_prefix(rest.find(kFrom) + kFrom.size());
      append_module(rest.substr(0, rest.find('"')), added, script);
      rest.remove_prefix(rest.find('\n'));
    }
    if (rest.starts_with("export ")) rest.remove_prefix(rest.find(' ') + 1);
    const std::size_t length = std::min(rest.find('\n'), rest.size() - 1) + 1;
    own += rest.substr(0, length);
    rest.remove_prefix(length);
  }
  script += own;
}

// Escapes `<`, so that nothing in the JSON can end the script element or start a comment.
std::string as_inert_json(const JsonTree& data) {
  std::string text;
  for (const char letter : dump(data, -1)) {
    if (letter == '<') {
      text += "\\u003c";
    } else {
      text += letter;
    }
  }
  return text;
}

}  // namespace

std::string assemble_page(const JsonTree& data) {
  std::string script;
  std::set<std::string_view> added;
  append_module("main.js", added, script);
  const std::map<std::string_view, std::string> parts = {
      {"style", std::string(page_file("page.css"))},
      {"data", as_inert_json(data)},
      {"libraries",
       std::string(page_file("three.min.js")) + "\n;" + std::string(page_file("chart.min.js"))},
      {"script", script}};
  std::string page;
  std::string_view rest = page_file("page.html");
  for (std::size_t start = rest.find("/*{{"); start != std::string::npos;
       start = rest.find("/*{{")) {
    const std::size_t end = rest.find("}}*/", start);
    page.append(rest.substr(0, start)).append(parts.at(rest.substr(start + 4, end - start - 4)));
    rest.remove_prefix(end + 4);
  }
  return page.append(rest);
}

}  // namespace steel_sweep
