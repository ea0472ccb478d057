#include "experiments/cli/outside.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "experiments/io/numbers.hpp"
#include "experiments/io/text.hpp"
#include "experiments/outside/tbp_messages.hpp"
#include "experiments/system/progress.hpp"

namespace minolab {
namespace {

constexpr std::string_view kOutsidePrefix = "tbp:";

}  // namespace

std::optional<std::string> outside_command_in(const std::string& bot) {
    if (!same_name(std::string_view(bot).substr(0, kOutsidePrefix.size()), kOutsidePrefix)) return std::nullopt;
    return bot.substr(kOutsidePrefix.size());
}

BotSpec outside_bot_for(const std::string& command, const Arguments& arguments) {
    if (trim(command).empty()) throw InputError("--bot: tbp: needs a command, as in --bot \"tbp:./cold-clear-2\"");
    OutsideSpec spec{command};
    const auto read = [&](const char* flag, double& seconds) {
        if (const auto text = arguments.find(flag))
            seconds = at_place(flag_named(flag), [&] { return parse_seconds(*text); });
    };
    read("move_time", spec.move_seconds);
    read("tbp_move_time", spec.move_seconds);
    read("tbp_timeout", spec.timeout_seconds);
    return {.name = std::string(kOutsidePrefix) + command, .terms = {}, .search = {}, .outside = spec};
}

std::vector<Flag> with_outside_flags(std::vector<Flag> flags) {
    flags.insert(flags.end(),
                 {{"tbp_move_time", "T", "how long a --bot \"tbp:COMMAND\" thinks (default: --move-time, else 10ms)"},
                  {"tbp_timeout", "T", "how long it may then stay silent before it forfeits (default: 5s)"},
                  {"tbp_any_rules", "", "let it play under rules that the protocol cannot tell it, such as no hold"}});
    return flags;
}

void refuse_outside_bots_unless_taken(const Command& command, const Arguments& arguments) {
    if (std::ranges::count(command.flags, "tbp_timeout", &Flag::name) > 0) return;
    for (const char* flag : {"bot", "versus"}) {
        if (std::ranges::none_of(arguments.all(flag),
                                 [](const std::string& bot) { return outside_command_in(bot).has_value(); }))
            continue;
        throw InputError(fmt::format("{}: {} takes no outside bot; play, endure, survival, sweep and arena do",
                                     flag_named(flag), command.name));
    }
}

void check_fair_to_outsiders(const Rules& rules, const Arguments& arguments) {
    tbp::require_columns(rules.field);
    const std::string untold = join(tbp::untold_in(rules));
    if (untold.empty()) return;
    const std::string why = fmt::format("these rules have {}, which the protocol cannot tell an outside bot", untold);
    if (!arguments.has("tbp_any_rules"))
        throw InputError(why + "; play plain guideline rules, or insist with --tbp-any-rules");
    warn_once("warning: " + why);
}

std::vector<std::string> commands_in(const Json& config) {
    std::vector<std::string> commands;
    if (!config.is_structured()) return commands;
    for (const auto& part : config.items()) {
        if (same_name(part.key(), "command"))
            commands.push_back(part.value().is_string() ? part.value().get<std::string>() : part.value().dump());
        std::ranges::copy(commands_in(part.value()), std::back_inserter(commands));
    }
    return commands;
}

void check_commands(const Json& config, const Arguments& arguments) {
    for (const std::string& command : commands_in(config)) {
        const auto is_typed = [&](const std::string& bot) { return outside_command_in(bot) == command; };
        if (arguments.has("allow_commands") || std::ranges::any_of(arguments.all("bot"), is_typed)) continue;
        throw InputError(fmt::format("it would run the command {}; if you trust the file, give --allow-commands",
                                     in_quotes(command)));
    }
}

}  // namespace minolab
