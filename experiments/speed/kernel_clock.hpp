// Kernels that time the real ones.
#pragma once

#include <deque>
#include <map>
#include <set>
#include <string_view>
#include <vector>

#include "kernels/lanes.hpp"
#include "kernels/net.hpp"
#include "kernels/reach.hpp"
#include "search/base/budget.hpp"
#include "search/base/random.hpp"

namespace minolab {

/// Bots that this thread makes while it lives report to it. They must play on this thread, and not outlive it.
class KernelClock {
public:
    explicit KernelClock(Isa isa);

    /// Seconds, without those of the clock itself.
    struct Reading {
        std::map<std::string_view, double> kernels;
        std::map<std::string_view, double> features;
        double own = 0;  ///< Spent on measuring.
    };
    /// Since the last.
    Reading take_reading();

private:
    /// A table without the terms that mention some features.
    struct Ablation {
        Ablation(const TermTable& whole, std::string_view their_name, const std::set<Feature>& left_out);
        std::string_view name;
        std::vector<Term> terms;
        TermTable table;
    };

    template <class Call>
    static auto timed(std::string_view name, Call call);
    template <class Call, class Trial>
    static auto timed(std::string_view name, const TermTable& table, Call call, Trial trial);
    template <class Trial>
    void try_ablations(const TermTable& table, Trial trial);

    const Kernels& real_;
    const NetKernels& real_net_;
    ReachKernels reach_;
    LaneKernels in_lanes_;
    Kernels kernels_;
    NetKernels net_;
    StandIn stand_in_;

    double look_seconds_;  ///< What one look at the clock takes.
    Dice dice_;
    std::map<const TermTable*, std::deque<Ablation>> ablations_;
    Reading reading_;
};

}  // namespace minolab
