// Splits the command line into a command and its arguments, and prints help.
#pragma once

#include "experiments/cli/command.hpp"

namespace minolab {

struct Invocation {
    const Command* command = nullptr;  ///< None if help or the version was asked for, and has been printed.
    Arguments arguments;
};

/// `words` are without the program's name. Throws InputError.
Invocation parse_command_line(std::vector<std::string> words);

}  // namespace minolab
