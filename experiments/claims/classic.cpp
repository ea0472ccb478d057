// The published lines a game of the classic one-piece bots.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "experiments/claims/inquiry.hpp"
#include "experiments/io/numbers.hpp"

namespace minolab::claims::classic {
namespace {

struct Published {
    const char* bot;
    int height;
    double lines;
    const char* source;
    /// Its own relative error. A figure that is only recalled has none, and gets no verdict.
    std::optional<double> error{};
};

constexpr const char* kGabillon = "Gabillon et al., 2013, as recalled";

constexpr auto kPublished = std::to_array<Published>({
    {"dellacherie", 10, 2287, "the mdptetris simulator", 0.12},
    {"bcts", 10, 3800, kGabillon},
    {"dt10", 10, 5000, kGabillon},
    {"dt20", 10, 4300, kGabillon},
    {"dellacherie", 20, 5.2e6, "Thiery and Scherrer, 2009, as recalled"},
    {"bcts", 20, 35e6, "Thiery and Scherrer, 2009", 0.2},
    {"dt10", 20, 29e6, kGabillon},
    {"dt20", 20, 51e6, kGabillon},
});

}  // namespace

void examine(Inquiry& inquiry) {
    for (const Published& published : kPublished) {
        Setup setup = inquiry.setup(published.bot);
        setup.rules.field.height = published.height;
        setup.rules.preview = 0;
        const bool can_count = published.height == 10;
        Goal goal;
        if (can_count) goal.total.deaths = inquiry.quick_or_full(200, 4000);
        if (!can_count) goal.precision = 0.1;
        if (!can_count && inquiry.is_quick()) goal.total.pieces = 40'000'000;
        const auto run = inquiry.survival(setup, can_count ? Method::Direct : Method::Splitting, goal);
        const std::string method = can_count ? with_commas(goal.total.deaths) + " games"
                                             : run->result()["replications"].dump() + " replications of splitting";
        inquiry.add({.name = fmt::format("{} on 10x{}", published.bot, published.height),
                     .figure = published.lines,
                     .quantity = "mean lines a game",
                     .expected = published.error ? Expected::about(published.lines, *published.error) : Expected{},
                     .measured = run->estimate(),
                     .note = fmt::format("{}; the figure is from {}", method, published.source),
                     .is_recalled = !published.error});
    }
}

}  // namespace minolab::claims::classic
