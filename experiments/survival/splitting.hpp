// Survival by multilevel splitting, for bots that die too rarely to count.
#pragma once

#include <deque>

#include "experiments/survival/replication.hpp"
#include "experiments/survival/survival.hpp"

namespace minolab {

class Splitting final : public Survival {
public:
    Splitting(SharedPlayer player, const Goal& goal) : player_(std::move(player)), goal_(goal) {}

    bool is_finished() const override { return is_enough_; }
    void step(const Workers& workers, double seconds) override;
    Progress progress() const override;
    Json result() const override;
    Json save() const override;
    void load(const Json& state) override;
    Json work() const override;
    void limit_to(const Json& work) override;

    Estimate estimate() const override;
    Tally tally() const override;
    std::uint64_t deaths_seen() const override;

private:
    /// Those that count, without the pilot's.
    std::span<const ReplicationResult> replications() const;
    std::uint64_t pieces() const;
    SplittingPlan plan() const;
    bool meets_goal() const;
    double replications_needed() const;
    void count_finished();
    Json ladder_json() const;

    SharedPlayer player_;
    Goal goal_;
    std::optional<std::size_t> exact_count_;

    // Replications are numbered from the pilot's first, and are counted strictly in that order.
    std::vector<ReplicationResult> finished_;
    std::size_t counted_ = 0;
    bool is_enough_ = false;
    std::deque<Replication> under_way_;
};

}  // namespace minolab
