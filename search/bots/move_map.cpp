#include "search/bots/move_map.hpp"

#include <algorithm>
#include <queue>
#include <utility>

#include "search/moves/search_context.hpp"

namespace minolab {
namespace {

/// In Dee's order, with the half turn that his game lacks beside the other turns.
constexpr std::array<std::optional<Input>, 9> kMapInputs = {std::nullopt, Input::Left,          Input::Right,
                                                            Input::Down,  Input::Anticlockwise, Input::Clockwise,
                                                            Input::Half,  Input::SoftDrop,      Input::HardDrop};

/// Every place that a piece can get to, in order of discovery, and the inputs that lead there.
struct PlaceGraph {
    struct Place {
        TimedPiece piece;
        int last_edge = -1;
    };
    struct Edge {
        int from;
        std::optional<Input> input;
        int previous;  ///< The edge found before it into the same place.
    };

    PlaceGraph(const TimedPiece& start, int lag) {
        number_of(start.with_endless_lock_delay());
        for (int from = 0; from < std::ssize(places); ++from) {
            if (places[from].piece.has_locked()) continue;
            for (const std::optional<Input> input : kMapInputs) {
                TimedPiece next = places[from].piece;
                if (input && !next.press(*input)) continue;
                next.wait(lag);
                const int to = number_of(next);
                edges.push_back({from, input, std::exchange(places[to].last_edge, static_cast<int>(edges.size()))});
            }
        }
    }

    std::vector<Place> places;
    std::vector<Edge> edges;

private:
    int number_of(const TimedPiece& piece) {
        std::int16_t& number = numbers_[2 * piece.piece().key() + (piece.has_locked() ? 1 : 0)];
        if (number < 0) {
            number = static_cast<std::int16_t>(places.size());
            places.push_back({piece});
        }
        return number;
    }

    std::vector<std::int16_t> numbers_ = std::vector<std::int16_t>(std::size_t{2} * FallingPiece::kKeyCount, -1);
};

/// A place whose way is known. The least comes first.
struct Settled {
    int rank;
    int inputs_left;
    int depth;  ///< Minus y.
    int place;
    auto operator<=>(const Settled&) const = default;
};

/// The locked places. A rank opens where the fitness falls short of the first of the rank before.
std::vector<Settled> rank_goals(const PlaceGraph& graph, const Fitness& fitness) {
    std::vector<std::pair<double, int>> goals;
    for (int number = 0; const PlaceGraph::Place& place : graph.places) {
        if (place.piece.has_locked()) goals.emplace_back(fitness(place.piece.piece().placement()), number);
        ++number;
    }
    std::ranges::sort(goals, std::greater{});

    std::vector<Settled> ranked;
    int rank = 0;
    double leading = goals.front().first;  // a hard drop never fails, so there is one
    for (const auto& [value, place] : goals) {
        if (value < leading - kSameFitness) {
            leading = value;
            ++rank;
        }
        ranked.push_back({rank, 0, -graph.places[place].piece.piece().origin().y, place});
    }
    return ranked;
}

bool placement_loses(const Rules& rules, const Position& position, Move move) {
    const int solid_rows = position.counters.solid_rows;
    if (rules.movement.lock_out && move.y() >= rules.movement.skyline(rules.field) - solid_rows) return true;
    Board board = position.board;
    const int cleared = board.play(move, rules.field.width);
    const int top = move.y() + move.shape().height() - (rules.field.overflow == Overflow::After ? cleared : 0);
    return top > rules.height_left(position.counters);
}

}  // namespace

Fitness one_ply_fitness(const BotScorer& scorer, const Rules& rules, const Position& position) {
    return [&scorer, &rules, position, points_per_unit = scorer.scoring().points_per_unit()](Placement placement) {
        if (placement_loses(rules, position, placement.move)) return kLosingFitness;
        const Facts facts = facts_of(rules, position, {placement.move, {placement.spin}});
        return scorer.score(position.board, placement.move, facts) / points_per_unit;
    };
}

Fitness preferring(std::vector<Placement> best_first, Fitness others) {
    return [best_first = std::move(best_first), others = std::move(others)](Placement placement) {
        const auto found = std::ranges::find(best_first, placement);
        if (found == best_first.end()) return others(placement);
        return std::numeric_limits<double>::max() / static_cast<double>(1 + (found - best_first.begin()));
    };
}

MoveMap::MoveMap(const TimedPiece& from, int lag, const Fitness& fitness) {
    const PlaceGraph graph(from, lag);
    advice_.reserve(graph.places.size());
    std::priority_queue queue(std::greater<Settled>{}, rank_goals(graph, fitness));
    while (!queue.empty()) {
        const Settled next = queue.top();
        queue.pop();
        const PlaceGraph::Place& place = graph.places[next.place];
        const FallingPiece& reached = place.piece.piece();
        const Placement goal = place.piece.has_locked() ? reached.placement() : advice_.at(reached.key()).goal;
        // From the last edge back, so that of several inputs between the same two places the last is kept.
        for (int at = place.last_edge; at >= 0; at = graph.edges[at].previous) {
            const PlaceGraph::Edge& edge = graph.edges[at];
            const FallingPiece& before = graph.places[edge.from].piece.piece();
            if (advice_.try_emplace(before.key(), Advice{edge.input, goal, next.inputs_left + 1}).second) {
                queue.push({next.rank, next.inputs_left + 1, -before.origin().y, edge.from});
            }
        }
    }
}

std::optional<Advice> MoveMap::advice_for(const FallingPiece& piece) const {
    const auto found = advice_.find(piece.key());
    return found == advice_.end() ? std::nullopt : std::optional(found->second);
}

Advice Pilot::advise(const TimedPiece& piece, int lag, const Fitness& fitness) {
    const FallingPiece& falling = piece.piece();
    const Situation now{falling.placement().move.piece(), falling.board(), piece.pace(), lag};
    if (!map_ || now != mapped_ || !map_->advice_for(falling)) {
        map_.emplace(piece, lag, fitness);
        mapped_ = now;
    }
    return map_->advice_for(falling).value();
}

Flight fly(TimedPiece piece, int lag, const Fitness& fitness) {
    // Real timers can differ from the map's, and a piece that kicks upward could then circle for ever.
    constexpr std::size_t kMostInputs = 1000;
    Pilot pilot;
    Flight flight;
    while (!piece.has_locked()) {
        const std::optional<Input> input =
            flight.inputs.size() < kMostInputs ? pilot.advise(piece, lag, fitness).input : Input::HardDrop;
        if (input) piece.press(*input);
        piece.wait(lag);
        flight.inputs.push_back(input);
    }
    flight.placement = piece.piece().placement();
    return flight;
}

}  // namespace minolab
