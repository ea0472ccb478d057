// A game, move by move, in about ten bytes a move. docs/formats.md describes the format.
#pragma once

#include <compare>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "reports/data/json.hpp"

namespace minolab::reports {

/// Counted from 0 at the bottom left.
struct Square {
    int x = 0;
    int y = 0;
    auto operator<=>(const Square&) const = default;
};

struct Placement {
    std::string piece;
    std::vector<Square> cells;
    std::string note{};  ///< What the cells do not show, such as a hold or a spin.
    int attack = 0;
    auto operator<=>(const Placement&) const = default;
};

/// Pieces by their letters.
struct Hand {
    std::string held;   ///< One, or none.
    std::string queue;  ///< The piece in play, then the previews.
};

struct RecordedTerm {
    std::string name;
    double step = 1;  ///< Every share is a whole number of these, in the weights' units.
};

/// A stretch of moves that can be replayed without those before it. Its strings are packed numbers.
struct Reel {
    std::uint64_t first = 0;  ///< The moves before it.
    std::uint64_t lines = 0;  ///< The lines before it.
    std::string board{};      ///< Before its first move.
    std::string moves{};      ///< Indexes into the placements.
    /// Pairs: a move, counted within the reel, and a row that entered after it, with bit x set for a filled cell.
    /// A row of -1 is a solid one, which goes under the board.
    std::string garbage{};
    /// For each term, how its steps change from move to move, starting from 0. Empty where they were left out.
    std::vector<std::string> shares{};
    int solid_rows = 0;  ///< Before its first move.
    /// The whole board after some moves, counted within the reel, where rows and placements cannot tell it.
    std::map<std::uint64_t, std::string> fields{};

    std::optional<std::uint64_t> attack{};  ///< Before it, under rules that have any.
    // The hand at any move follows from these two and the pieces placed. Records of version 0.1.0 have neither.
    std::optional<std::string> held{};  ///< Before its first move.
    std::optional<Hand> after{};
};

struct Record {
    int width = 10;
    int height = 20;
    std::vector<RecordedTerm> terms{};
    std::vector<Placement> placements{};
    std::deque<Reel> reels{};

    /// Checks all of it. Throws UnusableFile.
    static Record read(const Json& json);
    std::string json() const;

    /// The number of its last move.
    std::uint64_t end() const;
    /// [term][move], in the weights' units.
    std::vector<std::vector<double>> shares_in(const Reel& reel) const;
};

/// Base64 VLQ, as in source maps: five bits a letter, lowest first, and the sign in the lowest bit of all.
void pack(std::int64_t number, std::string& text);
/// Throws UnusableFile.
std::vector<std::int64_t> unpack(std::string_view text);

class Recorder {
public:
    static constexpr int kReelMoves = 2000;

    /// Of a longer game it keeps the last `most_moves`, to the nearest reel, so that memory stays bounded.
    Recorder(int width, int height, std::vector<RecordedTerm> terms, std::uint64_t most_moves = 10'000'000);

    /// When it does, call `start_reel` before `add_move`.
    bool needs_reel() const { return record_.reels.empty() || moves_ - record_.reels.back().first == kReelMoves; }
    Reel& start_reel(std::string board, std::uint64_t lines, int solid_rows = 0);

    /// `steps` has an entry for each term.
    void add_move(const Placement& placement, std::span<const std::int64_t> steps);
    /// A row that entered from below after the last move.
    void add_garbage(std::int64_t row);
    void add_solid_row() { add_garbage(-1); }
    /// The board as it is after the last move. A letter in it is a special.
    void set_field(std::string board);

    /// The hand that the last move leaves.
    void set_hand(Hand hand) { record_.reels.back().after = std::move(hand); }

    const Record& record() const { return record_; }

private:
    Record record_;
    std::uint64_t most_moves_;
    std::uint64_t moves_ = 0;
    std::map<Placement, std::int64_t> indexes_;
    std::vector<std::int64_t> last_steps_;
};

std::vector<Square> cells_of(const Json& cells);

}  // namespace minolab::reports
