#include "experiments/cli/command.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "experiments/io/document.hpp"
#include "experiments/io/numbers.hpp"

namespace minolab {

// Each is defined in the file of its name.
// clang-format off
namespace commands::info { Command command(); }
namespace commands::features { Command command(); }
namespace commands::analyse { Command command(); }
namespace commands::perft { Command command(); }
namespace commands::play { Command command(); }
namespace commands::endure { Command command(); }
namespace commands::survival { Command command(); }
namespace commands::sweep { Command command(); }
namespace commands::solve { Command command(); }
namespace commands::regret { Command command(); }
namespace commands::arena { Command command(); }
namespace commands::tune { Command command(); }
namespace commands::train { Command command(); }
namespace commands::reproduce { Command command(); }
namespace commands::watch { Command command(); }
namespace commands::tbp { Command command(); }
namespace commands::blockbattle { Command command(); }
namespace commands::bench { Command command(); }
namespace commands::profile { Command command(); }
namespace commands::compare { Command command(); }
namespace commands::report { Command command(); }
namespace commands::rerun { Command command(); }
namespace commands::status { Command command(); }
namespace commands::resume { Command command(); }
namespace commands::tetrinet { Command command(); }
namespace commands::screen { Command command(); }
// clang-format on

std::span<const Command> all_commands() {
    static const std::vector<Command> commands = {
        commands::info::command(),     commands::features::command(),  commands::analyse::command(),
        commands::perft::command(),    commands::play::command(),      commands::endure::command(),
        commands::survival::command(), commands::sweep::command(),     commands::solve::command(),
        commands::regret::command(),   commands::arena::command(),     commands::tune::command(),
        commands::train::command(),    commands::reproduce::command(), commands::bench::command(),
        commands::profile::command(),  commands::compare::command(),   commands::report::command(),
        commands::rerun::command(),    commands::status::command(),    commands::resume::command(),
        commands::watch::command(),    commands::tbp::command(),       commands::blockbattle::command(),
        commands::tetrinet::command(), commands::screen::command(),
    };
    return commands;
}

const Command* command_named(std::string_view name) {
    const auto found = std::ranges::find(all_commands(), name, &Command::name);
    return found == all_commands().end() ? nullptr : &*found;
}

Json checked_config(const Command& command, Json config) {
    for (const Flag& flag : command.flags) {
        if (flag.parse == nullptr) continue;
        Json& value = config[flag.name];
        if (!value.is_null()) value = Node::from_json(value, "config." + flag.name).parse_with(flag.parse);
        if (value.is_null() && !flag.fallback.empty()) value = flag.parse(flag.fallback);
    }
    return config;
}

Json csv_rows_of(const Command& command, const Json& result) {
    if (command.csv_rows != nullptr) return command.csv_rows(result);
    Json row;
    for (const auto& member : result.items()) {
        const bool is_plain = member.value().is_primitive() || member.key().ends_with("interval");
        if (is_plain && member.key() != "format" && member.key() != "command") row[member.key()] = member.value();
    }
    return Json::array({row});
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
