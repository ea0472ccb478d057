// One seat's record, unpacked a reel at a time, so that any move of a long game is at hand in bounded memory.
#pragma once

#include "experiments/live/watch/show.hpp"
#include "reports/data/record.hpp"

namespace minolab::watch {

class Tape {
public:
    /// The board before a move, and that move. After the last there is a board alone.
    struct Frame {
        Well well;
        std::uint64_t lines = 0;
        std::optional<Piece> piece{};
        Action action{};
        std::string note{};
        std::vector<Share> shares{};
        std::optional<std::uint64_t> attack{};  ///< So far, if the record counts it.
    };

    /// Throws reports::UnusableFile.
    explicit Tape(reports::Record record);

    /// The moves before its first, and before its end.
    std::uint64_t first() const { return first_; }
    std::uint64_t end() const { return end_; }

    /// Goes to the frame with this many moves before it, or to the nearest.
    void wind_to(std::uint64_t moves);
    const Frame& frame() const { return frames_[at_]; }

    /// A record has only the pieces that were placed, so these two are worked out from the moves to come,
    /// and from the hand that the reel leaves.
    std::optional<Piece> held() const { return held_after(at_); }
    std::vector<Piece> previews(int count) const;

private:
    void unpack_reel(const reports::Reel& reel);
    std::optional<Piece> held_after(std::size_t frame) const;

    reports::Record record_;
    std::vector<Frame> placements_;  ///< With only their piece, action and note.
    std::uint64_t first_ = 0;
    std::uint64_t end_ = 0;
    std::optional<std::size_t> reel_;
    std::vector<Frame> frames_;
    std::size_t first_hold_ = 0;  ///< The frame before which the hold is empty.
    reports::Hand last_hand_;
    std::size_t at_ = 0;
};

}  // namespace minolab::watch
