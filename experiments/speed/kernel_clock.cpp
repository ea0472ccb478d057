#include "experiments/speed/kernel_clock.hpp"

#include <algorithm>
#include <functional>
#include <utility>

namespace minolab {
namespace {

/// One call in so many is repeated without each feature.
constexpr int kCallsATrial = 64;

// Kernels are plain functions, which have no other way to their clock.
thread_local KernelClock* current_clock = nullptr;

std::vector<Feature> features_in(const Term& term) {
    std::vector<Feature> features = {term.probe.feature};
    if (term.times) features.push_back(term.times->feature);
    for (const Condition& condition : term.when) features.push_back(condition.probe.feature);
    return features;
}

std::vector<Term> terms_without(std::span<const Term> terms, const std::set<Feature>& features) {
    std::vector<Term> kept;
    std::ranges::copy_if(terms, std::back_inserter(kept), [&](const Term& term) {
        return std::ranges::none_of(features_in(term), [&](Feature feature) { return features.contains(feature); });
    });
    return kept;
}

/// The list of `other` that stands where these terms do in their own table.
std::span<const Term> like(std::span<const Term> terms, const TermTable& own, const TermTable& other) {
    for (const auto list : {&TermTable::all_terms, &TermTable::terms, &TermTable::fact_terms,
                            &TermTable::fact_move_terms, &TermTable::move_terms}) {
        if ((own.*list)().data() == terms.data() && (own.*list)().size() == terms.size()) return (other.*list)();
    }
    return terms;
}

/// The least of a few, so that a warm cache favours no trial and an interruption spoils none.
template <class Call>
double least_seconds(Call call) {
    double least = std::numeric_limits<double>::infinity();
    for (int run = 0; run < 3; ++run) {
        const Clock::time_point started = Clock::now();
        call();
        least = std::min(least, seconds_since(started));
    }
    return least;
}

}  // namespace

KernelClock::Ablation::Ablation(const TermTable& whole, std::string_view their_name, const std::set<Feature>& left_out)
    : name(their_name),
      terms(terms_without(whole.all_terms(), left_out)),
      table(whole.field(), terms, whole.moment()) {}

template <class Call>
auto KernelClock::timed(std::string_view name, Call call) {
    struct Lap {
        KernelClock& clock;
        double& seconds;
        Clock::time_point started = Clock::now();
        ~Lap() {
            seconds += seconds_since(started) - clock.look_seconds_;
            clock.reading_.own += 2 * clock.look_seconds_;
        }
    };
    const Lap lap{*current_clock, current_clock->reading_.kernels[name]};
    return call(current_clock->real_);
}

/// `trial` does the same work by any table, and leaves alone all that `call` reads.
template <class Call, class Trial>
auto KernelClock::timed(std::string_view name, const TermTable& table, Call call, Trial trial) {
    if (current_clock->dice_.below(kCallsATrial) == 0) current_clock->try_ablations(table, trial);
    return timed(name, [&](const Kernels& real) { return call(real, table); });
}

template <class Trial>
void KernelClock::try_ablations(const TermTable& table, Trial trial) {
    const Clock::time_point started = Clock::now();
    const auto [known, is_new] = ablations_.try_emplace(&table);
    if (is_new) {
        std::set<Feature> features;
        for (const Term& term : table.all_terms())
            std::ranges::copy(features_in(term), std::inserter(features, features.end()));
        for (const Feature feature : features)
            known->second.emplace_back(table, info_of(feature).name, std::set{feature});
        std::erase_if(features, std::not_fn(is_row_feature));
        if (features.size() > 1) known->second.emplace_back(table, "all row features", features);
    }
    for (const Ablation& ablation : known->second) {
        const double whole = least_seconds([&] { trial(real_, table); });
        reading_.features[ablation.name] +=
            kCallsATrial * (whole - least_seconds([&] { trial(real_, ablation.table); }));
    }
    reading_.own += seconds_since(started);
}

KernelClock::KernelClock(Isa isa)
    : real_(kernels_for(isa)),
      real_net_(net_kernels_for(isa)),
      reach_(real_.reach),
      in_lanes_(real_.in_lanes),
      kernels_{real_.isa, real_.lanes, {}, {}, {}, {}, {}, {}, {}, real_.score_apart, reach_, in_lanes_},
      net_(real_net_),
      stand_in_(kernels_, net_) {
    constexpr int kLooks = 1000;
    look_seconds_ = least_seconds([] {
                        for (int look = 0; look < kLooks; ++look) Clock::now();
                    }) /
                    kLooks;
    current_clock = this;

    kernels_.rank_drops = [](const TermTable& table, BoardList parents, PieceSet pieces, int keep, Ranking out) {
        const auto call = [&](const Kernels& real, const TermTable& by) {
            return real.rank_drops(by, parents, pieces, keep, out);
        };
        return timed("rank_drops", table, call, call);
    };
    kernels_.best_drop = [](const TermTable& table, const Board& board, Piece piece) {
        const auto call = [&](const Kernels& real, const TermTable& by) { return real.best_drop(by, board, piece); };
        return timed("best_drop", table, call, call);
    };
    kernels_.play_best = [](const TermTable& table, std::span<Board* const> boards, int tallest, Piece piece,
                            PlayedDrop* played) {
        std::vector<Board> copies;
        std::vector<Board*> list;
        timed(
            "play_best", table,
            [&](const Kernels& real, const TermTable& by) { real.play_best(by, boards, tallest, piece, played); },
            [&](const Kernels& real, const TermTable& by) {
                copies.resize(boards.size());
                list.resize(boards.size());
                for (std::size_t i = 0; i < boards.size(); ++i) list[i] = &(copies[i] = *boards[i]);
                real.play_best(by, list, tallest, piece, played);
            });
    };
    kernels_.play = [](const Field& field, std::span<Board* const> boards, const Move* moves, Stack* stacks) {
        timed("play", [&](const Kernels& real) { real.play(field, boards, moves, stacks); });
    };
    kernels_.place = [](const TermTable& table, BoardList parents, const Move* moves, Board* children, Score* scores) {
        timed("place", [&](const Kernels& real) { real.place(table, parents, moves, children, scores); });
    };
    kernels_.score_with_facts = [](const TermTable& table, std::span<const Term> terms, BoardList parents,
                                   const Move* moves, const Facts* facts, Score* scores) {
        const auto call = [&](const Kernels& real, const TermTable& by) {
            real.score_with_facts(by, like(terms, table, by), parents, moves, facts, scores);
        };
        timed("score", table, call, call);
    };
    kernels_.score = [](const TermTable& table, std::span<const Term> terms, BoardList parents, const Move* moves,
                        Score* scores) {
        current_clock->kernels_.score_with_facts(table, terms, parents, moves, nullptr, scores);
    };
    reach_.land = [](const ReachTable& table, BoardList parents, LandingQuery query, std::span<Landing> listed,
                     std::uint64_t* barred) {
        return timed("land",
                     [&](const Kernels& real) { return real.reach.land(table, parents, query, listed, barred); });
    };
    in_lanes_.rank = [](const TermTable& table, const LaneBoards& parents, PieceSet pieces, bool plays,
                        LaneDrops* out) {
        const auto call = [&](const Kernels& real, const TermTable& by) {
            return real.in_lanes.rank(by, parents, pieces, plays, out);
        };
        return timed("rank_drops", table, call, call);
    };
    in_lanes_.fan_out = [](const TermTable& table, const Board& board, Piece piece, int first, LaneDrops& out) {
        return timed("place",
                     [&](const Kernels& real) { return real.in_lanes.fan_out(table, board, piece, first, out); });
    };
    net_.evaluate = [](const NetWeights& weights, const Field& field, const Chances& chances, BoardList parents,
                       const Move* moves, Safeties* out) {
        timed("net",
              [&](const Kernels&) { current_clock->real_net_.evaluate(weights, field, chances, parents, moves, out); });
    };
}

KernelClock::Reading KernelClock::take_reading() { return std::exchange(reading_, {}); }

}  // namespace minolab
