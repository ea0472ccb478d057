#include "search/net/bot_nets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "search/base/error.hpp"
#include "search/net/shortlist.hpp"

namespace minolab {
namespace {

class NetScorer final : public Scorer {
public:
    NetScorer(SharedNet net, Isa isa, const Field& field, const Chances& chances, double points_per_nat)
        : net_(std::move(net)),
          kernels_(net_kernels_for(isa)),
          field_(field),
          chances_(chances),
          points_per_step_(points_per_nat / kNat) {}

    void add_scores(const ScoreBatch& batch, ScoreBuffers& /*buffers*/, Score* scores) const override {
        std::array<Safeties, 128> safeties;
        for (std::size_t first = 0; first < batch.parents.size(); first += safeties.size()) {
            const std::size_t count = std::min(safeties.size(), batch.parents.size() - first);
            kernels_.evaluate(net_->integers.view(), field_, chances_, batch.parents.subspan(first, count),
                              batch.moves == nullptr ? nullptr : batch.moves + first, safeties.data());
            for (const Safeties& one : std::span(safeties).first(count))
                *scores++ += static_cast<Score>(std::clamp(one.undealt, -kSafest, kSafest) * points_per_step_);
        }
    }

private:
    SharedNet net_;
    const NetKernels& kernels_;
    Field field_;
    Chances chances_;
    double points_per_step_;
};

}  // namespace

bool BotNets::fits(int width) const {
    return std::ranges::any_of(nets, [&](const NamedNet& one) { return one.net->shape.width == width; });
}

const NamedNet& BotNets::for_game(const Rules& rules) const {
    const int width = rules.field.width;
    if (nets.empty()) throw InputError("the bot has no net");
    if (!fits(width)) {
        throw InputError(
            fmt::format("its net is for a field {} wide, not {}; change --size, or make one with `minolab train`",
                        nets.front().net->shape.width, width));
    }
    return *std::ranges::min_element(nets, {}, [&](const NamedNet& one) {
        const Schooling& learnt = one.net->schooling;
        return std::tuple(one.net->shape.width != width,
                          std::max({learnt.lowest - rules.field.height, rules.field.height - learnt.highest, 0}),
                          learnt.has_preview != (rules.preview > 0));
    });
}

ScorerSpec BotNets::scorer(const Rules& rules) const {
    const double weight = for_game(rules).weight;
    int decimals = 4;  // enough for a step of safety
    for (double size = weight; size >= 10 && decimals > 0; size /= 10) --decimals;
    return {"net", weight * kSafest / kNat + 1, decimals,
            [net = for_game(rules).net, chances = chances_of(rules.odds), per_nat = weight](
                const Kernels& kernels, const TermTable& table, double points_per_unit) {
                return std::make_unique<NetScorer>(net, kernels.isa, table.field(), chances, per_nat * points_per_unit);
            }};
}

}  // namespace minolab
