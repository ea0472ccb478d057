// A training run: its lessons, the measurements that make its learning curve, and the choice of the net to keep.
#pragma once

#include "experiments/learning/lessons.hpp"
#include "experiments/survival/survival.hpp"

namespace minolab {

/// A measurement of the net so far.
struct Reading {
    std::uint64_t samples = 0;
    double seconds = 0;
    double error = 0;
    // As in an Estimate, with -1 for none.
    double lines = -1;
    double low = 0;
    double high = -1;

    Estimate life() const;
};

class Training final : public Experiment {
public:
    Training(Syllabus syllabus, std::uint64_t samples, Isa isa);

    bool is_finished() const override;
    void step(const Workers& workers, double seconds) override;
    Progress progress() const override;
    Json result() const override;
    Json save() const override;
    void load(const Json& state) override;
    Json work() const override;
    void limit_to(const Json& work) override;

    /// Leaves only the last measurement and the validation to do.
    void stop_learning() { wanted_samples_ = std::max<std::uint64_t>(lessons_.samples(), 1); }

    /// The file of the latest net, unless that has measured worse than an earlier one.
    std::string kept_net() const;
    /// The bot that plays by that file.
    BotSpec bot_with(std::string_view net_file) const;
    /// Measures any net as the validation does, on the same seeds.
    std::unique_ptr<Survival> validation_of(std::string_view net_file) const;

private:
    /// What is being measured. The last two depend on where the run ends, so one that goes on forgets them.
    enum class Gauge : std::uint8_t { None, Curve, Last, Validation };

    Gauge due() const;
    std::unique_ptr<Survival> make_gauge(Gauge gauge) const;
    std::unique_ptr<Survival> measure(const BotSpec& bot, const BotSpec& guide, Seed seed, const Goal& goal) const;
    void take_reading();
    /// The curve, and the last measurement if there is one.
    std::vector<Reading> points() const;
    /// The index of the one whose net is kept. It is 0 only for a start that has a net, or is alone.
    std::size_t best_of(std::span<const Reading> points) const;
    std::size_t measurements() const { return points().size() + (validation_ ? 1 : 0); }

    Lessons lessons_;
    Isa isa_;
    std::uint64_t wanted_samples_;
    std::optional<std::size_t> exact_measurements_;
    double seconds_ = 0;

    std::vector<Reading> curve_;  ///< The start, and then at each doubling of the samples.
    std::string best_net_;        ///< The file of the best of those.
    std::optional<Reading> last_;
    std::optional<Reading> validation_;
    Gauge gauging_ = Gauge::None;
    std::unique_ptr<Survival> gauge_;
};

}  // namespace minolab
