#include "experiments/cli/setups.hpp"

#include <fmt/format.h>

#include <cmath>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <set>

#include "experiments/cli/outside.hpp"
#include "experiments/formats/added_bots.hpp"
#include "experiments/formats/bot_file.hpp"
#include "experiments/formats/builtin.hpp"
#include "experiments/formats/rules_file.hpp"
#include "experiments/formats/settings.hpp"
#include "experiments/io/fields.hpp"
#include "experiments/io/numbers.hpp"
#include "experiments/io/text.hpp"
#include "experiments/system/progress.hpp"

namespace minolab {
namespace {

constexpr std::size_t kMostSetups = 1000;

/// One value for each option that was given.
using Choice = std::map<std::string, std::string, std::less<>>;

template <class Target>
void add_flags(std::span<const Setting<Target>> settings, std::vector<Flag>& flags) {
    for (const Setting<Target>& setting : settings) {
        flags.push_back({std::string(setting.name), std::string(setting.value_name), std::string(setting.help)});
    }
}

/// Every combination. The bot changes slowest and the depth fastest.
std::vector<Choice> choices_in(const Arguments& arguments) {
    std::vector<std::string> axes = {"bot"};
    for (const auto& flags : {game_flags(), bot_flags()}) {
        for (const Flag& flag : flags) {
            if (flag.name != "bot" && flag.name != "depth") axes.push_back(flag.name);
        }
    }
    axes.emplace_back("depth");

    std::vector<Choice> choices = {{{"bot", "dellacherie"}, {"seed", "1"}}};
    for (const std::string& axis : axes) {
        if (!arguments.has(axis)) continue;
        if (choices.size() * arguments.all(axis).size() > kMostSetups) {
            throw InputError(fmt::format("the options make more than {} rows; repeat fewer of them", kMostSetups));
        }
        for (const Choice& choice : std::exchange(choices, {})) {
            for (const std::string& value : arguments.all(axis)) choices.emplace_back(choice)[axis] = value;
        }
    }
    return choices;
}

/// 1..8, 1-8 or 1,2,4..6
std::vector<std::string> parse_depths(std::string_view text) {
    std::vector<std::string> depths;
    for (const std::string_view range : split(text, ",")) {
        const std::size_t dots = range.find("..");
        const std::size_t cut = std::min(dots, range.find('-', 1));
        const int first = parse_int(range.substr(0, cut), 1, kMaxDepth);
        const int last =
            cut == std::string_view::npos ? first : parse_int(range.substr(cut + (cut == dots ? 2 : 1)), 1, kMaxDepth);
        if (last < first)
            throw InputError(fmt::format("{} runs backwards; write {}..{}", in_quotes(range), last, first));
        for (int depth = first; depth <= last; ++depth) depths.push_back(std::to_string(depth));
    }
    return depths;
}

struct NamedBot {
    std::string source;
    Choice attached;
};

/// dt20@depth=3@widths=8,4. A path may hold an @ of its own.
NamedBot split_attachments(const std::string& text) {
    std::vector<std::string> names = names_of(search_settings());
    names.emplace_back("exact");
    NamedBot bot{text, {}};
    std::error_code ignored;
    for (std::size_t at = 0; (at = bot.source.rfind('@')) != std::string::npos; bot.source.resize(at)) {
        const std::string option = bot.source.substr(at + 1);
        if (option.find('/') != std::string::npos || std::filesystem::exists(bot.source, ignored)) break;
        const std::size_t equals = std::min(option.find('='), option.size());
        const std::string& name = names[find_name(option.substr(0, equals), names, "bot option")];
        if (!bot.attached.emplace(name, option.substr(std::min(equals + 1, option.size()))).second) {
            throw InputError(fmt::format("{} is attached twice; keep one", name));
        }
    }
    return bot;
}

template <class Target>
void apply_choice(std::span<const Setting<Target>> settings, const Choice& choice, Target& target,
                  bool is_attached = false) {
    for (const Setting<Target>& setting : settings) {
        const auto value = choice.find(setting.name);
        if (value == choice.end()) continue;
        const std::string place = is_attached ? fmt::format("--bot: @{}", setting.name) : flag_named(setting.name);
        at_place(place, [&] { setting.apply(target, value->second); });
    }
}

void apply_search(const Choice& choice, SearchOptions& options, bool is_attached) {
    if (choice.contains("exact")) {
        if (choice.contains("widths") || choice.contains("samples")) {
            throw InputError("--exact means --widths all --samples 7; give either it or those");
        }
        options.widths = {kKeepAll};
        options.samples = {kPieceCount};
    }
    apply_choice(search_settings(), choice, options, is_attached);
}

/// Keeps what was loaded, so that a file is read once (it may be a pipe) and a warning is given once.
class Resolver {
public:
    Resolver(std::string default_rules, const Arguments& arguments)
        : default_rules_(std::move(default_rules)), arguments_(&arguments) {}

    /// For a choice whose --rules is "".
    Resolver(const Rules& rules, std::string flag) : flag_(std::move(flag)), rules_{{"", rules}} {}

    Setup resolve(Choice choice) {
        if (const std::optional<std::string> command = outside_command_in(choice.at("bot")))
            return resolve_outside(*command, choice);
        NamedBot named = at_place(flag_, [&] { return split_attachments(choice.at("bot")); });
        const SourceFile& source = at_place(flag_, [&] { return std::cref(bot_source(named.source)); });
        Setup setup;
        setup.rules = rules_for(choice, read_bot_file(source));
        apply_choice(rule_settings(), choice, setup.rules);
        setup.seed = seed_in(choice);

        const BotFile file = read_bot_file(source, setup.rules.field.width);
        for (const std::string& warning : file.warnings) warn(warning);
        setup.bot = file.bot;
        SearchOptions& search = setup.bot.search;
        if (const auto exact = named.attached.find("exact");
            exact != named.attached.end() && !exact->second.empty() &&
            !at_place("--bot: @exact", [&] { return parse_switch(exact->second); })) {
            named.attached.erase(exact);
            choice.erase("exact");
        }
        apply_search(choice, search, false);
        apply_search(named.attached, search, true);
        search.moves = search.moves.value_or(setup.rules.moves);
        const auto was_given = [&](const char* name) { return choice.contains(name) || named.attached.contains(name); };
        const bool widens = kind_of(setup.bot).widens;
        if (!widens && !was_given("beam_width")) search.beam_width.reset();
        if (widens && !was_given("depth") && !kind_of(file.bot).widens)
            search.depth = std::min(setup.rules.preview + 1, kMaxDepth);
        if (!widens && (was_given("nodes") || was_given("move_time")) && !was_given("depth")) search.depth = kMaxDepth;
        fit_options_to_searcher(setup.bot);
        at_place(printable(source.path), [&] { settle_weights(setup); });
        warn_of_hidden_rows(setup, file);
        return setup;
    }

private:
    Setup resolve_outside(const std::string& command, const Choice& choice) {
        if (arguments_ == nullptr) throw InputError(flag_ + ": an outside bot cannot be used here");
        Setup setup{outside_bot_for(command, *arguments_), rules_for(choice, {}), seed_in(choice)};
        apply_choice(rule_settings(), choice, setup.rules);
        check_fair_to_outsiders(setup.rules, *arguments_);
        setup.bot.search.moves = setup.rules.moves;
        return setup;
    }

    static Seed seed_in(const Choice& choice) {
        return {at_place("--seed", [&] { return parse_count(choice.at("seed"), 0, UINT64_MAX); })};
    }

    const SourceFile& bot_source(const std::string& name) {
        if (!bots_.contains(name)) bots_[name] = find_bot(name);
        return bots_[name];
    }

    Rules rules_for(const Choice& choice, const BotFile& file) {
        const bool is_given = choice.contains("rules");
        const bool has_own = file.game || !same_name(file.rules, BotFile{}.rules);
        const std::string& name = is_given ? choice.at("rules") : has_own ? file.rules : default_rules_;
        if (!rules_.contains(name))
            rules_[name] = at_place(is_given ? "--rules" : "the bot's rules", [&] { return load_rules(name); });
        if (is_given) return rules_[name];

        const Rules own = file.adapted(rules_[name]);
        if (first_bots_own_.value_or(own) != own) {
            const std::string& first = first_bots_own_->name;
            throw InputError(fmt::format("the bots play different rules, {} and {}{}; choose one for all with --rules",
                                         in_quotes(first), in_quotes(own.name),
                                         first == own.name ? " with another [game]" : ""));
        }
        return first_bots_own_.emplace(own);
    }

    void settle_weights(Setup& setup) {
        const Scoring scoring = setup.bot.scoring(setup.rules);
        if (scoring.was_rounded()) {
            warn(fmt::format(
                "the weights of {} are rounded to multiples of 1e{} so that scores cannot overflow; `config` in "
                "the JSON shows those used",
                in_quotes(setup.bot.name), -scoring.decimals()));
        }
        setup.bot.terms = scoring.specs();
        std::optional<double>& death = setup.bot.search.death;
        const SearcherKind& kind = kind_of(setup.bot);
        if (!death && (kind.takes("death") || !kind.takes("depth")))
            death = default_death(setup.bot.scorer(setup.rules, Isa::Scalar), setup.bot.search);
    }

    void warn_of_hidden_rows(const Setup& setup, const BotFile& file) {
        const auto counts_room = [](const TermSpec& term) {
            const Feature feature = term.probe.feature;
            return feature == Feature::Headroom || feature == Feature::PlayableRows || feature == Feature::UnsealedRows;
        };
        const Rules& rules = setup.rules;
        const int spawn_row = rules.movement.spawn(rules.field).y + 1;
        if (spawn_row + 4 > rules.field.height || std::ranges::none_of(setup.bot.terms, counts_room)) return;
        warn(fmt::format("{} takes all {} rows as room, but pieces spawn in row {}, so it may soon die{}",
                         in_quotes(setup.bot.name), rules.field.height, spawn_row,
                         same_name(file.rules, rules.name) ? "" : "; it is made for --rules " + printable(file.rules)));
    }

    void warn(const std::string& warning) {
        if (warnings_.insert(warning).second) tell("warning: " + warning);
    }

    std::string flag_ = "--bot";
    std::string default_rules_;
    const Arguments* arguments_ = nullptr;
    std::map<std::string, SourceFile> bots_;
    std::map<std::string, Rules> rules_;
    std::optional<Rules> first_bots_own_;
    std::set<std::string> warnings_;
};

}  // namespace

std::vector<Flag> game_flags() {
    std::vector<Flag> flags = {{"rules", "NAME|FILE",
                                "a rule set of `minolab info`, or a TOML file (default: the bot's own, else "
                                "classic;\nin the arena, blockbattle)"}};
    add_flags(rule_settings(), flags);
    flags.push_back({"seed", "N", "picks the piece stream (default: 1)"});
    return flags;
}

std::vector<Flag> bot_flags() {
    std::vector<Flag> flags = {{"bot", "NAME|FILE",
                                "a bot of `minolab info`, a TOML file or an mdptetris file (default: dellacherie);\n"
                                "the options below can be attached, as in dt20@depth=3@widths=8,4"}};
    add_flags(search_settings(), flags);
    flags.push_back({"exact", "", "--widths all --samples 7"});
    return flags;
}

std::vector<Setup> resolve_each_setup(const Arguments& arguments, const std::string& default_rules) {
    Resolver resolver(default_rules, arguments);
    const bool has_outsiders = std::ranges::any_of(
        arguments.all("bot"), [](const std::string& bot) { return outside_command_in(bot).has_value(); });
    std::vector<Setup> setups;
    for (Choice& choice : choices_in(arguments)) {
        if (has_outsiders) choice.emplace("rules", "guideline");
        setups.push_back(resolver.resolve(choice));
    }
    return setups;
}

std::vector<Setup> resolve_setups(const Arguments& arguments) {
    std::vector<Setup> setups;
    for (Setup& setup : resolve_each_setup(arguments, BotFile{}.rules)) {
        if (std::ranges::count(setups, setup) == 0) setups.push_back(std::move(setup));
    }
    return setups;
}

Setup resolve_setup_under(Arguments arguments, const std::string& rules) {
    if (!arguments.has("rules")) arguments["rules"] = {rules};
    return resolve_setups(arguments).front();
}

Setup resolve_setup(const std::string& bot, const Rules& rules, const std::string& flag) {
    return Resolver(rules, flag).resolve({{"bot", bot}, {"rules", ""}, {"seed", "1"}});
}

void add_depths(std::string_view list, Arguments& arguments) {
    for (const std::string& depth : at_place("--depths", [&] { return parse_depths(list); })) {
        arguments["depth"].push_back(depth);
    }
}

std::string bot_source_in(const std::string& text) { return split_attachments(text).source; }

}  // namespace minolab
