// Who won an arena, for its page and for the terminal.
#pragma once

#include <string>
#include <vector>

#include "reports/data/estimate.hpp"
#include "reports/data/json.hpp"

namespace minolab::reports {

/// What one player's games against another came to.
struct HeadToHead {
    double wins = 0;
    double losses = 0;
    double draws = 0;
    Estimate lead{};  ///< In Elo.

    double games() const { return wins + losses + draws; }
};

/// Players are indexes into the result's list of them.
class Ranking {
public:
    explicit Ranking(const Json& result);

    /// The strongest first: those that beat the rated bots every time, the rated by Elo, then those that lost every
    /// time. Where ratings cannot tell, the share of the points does.
    const std::vector<std::size_t>& order() const { return order_; }
    const HeadToHead& between(std::size_t player, std::size_t other) const { return met_[player][other]; }
    /// "won every game", "lost every game" or nothing.
    std::string sweep_by(std::size_t player) const;
    /// Who leads, by how much, and whether that is beyond the noise.
    std::vector<std::string> verdict() const;

private:
    HeadToHead total_of(std::size_t player) const;
    Estimate lead_of(std::size_t player, std::size_t other) const;

    Json result_;
    std::vector<Json> players_;
    std::vector<std::vector<HeadToHead>> met_;
    std::vector<std::size_t> order_;
};

/// Such as "+35", or "-" where it is unknown.
std::string elo_text(double elo);
/// Such as "+20 to +50" or "+70 or more", or else "too few games" or "unknown".
std::string elo_range_text(const Estimate& elo);

}  // namespace minolab::reports
