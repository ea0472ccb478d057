#include "reports/sections/ranking.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "reports/sections/sections.hpp"

namespace minolab::reports {
namespace {

/// A lone bound on the far side of 0, such as "-636 or more" for a winner, only misleads.
bool is_telling(const Estimate& elo) {
    return (is_known(elo.low) && is_known(elo.high)) || elo.low > 0 || elo.high < 0;
}

std::string lead_text(const std::string& first, const std::string& second, const HeadToHead& met,
                      const Estimate& lead) {
    const std::string interval = is_telling(lead) ? fmt::format(" (95% interval {})", elo_range_text(lead)) : "";
    if (lead.value && std::lround(*lead.value) == 0)
        return fmt::format("{} and {} are level at the top{}.", first, second, interval);
    if (lead.number() > 0)
        return fmt::format("{} leads {} by {} Elo{}.", first, second, std::lround(*lead.value), interval);
    if (met.wins < met.losses) {
        return fmt::format("{} has the larger share of the points, but {} beat it by {} to {}.", first, second,
                           counted(met.losses, "game"), readable(met.wins));
    }
    return fmt::format("{} leads {} by {} to {}{}.", first, second, counted(met.wins, "game"), readable(met.losses),
                       lead.low > 0 ? fmt::format(", which is at least {} Elo (the lower end of a 95% interval)",
                                                  std::lround(lead.low))
                                    : "");
}

}  // namespace

std::string elo_text(double elo) {
    if (!is_known(elo)) return "-";
    return std::lround(elo) == 0 ? "0" : fmt::format("{:+}", std::lround(elo));
}

std::string elo_range_text(const Estimate& elo) {
    if (!is_known(elo.low) && !is_known(elo.high)) return "unknown";
    if (!is_telling(elo)) return "too few games";
    if (!is_known(elo.low)) return elo_text(elo.high) + " or less";
    return elo_text(elo.low) + (is_known(elo.high) ? " to " + elo_text(elo.high) : " or more");
}

Ranking::Ranking(const Json& result)
    : result_(result),
      players_(result["players"].items()),
      met_(players_.size(), std::vector<HeadToHead>(players_.size())),
      order_(players_.size()) {
    if (players_.empty()) throw UnusableFile("it has no players");
    for (const Json& pairing : result["pairings"].items()) {
        const auto player = [&](const char* key) {
            return pairing[key].whole(0, static_cast<int>(players_.size()) - 1);
        };
        const auto count = [&](const char* key) { return pairing[key].number() > 0 ? pairing[key].number() : 0; };
        const Estimate lead = Estimate::read(pairing, "elo");
        met_[player("first")][player("second")] = {count("wins"), count("losses"), count("draws"), lead};
        met_[player("second")][player("first")] = {
            count("losses"),
            count("wins"),
            count("draws"),
            {lead.value ? std::optional(-*lead.value) : std::nullopt, -lead.high, -lead.low}};
    }
    std::vector<std::tuple<int, double, double>> merits;
    for (const Json& player : players_) {
        const Estimate elo = Estimate::read(player, "elo");
        const HeadToHead all = total_of(merits.size());
        const double share = (all.wins + all.draws / 2) / all.games();
        // A bot that lost to nobody is on top even if it met no rated one.
        const int tier = elo.value ? 0 : is_known(elo.low) || share == 1 ? 1 : is_known(elo.high) ? -1 : -2;
        merits.emplace_back(tier, elo.value.value_or(0), is_known(share) ? share : -1);
    }
    std::iota(order_.begin(), order_.end(), 0);
    std::ranges::stable_sort(order_, std::greater(), [&](std::size_t player) { return merits[player]; });
}

HeadToHead Ranking::total_of(std::size_t player) const {
    HeadToHead all;
    for (const HeadToHead& one : met_[player])
        all = {all.wins + one.wins, all.losses + one.losses, all.draws + one.draws};
    return all;
}

std::string Ranking::sweep_by(std::size_t player) const {
    const HeadToHead all = total_of(player);
    if (all.games() == 0) return "";
    return all.wins == all.games() ? "won every game" : all.losses == all.games() ? "lost every game" : "";
}

Estimate Ranking::lead_of(std::size_t player, std::size_t other) const {
    const Estimate ahead = Estimate::read(players_[player], "elo");
    const Estimate behind = Estimate::read(players_[other], "elo");
    if (players_.size() == 2 || !ahead.value || !behind.value) return met_[player][other].lead;
    const Json saved = result_["lead"];
    if (saved["first"].number() == static_cast<double>(player) &&
        saved["second"].number() == static_cast<double>(other))
        return Estimate::read(saved, "elo");
    // Older results lack it. This interval is wide enough however the two errors go together.
    return {*ahead.value - *behind.value, ahead.low - behind.high, ahead.high - behind.low};
}

std::vector<std::string> Ranking::verdict() const {
    if (order_.size() < 2 || total_of(order_[0]).games() == 0) return {};
    const std::string first = players_[order_[0]]["name"].text();
    const std::string second = players_[order_[1]]["name"].text();
    const HeadToHead& met = met_[order_[0]][order_[1]];
    const Estimate lead = lead_of(order_[0], order_[1]);

    std::vector<std::string> sentences;
    for (const std::size_t player : {order_[0], order_[1]}) {
        if (sweep_by(player).starts_with("won"))
            sentences.push_back(players_[player]["name"].text() + " won every game.");
    }
    if (!lead.value && met.games() == 0) {
        sentences.push_back(fmt::format("{} and {} are at the top, but they have not met.", first, second));
        return sentences;
    }
    sentences.push_back(lead_text(first, second, met, lead));
    // A test that stops when it is sure has a verdict of its own, and spoils this one.
    if (result_["sprt"].exists()) return sentences;
    if (!is_known(lead.low) && !is_known(lead.high)) {
        sentences.emplace_back("The games are too few, or too alike, to say how sure that is.");
    } else if (lead.low > 0) {
        sentences.emplace_back("That is beyond the noise.");
    } else if (lead.high > 0) {
        sentences.emplace_back("That is within the noise: more games may tell.");
    }
    return sentences;
}

}  // namespace minolab::reports
