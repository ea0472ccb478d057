// Some of a panel's games, as a task.
#pragma once

#include <map>

#include "experiments/regret/panel.hpp"
#include "experiments/runner/task.hpp"

namespace minolab {

using JudgedGames = std::map<std::uint64_t, JudgedGame>;

/// It keeps to one thread, so that the time of a move does not depend on how many others are idle.
class Judging final : public Task {
public:
    explicit Judging(std::shared_ptr<const Panel> panel) : panel_(std::move(panel)) {}

    /// A game that is begun is finished, unless it is cancelled.
    void advance(Clock::time_point deadline) override;
    Json recipe() const override;
    Json save() const override;
    void load(const Json& state) override;

    std::vector<std::uint64_t> wanted;  ///< In the order to play them in.
    JudgedGames judged;

private:
    std::shared_ptr<const Panel> panel_;
};

}  // namespace minolab
