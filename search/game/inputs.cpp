#include "search/game/inputs.hpp"

#include <algorithm>

namespace minolab {
namespace {

constexpr std::array<std::pair<std::string_view, Input>, 7> kAnswerWords = {{{"left", Input::Left},
                                                                             {"right", Input::Right},
                                                                             {"turnleft", Input::Anticlockwise},
                                                                             {"turnright", Input::Clockwise},
                                                                             {"down", Input::Down},
                                                                             {"drop", Input::HardDrop},
                                                                             {"skip", Input::Skip}}};

bool is_turn(Input input) { return input == Input::Clockwise || input == Input::Anticlockwise; }

std::optional<FallingPiece> spawn_current(const Rules& rules, const Position& position) {
    return FallingPiece::spawn(rules, position.board, position.pieces[0], position.counters);
}

/// Returns whether the piece has locked.
bool press_or_sink(FallingPiece& piece, Input input) {
    if (piece.press(input) || is_turn(input)) return input == Input::HardDrop;
    return !piece.press(Input::Down);
}

bool is_open_to_the_sky(const Board& board, Move move) {
    Column over = 0;
    for (int i = 0; i < move.shape().width; ++i)
        over |= board.columns[move.x() + i] >> (move.y() + move.shape().top(i));
    return over == 0;
}

}  // namespace

Path read_answer(std::string_view answer, int most_words) {
    const auto same_letter = [](char given, char known) { return given == known || given == known - 'a' + 'A'; };
    Path inputs;
    for (int words = 0; most_words == 0 || words < most_words; ++words) {
        const std::string_view word = answer.substr(0, answer.find(','));
        if (word.empty()) break;
        for (const auto& [name, input] : kAnswerWords) {
            if (std::ranges::equal(word, name, same_letter)) inputs.push_back(input);
        }
        answer.remove_prefix(std::min(word.size() + 1, answer.size()));
    }
    return inputs;
}

std::string write_answer(std::span<const Input> inputs) {
    std::string answer;
    for (const Input input : inputs) {
        const auto* word = std::ranges::find(kAnswerWords, input, &std::pair<std::string_view, Input>::second);
        answer.append(answer.empty() ? "" : ",").append(word != kAnswerWords.end() ? word->first : name_of(input));
    }
    return answer;
}

Action carry_out(const Rules& rules, const Position& position, std::span<const Input> inputs) {
    std::optional<FallingPiece> piece = spawn_current(rules, position);
    if (!piece) return {};
    std::size_t done = 0;
    bool has_locked = false;
    for (; done < inputs.size() && !has_locked; ++done) {
        if (inputs[done] == Input::Skip && position.counters.skips > 0) return {{}, {.use = Use::Skip}};
        if (inputs[done] == Input::Skip) break;
        has_locked = press_or_sink(*piece, inputs[done]);
    }

    // The flag needs a turn at the end of the list, or just before a last step down or drop.
    const bool ends_in_fall = done >= 2 && (inputs[done - 1] == Input::Down || inputs[done - 1] == Input::HardDrop);
    const bool ends_in_turn = done >= 2 && is_turn(inputs[done - (ends_in_fall ? 2 : 1)]);
    piece->press(Input::HardDrop);
    const Move move = piece->placement().move;
    if (ends_in_turn && has_locked && done < inputs.size() && rules.oddities.spare_word_spin) {
        // A turn and its undoing leave the piece where it is, and count as a turn even if they fail.
        const FallingPiece rested = *piece;
        piece->press(Input::Clockwise);
        if (piece->placement().move != rested.placement().move) piece->press(Input::Anticlockwise);
    }
    return {move, {ends_in_turn ? piece->placement().spin : Spin::None}};
}

bool has_plain_route(const FallingPiece& start, Move move, int most_inputs) {
    for (const int turns : {0, 1, -1, 2}) {
        FallingPiece piece = start;
        for (int i = 0; i < std::abs(turns); ++i) piece.press(turns > 0 ? Input::Clockwise : Input::Anticlockwise);
        const Move now = piece.placement().move;
        const int shifts = std::abs(move.x() - now.x());
        if (now.shape_index() != move.shape_index() || std::abs(turns) + shifts > most_inputs) continue;
        for (int i = 0; i < shifts; ++i) piece.press(move.x() < now.x() ? Input::Left : Input::Right);
        piece.press(Input::HardDrop);
        if (piece.placement().move == move) return true;
    }
    return false;
}

Action within_input_limit(const Rules& rules, const Position& position, Action action) {
    const int most = rules.versus.most_inputs;
    if (most == 0 || !action.move.exists()) return action;
    if (action.flags == MoveFlags{}) {
        // Nearly always a search for a path can be spared.
        const int headroom =
            rules.movement.spawn(rules.field).y - position.counters.solid_rows - position.board.height();
        if (most >= kMaxWidth && headroom >= kFarthestCell && is_open_to_the_sky(position.board, action.move)) {
            return action;
        }
        const std::optional<FallingPiece> start = spawn_current(rules, position);
        if (start && has_plain_route(*start, action.move, most)) return action;
    }
    // The closing drop comes by itself.
    std::optional<Path> path = shortest_path(rules, position, action.move, action.flags);
    if (!path || std::ssize(*path) - 1 <= most) return action;
    path->resize(most);
    path->push_back(Input::HardDrop);
    return replay(rules, position, *path).value_or(Action{});
}

}  // namespace minolab
