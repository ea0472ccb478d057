// The optimal mean lines from any position of a small game.
#pragma once

#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "search/base/budget.hpp"
#include "search/exact/small_game.hpp"
#include "search/game/position.hpp"

namespace minolab::exact {

/// A position counts as what the rules show of it: pieces past their preview are not looked at. Values are true to one
/// part in 10^8, so moves whose values are nearer than `kTie` should be taken as equal. Several threads may use it.
class Solution {
public:
    /// As a share of the larger value.
    static constexpr double kTie = 1e-7;

    /// Solves the game, unless this process already has. Throws InputError if the rules cannot be solved or their games
    /// need never end, and Cancelled when `cancel` is set.
    static std::shared_ptr<const Solution> of(const Rules& rules, Isa isa, const CancelFlag* cancel = nullptr);

    Solution(const SmallGame& game, Isa isa, const CancelFlag* cancel);
    ~Solution();
    Solution(const Solution&) = delete;
    Solution& operator=(const Solution&) = delete;

    struct ValuedAction {
        Action action;
        double lines;  ///< Those that it clears, and the optimal mean after it.
    };

    // These solve more if play from the empty board never comes to the position, and may then throw as `of` does.

    /// Every legal move, in generation order and with holds last.
    std::vector<ValuedAction> moves_from(const Position& position, const CancelFlag* cancel = nullptr) const;
    /// The largest of their values, or 0 if there is no move.
    double lines_from(const Position& position, const CancelFlag* cancel = nullptr) const;
    /// The value of one of them, or 0 for an action without a move.
    double lines_after(const Position& position, Action action, const CancelFlag* cancel = nullptr) const;

private:
    class Table;

    std::shared_ptr<const Table> table_with(std::span<const PackedBoard> boards, const CancelFlag* cancel) const;

    SmallGame game_;
    Isa isa_;
    std::shared_ptr<const Table> from_empty_;
    mutable std::mutex strays_mutex_;
    mutable std::shared_ptr<const Table> strays_;  ///< For boards that `from_empty_` lacks.
};

}  // namespace minolab::exact
