// Plays piece streams and counts what happens: the endurance run, and survival by direct count.
#pragma once

#include "experiments/survival/survival.hpp"

namespace minolab {

class Endurance final : public Survival {
public:
    /// Given no number of streams, it uses as many as the goal needs, up to kMostStreams.
    Endurance(SharedPlayer player, const Goal& goal, std::optional<std::uint64_t> streams, std::uint64_t death_records);

    static constexpr std::uint64_t kMostStreams = 4096;

    /// The lines that a saved run on a fixed number of streams was to clear, if it had such a goal.
    static std::optional<std::uint64_t> lines_wanted_in(const Json& state);

    bool is_finished() const override;
    void step(const Workers& workers, double seconds) override;
    Progress progress() const override;
    Json result() const override;
    Json save() const override;
    void load(const Json& state) override;
    Json work() const override;
    void limit_to(const Json& work) override;

    Estimate estimate() const override { return direct_estimate(lifetimes()); }
    Tally tally() const override;
    std::uint64_t deaths_seen() const override { return tally().deaths; }

private:
    Lifetimes lifetimes() const;
    std::uint64_t next_look_after(std::uint64_t games) const;
    Limit share_of(std::uint64_t stream) const;
    bool is_idle(std::uint64_t stream) const;
    std::vector<std::uint64_t> pick_streams(int workers);
    void collect_records(Stream& stream);
    void raise_deaths_for_precision();

    SharedPlayer player_;
    Goal goal_;
    bool has_fixed_streams_;
    std::uint64_t stream_count_;
    std::uint64_t records_wanted_;
    std::uint64_t moves_kept_;
    /// The games that the precision asks for so far.
    std::uint64_t precise_deaths_ = kUnlimited;
    std::optional<std::vector<std::uint64_t>> exact_pieces_;

    std::vector<Stream> streams_;  ///< Those that have been started, by number.
    std::vector<DeathRecord> records_;
};

}  // namespace minolab
