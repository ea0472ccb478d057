#include "experiments/survival/sweep.hpp"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

namespace minolab {
namespace {

/// The part of a limited time that timing may take.
constexpr double kTimingPart = 0.4;

Json plies_json(const Setup& setup) {
    Json plies = Json::array();
    for (int ply = 0; ply < setup.bot.search.depth; ++ply)
        plies.push_back(ply <= setup.rules.preview ? "known" : "chance");
    return plies;
}

}  // namespace

std::vector<bool> pareto_front(std::span<const CostAndStrength> points) {
    std::vector<bool> front;
    for (const CostAndStrength& point : points) {
        front.push_back(std::ranges::none_of(points, [&](const CostAndStrength& other) {
            return other.cost <= point.cost && other.strength >= point.strength &&
                   (other.cost < point.cost || other.strength > point.strength);
        }));
    }
    return front;
}

Sweep::Sweep(const std::vector<Setup>& setups, Isa isa, Method method, const Goal& goal, std::optional<double> seconds,
             const Guidance& guidance, Aim aim)
    : method_(method), aim_(aim), seconds_(seconds) {
    for (const Setup& setup : setups) {
        const auto player = std::make_shared<const Player>(setup, isa);
        const MoveTimer timer(player);
        rows_.push_back({player, timer, std::min<std::uint64_t>(timer.moves_wanted(), goal.total.pieces),
                         make_survival(method, player, goal, 0, guidance)});
    }
    if (seconds) timing_seconds_ = kTimingPart * *seconds / static_cast<double>(setups.size());
}

Estimate Sweep::strength(const Row& row) const {
    if (aim_ == Aim::Lines) return row.survival->estimate();
    return aim_ == Aim::Attack ? row.survival->tally().attack_per_piece() : row.survival->tally().dug_per_piece();
}

bool Sweep::is_ranked(const Row& row) const {
    const bool has_enough = aim_ != Aim::Lines || row.survival->deaths_seen() >= kFewestDeathsToRank;
    return has_enough && std::isfinite(strength(row).high) && (aim_ != Aim::Cheese || strength(row).low > 0);
}

bool Sweep::needs_timing(const Row& row) const {
    return row.timer.moves() < row.moves_to_time && row.timer.seconds() < timing_seconds_.value_or(INFINITY);
}

bool Sweep::is_finished() const {
    return std::ranges::all_of(rows_,
                               [&](const Row& row) { return !needs_timing(row) && row.survival->is_finished(); });
}

/// Of the ranked and settled rows, the one whose interval is widest. The others may never be, so those share evenly,
/// and each gets only twice the time of the average ranked row.
Sweep::Row* Sweep::neediest_row() {
    Row* widest = nullptr;
    Row* least_played = nullptr;
    Row* unranked = nullptr;
    double widest_margin = -1;
    double ranked_seconds = 0;
    double ranked_rows = 0;
    for (Row& row : rows_) {
        if (row.survival->is_finished()) continue;
        if (!is_ranked(row) || !row.survival->is_settled()) {
            if (unranked == nullptr || row.seconds < unranked->seconds) unranked = &row;
            continue;
        }
        ranked_seconds += row.seconds;
        ++ranked_rows;
        if (least_played == nullptr || row.seconds < least_played->seconds) least_played = &row;
        // A margin can be small by luck, so a row that has played little counts as somewhat wider.
        const double margin = (strength(row).value == 0.0 && aim_ != Aim::Lines ? 0 : strength(row).log_margin) *
                              std::pow(row.survival->progress().done, -0.25);
        if (margin > widest_margin) std::tie(widest, widest_margin) = std::pair(&row, margin);
    }
    // A row that has missed its rarest deaths looks both long-lived and precise, so none is left far behind.
    if (least_played != nullptr && 4 * least_played->seconds * ranked_rows < ranked_seconds) widest = least_played;
    if (widest == nullptr || unranked == nullptr) return widest != nullptr ? widest : unranked;
    return unranked->seconds * ranked_rows <= 2 * ranked_seconds ? unranked : widest;
}

void Sweep::step(const Workers& workers, double seconds) {
    // Cheap rows first, so that a move too slow for the time allowed costs only its own row.
    Row* next = nullptr;
    const auto cost = [](const Row& row) { return row.player->setup().evaluations_per_move(); };
    for (Row& row : rows_) {
        if (needs_timing(row) && (next == nullptr || cost(row) < cost(*next))) next = &row;
    }
    if (next != nullptr) {
        const double left = timing_seconds_.value_or(INFINITY) - next->timer.seconds();
        next->timer.advance(next->moves_to_time, std::min(seconds, left));
        return next->player->bot().rest();
    }

    next = neediest_row();
    if (next == nullptr) return;
    if (seconds_) seconds = std::min(seconds, *seconds_ / static_cast<double>(8 * rows_.size()));
    const Clock::time_point started = Clock::now();
    next->survival->step(workers, seconds);
    next->player->bot().rest();
    next->seconds += seconds_since(started);
}

Progress Sweep::progress() const {
    Progress progress{0, "pieces"};
    std::size_t timed = 0;
    std::size_t finished = 0;
    double spent = 0;
    double left = 0;
    for (const Row& row : rows_) {
        const Progress part = row.survival->progress();
        progress.done += part.done + static_cast<double>(row.timer.moves());
        timed += needs_timing(row) ? 0 : 1;
        spent += row.seconds;
        if (row.survival->is_finished()) {
            ++finished;
        } else {
            left += part.fraction.value_or(0) > 0 ? row.seconds * (1 / *part.fraction - 1) : INFINITY;
        }
    }
    if (spent > 0) progress.fraction = spent / (spent + left);
    progress.note = timed < rows_.size() ? fmt::format("timing row {} of {}", timed + 1, rows_.size())
                                         : fmt::format("{} of {} rows finished", finished, rows_.size());
    return progress;
}

Json Sweep::row_json(const Row& row) const {
    const Setup& setup = row.player->setup();
    const Tally tally = row.survival->tally();
    const Estimate lifetime = row.survival->estimate();
    const auto moves = static_cast<double>(row.timer.moves());
    const auto evaluations = static_cast<double>(row.timer.evaluations());
    const double evaluations_per_move = tally.pieces > row.timer.moves()
                                            ? static_cast<double>(tally.evaluations) / static_cast<double>(tally.pieces)
                                            : evaluations / moves;
    const std::uint64_t deaths = row.survival->deaths_seen();
    const bool ranked = is_ranked(row);
    // With no death yet it is a lower bound: as if the first had been about to come.
    std::optional<double> work_needed = row.survival->work_to_estimate();
    if (method_ == Method::Direct && tally.pieces > 0)
        work_needed = kFewestDeathsToRank / static_cast<double>(std::max<std::uint64_t>(deaths, 1));
    Json json = {
        {"plies", plies_json(setup)},
        {"evaluations_per_move", evaluations_per_move},
        {"ns_per_evaluation", 1e9 * row.timer.seconds() / evaluations},
        {"ms_per_move", 1e3 * row.timer.seconds() / moves},
        {"ms_per_move_interval", row.timer.mean_milliseconds().interval_json()},
        {"ms_per_move_p99", 1e3 * row.timer.p99_seconds()},
        {"lines", tally.lines},
        {"pieces", tally.pieces},
        {"deaths", deaths},
        {"lines_per_death", lifetime.value_json()},
        {"interval", lifetime.interval_json()},
        {"mean_height", tally.mean_height()},
        {"mean_holes", tally.mean_holes()},
        {"ranked", ranked},
        {"settled", row.survival->is_settled()},
        {"seconds_needed", ranked || aim_ != Aim::Lines || !work_needed ? Json() : Json(row.seconds * *work_needed)},
        {"pareto", nullptr},
        {"ratio", nullptr}};
    if (method_ == Method::Direct) json.update(tally.measures_json(setup));
    return json;
}

Json Sweep::result() const {
    Json rows = Json::array();
    std::vector<std::size_t> ranked;
    std::vector<CostAndStrength> points;
    for (const Row& row : rows_) {
        if (is_ranked(row)) {
            ranked.push_back(rows.size());
            points.push_back({row.timer.seconds() / static_cast<double>(row.timer.moves()), *strength(row).value});
        }
        rows.push_back(row_json(row));
    }
    const std::vector<bool> front = pareto_front(points);
    for (std::size_t i = 0; i < ranked.size(); ++i) {
        rows[ranked[i]]["pareto"] = static_cast<bool>(front[i]);
        if (i == 0 || points[0].strength == 0) continue;
        Estimate times = ratio(strength(rows_[ranked[i]]), strength(rows_[ranked[0]]));
        if (aim_ == Aim::Cheese) times = reciprocal(times);
        rows[ranked[i]]["ratio"] = {
            {"to", ranked[0]}, {"value", times.value_json()}, {"interval", times.interval_json()}};
    }
    return rows;
}

Json Sweep::save() const {
    Json rows = Json::array();
    for (const Row& row : rows_) {
        rows.push_back({{"timer", row.timer.save()}, {"survival", row.survival->save()}, {"seconds", row.seconds}});
    }
    return rows;
}

void Sweep::load(const Json& state) {
    for (std::size_t i = 0; Row & row : rows_) {
        const Json& saved = state.at(i++);
        row.timer.load(saved.at("timer"));
        row.survival->load(saved.at("survival"));
        saved.at("seconds").get_to(row.seconds);
    }
}

Json Sweep::work() const {
    Json rows = Json::array();
    for (const Row& row : rows_) rows.emplace_back(row.survival->work())["timed_moves"] = row.timer.moves();
    return rows;
}

void Sweep::limit_to(const Json& work) {
    timing_seconds_ = seconds_ = std::nullopt;
    for (std::size_t i = 0; Row & row : rows_) {
        const Json& done = work.at(i++);
        done.at("timed_moves").get_to(row.moves_to_time);
        row.survival->limit_to(done);
    }
}

}  // namespace minolab
