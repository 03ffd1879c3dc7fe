// `ascsim completion`.
#pragma once

#include <string>

namespace CLI {
class App;
}

namespace ascsim::cli {

// The script with which `shell`, bash or zsh, completes the subcommands and options of `app`.
std::string completion_script(const CLI::App& app, const std::string& shell);

}  // namespace ascsim::cli
