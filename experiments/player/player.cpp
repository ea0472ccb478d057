#include "experiments/player/player.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "experiments/formats/bot_file.hpp"
#include "experiments/formats/rules_file.hpp"
#include "experiments/formats/settings.hpp"
#include "experiments/formats/stand_ins.hpp"
#include "experiments/io/numbers.hpp"
#include "experiments/outside/outside_bot.hpp"
#include "experiments/system/progress.hpp"
#include "experiments/system/signals.hpp"
#include "search/expectimax/greedy.hpp"

namespace minolab {

namespace {

BotSpec ready_to_play(BotSpec bot) {
    if (StandIns::are_on()) return {.name = bot.name, .terms = {}, .search = {}, .resigns = true};
    if (!bot.outside) return bot;
    const auto start = [spec = *bot.outside](const Rules& rules) {
        return std::make_unique<OutsideBot>(spec, rules, &cancel_flag());
    };
    bot.code = std::make_shared<const OwnCode>(OwnCode{.make_bot = start});
    return bot;
}

}  // namespace

Setup Setup::from_config(const Json& config) {
    const auto part = [&](const char* key) { return Node::from_json(config.at(key), std::string("config.") + key); };
    const auto parse_seed = [](std::string_view text) { return parse_count(text, 0, UINT64_MAX); };
    Setup setup{read_bot(part("bot")), read_rules(part("rules")), {part("seed").parse_with(parse_seed)}};
    fit_options_to_searcher(setup.bot);
    return setup;
}

Json Setup::to_config() const { return {{"bot", bot_json(bot)}, {"rules", rules_json(rules)}, {"seed", seed.value}}; }

double Setup::evaluations_per_move() const {
    constexpr double kNominalRate = 5e8;
    const SearchOptions& search = bot.search;
    double evaluations = kind_of(bot).cost(search, search.depth, rules, rules.preview + 1).evaluations;
    if (bot.outside) evaluations = bot.outside->move_seconds * kNominalRate;
    if (search.nodes) evaluations = std::min(evaluations, static_cast<double>(*search.nodes));
    if (search.move_seconds) evaluations = std::min(evaluations, *search.move_seconds * kNominalRate);
    return std::max(evaluations, 1.0);
}

int Setup::games_at_once() const {
    constexpr double kEvaluationsARound = 2e6;
    if (bot.outside) return 1;
    return static_cast<int>(std::clamp<double>(kEvaluationsARound / evaluations_per_move(), 1, kGreedyGames));
}

void refuse_endless_search(const Setup& setup, std::optional<int> known_pieces) {
    constexpr double kMostLeaves = 1e13;
    const SearchOptions& search = setup.bot.search;
    const double leaves = kind_of(setup.bot)
                              .cost(search, search.depth, setup.rules, known_pieces.value_or(setup.rules.preview + 1))
                              .leaves;
    if (search.has_budget() || leaves <= kMostLeaves) return;
    throw InputError(
        fmt::format("a search to depth {} has about {:.1e} leaves a move, over the limit of {:.0e}\n"
                    "lower --depth, narrow --widths or --samples, or give --nodes or --move-time",
                    search.depth, leaves, kMostLeaves));
}

Player::Player(Setup setup, Isa isa)
    : setup_(std::move(setup)),
      scorer_(setup_.bot.scorer(setup_.rules, isa)),
      bot_(make_searcher(ready_to_play(setup_.bot), setup_.rules, isa, {&cancel_flag(), warn_once})) {
    const Scoring& scoring = scorer_.scoring();
    for (std::size_t i = 0; const TermSpec& spec : scoring.specs()) {
        auto group = std::ranges::find(term_groups_, spec.name, &TermGroup::name);
        if (group == term_groups_.end()) group = term_groups_.insert(group, {describe(spec), {}});
        group->terms.push_back(scoring.terms()[i++]);
    }
    if (const auto other = setup_.bot.other_scorer(setup_.rules)) term_groups_.push_back({other->name, {}});
}

Score Player::score(const TermGroup& group, const Board& board, Move move, const Facts& facts) const {
    Score sum = group.terms.empty() ? scorer_.other_score(board, move) : 0;
    for (const Term& term : group.terms) sum += scorer_.term_score(term, board, move, facts);
    return sum;
}

double Player::measure(Probe probe, const Board& board, Move move, const Facts& facts) const {
    return static_cast<double>(scorer_.term_score({probe, 1}, board, move, facts)) /
           info_of(probe.feature).steps_per_unit;
}

double Player::board_score(const Board& board) const {
    return scorer_.board_score(board) / scorer_.scoring().points_per_unit();
}

std::vector<Share> Player::shares(const Board& board, Move move, const Facts& facts) const {
    const double points_per_unit = scorer_.scoring().points_per_unit();
    std::vector<Share> shares;
    for (const TermGroup& group : term_groups_) {
        if (group.terms.empty()) shares.push_back({group.name, 1, score(group, board, move) / points_per_unit});
        std::vector<Probe> probes;
        double value = 0;
        Score sum = 0;
        for (const Term& term : group.terms) {
            if (!move.exists() && is_move_term(term)) continue;
            sum += scorer_.term_score(term, board, move, facts);
            const bool is_of_first = probes.empty() || probes.front().feature == term.probe.feature;
            if (is_of_first && std::ranges::count(probes, term.probe) == 0) {
                value += measure(probes.emplace_back(term.probe), board, move, facts);
            }
        }
        if (!probes.empty()) shares.push_back({group.name, value, sum / points_per_unit});
    }
    return shares;
}

}  // namespace minolab
