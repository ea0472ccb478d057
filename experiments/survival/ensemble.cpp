#include "experiments/survival/ensemble.hpp"

#include <cmath>
#include <nlohmann/json.hpp>
#include <numeric>

#include "experiments/formats/bot_file.hpp"
#include "experiments/formats/game_json.hpp"
#include "experiments/formats/saved_state.hpp"
#include "search/base/parallel.hpp"

namespace minolab {
namespace {

constexpr std::size_t kWalkersABin = 24;
/// More than any run reaches, since stages grow longer.
constexpr std::size_t kMostStages = 800;

/// A walker, with one piece as the last that it was dealt.
struct Branch {
    Safety safety;
    std::uint32_t walker;
    Piece piece;
    double weight;

    int bin() const { return std::max(safety, 0) / kNat; }
};

Piece last_dealt(const Position& position) { return position.pieces[position.pieces.size() - 1]; }

void deal_instead(Position& position, Piece piece, const Rules& rules) {
    if (rules.bag_copies > 0) position.bag = position.bag.with(last_dealt(position)).without(piece);
    const KnownPieces dealt = std::exchange(position.pieces, {});
    for (int i = 0; i + 1 < dealt.size(); ++i) position.pieces.push_back(dealt[i]);
    position.pieces.push_back(piece);
}

/// Adds a branch for each piece that the last one could have been.
void add_branches(const Ensemble::Walker& walker, std::uint32_t number, const Safeties& safeties, const Rules& rules,
                  std::vector<Branch>& branches) {
    const Position& position = walker.game.position;
    const Bag bag = position.bag.with(last_dealt(position));
    const auto odds_of = [&](Piece piece) -> double { return rules.bag_copies > 0 ? bag[piece] : rules.odds[piece]; };
    double total = 0;
    for (const Piece piece : PieceSet::all()) total += odds_of(piece);
    for (const Piece piece : PieceSet::all()) {
        const double weight = walker.weight * odds_of(piece) / total;
        if (weight > 0) branches.push_back({safeties.of[index_of(piece)], number, piece, weight});
    }
}

/// Keeps kWalkersABin without changing any branch's expected weight, or their sum. Those over a fair share are kept as
/// they are, and the others are combed at even steps of weight (Fearnhead and Clifford, 2003).
void thin(std::span<const Branch> bin, double offset, std::vector<Branch>& kept) {
    double share = INFINITY;
    for (std::size_t heavy = SIZE_MAX, found = 0; bin.size() > kWalkersABin;) {
        double light = 0;
        found = 0;
        for (const Branch& branch : bin) branch.weight >= share ? void(++found) : void(light += branch.weight);
        // The second holds only if the light ones are lost in rounding.
        if (std::exchange(heavy, found) == found || found >= kWalkersABin) break;
        share = std::min(share, light / static_cast<double>(kWalkersABin - found));
    }
    if (bin.size() <= kWalkersABin) share = 0;
    double to_next = offset * share;
    for (const Branch& branch : bin) {
        if (branch.weight >= share) {
            kept.push_back(branch);
        } else if ((to_next -= branch.weight) < 0) {
            to_next += share;
            kept.emplace_back(branch).weight = share;
        }
    }
}

int holes_in(const Board& board, const Stack& stack, int width) {
    int cells = 0;
    for (int x = 0; x < width; ++x) cells += std::popcount(board.columns[x]);
    return stack.aggregate_height - cells;
}

}  // namespace

MINOLAB_JSON_MEMBERS(Stage, steps, pieces, fatal_pieces, lines, deaths, evaluations, holes, heights)
MINOLAB_JSON_MEMBERS(Ensemble::Walker, game, weight)
MINOLAB_JSON_MEMBERS(Ensemble::State, seed, steps, walkers, stages)

void Stage::add(const Stage& other) {
    steps += other.steps;
    pieces += other.pieces;
    fatal_pieces += other.fatal_pieces;
    lines += other.lines;
    deaths += other.deaths;
    evaluations += other.evaluations;
    holes += other.holes;
    std::ranges::transform(heights, other.heights, heights.begin(), std::plus());
}

Ensemble::Ensemble(SharedPlayer player, std::shared_ptr<const Guide> guide, Seed seed)
    : player_(std::move(player)),
      guide_(std::move(guide)),
      state_{seed.value, 0, {{GameLoop(player_->setup().rules).start(seed)}}, {{}}} {}

void Ensemble::advance(Clock::time_point deadline) {
    do {
        // Nothing changes until the step is whole.
        std::vector<Walker> walkers = branch(Seed{state_.seed}.for_purpose(Purpose::Clone, state_.steps));
        state_.stages.back().add(move(walkers));
        state_.walkers = std::move(walkers);
        ++state_.steps;
        if (state_.stages.back().steps >= length_of_stage(finished_stages())) state_.stages.emplace_back();
    } while (Clock::now() < deadline);
}

std::vector<Ensemble::Walker> Ensemble::branch(Seed seed) const {
    const Rules& rules = player_->setup().rules;
    std::vector<const Position*> positions;
    for (const Walker& walker : state_.walkers) positions.push_back(&walker.game.position);
    std::vector<Branch> branches;
    branches.reserve(kPieceCount * positions.size());
    for (std::uint32_t i = 0; const Safeties& safeties : guide_->foresee(positions)) {
        add_branches(state_.walkers[i], i, safeties, rules, branches);
        ++i;
    }

    // Into sixteenths of a bin, by counting. A full sort would take as long as the moves of a fast bot.
    constexpr int kPart = kNat / 16;
    const auto part_of = [](const Branch& branch) { return std::max(branch.safety, 0) / kPart; };
    std::vector<std::uint32_t> starts(kSafest / kPart + 2);
    for (const Branch& branch : branches) ++starts[part_of(branch) + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<Branch> sorted(branches.size());
    for (const Branch& branch : branches) sorted[starts[part_of(branch)]++] = branch;

    std::uint64_t drawn = 0;
    branches.clear();
    for (auto first = sorted.begin(), end = first; first != sorted.end(); first = end) {
        end = std::ranges::upper_bound(first, sorted.end(), first->bin(), {}, &Branch::bin);
        thin({first, end}, static_cast<double>(seed.output(++drawn) >> 11U) * 0x1p-53, branches);
    }

    std::vector<Walker> walkers;
    walkers.reserve(branches.size());
    for (const Branch& branch : branches) {
        Walker& walker = walkers.emplace_back(state_.walkers[branch.walker]);
        walker.weight = branch.weight;
        deal_instead(walker.game.position, branch.piece, rules);
        GameLoop::fork(walker.game, {seed.output(++drawn)});
    }
    return walkers;
}

/// The weight that dies goes on in a new game.
Stage Ensemble::move(std::span<Walker> walkers) const {
    constexpr std::size_t kMostAtOnce = 512;
    const Setup& setup = player_->setup();
    const std::size_t at_once = std::min<std::size_t>(setup.games_at_once(), kMostAtOnce);
    std::vector<Turn> turns(walkers.size());
    for_each_in_parallel((walkers.size() + at_once - 1) / at_once, [&](std::size_t part) {
        std::vector<Game*> games;
        for (std::size_t i = part * at_once; i < walkers.size() && games.size() < at_once; ++i)
            games.push_back(&walkers[i].game);
        GameLoop loop(setup.rules, player_->scorer().kernels());
        std::ranges::copy(loop.play_round(player_->bot(), games), &turns[part * at_once]);
    });

    Stage sums{.steps = 1, .pieces = walkers.size()};
    for (const Turn* turn = turns.data(); auto& [game, weight] : walkers) {
        sums.lines += weight * turn->cleared;
        sums.evaluations += weight * static_cast<double>(turn->evaluations);
        if (turn->died) {
            ++sums.fatal_pieces;
            sums.deaths += weight;
            GameLoop::restart(game, player_->setup().rules);
        } else {
            sums.heights[turn->stack.height] += weight;
            sums.holes += weight * holes_in(game.position.board, turn->stack, setup.rules.field.width);
        }
        ++turn;
    }
    return sums;
}

Json Ensemble::recipe() const {
    return {{"task", "ensemble"}, {"setup", player_->setup().to_config()}, {"guide", bot_json(guide_->bot())}};
}

Json Ensemble::save() const { return state_; }

void Ensemble::load(const Json& state) {
    state.get_to(state_);
    const Rules& rules = player_->setup().rules;
    double total = 0;
    for (const auto& [game, weight] : state_.walkers) {
        check_game(game, rules);
        const Position& position = game.position;
        expect_sound(weight > 0 && position.pieces.size() == rules.preview + 1 &&
                         (rules.bag_copies == 0 || position.bag[last_dealt(position)] < rules.bag_copies),
                     "walkers");
        total += weight;
    }
    expect_sound(std::abs(total - 1) < 1e-3, "walkers");
    expect_sound(!state_.stages.empty() && state_.stages.size() < kMostStages, "stages");
    for (const Stage& stage : state_.stages) {
        const auto is_sum = [&](double sum) { return sum >= 0 && sum <= 1e15; };
        expect_sound(std::ranges::all_of(stage.heights, is_sum) &&
                         std::ranges::all_of(
                             std::array{stage.lines, stage.deaths, stage.evaluations / 1e3, stage.holes}, is_sum),
                     "stages");
    }
}

}  // namespace minolab
