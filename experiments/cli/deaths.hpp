// The kept deaths of a run, on the command line: their judge, and their table.
#pragma once

#include "experiments/cli/command.hpp"
#include "experiments/runner/runner.hpp"

namespace minolab {

Flag judge_flag();
/// Puts --judge, if it is given, into the configuration of a run.
void configure_judge(const Arguments& arguments, Json& config);

/// Runs it, and returns its result with the deaths judged, if the configuration has a judge.
Json run_and_judge(Experiment& experiment, Json& config, Session& session);
/// Has --judge, if it is given, go through the kept deaths of a saved result, or through one of them.
void judge_saved_deaths(const Arguments& arguments, Json& result, Isa isa, std::optional<std::size_t> only = {});

/// The index of the death that --game N names, or of the first.
std::size_t pick_death(const Arguments& arguments, const Json& result);

std::string deaths_text(const Json& result);

}  // namespace minolab
