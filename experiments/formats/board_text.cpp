#include "experiments/formats/board_text.hpp"

#include <fmt/format.h>

#include "experiments/formats/board_reader.hpp"
#include "experiments/io/text.hpp"

namespace minolab {
namespace {

constexpr std::size_t kLongestQueueText = 100'000;

}  // namespace

Board parse_board(std::string_view text, const Field& field) { return read_board_text(text, field).board; }

std::string board_text(const Board& board, int width) {
    std::string text;
    for (int y = board.height() - 1; y >= 0; --y) {
        for (int x = 0; x < width; ++x) text += board.filled(x, y) ? '#' : '.';
        if (y > 0) text += '/';
    }
    return text;
}

std::vector<Piece> parse_queue(std::string_view text) {
    const std::string plain = without_lookalikes(text);
    const std::string letters = lower_case(kPieceLetters);
    const std::string lower = lower_case(plain);
    std::vector<Piece> queue;
    for (std::size_t i = 0; i < lower.size(); ++i) {
        if (lower[i] == ',' || trim({&plain[i], 1}).empty()) continue;
        const std::size_t piece = letters.find(lower[i]);
        if (piece == std::string::npos) {
            std::string_view rest = std::string_view(plain).substr(i);
            throw InputError(fmt::format("character {} of {} is {}; pieces are I J L O S T Z", i + 1, in_quotes(plain),
                                         in_quotes(take_character(rest).bytes)));
        }
        if (queue.size() == kLongestQueueText)
            throw InputError(fmt::format("the queue is over the limit of {} pieces", kLongestQueueText));
        queue.push_back(static_cast<Piece>(piece));
    }
    if (queue.empty()) throw InputError("the queue is empty; give pieces such as TSZ, the current one first");
    return queue;
}

std::string queue_text(const KnownPieces& pieces) {
    std::string text;
    for (int i = 0; i < pieces.size(); ++i) text += letter_of(pieces[i]);
    return text;
}

}  // namespace minolab
