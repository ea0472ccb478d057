// Everything that a bot may know when it moves.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "search/base/random.hpp"
#include "search/game/bag.hpp"
#include "search/game/counters.hpp"
#include "search/game/tiles.hpp"

namespace minolab {

/// The current piece and the previews, a nibble each with the current one lowest.
class KnownPieces {
public:
    static constexpr int kCapacity = 16;

    int size() const { return size_; }
    Piece operator[](int i) const { return static_cast<Piece>(nibbles_ >> 4 * i & 7U); }

    void push_back(Piece piece) { nibbles_ |= static_cast<std::uint64_t>(piece) << 4 * size_++; }
    void set_front(Piece piece) { nibbles_ = (nibbles_ & ~std::uint64_t{15}) | static_cast<std::uint64_t>(piece); }
    void pop_front() {
        nibbles_ >>= 4U;
        --size_;
    }

    bool operator==(const KnownPieces&) const = default;

private:
    std::uint64_t nibbles_ = 0;
    int size_ = 0;
};

/// Whether an I is in the hold, or among the five known pieces after the current one.
inline bool is_i_soon(std::optional<Piece> held, const KnownPieces& known, int current = 0) {
    constexpr int kInSight = 5;
    bool is_soon = held == Piece::I;
    for (int i = current + 1; i < known.size() && i <= current + kInSight; ++i) is_soon |= known[i] == Piece::I;
    return is_soon;
}

/// What a hold would bring into play: the held piece or, failing that, the one after the current one if it is known.
inline std::optional<Piece> piece_from_hold(std::optional<Piece> held, const KnownPieces& known, int current = 0) {
    return held || current + 1 >= known.size() ? held : known[current + 1];
}

/// What a bot keeps from one move of a game to the next, in a form of its own. It is plain numbers so that a copy of
/// the game, or a checkpoint, plays on exactly alike.
using Memory = std::vector<std::uint64_t>;

inline constexpr int kMaxPlayers = 6;

struct Position;

/// What a player sees of a match beyond its own position.
struct MatchView {
    int seat = 0;
    int round = 1;  ///< That of the next move, counting from 1.
    /// By seat, the player's own included. Null for a seat that is empty or has lost.
    std::array<const Position*, kMaxPlayers> players{};
    /// The same fields with their specials, under rules that have any.
    std::array<const Tiles*, kMaxPlayers> tiles{};
    /// The milliseconds that this move may take, under rules with a time bank.
    std::optional<double> time_bank{};

    /// Null unless exactly one is left.
    const Position* sole_opponent() const {
        const Position* found = nullptr;
        for (int other = 0; other < kMaxPlayers; ++other) {
            if (other == seat || players[other] == nullptr) continue;
            if (found != nullptr) return nullptr;
            found = players[other];
        }
        return found;
    }
};

struct Position {
    Board board;
    KnownPieces pieces;
    /// With the move number, decides which pieces a search samples. It says nothing of the pieces to come.
    Seed samples;
    std::uint64_t move_number = 0;  ///< Pieces played on this stream, fatal ones included.
    std::optional<Piece> held;
    Bag bag;  ///< What is left after the last known piece.
    Counters counters;
    /// Null in a solo game. It is valid only during the call of the bot.
    const MatchView* match = nullptr;
    /// For a bot that keeps memory, to read and write during its call. Null if the position is part of no game.
    Memory* memory = nullptr;

    std::optional<Piece> piece_from_hold() const { return minolab::piece_from_hold(held, pieces); }
    /// Puts the current piece into hold, and makes current the one that this brings.
    void swap_hold() {
        const std::optional<Piece> freed = std::exchange(held, pieces[0]);
        freed ? pieces.set_front(*freed) : pieces.pop_front();
    }

    /// The time that is wanted for this move, or half of the bank if that is less.
    double seconds_within_bank(double wanted) const {
        return match != nullptr && match->time_bank ? std::min(wanted, *match->time_bank / 2000) : wanted;
    }

    bool operator==(const Position&) const = default;
};

}  // namespace minolab
