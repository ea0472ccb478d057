// Matches for tests: set up by hand, and played a round at a time.
#pragma once

#include "experiments/formats/board_text.hpp"
#include "experiments/io/text.hpp"
#include "search/game/inputs.hpp"
#include "search/game/match.hpp"
#include "support/boards.hpp"

namespace minolab::test {

/// Rows that have only these cells, such as tower("#.........", 20).
inline std::string tower(const std::string& row, int height) {
    std::string rows = row;
    for (int i = 1; i < height; ++i) rows += "/" + row;
    return rows;
}

struct Bout {
    Bout(const Rules& rules, int players, std::uint64_t seed = 1, int most_rounds = 1000)
        : loop(rules, most_rounds), match(loop.start({seed}, std::vector<int>(players))) {}

    Position& position(int seat) { return match.seats[seat].game.position; }
    std::string board(int seat) { return board_text(position(seat).board, loop.rules().field.width); }

    /// The queue replaces the pieces that are known.
    void set(int seat, std::string_view picture, std::string_view queue) {
        const Field& field = loop.rules().field;
        position(seat).board = draw(picture);
        position(seat).pieces = {};
        for (const Piece piece : parse_queue(queue)) position(seat).pieces.push_back(piece);
        if (loop.rules().versus.specials)
            match.seats[seat].stock.tiles = Tiles::of(draw(picture), field.width, field.height);
    }

    /// From words as Block Battle has them, where left*4 is four lefts.
    Answer answer(int seat, const std::string& words) {
        std::string text;
        for (const std::string_view word : split(words, ",")) {
            const std::vector<std::string_view> parts = split(word, "*");
            for (int i = parts.size() == 1 ? 1 : std::stoi(std::string(parts[1])); i > 0; --i)
                text += std::string(parts[0]) + ",";
        }
        const Action action =
            carry_out(loop.rules(), position(seat), read_answer(text, loop.rules().versus.most_inputs));
        return {{action.move, 0, action.flags}};
    }

    void play(const std::vector<std::string>& words) {
        std::vector<Answer> answers;
        answers.reserve(words.size());
        for (int seat = 0; seat < std::ssize(words); ++seat) answers.push_back(answer(seat, words[seat]));
        loop.apply(match, answers);
    }

    MatchLoop loop;
    Match match;
};

}  // namespace minolab::test
