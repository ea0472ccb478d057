// A bot made of terms and a search. Commands know this interface alone, whichever search stands behind it.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "search/expectimax/expectimax.hpp"
#include "search/searcher/special_policy.hpp"

namespace minolab {

struct OwnCode;  // search/bots/own_code.hpp

/// A bot as data.
struct BotSpec {
    std::string name;
    std::vector<TermSpec> terms;
    Moment moment = Moment::AfterClear;
    SearchOptions search;
    std::optional<SpecialPolicy> specials{};
    bool resigns = false;
    std::shared_ptr<const OwnCode> code{};
    bool operator==(const BotSpec&) const = default;
};

/// One whole depth of one position.
struct Analysis {
    int depth = 0;
    RatedMove best;
    std::vector<RatedMove> candidates;  ///< Best first.
    std::uint64_t evaluations = 0;      ///< Of this depth and all before it.
    /// False for a pass of Kubisme's that its time cut short. The moves are then those of the tree as it stood.
    bool is_whole = true;
};

using OnDepth = std::function<void(const Analysis&)>;

class Searcher : public Bot {
public:
    /// Deepens a ply at a time, reporting each whole depth, and returns the last.
    Analysis analyse(const Position& position, const OnDepth& on_depth = {}) const {
        return deepen(position, on_depth);
    }

    /// What `choose` plays in place of the move that `analyse` finds, because it wins the match by force.
    virtual std::optional<Action> forced_win(const Position& /*position*/) const { return std::nullopt; }

    /// By the policy, which compares fields by their board terms. Without one it waits.
    SpecialUse use_special(const Position& position, Special head) const override;
    void set_special_policy(const std::optional<SpecialPolicy>& policy) { special_policy_ = policy; }

    virtual const Scoring& scoring() const = 0;
    /// What the values of an Analysis mean.
    virtual const ValueScale& scale() const = 0;
    virtual const Kernels& kernels() const = 0;

private:
    virtual Analysis deepen(const Position& position, const OnDepth& on_depth) const = 0;

    std::optional<SpecialPolicy> special_policy_;
};

/// The searcher that the spec names. When `cancel` is set, `choose` throws Cancelled and `analyse` stops deepening.
std::unique_ptr<Searcher> make_searcher(const BotSpec& spec, const Rules& rules, Isa isa,
                                        const CancelFlag* cancel = nullptr);

}  // namespace minolab
