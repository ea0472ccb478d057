#include "experiments/live/watch/tape.hpp"

#include <algorithm>

#include "experiments/formats/board_text.hpp"
#include "experiments/formats/game_json.hpp"

namespace minolab::watch {
namespace {

Move move_with_cells(Piece piece, const std::vector<reports::Square>& squares, int width) {
    std::vector<Cell> cells;
    cells.reserve(squares.size());
    for (const reports::Square square : squares) cells.push_back({square.x, square.y});
    if (const Move move = move_covering(std::move(cells), width); move.exists() && move.piece() == piece) return move;

    throw reports::UnusableFile("its record is damaged: a placement's cells are not its piece's, inside the field");
}

Tape::Frame frame_of(const reports::Placement& placement, int width) {
    Tape::Frame frame{.well = Well(), .piece = piece_named(placement.piece), .note = placement.note};
    if (!frame.piece) throw reports::UnusableFile("its record is damaged: a placement has no piece");
    if (!placement.cells.empty()) frame.action.move = move_with_cells(*frame.piece, placement.cells, width);
    frame.action.flags = flags_in(placement.note);

    return frame;
}

}  // namespace

Tape::Tape(reports::Record record) : record_(std::move(record)) {
    if (record_.reels.empty()) record_.reels.emplace_back();
    for (const reports::Placement& placement : record_.placements)
        placements_.push_back(frame_of(placement, record_.width));
    first_ = record_.reels.front().first;
    end_ = record_.end();
    wind_to(first_);
}

void Tape::wind_to(std::uint64_t moves) {
    moves = std::clamp(moves, first_, end_);
    const auto next = std::ranges::upper_bound(record_.reels, moves, {}, &reports::Reel::first);
    const auto reel = static_cast<std::size_t>(next - record_.reels.begin() - 1);
    if (reel_ != reel) unpack_reel(record_.reels[reel]);
    reel_ = reel;
    at_ = moves - record_.reels[reel].first;
}

void Tape::unpack_reel(const reports::Reel& reel) {
    const std::vector<std::int64_t> garbage = reports::unpack(reel.garbage);
    const std::vector<std::vector<double>> shares = record_.shares_in(reel);
    Well well(record_.width);
    well.become(reel.board);
    well.solid_rows = reel.solid_rows;
    std::uint64_t lines = reel.lines;
    std::optional<std::uint64_t> attack = reel.attack;

    frames_.clear();
    auto entering = garbage.begin();
    for (std::int64_t move = 0; const std::int64_t index : reports::unpack(reel.moves)) {
        Frame& frame = frames_.emplace_back(placements_[index]);
        frame.well = well;
        frame.lines = lines;
        frame.attack = attack;
        if (attack) *attack += record_.placements[index].attack;
        for (std::size_t term = 0; term < shares.size(); ++term) {
            frame.shares.push_back({record_.terms[term].name, 0, shares[term][move]});
        }
        well.lock(frame.action.move);
        lines += well.clear_full_rows();
        for (; entering != garbage.end() && entering[0] == move; entering += 2) {
            if (entering[1] >= 0) well.push_up(static_cast<unsigned>(entering[1]));
            if (entering[1] < 0) well.solid_rows = std::min(well.solid_rows + 1, record_.height);
        }
        if (const auto field = reel.fields.find(move++); field != reel.fields.end()) well.become(field->second);
    }
    frames_.push_back({.well = well, .lines = lines, .attack = attack});
    last_hand_ = reel.after.value_or(reports::Hand{});
    const auto holds = [](const Frame& frame) { return frame.action.flags.use == Use::Hold; };
    const bool starts_full = reel.held ? !reel.held->empty() : reel.first > 0;
    first_hold_ = starts_full ? 0 : std::ranges::find_if(frames_, holds) - frames_.begin();
}

/// What is in the hold is what the next hold brings out.
std::optional<Piece> Tape::held_after(std::size_t frame) const {
    if (frame < first_hold_) return std::nullopt;
    while (++frame < frames_.size()) {
        if (frames_[frame].action.flags.use == Use::Hold) return frames_[frame].piece;
    }
    return piece_named(last_hand_.held);
}

std::vector<Piece> Tape::previews(int count) const {
    std::vector<Piece> pieces;
    for (std::size_t i = at_ + 1; i + 1 < frames_.size() && std::ssize(pieces) < count; ++i) {
        const bool holds = frames_[i].action.flags.use == Use::Hold;
        const std::optional<Piece> dealt = holds ? held_after(i) : frames_[i].piece;
        if (!dealt) return pieces;
        pieces.push_back(*dealt);
        if (holds && i == first_hold_ && std::ssize(pieces) < count) pieces.push_back(*frames_[i].piece);
    }
    for (const char letter : last_hand_.queue) {
        if (std::ssize(pieces) < count) pieces.push_back(piece_named(std::string(1, letter)).value());
    }
    return pieces;
}

}  // namespace minolab::watch
