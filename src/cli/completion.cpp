// Turns the command line's definition into scripts for bash and zsh.
#include "cli/completion.h"

#include <fmt/format.h>

#include <CLI/App.hpp>

#include "chips/chips.h"
#include "cli/shell.h"
#include "report/finding.h"

namespace ascsim::cli {
namespace {

// An option, or with no name the other arguments. Without choices, a value is completed as a file.
struct Word {
  std::string name;
  std::string help;
  bool takes_value;
  std::string choices;  // with spaces between them
};

std::string choices_of(std::string_view name, std::string_view placeholder) {
  if (name == "--npu-arch") return "dav-2201 dav-3510";
  if (name == "KIND") return fmt::format("{}", fmt::join(report::kind_names(), " "));
  std::string text;
  if (name == "--npu-soc" || name == "--soc") {
    for (const chips::Model& model : chips::models()) text += fmt::format("{} ", model.name);
    return text;
  }
  // As in 0|1, or in CLI11's TEXT:{bash,zsh}.
  const size_t brace = placeholder.find('{');
  if (brace == std::string_view::npos && placeholder.find('|') == std::string_view::npos) return "";
  for (const char letter : placeholder.substr(brace + 1)) text += std::strchr("|,}", letter) != nullptr ? ' ' : letter;
  return text;
}

std::vector<Word> words_of(const CLI::App& command) {
  std::vector<Word> words;
  std::string arguments;
  for (const CLI::Option* option : command.get_options()) {
    if (option->get_group().empty()) continue;  // hidden
    const std::string name = option->get_name();
    const std::string choices = choices_of(name, option->get_type_name());
    if (option->nonpositional()) {
      words.push_back({name, option->get_description(), option->get_items_expected_max() > 0, choices});
    } else {
      arguments += choices;
    }
  }
  // These hand the words that they do not know to the compiler.
  if (command.get_allow_extras()) {
    for (const char* name : {"--npu-arch", "--npu-soc"})
      words.push_back({name, "The chip", true, choices_of(name, "")});
  }
  words.push_back({"", "", true, arguments});
  return words;
}

std::vector<const CLI::App*> commands_of(const CLI::App& app) {
  return app.get_subcommands([](const CLI::App* command) { return !command->get_group().empty(); });
}

// A command that declares nothing may read its own words, so the shell looks for more options in its help.
std::string undeclared_options(const CLI::App& command) {
  if (command.get_options().size() > 1 || command.get_parent() == nullptr) return "";
  return fmt::format("$(ascsim {} --help 2>/dev/null | grep -oE -e '--[a-z][a-z-]*')", command.get_name());
}

// Bash splits --flag=value into three words.
constexpr std::string_view bash_script = R"sh(_ascsim() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} before=${{COMP_WORDS[COMP_CWORD - 1]}} command=${{COMP_WORDS[1]}} choices=
  if [[ $word == = ]]; then word=; elif [[ $before == = ]]; then before=${{COMP_WORDS[COMP_CWORD - 2]}}; fi
  if ((COMP_CWORD == 1)); then command=; fi
  case $command,$before,$word in
{}  esac
  COMPREPLY=()
  if [[ -n $choices ]]; then COMPREPLY=($(compgen -W "$choices" -- "$word")); fi
}}
complete -o default -F _ascsim ascsim
)sh";

std::string bash_cases(const std::string& command, const std::vector<Word>& words, const std::string& undeclared) {
  std::string text;
  std::string names;
  const auto add = [&](const std::string& rest, const std::string& choices) {
    text += fmt::format("    {},{}) choices={} ;;\n", command, rest, choices);
  };
  for (const Word& word : words) {
    names += word.name + " ";
    if (word.name.empty()) add("*,-*", for_shell(names) + undeclared);
    if (word.takes_value) add(word.name.empty() ? "*" : word.name + ",*", for_shell(word.choices));
  }
  return text;
}

std::string for_bash(const CLI::App& app) {
  std::vector<Word> first = words_of(app);
  std::string cases;
  for (const CLI::App* command : commands_of(app)) {
    first.back().choices += command->get_name() + " ";
    cases += bash_cases(command->get_name(), words_of(*command), undeclared_options(*command));
  }
  return fmt::format(bash_script, bash_cases("", first, "") + cases);
}

// It works both when sourced and as a file on fpath.
constexpr std::string_view zsh_script = R"sh(#compdef ascsim
_ascsim() {{
  if ((CURRENT == 2)); then
    local -a choices=({}
    )
    if [[ $PREFIX == -* ]]; then _arguments{}; else _describe command choices; fi
    return
  fi
  shift words
  ((CURRENT--))
  case $words[1] in
{}  esac
}}
if [[ $funcstack[1] == _ascsim ]]; then _ascsim "$@"; else compdef _ascsim ascsim; fi
)sh";

std::string zsh_specifications(const std::vector<Word>& words) {
  std::string text;
  for (const Word& word : words) {
    std::string specification = "*" + word.name;
    if (word.takes_value && !word.name.empty()) specification += word.name.starts_with("--") ? "=" : "+";
    if (!word.name.empty()) {
      specification += '[';
      for (const char letter : word.help)
        (specification += std::strchr("[]\\", letter) != nullptr ? "\\" : "") += letter;
      specification += ']';
    }
    if (word.takes_value) specification += word.choices.empty() ? ":value:_files" : ":value:(" + word.choices + ")";
    text += " \\\n      " + for_shell(specification);
  }
  return text;
}

std::string for_zsh(const CLI::App& app) {
  std::string commands;
  std::string cases;
  for (const CLI::App* command : commands_of(app)) {
    commands += "\n      " + for_shell(command->get_name() + ":" + command->get_description());
    const std::string undeclared = undeclared_options(*command);
    cases += fmt::format("    {}) {}_arguments -S{} ;;\n", command->get_name(),
                         undeclared.empty() ? "" : "[[ $PREFIX == -* ]] && compadd -- " + undeclared + " || ",
                         zsh_specifications(words_of(*command)));
  }
  return fmt::format(zsh_script, commands, zsh_specifications(words_of(app)), cases);
}

}  // namespace

std::string completion_script(const CLI::App& app, const std::string& shell) {
  return shell == "zsh" ? for_zsh(app) : for_bash(app);
}

}  // namespace ascsim::cli
