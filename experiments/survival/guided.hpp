// Survival by weighted ensembles, with a net as their guide, for bots that die too rarely to count.
#pragma once

#include "experiments/survival/ensemble.hpp"
#include "experiments/survival/survival.hpp"

namespace minolab {

class Guided final : public Survival {
public:
    Guided(const SharedPlayer& player, const Goal& goal, const Guidance& guidance);

    bool is_finished() const override { return is_enough_; }
    void step(const Workers& workers, double seconds) override;
    Progress progress() const override;
    Json result() const override;
    Json save() const override;
    void load(const Json& state) override;
    Json work() const override;
    void limit_to(const Json& work) override;

    Estimate estimate() const override;
    /// The ordinary play that the weights stand for, rounded.
    Tally tally() const override;
    std::uint64_t deaths_seen() const override { return sum(first_counted(), stages_).fatal_pieces; }
    std::optional<double> work_to_estimate() const override;
    bool is_settled() const override;

private:
    /// The stages before it are the warm-up.
    std::size_t first_counted() const;
    /// Over all the ensembles.
    Stage sum(std::size_t first, std::size_t end) const;
    std::vector<Replicate> batches() const;
    bool meets_goal() const;
    void count_finished();

    Goal goal_;
    std::optional<std::size_t> exact_stages_;
    std::shared_ptr<const Guide> guide_;
    int height_;
    std::vector<Ensemble> ensembles_;
    /// Those that count. Every ensemble has finished them, and the goal was looked at after each.
    std::size_t stages_ = 0;
    bool is_enough_ = false;
};

}  // namespace minolab
