#include "apps/steel-sweep/manuals.h"

#include <fmt/core.h>

#include "apps/steel-sweep/flags.h"
#include "lib/base/version.h"

namespace steel_sweep {
namespace {

struct FlagEntry {
  std::string name, value, help;

  std::string choices() const {
    std::string words = value.find('|') != std::string::npos ? value : "";
    std::ranges::replace(words, '|', ' ');
    return words;
  }
};

struct CommandEntry {
  std::string name, subjects, help;
  std::vector<FlagEntry> flags;
};

std::vector<CommandEntry> list_commands() {
  std::vector<CommandEntry> commands;
  for (const std::string& name : command_names()) {
    Arguments arguments;
    arguments.command = static_cast<Command>(commands.size());
    FlagTexts texts;
    CLI::App app;
    declare_flags(app, arguments, texts);
    CommandEntry& command =
        commands.emplace_back(CommandEntry{name, "", app.get_description(), {}});
    for (const CLI::Option* option : std::as_const(app).get_options()) {
      if (option->get_lnames().empty()) {
        command.subjects += " " + option->get_name();
        continue;
      }
      // A cap's default may depend on this machine, so the default is cut from its help text.
      const std::string& help = option->get_description();
      command.flags.push_back(
          {option->get_lnames()[0], option->get_expected_min() > 0 ? option->get_type_name() : "",
           option->get_group() == "Limits" ? help.substr(0, help.find(" (")) : help});
    }
  }
  return commands;
}

std::string roff(const std::string& text) {
  std::string escaped = "\\&";
  for (const char letter : text)
    escaped += letter == '-' ? "\\-" : letter == '`' ? "\\(aq" : std::string(1, letter);
  return escaped;
}

std::string setting_words() {
  Names words;
  for (const Option& option : run_options()) words.push_back(option.name + "=");
  for (const Solver& solver : solvers()) {
    for (const Option& option : solver.options) {
      if (!contains(words, option.name + "=")) words.push_back(option.name + "=");
    }
  }
  return join(words, " ");
}

}  // namespace

std::string man_page() {
  std::string commands;
  std::string flags;
  Names described;
  for (const CommandEntry& command : list_commands()) {
    Names names;
    for (const auto& [name, value, help] : command.flags) {
      if (name == "help") continue;
      const std::string shown = name.starts_with("max-") ? "--max-*" : "--" + name;
      if (!contains(names, shown)) names.push_back(shown);
      if (contains(described, name + help)) continue;
      described.push_back(name + help);
      flags +=
          fmt::format(".TP\n.B {}\n{}\n", roff(fmt::format("--{} {}", name, value)),
                      roff(name == "out" ? fmt::format("For {}: {}", command.name, help) : help));
    }
    commands += fmt::format(".TP\n.B {}\n{}\n.br\n{}\n", roff(command.name + command.subjects),
                            roff(command.help), roff(join(names, " ")));
  }
  return fmt::format(R"(.\" -*- coding: UTF-8 -*-
.TH STEEL-SWEEP 1 "" "steel-sweep {}"
.SH NAME
steel-sweep \- tune and benchmark rigid-body solvers
.SH SYNOPSIS
.B steel-sweep
[\fICOMMAND\fR] \fIFILE\fR [\fIFLAG\fR...]
.SH COMMANDS
The default is \fBrun\fR. Each takes \-\-help.
{}.SH FLAGS
{}.SH EXIT STATUS
0 passed, 1 a gate or check failed, 2 bad usage or input, 3 could not run or write, 130 interrupted.
.SH SEE ALSO
The manual, in share/doc/steel-sweep.
)",
                     kVersion, commands, flags);
}

std::string bash_completion() {
  std::string by_command;
  Names by_flag;
  for (const CommandEntry& command : list_commands()) {
    Names names;
    for (const FlagEntry& flag : command.flags) {
      names.push_back("--" + flag.name);
      const std::string line = fmt::format("    --{}) words='{}' ;;", flag.name, flag.choices());
      if (!flag.choices().empty() && !contains(by_flag, line)) by_flag.push_back(line);
    }
    by_command.insert(0, fmt::format("    {}) flags='{}' ;;\n",
                                     command.name == "run" ? "*" : command.name, join(names, " ")));
  }
  return fmt::format(R"sh(# shellcheck shell=bash
_steel_sweep() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} flags words=
  case ${{COMP_WORDS[1]}} in
{}  esac
  ((COMP_CWORD > 1)) || words='{}'
  case ${{COMP_WORDS[COMP_CWORD - 1]}} in
{}
    options | --confirm-with) words='{}' ;;
    engines) words=install ;;
    --set) words='{}'; compopt -o nospace 2>/dev/null ;;
  esac
  [[ $current != -* ]] || words=$flags
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
  ((COMP_CWORD > 1)) || compopt -o plusdirs 2>/dev/null
}}
complete -o default -F _steel_sweep steel-sweep
)sh",
                     by_command, join(command_names(), " "), join(by_flag, "\n"),
                     join(solver_names(), " "), setting_words());
}

std::string fish_completion() {
  const Names others(command_names().begin() + 1, command_names().end());
  std::string text = fmt::format("complete -c steel-sweep -n __fish_use_subcommand -a '{}'\n",
                                 join(command_names(), " "));
  for (const CommandEntry& command : list_commands()) {
    const bool is_default = command.name == "run";
    for (const FlagEntry& flag : command.flags)
      text += fmt::format("complete -c steel-sweep -n '{}__fish_seen_subcommand_from {}' -l {}{}\n",
                          is_default ? "not " : "", is_default ? join(others, " ") : command.name,
                          flag.name,
                          flag.choices().empty() ? "" : fmt::format(" -x -a '{}'", flag.choices()));
  }
  return text;
}

}  // namespace steel_sweep
