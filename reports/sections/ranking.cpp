#include "reports/sections/ranking.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "reports/sections/sections.hpp"

namespace minolab::reports {

std::string elo_text(double elo) { return is_known(elo) ? fmt::format("{:+}", std::lround(elo)) : "-"; }

std::string elo_range_text(const Estimate& elo) {
    if (!is_known(elo.low)) return is_known(elo.high) ? elo_text(elo.high) + " or less" : "unbounded";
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
        const int tier = elo.value ? 0 : is_known(elo.low) ? 1 : is_known(elo.high) ? -1 : -2;
        merits.emplace_back(tier, elo.value.value_or(0), is_known(share) ? share : -1);
    }
    // A bot that lost to nobody leads even if it met no rated one.
    for (std::size_t i = 0; i < merits.size(); ++i) {
        if (std::get<2>(merits[i]) == 1) std::get<0>(merits[i]) = 1;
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
    const bool is_bounded = is_known(lead.low) || is_known(lead.high);
    const std::string interval = is_bounded ? "95% interval " + elo_range_text(lead) : "no interval";

    std::vector<std::string> sentences;
    if (sweep_by(order_[0]).starts_with("won")) sentences.push_back(first + " won every game.");
    if (lead.value && std::lround(*lead.value) == 0) {
        sentences.push_back(fmt::format("{} and {} are level at the top ({}).", first, second, interval));
        return sentences;
    }
    if (lead.value) {
        sentences.push_back(
            fmt::format("{} leads {} by {} Elo ({}).", first, second, std::lround(*lead.value), interval));
    } else if (met.games() > 0) {
        sentences.push_back(fmt::format("{} leads {} by {} games to {}, which gives no finite Elo ({}).", first, second,
                                        readable(met.wins), readable(met.losses), interval));
    } else {
        sentences.push_back(fmt::format("{} leads {}, but they have not met, so the lead has no size.", first, second));
        return sentences;
    }
    // A test that stops when it is sure has a verdict of its own, and spoils this one.
    if (result_["sprt"].exists()) return sentences;
    sentences.emplace_back(lead.low > 0 ? "That is beyond the noise."
                                        : "That is within the noise: more games would tell.");
    return sentences;
}

}  // namespace minolab::reports
