#include "experiments/cli/entrants.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "experiments/cli/outside.hpp"
#include "experiments/cli/setups.hpp"
#include "experiments/formats/settings.hpp"
#include "experiments/io/numbers.hpp"
#include "experiments/io/text.hpp"

namespace minolab {
namespace {

/// The bot's name, and its depth or budget and other options where they tell it from the others.
std::string entrant_name(const BotSpec& bot, const std::vector<Setup>& setups) {
    std::string name = bot.name;
    const Json options = settings_json(bot.search);
    for (const auto& option : options.items()) {
        const auto differs = [&](const Setup& other) {
            const bool is_comparable = other.bot.name == bot.name || option.key() == "depth";
            return is_comparable && settings_json(other.bot.search)[option.key()] != option.value();
        };
        const bool is_implied = option.key() == "depth" && bot.search.has_budget() && bot.search.depth == kMaxDepth;
        if (option.value().is_null() || is_implied || std::ranges::none_of(setups, differs)) continue;
        name += fmt::format("@{}={}", option.key(), Node::from_json(option.value(), "").as_option_text());
    }
    return name;
}

void number_namesakes(std::vector<Entrant>& entrants) {
    std::map<std::string, int> seen;
    for (Entrant& entrant : entrants) {
        if (const int count = ++seen[entrant.name]; count > 1) entrant.name += fmt::format(" ({})", count);
    }
}

}  // namespace

Tournament resolve_entrants(const Arguments& arguments) {
    for (const Flag& flag : game_flags()) {
        if (arguments.all(flag.name).size() <= 1) continue;
        throw InputError(
            fmt::format("{} is given more than once; the bots of an arena play one game", flag_named(flag.name)));
    }
    Arguments own = arguments;
    if (!own.has("bot")) own["bot"] = {"dellacherie"};
    const std::vector<std::string> bots = own["bot"];
    const auto outsiders =
        std::erase_if(own["bot"], [](const std::string& bot) { return outside_command_in(bot).has_value(); });
    if (const auto depths = arguments.find("depths")) add_depths(*depths, own);

    if (outsiders > 0 && !own.has("rules")) own["rules"] = {"guideline"};
    const std::vector<Setup> setups = resolve_each_setup(own, "blockbattle");
    if (outsiders > 0) check_fair_to_outsiders(setups.front().rules, arguments);
    const std::size_t each = setups.size() / std::max<std::size_t>(own["bot"].size(), 1);
    if (outsiders + each * own["bot"].size() > Tournament::kMostEntrants) {
        throw InputError(
            fmt::format("the options make more than {} entrants; repeat fewer of them", Tournament::kMostEntrants));
    }
    Tournament tournament{setups.front().rules, {}, setups.front().seed};
    for (auto next = setups.begin(); const std::string& bot : bots) {
        if (const std::optional<std::string> command = outside_command_in(bot)) {
            const BotSpec outside = outside_bot_for(*command, arguments);
            tournament.entrants.push_back({outside.name, {}, outside.outside});
            continue;
        }
        for (std::size_t i = 0; i < each; ++i, ++next)
            tournament.entrants.push_back({entrant_name(next->bot, setups), next->bot});
    }
    number_namesakes(tournament.entrants);
    return tournament;
}

}  // namespace minolab
