// Games that a net plays to find what it should learn. Each board that they pass is a sample: its targets are the
// safeties of the best drops of each piece, by the net itself. This is fitted value iteration.
#pragma once

#include "experiments/learning/learner.hpp"
#include "experiments/player/player.hpp"
#include "experiments/runner/task.hpp"
#include "search/net/shortlist.hpp"

namespace minolab {

class Scouts final : public Task {
public:
    static constexpr int kGames = 128;

    /// The bot's terms and first width make the shortlist. The net is read afresh for each outing.
    Scouts(Setup setup, SharedNet net, Isa isa);
    static std::unique_ptr<Scouts> from_recipe(const Json& recipe, Isa isa);

    /// 2 if the game is the same in a mirror, where each board is a second sample for free. Otherwise 1.
    static int samples_a_board(const Rules& rules);

    /// The next `advance` takes this many steps, whatever its deadline.
    void set_out(int steps) {
        steps_ = steps;
        samples_.clear();
    }
    /// Step by step.
    const std::vector<Sample>& samples() const { return samples_; }

    void advance(Clock::time_point deadline) override;
    Json recipe() const override;
    Json save() const override;
    void load(const Json& state) override;

    /// The same without the outing, which is all that a checkpoint needs.
    Json save_games() const;
    void load_games(const Json& games);

private:
    using PerPieceSafety = std::array<Safety, kPieceCount>;

    void take_step(Sample* samples);
    PerPieceSafety targets_of(int game) const;
    void play_on(int game, const PerPieceSafety& targets);
    int deal(const PerPieceSafety& safeties, int tilt);
    Move stray_drop(const Board& board, Piece piece);

    Setup setup_;
    SharedNet net_;
    const NetKernels& kernels_;
    Scoring scoring_;
    Shortlist shortlist_;
    Dice dice_;
    std::vector<Board> boards_ = std::vector<Board>(kGames);
    std::vector<int> pieces_ = std::vector<int>(kGames);  ///< The ones to place, if the game has a preview.
    /// Pieces are dealt by their chance times their risk to this power, in 256ths, so that danger is seen often.
    std::vector<int> tilts_ = std::vector<int>(kGames);
    int steps_ = 0;
    std::vector<Sample> samples_;
};

}  // namespace minolab
