#include "experiments/live/screen/ledger.hpp"

#include <nlohmann/json.hpp>

#include "experiments/formats/board_text.hpp"
#include "experiments/live/vision/cell_sets.hpp"

namespace minolab::screen {
namespace {

/// The rows that have entered from below, if that is all the difference.
int garbage_between(const Board& before, const Board& after, int width) {
    const int rows = after.height() - before.height();
    for (int x = 0; x < kMaxWidth && rows > 0; ++x) {
        if (after.columns[x] >> rows != before.columns[x]) return 0;
    }
    const bool is_dense = 3 * (vision::count_of(after) - vision::count_of(before)) >= rows * width;
    return rows > 0 && is_dense ? rows : 0;
}

}  // namespace

Ledger::Ledger(const Player& player, bool records)
    : rules_(player.setup().rules), loop_(rules_), game_(loop_.start(player.setup().seed)) {
    game_.position.held.reset();
    if (records) recording_.emplace(rules_, &player);
}

void Ledger::begin_turn(Piece piece, const std::vector<Piece>& previews) {
    constexpr int kTrusted = 3;
    if (!previews_.empty())
        true_previews_ = previews_.front() == piece ? std::min(true_previews_ + 1, 2 * kTrusted)
                                                    : std::max(true_previews_ - kTrusted, 0);
    previews_ = previews;
    before_hold_.reset();
    KnownPieces& known = game_.position.pieces = {};
    known.push_back(piece);
    for (const Piece next : previews) {
        if (true_previews_ >= kTrusted && known.size() <= rules_.preview) known.push_back(next);
    }
}

void Ledger::hold(Piece brought) {
    Position& position = game_.position;
    if (position.held) {
        position.held = brought;
    } else {
        if (!previews_.empty()) previews_.erase(previews_.begin());
        KnownPieces known;
        for (int i = 0; i < std::max(position.pieces.size(), 2); ++i)
            known.push_back(i == 1 ? brought : position.pieces[i]);
        position.pieces = known;
    }
    before_hold_ = position;
    position.swap_hold();
}

void Ledger::settle(const Board& stack, int most_unseen) {
    const Board expected = std::exchange(game_.position.board, vision::rows_below(stack, rules_.field.height));
    if (pieces_ == 0 || stack == expected) return;
    if (const int rows = garbage_between(expected, stack, rules_.field.width); rows > 0) {
        garbage_rows_ += rows;
        if (recording_) recording_->add_garbage(stack, rows);
        return;
    }
    if (stack == last_.stack) {
        // It has not locked after all.
        --pieces_;
        lines_ -= last_.cleared;
        misdrops_ -= last_.has_missed ? 1 : 0;
        last_ = {};
    } else {
        recount(expected, stack, most_unseen);
    }
    if (recording_) recording_->recorder().set_field(board_text(game_.position.board, rules_.field.width));
}

/// Other rows may have been cleared than were meant to be, and more pieces may have come unseen.
void Ledger::recount(const Board& expected, const Board& stack, int most_unseen) {
    using vision::operator-;
    // Unless all that it expected is there, the last piece went elsewhere.
    if (!vision::is_empty(expected - stack) && !std::exchange(last_.has_missed, true)) ++misdrops_;
    for (int unseen = 0; unseen <= most_unseen; ++unseen) {
        const int missing = vision::count_of(expected) + 4 * unseen - vision::count_of(stack);
        const int cleared = last_.cleared + missing / rules_.field.width;
        if (missing % rules_.field.width != 0 || cleared < 0 || cleared > 4) continue;
        lines_ = lines_ - std::exchange(last_.cleared, cleared) + cleared;
        pieces_ += unseen;
        misdrops_ += unseen;
        return;
    }
}

bool Ledger::play(Move move, Move goal) {
    if (move.y() + move.shape().height() > rules_.field.height) return false;
    const KnownPieces known = game_.position.pieces;
    Position before = before_hold_.value_or(game_.position);
    before.board = game_.position.board;
    Turn turn = loop_.apply(game_, move);
    if (before_hold_) turn.flags.use = Use::Hold;
    // The loop has dealt pieces of its own.
    game_.position.pieces = known;
    game_.position.pieces.pop_front();
    if (recording_) recording_->add(before, turn, game_.position);
    ++pieces_;
    last_ = {before.board, turn.cleared, move != goal};
    lines_ += last_.cleared;
    misdrops_ += last_.has_missed ? 1 : 0;
    return true;
}

Position Ledger::position_on(const Board& stack) const {
    Position position = game_.position;
    position.board = vision::rows_below(stack, rules_.field.height);
    return position;
}

Json Ledger::record() const { return recording_ && pieces_ > 0 ? recording_->json() : Json(); }

}  // namespace minolab::screen
