// A game that `play --record` or `arena --record` saved, or a death that a run kept.
// Each piece goes by the fewest inputs to where it was placed.
#pragma once

#include <deque>

#include "experiments/live/watch/tape.hpp"

namespace minolab::watch {

class ReplayShow final : public Show {
public:
    /// `game` picks among an arena's games or a run's deaths, by default the first. Throws InputError, naming the file.
    ReplayShow(const std::string& path, std::optional<std::uint64_t> game, std::uint64_t first_move);
    ReplayShow(const std::string& path, const Json& result, std::optional<std::uint64_t> game,
               std::uint64_t first_move);

    Beat pass_frame(int lag, Clock::time_point deadline) override;
    void press(Key key) override;
    bool seeks(Key key) const override { return sought_by(key).has_value(); }
    bool is_manned() const override { return false; }
    Scene scene() const override;
    std::string summary() const override;

private:
    struct Track {
        std::string name;
        Tape tape;
        std::string ending;
        Well well{};
        Path inputs{};
        std::vector<Move> places{};  ///< Of the piece: at its spawn, and after each input.
    };

    void read(const reports::Json& result, std::optional<std::uint64_t> game);
    std::optional<std::int64_t> sought_by(Key key) const;
    void go_to(std::int64_t moves);
    void trace_path(Track& track) const;

    std::string title_;
    Rules rules_;
    std::deque<Track> tracks_;
    std::int64_t first_ = 0;
    std::int64_t end_ = 0;
    std::optional<std::int64_t> worst_;  ///< The moves before the one that a judge has marked.
    std::int64_t moves_ = 0;             ///< Before the one that is shown.
    std::size_t inputs_made_ = 0;
    int frames_waited_ = 0;
    std::optional<int> frames_to_next_move_;  ///< Once every piece has locked.
};

}  // namespace minolab::watch
