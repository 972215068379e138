#include "lib/remote/setup.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "lib/io/files/embedded.h"
#include "lib/io/files/files.h"
#include "lib/remote/process.h"

namespace steel_sweep {
namespace {

namespace fs = std::filesystem;

// This file is written last, so that an installation that was cut short does not pass for whole.
constexpr const char* kReceipt = "steel-sweep-installed.txt";
// This file is written first, and marks the folder as ours to change.
constexpr const char* kWanted = "steel-sweep-requirements.txt";

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::string_view requirements() {
  return std::ranges::find(worker_files(), "requirements.txt", &EmbeddedFile::name)->text;
}

std::string private_interpreter() { return (private_environment() / "bin" / "python").string(); }

bool is_installed() {
  std::error_code error;
  const fs::path receipt = private_environment() / kReceipt;
  return fs::exists(private_interpreter(), error) && fs::exists(receipt, error) &&
         read_file(receipt, {}) == requirements();
}

void claim_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error || (!fs::is_empty(folder, error) && !fs::exists(folder / kWanted, error))) {
    throw RunError(
        fmt::format("cannot install in `{}`: {}; set STEEL_SWEEP_ENGINES to a new folder",
                    folder.string(), error ? error.message() : "it holds other files"));
  }
  fs::remove(folder / kReceipt, error);
  write_file(folder / kWanted, requirements());
}

}  // namespace

fs::path private_environment() {
  if (const std::string value = variable("STEEL_SWEEP_ENGINES"); !value.empty())
    return fs::absolute(value);
  const std::string data = variable("XDG_DATA_HOME");
  const fs::path base = data.empty() ? fs::path(variable("HOME")) / ".local/share" : fs::path(data);
  return fs::absolute(base / "steel-sweep" / "engines");
}

std::string find_interpreter(const std::string& named) {
  if (!named.empty()) return named;
  if (std::string value = variable("STEEL_SWEEP_PYTHON"); !value.empty()) return value;
  return installed_interpreter();
}

std::string installed_interpreter() { return is_installed() ? private_interpreter() : ""; }

std::string find_controller_interpreter(const EngineSetup& setup) {
  for (const std::string& choice : {setup.python, variable("STEEL_SWEEP_PYTHON"),
                                    setup.package_python, installed_interpreter()}) {
    if (!choice.empty()) return choice;
  }
  return "python3";
}

std::string installation_advice(const std::string& interpreter) {
  if (interpreter.empty() || interpreter == private_interpreter())
    return "Run `steel-sweep engines install`, or name a Python that has the engine with --python.";
  return "Install `newton[sim,importers]` 1.9 or later for that Python, or run `steel-sweep "
         "engines install` "
         "and leave out --python and STEEL_SWEEP_PYTHON.";
}

std::string install_engines(const std::string& base) {
  const std::string python = base.empty() ? "python3" : base;
  if (!run_command({python, "-c", "import sys; sys.exit(sys.version_info < (3, 11))"})) {
    throw RunError(fmt::format(
        "the engines need Python 3.11 or later, which `{}` is not; name one with --python",
        python));
  }
  const fs::path folder = private_environment();
  claim_folder(folder);
  if (!run_command({python, "-m", "venv", folder.string()})) {
    throw RunError(fmt::format(
        "`{}` could not make an environment; on Debian or Ubuntu, install python3-venv", python));
  }
  if (!run_command({private_interpreter(), "-m", "pip", "install", "--disable-pip-version-check",
                    "--progress-bar=off", "--requirement", (folder / kWanted).string()})) {
    throw RunError("pip could not install the engines; mend what it says above, and try again");
  }
  write_file(folder / kReceipt, requirements());
  return private_interpreter();
}

}  // namespace steel_sweep
