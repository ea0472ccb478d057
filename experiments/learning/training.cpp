#include "experiments/learning/training.hpp"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "experiments/formats/game_json.hpp"
#include "experiments/formats/net_file.hpp"
#include "experiments/formats/net_store.hpp"
#include "experiments/formats/saved_state.hpp"
#include "experiments/io/binary.hpp"
#include "experiments/io/numbers.hpp"
#include "experiments/system/signals.hpp"

namespace minolab {
namespace {

constexpr std::uint64_t kFirstMark = 500'000;
/// In nats. A net that learns stays far below it.
constexpr double kLostError = 1.5;

Json life_json(const Reading& point) {
    return {{"lines_per_death", point.life().value_json()}, {"interval", point.life().interval_json()}};
}

/// So heavy that the terms decide only close calls. On a small field safeties differ little, and most calls are close.
double default_net_weight(const BotSpec& bot, const Field& field) {
    double weights = 0;
    for (const TermSpec& term : bot.terms) weights += std::abs(term.weight);
    const double smallness = std::max(200.0 / (field.width * field.height), 1.0);
    return std::clamp(std::floor(5 * weights * smallness * smallness), 1.0, 1e6);
}

/// With both intervals twice as wide. On a tall field a short measurement misses the rarest deaths, and flatters.
bool is_surely_below(const Reading& point, const Reading& rival, double factor) {
    const auto widened = [](double end, double lines) { return lines > 0 ? end * end / lines : end; };
    return factor * widened(point.life().high, point.lines) < widened(rival.low, rival.lines);
}

/// Whether the last has gone wrong, and is not merely a little behind.
bool has_diverged(std::span<const Reading> points) {
    const auto is_far_ahead = [&](const Reading& earlier) { return is_surely_below(points.back(), earlier, 2); };
    return points.size() > 1 &&
           (points.back().error > kLostError || std::ranges::any_of(points.subspan(1), is_far_ahead));
}

}  // namespace

MINOLAB_JSON_MEMBERS(Reading, samples, seconds, error, lines, low, high)

Estimate Reading::life() const {
    return {lines < 0 ? std::nullopt : std::optional(lines), low, high < 0 ? Estimate::kOpen : high};
}

Training::Training(Syllabus syllabus, std::uint64_t samples, Isa isa)
    : lessons_(std::move(syllabus), isa), isa_(isa), wanted_samples_(samples) {}

BotSpec Training::bot_with(std::string_view net_file) const {
    const Syllabus& syllabus = lessons_.syllabus();
    BotSpec bot = syllabus.setup.bot;
    const Rules& rules = syllabus.setup.rules;
    const double weight = bot.nets.empty() ? default_net_weight(bot, rules.field) : bot.nets.for_game(rules).weight;
    bot.nets = {{{"trained", keep_net(net_file), weight}}};
    bot.search = {};
    bot.search.searcher = "focused";
    bot.search.widths = {rules.preview > 0 ? (syllabus.shortlist + 1) / 2 : syllabus.shortlist};
    return bot;
}

std::unique_ptr<Survival> Training::measure(const BotSpec& bot, const BotSpec& guide, Seed seed,
                                            const Goal& goal) const {
    Setup setup{bot, lessons_.syllabus().setup.rules, seed};
    return make_survival(Method::Guided, std::make_shared<const Player>(std::move(setup), isa_), goal, 0, {guide});
}

std::unique_ptr<Survival> Training::validation_of(std::string_view net_file) const {
    const BotSpec bot = bot_with(net_file);
    return measure(bot, bot, lessons_.syllabus().setup.seed.for_purpose(Purpose::Validation),
                   {{.pieces = std::clamp<std::uint64_t>(lessons_.samples(), 200'000, 20'000'000)}, 0.03});
}

std::unique_ptr<Survival> Training::make_gauge(Gauge gauge) const {
    if (gauge == Gauge::Validation) return validation_of(kept_net());
    const Setup& start = lessons_.syllabus().setup;
    const bool is_by_terms = curve_.empty() && start.bot.nets.empty();
    // A start that has a net is a rival to every later one, and is measured the more closely.
    const std::uint64_t pieces =
        curve_.empty() && !is_by_terms ? 2'000'000 : std::max<std::uint64_t>(lessons_.samples() / 4, 100'000);
    const BotSpec bot = bot_with(lessons_.net_file());
    return measure(is_by_terms ? start.bot : bot, bot, start.seed.for_purpose(Purpose::Progress, curve_.size()),
                   {{.pieces = pieces}, 0.02});
}

Training::Gauge Training::due() const {
    const std::uint64_t samples = lessons_.samples();
    if (curve_.empty() || samples >> (curve_.size() - 1) >= kFirstMark) return Gauge::Curve;
    if (samples < wanted_samples_ || validation_) return Gauge::None;
    return last_ || curve_.back().samples == samples ? Gauge::Validation : Gauge::Last;
}

bool Training::is_finished() const {
    return lessons_.samples() >= wanted_samples_ &&
           (validation_ || measurements() >= exact_measurements_.value_or(SIZE_MAX));
}

void Training::step(const Workers& workers, double seconds) {
    const Clock::time_point started = Clock::now();
    if (const Gauge gauge = due(); std::exchange(gauging_, gauge) != gauge)
        gauge_ = gauge == Gauge::None ? nullptr : make_gauge(gauge);
    if (gauge_) {
        if (!gauge_->is_finished()) gauge_->step(workers, seconds);
        if (gauge_->is_finished()) take_reading();
    } else {
        last_ = validation_ = std::nullopt;
        do {
            lessons_.take_round(workers);
        } while (due() == Gauge::None && seconds_since(started) < seconds && !cancel_flag());
    }
    seconds_ += seconds_since(started);
}

void Training::take_reading() {
    const Estimate life = std::exchange(gauge_, nullptr)->estimate();
    const auto rounded = [](double figure) { return std::isfinite(figure) ? rounded_json(figure).get<double>() : -1; };
    const Reading point{lessons_.samples(),     seconds_,          lessons_.error(),
                        rounded(life.number()), rounded(life.low), rounded(life.high)};
    const Gauge gauge = std::exchange(gauging_, Gauge::None);
    if (gauge == Gauge::Validation) return void(validation_ = point);
    gauge == Gauge::Last ? void(last_ = point) : curve_.push_back(point);
    if (gauge == Gauge::Curve && best_of(curve_) + 1 == curve_.size()) best_net_ = lessons_.net_file();
    if (has_diverged(points())) {
        tell(
            fmt::format("warning: training has diverged by {} samples; the best net so far is kept. Try a lower --rate",
                        brief(static_cast<double>(point.samples))));
    }
}

std::vector<Reading> Training::points() const {
    std::vector<Reading> all = curve_;
    if (last_) all.push_back(*last_);
    return all;
}

/// More training nearly always helps, so a later net is kept unless it is measurably worse. One that the user brought
/// must be beaten.
std::size_t Training::best_of(std::span<const Reading> points) const {
    const bool starts_with_net = !lessons_.syllabus().setup.bot.nets.empty();
    std::size_t best = 0;
    for (std::size_t i = 1; i < points.size(); ++i) {
        const Estimate life = points[i].life();
        const Estimate rival = points[best].life();
        const bool is_worse = best == 0
                                  ? starts_with_net && life.value.value_or(INFINITY) < rival.value.value_or(INFINITY)
                                  : is_surely_below(points[i], points[best], 1);
        if (!is_worse) best = i;
    }
    return best;
}

std::string Training::kept_net() const {
    const std::vector<Reading> all = points();
    const bool is_measured = !all.empty() && all.back().samples == lessons_.samples();
    const bool is_behind = (is_measured || has_diverged(all)) && best_of(all) + 1 < all.size();
    return is_behind ? best_net_ : lessons_.net_file();
}

Progress Training::progress() const {
    Progress progress{static_cast<double>(lessons_.samples()), "samples"};
    if (wanted_samples_ != kUnlimited)
        progress.fraction = std::min(progress.done / static_cast<double>(wanted_samples_), 1.0);
    progress.note = fmt::format("error {:.3f}", lessons_.error());
    if (curve_.size() > 1 && curve_.back().lines >= 0)
        progress.note += fmt::format(", {} lines a death", brief(curve_.back().lines));
    if (gauging_ != Gauge::None) progress.note += gauging_ == Gauge::Validation ? ", validating" : ", measuring";
    return progress;
}

Json Training::result() const {
    const std::vector<Reading> all = points();
    Json curve = Json::array();
    for (const Reading& point : all) {
        curve.push_back({{"samples", point.samples},
                         {"seconds", point.seconds},
                         {"error", point.samples == 0 ? Json() : rounded_json(point.error)}});
        curve.back().update(life_json(point));
    }
    const std::string kept = kept_net();
    const bool is_earlier = kept == best_net_ && !all.empty();
    return {{"samples", lessons_.samples()},
            {"curve", std::move(curve)},
            {"diverged", has_diverged(all)},
            {"net",
             {{"samples", is_earlier ? all[best_of(all)].samples : lessons_.samples()}, {"crc32", crc_of_bytes(kept)}}},
            {"validation", validation_ ? life_json(*validation_) : Json()}};
}

Json Training::save() const {
    Json state = roomy_object();
    state.update({{"seconds", seconds_},
                  {"curve", curve_},
                  {"last", or_null(last_)},
                  {"validation", or_null(validation_)},
                  {"gauging", gauging_},
                  {"gauge", gauge_ ? gauge_->save() : Json()}});
    state["best_net"] = base64_of(best_net_);
    state["lessons"] = lessons_.save();
    return state;
}

void Training::load(const Json& state) {
    lessons_.load(state.at("lessons"));
    if (lessons_.samples_before() >= wanted_samples_) {
        throw InputError(
            fmt::format("it is already past this budget, after {} samples\nit is left untouched; give more --samples",
                        with_commas(lessons_.samples())));
    }
    read_saved(state.at("seconds"), seconds_);
    read_saved(state.at("curve"), curve_);
    read_saved(state.at("gauging"), gauging_);
    if (!state.at("last").is_null()) last_ = state["last"].get<Reading>();
    if (!state.at("validation").is_null()) validation_ = state["validation"].get<Reading>();
    best_net_ = from_base64(state.at("best_net").get_ref<const std::string&>());
    expect_sound(curve_.size() < 64 && curve_.empty() == best_net_.empty() && gauging_ <= Gauge::Validation, "curve");
    if (gauging_ == Gauge::None) return;
    gauge_ = make_gauge(gauging_);
    gauge_->load(state.at("gauge"));
}

Json Training::work() const { return {{"samples", lessons_.samples()}, {"measurements", measurements()}}; }

void Training::limit_to(const Json& work) {
    read_saved(work.at("samples"), wanted_samples_);
    read_saved(work.at("measurements"), exact_measurements_.emplace());
}

}  // namespace minolab
