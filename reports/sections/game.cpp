// A game and its scores over time.
#include <algorithm>
#include <numeric>

#include "reports/data/record.hpp"
#include "reports/sections/replay.hpp"
#include "reports/sections/sections.hpp"

namespace minolab::reports {
namespace {

constexpr std::uint64_t kMostPoints = 200;
constexpr std::size_t kMostCurves = 7;

/// The moves behind one point of a curve.
struct Stretch {
    double moves = 0;
    double last_move = 0;
    double lowest = std::numeric_limits<double>::infinity();
    double highest = -std::numeric_limits<double>::infinity();
    std::vector<double> sums{};

    double middle() const { return last_move - (moves - 1) / 2; }
};

double stretch_length(const Record& record) {
    const std::uint64_t moves = (record.end() - record.reels[0].first + kMostPoints - 1) / kMostPoints;
    return static_cast<double>(moves);
}

std::string note_on_means(double length) {
    return length > 1 ? fmt::format(" Each point is the mean of {} moves.", readable(length)) : "";
}

/// Of the terms whose names begin with `prefix`. The others' sums stay 0.
std::vector<Stretch> stretches_of(const Record& record, double length, std::string_view prefix = "") {
    std::vector<Stretch> stretches;
    for (const Reel& reel : record.reels) {
        const std::vector<std::vector<double>> shares = record.shares_in(reel);
        for (std::size_t move = 0; !shares.empty() && move < shares[0].size(); ++move) {
            if (stretches.empty() || stretches.back().moves == length)
                stretches.emplace_back().sums.resize(shares.size());
            Stretch& stretch = stretches.back();
            double score = 0;
            for (std::size_t term = 0; term < shares.size(); ++term) {
                if (!record.terms[term].name.starts_with(prefix)) continue;
                stretch.sums[term] += shares[term][move];
                score += shares[term][move];
            }
            ++stretch.moves;
            stretch.last_move = static_cast<double>(reel.first + move + 1);
            stretch.lowest = std::min(stretch.lowest, score);
            stretch.highest = std::max(stretch.highest, score);
        }
    }
    return stretches;
}

/// A curve for each of the weightiest terms, and one for all the rest.
std::vector<Series> term_curves(const Record& record, const std::vector<Stretch>& stretches) {
    std::vector<double> weights(record.terms.size());
    for (const Stretch& stretch : stretches) {
        for (std::size_t term = 0; term < weights.size(); ++term) weights[term] += std::abs(stretch.sums[term]);
    }
    std::vector<std::size_t> order(weights.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(),
                             [&](std::size_t term) { return is_known(weights[term]) ? weights[term] : 0; });

    std::vector<Series> curves;
    for (const std::size_t term : order) {
        if (curves.size() < kMostCurves) {
            curves.push_back({record.terms[term].name, Mark::Curve});
            for (const Stretch& stretch : stretches) curves.back().points.push_back({stretch.middle(), 0});
        } else {
            curves.back().name = fmt::format("the other {} terms", order.size() - kMostCurves + 1);
        }
        for (std::size_t i = 0; i < stretches.size(); ++i)
            curves.back().points[i].y += stretches[i].sums[term] / stretches[i].moves;
    }
    return curves;
}

/// With a band from the lowest move to the highest.
Series total_curve(const std::string& name, const std::vector<Stretch>& stretches, double sign = 1) {
    Series total{name, Mark::Curve};
    for (const Stretch& stretch : stretches) {
        const double mean = std::accumulate(stretch.sums.begin(), stretch.sums.end(), 0.0) / stretch.moves;
        Point& point = total.points.emplace_back(Point{stretch.middle(), sign * mean});
        if (stretches[0].moves == 1) continue;
        point.low = std::min(sign * stretch.lowest, sign * stretch.highest);
        point.high = std::max(sign * stretch.lowest, sign * stretch.highest);
    }
    return total;
}

/// The terms named "group.factor" or "group.factor.more". Penalties are drawn upward, as the cost that they are.
void add_group(const Record& record, const std::string& prefix, Section& section, const std::string& whose) {
    const double length = stretch_length(record);
    const std::vector<Stretch> stretches = stretches_of(record, length, prefix);
    double sum = 0;
    for (const Stretch& stretch : stretches) sum = std::accumulate(stretch.sums.begin(), stretch.sums.end(), sum);
    const double sign = sum < 0 ? -1 : 1;
    const std::string name = split(prefix.substr(0, prefix.size() - 1), '.').back();

    Chart chart{{"Move (number in the game)"},
                {sign < 0 ? "Cost (weight units)" : "Score (weight units)"},
                {total_curve("all " + name, stretches, sign)},
                {},
                "lowest to highest"};
    for (std::size_t term = 0; term < record.terms.size(); ++term) {
        if (!record.terms[term].name.starts_with(prefix)) continue;
        const std::string rest = record.terms[term].name.substr(prefix.size());
        const std::string part = rest.substr(0, rest.find('.'));
        const bool has_room =
            chart.series.size() < kMostCurves || std::ranges::count(chart.series, part, &Series::name) > 0;
        Series& factor = chart.series_named(has_room ? part : "others", Mark::Curve);
        factor.points.resize(stretches.size(), {0, 0});
        for (std::size_t i = 0; i < stretches.size(); ++i) {
            factor.points[i] = {stretches[i].middle(),
                                factor.points[i].y + sign * stretches[i].sums[term] / stretches[i].moves};
        }
    }
    section.add(fmt::format("The {} and each factor's share{}", name, whose),
                "The factors add up to it." + note_on_means(length), chart);
}

void add_scores(const Record& record, Section& section, const std::string& whose = {}) {
    const double length = stretch_length(record);
    const std::vector<Stretch> stretches = stretches_of(record, length);
    const std::string means = note_on_means(length);
    const Axis moves{"Move (number in the game)", Spacing::Linear};
    const Series score = total_curve("score", stretches);
    section.add("The score over time" + whose, "The one-ply score of each move played. Dips are trouble." + means,
                Chart{moves, {"Score (weight units)"}, {score}, {}, "lowest to highest"});
    section.add("Each term's share" + whose, "The shares add up to the score." + means,
                Chart{moves, {"Share of the score (weight units)"}, term_curves(record, stretches)});
    add_groups(record, section, whose);
}

/// The replay and its scores or, without a record, the last board.
void add_game(const Json& result, const std::string& ending, const ReportOptions& options, Section& section) {
    const BoardPicture last_board{.board = result["board"].text(), .solid_rows = result["solid_rows"].whole(0, 40)};
    const Record record = result["record"].exists() ? Record::read(result["record"]) : Record{};
    if (record.placements.empty() || record.reels.empty()) {
        Gallery gallery = gallery_for(result["config"]);
        gallery.pictures.push_back(last_board);
        return section.add("The last board",
                           result["record"].exists() ? "" : "--record FILE keeps the moves for a replay.", gallery);
    }
    add_replay({"Replay", result["config"], ending, options.focus}, record, last_board, section);
    add_scores(record, section);
}

}  // namespace

void add_groups(const Record& record, Section& section, const std::string& whose) {
    constexpr std::size_t kMostGroups = 4;
    std::vector<std::string> prefixes;
    for (const RecordedTerm& term : record.terms) {
        // A description, such as "holes if landing_height >= 1.5", is no name.
        if (record.reels.empty() || term.name.find(' ') != std::string::npos) continue;
        for (std::size_t dot = 0; (dot = term.name.find('.', dot + 1)) != std::string::npos;) {
            const std::string prefix = term.name.substr(0, dot + 1);
            if (prefixes.size() < kMostGroups && std::ranges::count(prefixes, prefix) == 0) prefixes.push_back(prefix);
        }
    }
    for (const std::string& prefix : prefixes) add_group(record, prefix, section, whose);
}

void describe_game(const Json& result, const ReportOptions& options, Section& section) {
    const Json config = result["config"];
    std::string race;
    if (config["rules"]["cheese"].number() > 0) {
        section.title = "A cheese race";
        race = "the race to dig " + counted(config["rules"]["cheese"].number(), "row");
    } else if (config["lines"].is_number()) {
        section.title = "A sprint";
        race = "the sprint of " + counted(config["lines"].number(), "line");
    }
    const bool died = result["died"].is_true();
    const bool finished = result["finished"].is_true();
    const std::string fate = finished ? "finished " + race
                             : race.empty()
                                 ? (died ? "died" : "was alive at the end")
                                 : fmt::format("{} before the end of {}", died ? "died" : "was stopped", race);
    section.sentences.push_back(fmt::format("It cleared {} with {}, and {}.", counted(result["lines"].number(), "line"),
                                            counted(result["pieces"].number(), "piece"), fate));
    add_measures({result}, "", config["rules"], section);
    add_game(result,
             finished ? "The race is finished"
             : died   ? "The game is lost"
                      : "The last board",
             options, section);
}

void describe_screen(const Json& result, const ReportOptions& options, Section& section) {
    const std::string window = result["config"]["window"].text();
    if (!window.empty()) section.setting = fmt::format("window {} · {}", window, section.setting);
    const std::string ended = result["ended"].text();
    section.sentences.push_back(
        fmt::format("It cleared {} with {} in {}, and made {}.", counted(result["lines"].number(), "line"),
                    counted(result["pieces"].number(), "piece"), readable_time(result["seconds"].number()),
                    counted(result["misdrops"].number(), "misdrop")));
    if (!ended.empty()) section.sentences.push_back(fmt::format("It stopped because {}.", ended));
    if (result["ms_per_frame"].is_number())
        section.sentences.push_back(fmt::format("A frame took {} ms.", readable(result["ms_per_frame"].number())));
    add_game(result, "The last board", options, section);
}

void describe_match(const Json& game, const Json& config, const ReportOptions& options, Section& section) {
    std::vector<ReplaySeat> seats;
    std::vector<std::string> fates;
    for (const Json& seat : game["seats"].items()) {
        const std::string name = seat["name"].text();
        const std::string fate = seat["ended_by"].exists() ? seat["ended_by"].text() : "alive";
        seats.push_back({name,
                         Record::read(seat["record"]),
                         {seat["board"].text(), {}, {name, fate}, seat["solid_rows"].whole(0, 40)}});
        fates.push_back(fmt::format("seat {} {}", seats.size(), fate));
    }
    if (seats.empty()) throw UnusableFile("its record is damaged: a game has no seats");

    const Json winner = game["seats"].at(game["winner"].whole(0, static_cast<int>(seats.size())))["name"];
    const std::string ending =
        fmt::format("{} after {}: {}", game["winner"].exists() ? winner.text() + " wins" : "A draw",
                    counted(game["rounds"].number(), "round"), join(fates, ", "));
    add_replay({"Game " + game["game"].text(), config, ending, options.focus}, seats, section);
    for (const ReplaySeat& seat : seats) {
        if (seat.record.reels.empty() || seat.record.terms.empty()) continue;
        add_scores(seat.record, section, fmt::format(": game {}, {}", game["game"].text(), seat.name));
    }
}

}  // namespace minolab::reports
