// A tuning run: its learning curve, its validation, and what each term is worth.
#include "reports/sections/sections.hpp"

namespace minolab::reports {
namespace {

Point figure_point(double x, const Json& figure) { return point_at(x, Estimate::read(figure)); }

void add_learning_curve(const Json& result, const Axis& axis, Section& section) {
    const std::vector<Json> generations = result["generations"].items();
    if (generations.empty()) return;
    Chart chart{{"Generations done", Spacing::Whole}, axis};
    for (double done = 0; const Json& generation : generations) {
        chart.series_named("leader", Mark::Curve).points.push_back(figure_point(done, generation["leader"]));
        for (const std::string key : {"best", "median"}) {
            if (!generation[key].is_number()) continue;
            const Json bound = generation[key + "_at_least"];
            chart.series_named(key + " candidate", Mark::Curve)
                .points.push_back({done, bound.exists() ? kUnknown : generation[key].number(), bound.number()});
        }
        ++done;
    }
    if (const Json validation = result["validation"]; validation.exists()) {
        chart.series_named("validation", Mark::Dots)
            .points.push_back(figure_point(static_cast<double>(generations.size()), validation));
    }
    section.add("Learning curve",
                "The leader plays games that take no part in the choice. The best candidate's score is partly luck.",
                chart);
}

}  // namespace

void describe_tuning(const Json& result, const ReportOptions& /*options*/, Section& section) {
    if (!result["generations"].is_list()) throw UnusableFile("it has no generations");
    const std::string quantity = result["quantity"].text();
    const Axis axis{"Strength (" + quantity + ")",
                    result["objective"].text() == "lines" ? Spacing::Log : Spacing::Linear};
    const auto strength = [&](const Json& figure) { return estimate_text(Estimate::read(figure), quantity); };
    const Json validation = result["validation"];
    const auto generations = static_cast<double>(result["generations"].items().size());
    if (!validation.exists()) {
        section.warnings.push_back(unvalidated(result, "bot"));
        // A generation measures the leader that it began with.
        if (generations > 1) {
            section.sentences.push_back(fmt::format("After {}, the leader has {}. The start has {}.",
                                                    counted(generations - 1, "generation"),
                                                    strength(result["generations"].items().back()["leader"]),
                                                    strength(result["generations"].at(0)["leader"])));
        }
    } else if (generations == 0) {
        section.sentences.push_back(fmt::format("The whole bot has {}.", strength(validation)));
    } else {
        section.sentences.push_back(
            fmt::format("After {} of the {} method, the bot has {} in {}. The start has {}.",
                        counted(generations, "generation"), result["method"].text(), strength(validation),
                        counted(validation["games"].number(), "unseen game"), strength(validation["start"])));
    }
    add_learning_curve(result, axis, section);

    if (!result["ablation"].is_list()) return;
    Chart chart{{"Term dropped"}, axis};
    std::vector<Point>& points = chart.series_named("strength", Mark::Dots).points;
    points.push_back(figure_point(chart.category("none"), validation));
    for (const Json& row : result["ablation"].items()) {
        points.push_back(figure_point(chart.category(row["term"].text()), row));
    }
    section.add("Without each term", "The other weights are not tuned again.", chart);
}

}  // namespace minolab::reports
