#include "experiments/player/player.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "experiments/formats/bot_file.hpp"
#include "experiments/formats/rules_file.hpp"
#include "experiments/io/numbers.hpp"
#include "experiments/system/signals.hpp"
#include "search/expectimax/greedy.hpp"

namespace minolab {

Setup Setup::from_config(const Json& config) {
    const auto part = [&](const char* key) { return Node::from_json(config.at(key), std::string("config.") + key); };
    const auto parse_seed = [](std::string_view text) { return parse_count(text, 0, UINT64_MAX); };
    return {read_bot(part("bot")), read_rules(part("rules")), {part("seed").parse_with(parse_seed)}};
}

Json Setup::to_config() const { return {{"bot", bot_json(bot)}, {"rules", rules_json(rules)}, {"seed", seed.value}}; }

double Setup::evaluations_per_move() const {
    constexpr double kNominalRate = 5e8;
    const SearchOptions& search = bot.search;
    double evaluations = expected_tree(search, search.depth, rules, rules.preview + 1).evaluations;
    if (search.nodes) evaluations = std::min(evaluations, static_cast<double>(*search.nodes));
    if (search.move_seconds) evaluations = std::min(evaluations, *search.move_seconds * kNominalRate);
    return std::max(evaluations, 1.0);
}

int Setup::games_at_once() const {
    constexpr double kEvaluationsARound = 2e6;
    return static_cast<int>(std::clamp<double>(kEvaluationsARound / evaluations_per_move(), 1, kGreedyGames));
}

void refuse_endless_search(const Setup& setup, std::optional<int> known_pieces) {
    constexpr double kMostLeaves = 1e13;
    const SearchOptions& search = setup.bot.search;
    const double leaves =
        expected_tree(search, search.depth, setup.rules, known_pieces.value_or(setup.rules.preview + 1)).leaves;
    if (search.has_budget() || leaves <= kMostLeaves) return;
    throw InputError(
        fmt::format("a search to depth {} has about {:.1e} leaves a move, over the limit of {:.0e}\n"
                    "lower --depth, narrow --widths or --samples, or give --nodes or --move-time",
                    search.depth, leaves, kMostLeaves));
}

Player::Player(Setup setup, Isa isa)
    : setup_(std::move(setup)), bot_(make_searcher(setup_.bot, setup_.rules, isa, &cancel_flag())) {
    const Scoring& scoring = bot_->scoring();
    for (std::size_t i = 0; const TermSpec& spec : scoring.specs()) {
        auto group = std::ranges::find(term_groups_, spec.name, &TermGroup::name);
        if (group == term_groups_.end()) group = term_groups_.insert(group, {describe(spec), {}});
        group->terms.push_back(scoring.terms()[i++]);
    }
}

Score Player::score(const Term& term, const Board& board, Move move, const Facts& facts) const {
    const std::array boards = {&board};
    Score result = 0;
    bot_->kernels().score_with_facts(bot_->scoring().term_table(), {&term, 1}, boards, move.exists() ? &move : nullptr,
                                     &facts, &result);
    return result;
}

double Player::measure(Probe probe, const Board& board, Move move, const Facts& facts) const {
    return static_cast<double>(score({probe, 1}, board, move, facts)) / info_of(probe.feature).steps_per_unit;
}

double Player::board_score(const Board& board) const {
    Score sum = 0;
    for (const Term& term : bot_->scoring().terms()) sum += is_move_term(term) ? 0 : score(term, board, {});
    return sum / bot_->scoring().points_per_unit();
}

std::vector<Share> Player::shares(const Board& board, Move move, const Facts& facts) const {
    std::vector<Share> shares;
    for (const TermGroup& group : term_groups_) {
        std::vector<Probe> probes;
        double value = 0;
        Score sum = 0;
        for (const Term& term : group.terms) {
            if (!move.exists() && is_move_term(term)) continue;
            sum += score(term, board, move, facts);
            const bool is_of_first = probes.empty() || probes.front().feature == term.probe.feature;
            if (is_of_first && std::ranges::count(probes, term.probe) == 0) {
                value += measure(probes.emplace_back(term.probe), board, move, facts);
            }
        }
        if (!probes.empty()) shares.push_back({group.name, value, sum / bot_->scoring().points_per_unit()});
    }
    return shares;
}

}  // namespace minolab
