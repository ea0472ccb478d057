// From a command line to its result: the path that the program and the library share.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "experiments/io/json.hpp"
#include "experiments/runner/cluster.hpp"

namespace minolab {

enum ExitStatus { kDone = 0, kFailed = 1, kBadInput = 2, kInterrupted = 130 };

/// Receives what belongs on standard output, and the result that it tells of, which is null for help.
using ShowResult = std::function<void(const std::string& text, const Json& result)>;

/// `words` begin with the program's name. With no cluster it runs inside another program, whose signals it leaves
/// alone.
ExitStatus run_command(const std::vector<std::string>& words, const Cluster* cluster, const ShowResult& show);

}  // namespace minolab
