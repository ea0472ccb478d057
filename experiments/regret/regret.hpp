// What each of several setups loses a move, in the eyes of a judge.
#pragma once

#include "experiments/regret/judging.hpp"
#include "experiments/regret/tally.hpp"
#include "experiments/runner/runner.hpp"

namespace minolab {

class Regret final : public Experiment {
public:
    /// Each row joins the plan, given without rows, that has its rules and seed. Each plan gets so many positions.
    Regret(std::vector<PanelPlan> plans, const std::vector<Setup>& rows, Isa isa, std::uint64_t positions);

    bool is_finished() const override;
    void step(const Workers& workers, double seconds) override;
    Progress progress() const override;
    /// `rows`, and `mistakes` with the worst first.
    Json result() const override;
    Json save() const override;
    void load(const Json& state) override;
    Json work() const override;
    void limit_to(const Json& work) override;

private:
    /// A panel and how far it has got.
    struct Sitting {
        std::shared_ptr<const Panel> panel;
        std::vector<std::size_t> numbers;  ///< Of its rows, among all.
        std::uint64_t wanted;
        RegretTally tally{};
        /// Games that wait for an earlier one, or that do not fit whole in what is wanted.
        JudgedGames waiting{};

        void take_whole_games();
        bool is_finished() const { return tally.positions == wanted || waiting.contains(tally.games); }
        /// With the start of the game that does not fit.
        RegretTally total() const;
    };

    std::vector<Sitting> sittings_;
    std::size_t row_count_;
};

}  // namespace minolab
