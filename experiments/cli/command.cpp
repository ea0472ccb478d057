#include "experiments/cli/command.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "experiments/formats/numbers.hpp"

namespace minolab {

// Each is defined in the file of its name.
Command info_command();
Command features_command();
Command analyse_command();
Command perft_command();
Command play_command();
Command endure_command();
Command survival_command();
Command sweep_command();
Command profile_command();
Command report_command();
Command rerun_command();

std::span<const Command> all_commands() {
    static const std::vector<Command> commands = {
        info_command(),     features_command(), analyse_command(), perft_command(),  play_command(),  endure_command(),
        survival_command(), sweep_command(),    profile_command(), report_command(), rerun_command(),
    };
    return commands;
}

std::string Flag::spelt(std::string_view name) {
    std::string text = "--" + std::string(name);
    std::ranges::replace(text, '_', '-');
    return text;
}

const std::vector<std::string>& Arguments::all(std::string_view name) const {
    static const std::vector<std::string> none;
    const auto found = values_.find(name);
    return found == values_.end() ? none : found->second;
}

std::optional<std::string> Arguments::find(std::string_view name) const {
    return has(name) ? std::optional(all(name).back()) : std::nullopt;
}

Json count_flag(std::string_view text) { return parse_count(text); }
Json time_flag(std::string_view text) { return parse_seconds(text); }

}  // namespace minolab
