// Alec Dee's record: one unbroken game, which he stopped.
#include <fmt/format.h>

#include <cmath>

#include "experiments/claims/inquiry.hpp"
#include "experiments/io/numbers.hpp"
#include "experiments/survival/endurance.hpp"

namespace minolab::claims::dee {

void examine(Inquiry& inquiry) {
    constexpr std::uint64_t kRecordLines = 19'032'064;
    constexpr double kEmptyBoards = 23'588;
    const std::uint64_t lines = inquiry.quick_or_full<std::uint64_t>(1'000'000, kRecordLines);
    Endurance game(inquiry.player(inquiry.setup("dee")), {{.lines = lines, .deaths = 1}, {}}, 1, 0);
    inquiry.finish(game);

    const Tally tally = game.tally();
    Estimate cleared = without_error(static_cast<double>(tally.lines));
    if (tally.deaths == 0) cleared.high = Estimate::kOpen;
    inquiry.add({.name = "dee clears its record in one game",
                 .figure = kRecordLines,
                 .quantity = "lines",
                 .expected = Expected::at_least(kRecordLines),
                 .measured = cleared,
                 .note = fmt::format("{} after {} pieces", tally.deaths > 0 ? "it died" : "stopped alive",
                                     with_commas(tally.pieces))});

    const Estimate apart = poisson_estimate(static_cast<double>(tally.lines), tally.empty_boards);
    inquiry.add(
        {.name = "dee empties the board",
         .figure = kEmptyBoards,
         .quantity = "times, in as many lines as the record",
         .expected = Expected::about(kEmptyBoards, kNormalQuantile / std::sqrt(kEmptyBoards)),
         .measured = {std::round(kRecordLines / apart.value.value_or(Estimate::kOpen)), kRecordLines / apart.high,
                      kRecordLines / apart.low},
         .note = fmt::format("{} times in {} lines", with_commas(tally.empty_boards), with_commas(tally.lines))});
}

}  // namespace minolab::claims::dee
