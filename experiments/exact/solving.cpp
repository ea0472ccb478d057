#include "experiments/exact/solving.hpp"

#include <fmt/format.h>

#include <boost/algorithm/hex.hpp>
#include <nlohmann/json.hpp>

#include "experiments/exact/fixed_moves.hpp"
#include "experiments/formats/saved_state.hpp"
#include "experiments/io/numbers.hpp"
#include "experiments/io/text.hpp"
#include "search/exact/bot_drops.hpp"

namespace minolab {
namespace {

using exact::Life;

/// In the order of Life::Status.
constexpr std::array kLifeStatuses = {"unfinished", "solved", "endless", "stalled"};

Json finite_or_null(double number) { return std::isfinite(number) ? Json(number) : Json(); }
double or_infinity(const Json& number) { return number.is_null() ? INFINITY : number.get<double>(); }

Json life_json(const Life& life) {
    return {{"lines", finite_or_null(life.lines())},
            {"error", finite_or_null((life.high - life.low) / 2)},
            {"interval", {finite_or_null(life.low), finite_or_null(life.high)}},
            {"status", kLifeStatuses[static_cast<std::size_t>(life.status)]},
            {"sweeps", life.sweeps}};
}

Life read_life(const Json& saved) {
    const auto* status = std::ranges::find(kLifeStatuses, saved.at("status").get<std::string>());
    const Life life{static_cast<Life::Status>(status - kLifeStatuses.begin()), or_infinity(saved.at("interval").at(0)),
                    or_infinity(saved.at("interval").at(1)), saved.at("sweeps")};
    expect_sound(status != kLifeStatuses.end() && life.low >= 0 && life.low <= life.high && life.sweeps < kLargestCount,
                 "mean life");
    return life;
}

/// Sixteen hexadecimal digits for each, which keep every bit.
std::string values_text(const std::vector<double>& values) {
    std::string text(16 * values.size(), ' ');
    for (char* next = text.data(); const double value : values)
        next = boost::algorithm::hex(std::array{std::bit_cast<std::uint64_t>(value)}, next);
    return text;
}

std::vector<double> read_values(const std::string& text) {
    std::vector<std::uint64_t> words;
    try {
        boost::algorithm::unhex(text, std::back_inserter(words));
    } catch (const boost::algorithm::hex_decode_error&) {
        expect_sound(false, "values");
    }
    std::vector<double> values(words.size());
    std::ranges::transform(words, values.begin(), [](std::uint64_t word) { return std::bit_cast<double>(word); });
    expect_sound(std::ranges::all_of(values, [](double value) { return value >= 0 && value < 1e18; }), "values");
    return values;
}

}  // namespace

Solving::Solving(Rules rules, std::vector<NamedSpec> bots, Isa isa)
    : rules_(std::move(rules)),
      game_(exact::SmallGame::of(rules_)),
      bots_(std::move(bots)),
      isa_(isa),
      limit_(bots_.size() + 1, -1),
      findings_(bots_.size() + 1) {
    for (const auto& [name, bot] : bots_) {
        const Setup setup{bot, rules_, {}};
        at_place("--bot " + printable(name), [&] {
            refuse_unfixed_moves(setup);
            refuse_endless_search(setup);
        });
    }
}

Solving::Work Solving::work_done() const {
    const bool has_graph = current_ < findings_.size() && findings_[current_].reached > 0;
    return {current_, has_graph ? static_cast<std::int64_t>(findings_[current_].life.sweeps) : -1};
}

bool Solving::is_finished() const { return work_done() >= limit_; }

void Solving::step(const Workers& /*workers*/, double seconds) {
    const Clock::time_point deadline = seconds_from_now(seconds);
    try {
        do {
            current_ == 0 ? advance() : at_place("--bot " + printable(bots_[current_ - 1].name), [&] { advance(); });
        } while (!is_finished() && Clock::now() < deadline);
    } catch (const Cancelled&) {
        builder_.reset();  // it has lost a part of a wave
    }
}

void Solving::advance() {
    iteration_ ? iteration_->sweep_once() : build_a_little();
    if (!iteration_) return;
    findings_[current_].life = iteration_->life();
    if (!iteration_->is_finished()) return;
    iteration_.reset();
    ++current_;
}

void Solving::build_a_little() {
    if (!builder_) {
        if (current_ > 0) player_.emplace(Setup{bots_[current_ - 1].bot, rules_, {}}, isa_);
        builder_.emplace(game_, player_ ? exact::drops_of(player_->bot(), game_) : exact::every_drop(game_, isa_));
    }
    builder_->advance();
    if (!builder_->is_finished()) return;
    findings_[current_].reached = builder_->reached();
    exact::Graph graph = builder_->take_graph();
    builder_.reset();
    player_.reset();
    iteration_.emplace(std::move(graph));
    if (!loaded_) return;
    at_place("the checkpoint",
             [&] { expect_sound(loaded_->clears.size() == iteration_->saved().clears.size(), "values"); });
    iteration_->resume(std::move(*loaded_));
    loaded_.reset();
}

Progress Solving::progress() const {
    Progress progress{0, "sweeps"};
    for (const Finding& finding : findings_) progress.done += static_cast<double>(finding.life.sweeps);
    if (current_ == findings_.size()) return progress;
    const Life& life = findings_[current_].life;
    progress.note = current_ == 0 ? "the optimum: " : printable(bots_[current_ - 1].name) + ": ";
    if (builder_) {
        progress.note += fmt::format("{} boards found", brief(static_cast<double>(builder_->reached())));
    } else if (std::isfinite(life.high)) {
        progress.note += fmt::format("{:.9g} to {:.9g} lines", life.low, life.high);
    } else {
        progress.note += life.low > 0 ? fmt::format("over {} lines", brief(life.low)) : "no bounds yet";
    }
    return progress;
}

Json Solving::result() const {
    const auto count_json = [](std::uint64_t count) { return count > 0 ? Json(count) : Json(); };
    const Life& optimum = findings_[0].life;
    Json result = {{"boards", count_json(findings_[0].reached)}};
    result.update(life_json(optimum));
    Json& rows = result["bots"] = Json::array();
    for (const auto& [name, bot] : bots_) {
        const Finding& finding = findings_[rows.size() + 1];
        // A bot that plays as well as can be is found so only to within the errors.
        const double share = finding.life.lines() / optimum.lines();
        const bool has_share =
            std::isfinite(share) && (std::isfinite(optimum.high) || optimum.status == Life::Status::Endless);
        Json& row = rows.emplace_back(Json{{"name", name},
                                           {"bot", bot.name},
                                           {"depth", bot.search.depth},
                                           {"share", has_share ? Json(std::min(share, 1.0)) : Json()},
                                           {"states", count_json(finding.reached)}});
        row.update(life_json(finding.life));
    }
    return result;
}

Json Solving::save() const {
    constexpr std::size_t kMostValues = std::size_t{1} << 25U;  // half of the largest file that is read
    const auto finding_json = [](std::uint64_t reached, const Life& life) {
        Json json = life_json(life);
        json["reached"] = reached;
        return json;
    };
    Json state = {{"finished", Json::array()}, {"current", nullptr}};
    for (std::size_t i = 0; i < current_; ++i)
        state["finished"].push_back(finding_json(findings_[i].reached, findings_[i].life));

    const exact::Iteration::State* saved = iteration_ ? &iteration_->saved() : loaded_ ? &*loaded_ : nullptr;
    if (saved == nullptr || saved->life.sweeps == 0) return state;
    if (saved->clears.size() > kMostValues) {
        if (!std::exchange(has_warned_, true))
            tell(fmt::format(
                "warning: a checkpoint cannot hold over {} values, so a resumed run will repeat these sweeps",
                with_commas(kMostValues)));
        return state;
    }
    Json& current = state["current"] = finding_json(findings_[current_].reached, saved->life);
    current["least_residual"] = finite_or_null(saved->least_residual);
    current["improved_at"] = saved->improved_at;
    current["clears"] = values_text(saved->clears);
    return state;
}

void Solving::load(const Json& state) {
    const Json& current = state.at("current");
    expect_sound(state.at("finished").size() + (current.is_null() ? 0 : 1) <= findings_.size(), "list of bots");
    for (const Json& saved : state.at("finished")) findings_[current_++] = {saved.at("reached"), read_life(saved)};
    if (current.is_null()) return;
    const Life life = read_life(current);
    expect_sound(life.status == Life::Status::Unfinished && current.at("improved_at") <= life.sweeps, "sweeps");
    findings_[current_] = {current.at("reached"), life};
    loaded_ = {life, read_values(current.at("clears").get_ref<const std::string&>()),
               or_infinity(current.at("least_residual")), current.at("improved_at")};
}

Json Solving::work() const {
    const auto [finished, sweeps] = work_done();
    return {{"finished", finished}, {"sweeps", sweeps < 0 ? Json() : Json(sweeps)}};
}

void Solving::limit_to(const Json& work) {
    const Json& sweeps = work.at("sweeps");
    limit_ = std::min(limit_, Work{work.at("finished"), sweeps.is_null() ? -1 : sweeps.get<std::int64_t>()});
}

}  // namespace minolab
