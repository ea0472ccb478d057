// A rule set is data, given to the one game loop and the one search.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "search/game/counters.hpp"
#include "search/game/odds.hpp"
#include "search/game/rotation.hpp"
#include "search/game/timing.hpp"
#include "search/game/versus_rules.hpp"

namespace minolab {

/// The placements that a bot considers. Reach and Auto give the same ones: Auto scores the drops among them faster.
enum class MoveSet : std::uint8_t { Drop, Reach, Auto };

/// What a move earns of one thing, such as attack.
struct Award {
    /// By Spin, then by the rows cleared.
    std::array<std::array<int, 5>, kSpins.size()> clears{};
    /// Added to a clear, by the combo before it. Past its end, the last entry grows by `combo_step` each time.
    std::vector<int> combo = {0};
    int combo_step = 0;
    /// Added to a tetris or a spin clear when the clear before it was one too.
    int back_to_back = 0;
    /// Stands in for all the above when the board is left empty.
    std::optional<int> perfect_clear;

    int base(const Outcome& outcome) const { return clears[static_cast<int>(outcome.spin)][outcome.rows]; }
    bool operator==(const Award&) const = default;
};

/// Which clears raise the combo. A placement that clears nothing always ends it.
enum class ComboRule : std::uint8_t { None, EveryClear, ClearsWithPoints };

struct Rules {
    std::string name = "classic";
    Field field;
    /// Pieces shown after the current one.
    int preview = 1;
    PieceOdds odds;
    /// A row with one hole enters from below after this many pieces of a game; 0 for never.
    int garbage_every = 0;
    /// Each game is a race to dig so many garbage rows; 0 for none.
    int cheese = 0;

    /// If not 0, pieces come from a bag with this many of each, and `odds` must be uniform.
    int bag_copies = 0;
    /// Draws are thrown away until a stream's first piece is one of these.
    PieceSet first_pieces = PieceSet::all();
    bool hold = false;

    MoveSet moves = MoveSet::Drop;
    /// The system that `movement.pieces` began as.
    RotationName rotation = RotationName::NoKicks;
    Movement movement = movement_from_above();
    /// Whether one input takes a piece all the way down without locking it.
    bool soft_drop = false;
    /// Whether a piece spawns in any of its states, with equal odds, and not always in the first.
    bool random_orientation = false;
    std::optional<Timing> timing;

    ComboRule combo = ComboRule::None;
    Award attack;
    Award points;
    Award skips;
    /// If not 0, every so many points send a row too, and remainders carry over.
    int points_per_attack = 0;
    /// A solid row enters after this many rounds; 0 for never.
    int solid_row_every = 0;
    /// The rounds that pass before that count begins.
    int solid_rows_after = 0;

    VersusRules versus;
    Oddities oddities;

    /// Whether perft counts the same cells once for each spin.
    bool perft_spins = false;

    /// Whether the outcome is a tetris or a spin, and so can be back to back.
    static bool is_hard(const Outcome& outcome) { return outcome.rows == 4 || outcome.spin != Spin::None; }

    /// The only code that knows attack, cancelling, combos and points.
    Counters after(Counters counters, Outcome outcome) const;

    /// The part of that which brings the solid rows.
    void count_round(Counters& counters) const {
        const int wait = solid_row_every + (counters.solid_rows == 0 ? solid_rows_after : 0);
        if (solid_row_every == 0 || ++counters.since_solid_row < wait) return;
        counters.since_solid_row = 0;
        ++counters.solid_rows;
    }

    /// The pending rows that enter after a move, from the counters that it left.
    int entering(const Counters& counters, int rows_cleared) const {
        return rows_cleared > 0 ? 0 : std::min(counters.pending, versus.entering_rows);
    }

    /// Whether any move can change a counter.
    bool keeps_counters() const;
    bool has_skips() const { return skips != Award{}; }
    /// The rows that the board can use.
    int height_left(const Counters& counters) const { return field.height - counters.solid_rows; }

    bool operator==(const Rules&) const = default;
};

}  // namespace minolab
