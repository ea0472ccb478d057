// Value iteration, with bounds that are proved.
//
// Suppose that a sweep took each clear to be worth x, and finds it worth between x - down and x + up. A clear has at
// least one line, so the values that it found are no less than the optimum of a game that pays 1 - up for a line, and
// no more than that of one that pays 1 + down. Every true value thus lies between v / (1 + down) and v / (1 - up).
// That holds however x was come by, which leaves the extrapolation free to guess.
#pragma once

#include <cmath>
#include <vector>

#include "search/exact/extrapolation.hpp"
#include "search/exact/graph.hpp"

namespace minolab::exact {

/// An iteration ends when its values are proved to within this share of themselves.
inline constexpr double kPrecision = 1e-8;

/// What is known of the mean lines of a game.
struct Life {
    enum class Status : std::uint8_t {
        Unfinished,
        Solved,
        Endless,  ///< There is a chance of never dying.
        Stalled,  ///< Further sweeps would not close the bounds. Games of very many lines can end so.
    };

    Status status = Status::Unfinished;
    double low = 0;
    double high = INFINITY;
    std::uint64_t sweeps = 0;

    double lines() const { return (low + high) / 2; }
};

class Iteration {
public:
    /// All that it needs to go on exactly as it would have.
    struct State {
        Life life;
        std::vector<double> clears{};
        double least_residual = INFINITY;
        std::uint64_t improved_at = 0;  ///< The sweep that last halved the residual.
    };

    explicit Iteration(Graph graph);

    const Life& life() const { return life_; }
    bool is_finished() const { return life_.status != Life::Status::Unfinished; }
    void sweep_once();

    /// As it stood a few sweeps ago, when the extrapolation last began afresh.
    const State& saved() const { return saved_; }
    /// The state must have as many clears as `saved`.
    void resume(State state);

    /// `Graph::lanes` for each node.
    std::vector<double> take_values() { return std::move(values_); }

private:
    std::span<double> clears() { return std::span(values_).subspan(graph_.lanes(), found_.size()); }
    /// Narrows the bounds, and returns the largest residual.
    double judge_sweep();

    Graph graph_;
    std::vector<double> values_;
    std::vector<double> found_;  ///< What the last sweep makes of the clears.
    Extrapolation extrapolation_;
    Life life_;
    double least_residual_ = INFINITY;
    std::uint64_t improved_at_ = 0;
    State saved_;
};

}  // namespace minolab::exact
