// What Block Battle's engine has told a bot, and how that compares with our own rules.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "search/game/position.hpp"
#include "search/game/rules.hpp"

namespace minolab::blockbattle {

/// A hundred times a real field.
inline constexpr std::size_t kLongestLine = 64UL * 1024;

struct Side {
    std::optional<Board> board;  ///< Nothing before its field has come, or if that could not be read.
    Counters counters;
};

struct RoundState {
    int number = 1;
    std::optional<Piece> current;
    std::optional<Piece> next;
    Side own;
    Side opponent;

    /// Takes in the words of an `update game` line. Throws InputError; an unknown key is ignored.
    void update_game(std::string_view key, std::string_view value);
    /// Nothing if the side's board or the current piece is unknown.
    std::optional<Position> position_of(const Side& side, const Rules& rules) const;
};

/// Takes in the words of an `update PLAYER` line. Throws InputError; an unknown key is ignored.
void update_side(Side& side, std::string_view key, std::string_view value, const Field& field);

/// Each way in which `after` is not what the rules make of `before` and the bot's answer: its field, points, combo,
/// skips and solid rows, and the number and holes of the garbage rows that the opponent's points sent.
std::vector<std::string> differences(const Rules& rules, const RoundState& before, std::string_view answer,
                                     const RoundState& after);

}  // namespace minolab::blockbattle
