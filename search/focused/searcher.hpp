// The searcher that follows a net's risk. The bot's terms pick the drops that the net sees.
#pragma once

#include "search/focused/grove.hpp"

namespace minolab::focused {

/// A rough mean, since the size of a tree depends on its board.
TreeSize expected_size(const SearchOptions& options, int depth, const Rules& rules, int known);

/// Throws InputError unless every move is a straight drop of the current piece. `what` needs it so.
void require_drops(const Rules& rules, MoveScope scope, const TermTable& terms, std::string_view what);

class FocusedSearcher final : public Searcher {
public:
    FocusedSearcher(const BotSpec& spec, const Rules& rules, Isa isa, Host host = {});
    ~FocusedSearcher() override;
    FocusedSearcher(const FocusedSearcher&) = delete;
    FocusedSearcher& operator=(const FocusedSearcher&) = delete;

    void choose(PositionList positions, std::span<Decision> decisions) const override;
    /// Values are safeties, in nats.
    const ValueScale& scale() const override { return scale_; }

private:
    class GrovePool;

    Analysis deepen(const Position& position, const OnDepth& on_depth) const override;
    Budget clock_for(const Position& position) const;

    Host host_;
    Scoring scoring_;
    Plan plan_;
    ValueScale scale_{kNat, 0};
    std::size_t positions_at_once_;
    std::unique_ptr<GrovePool> pool_;
};

}  // namespace minolab::focused
