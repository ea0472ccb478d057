// Finds a move that wins a match of two by force: whatever the opponent plays, and wherever the holes fall.
#pragma once

#include <optional>
#include <vector>

#include "kernels/reach.hpp"
#include "search/game/bot.hpp"
#include "search/searcher/options.hpp"
#include "search/searcher/win_bounds.hpp"

namespace minolab {

/// What it finds is a win, barring specials. It can miss one that depends on where garbage has its holes, since it
/// takes an opponent who could reach them to be safe.
class WinFinder {
public:
    /// The player's own moves are those of the options; the opponent has every reachable one.
    WinFinder(const Kernels& kernels, const Rules& rules, const SearchOptions& options);
    WinFinder(const WinFinder&) = delete;
    WinFinder& operator=(const WinFinder&) = delete;

    /// The first move of the shortest win, in at most the options' `win_plies` moves and no more than their depth.
    std::optional<Action> find(const Position& position) const;
    /// Puts each such move in the place of the one that was decided.
    void improve(PositionList positions, std::span<Decision> decisions) const;

private:
    class Hunt;

    const Kernels& kernels_;
    Rules rules_;
    int plies_;
    int reach_plies_;
    WinBounds bounds_;
    std::vector<ReachTable> reach_tables_;  ///< As `list_reach_tables` gives them.
};

}  // namespace minolab
