// What players count of a game, beside its lines and attack.
#pragma once

#include <algorithm>

#include "search/game/game.hpp"

namespace minolab {

struct Feats {
    /// The turns that were counted. A run that an earlier version began has had more.
    std::uint64_t pieces = 0;
    std::uint64_t keys = 0;
    std::uint64_t perfect_clears = 0;
    std::uint64_t dug = 0;  ///< Rows of a cheese race.
    /// Spins that cleared rows: the minis, and then the full ones by their rows.
    std::array<std::uint64_t, 4> t_spins{};
    std::uint64_t back_to_backs = 0;
    std::uint64_t chain = 0;  ///< Those since the last clear that was none.
    std::uint64_t longest_chain = 0;
    std::uint64_t combos = 0;  ///< Clears that went on with a combo.
    std::uint64_t longest_combo = 0;
    std::uint64_t forfeits = 0;

    void count(const Turn& turn) {
        ++pieces;
        keys += turn.keys;
        perfect_clears += turn.is_perfect_clear ? 1 : 0;
        forfeits += turn.is_forfeit ? 1 : 0;
        // Tested in this order, the classic game takes no branch that is a coin toss.
        if (chain == 0 && turn.dug == 0 && turn.combo == 0 && turn.flags.spin == Spin::None && !turn.is_back_to_back)
            return;
        if (turn.cleared == 0) return;
        dug += turn.dug;
        if (turn.flags.spin != Spin::None) ++t_spins[turn.flags.spin == Spin::Mini ? 0 : std::min(turn.cleared, 3)];
        back_to_backs += turn.is_back_to_back ? 1 : 0;
        chain = turn.is_back_to_back ? chain + 1 : 0;
        longest_chain = std::max(longest_chain, chain);
        combos += turn.combo > 0 ? 1 : 0;
        longest_combo = std::max<std::uint64_t>(longest_combo, turn.combo);
    }

    /// Those of other games.
    void add(const Feats& other) {
        for (const auto sum : {&Feats::pieces, &Feats::keys, &Feats::perfect_clears, &Feats::dug, &Feats::back_to_backs,
                               &Feats::combos, &Feats::forfeits}) {
            this->*sum += other.*sum;
        }
        std::ranges::transform(t_spins, other.t_spins, t_spins.begin(), std::plus{});
        longest_chain = std::max(longest_chain, other.longest_chain);
        longest_combo = std::max(longest_combo, other.longest_combo);
    }
};

}  // namespace minolab
