// Training proper: rounds in which the scouts gather samples while the learner fits those of the round before.
// What a round does depends only on the samples so far. So a run may stop after any, and go on as if it never had.
#pragma once

#include "experiments/learning/scouts.hpp"
#include "experiments/runner/workers.hpp"

namespace minolab {

struct Syllabus {
    /// Its terms make the shortlist. If it has a net, training starts from that.
    Setup setup;
    NetShape shape;
    std::vector<int> heights;  ///< Of the scouts' fields, in turn.
    int shortlist = 5;
    double rate = 5e-3;
    double discount = 0.97;
    /// The moves of each game in a round. News of a death travels back a move in each, so more learn worse.
    int steps = 1;
};

class Lessons {
public:
    Lessons(Syllabus syllabus, Isa isa);

    const Syllabus& syllabus() const { return syllabus_; }
    /// The boards that have been learnt, not counting their mirror images.
    std::uint64_t samples() const { return samples_; }
    /// The same, before the last round.
    std::uint64_t samples_before() const { return samples_before_; }
    /// The root mean square of the latest errors, in nats.
    double error() const;

    void take_round(const Workers& workers);
    /// The file of the net so far: a running mean of the weights, which has far less noise than the latest ones.
    std::string net_file() const;

    Json save() const;
    void load(const Json& state);

private:
    void learn();
    void collect();

    Syllabus syllabus_;
    Isa isa_;
    std::shared_ptr<Net> playing_;  ///< The learner's weights as the round began.
    std::optional<Learner> learner_;
    Aligned<float> mean_weights_;
    std::vector<std::unique_ptr<Scouts>> scouts_;
    std::vector<Sample> waiting_;
    std::uint64_t samples_ = 0;
    std::uint64_t samples_before_ = 0;
    double mean_square_ = 0;
};

}  // namespace minolab
