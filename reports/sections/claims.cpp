// Published claims beside what was measured.
#include <algorithm>

#include "reports/sections/sections.hpp"

namespace minolab::reports {
namespace {

std::string range_text(const Json& range) {
    const double low = range.at(0).number();
    const double high = range.at(1).number();
    if (!is_known(high)) return is_known(low) ? readable(low) + " or more" : "";
    if (!is_known(low)) return readable(high) + " or less";
    return low == high ? readable(low) : readable(low) + " to " + readable(high);
}

constexpr const char* kRecalled = "none: recalled";

/// Older results say that a figure was recalled only in their note.
std::string claim_verdict(const Json& claim) {
    const bool is_recalled = claim["recalled"].is_true() || claim["note"].text().ends_with("as recalled");
    return is_recalled ? kRecalled : claim["verdict"].text();
}

/// The claims that have a figure and an error, on one scale.
Chart beside_published(const std::vector<Json>& claims) {
    Chart chart{{"Claim"}, {"Measured, over the published figure", Spacing::Log}};
    for (const Json& claim : claims) {
        const double published = claim["published"].number();
        const Estimate measured = Estimate::read(claim, "measured");
        if (!(published > 0 && measured.low < measured.high && is_known(measured.high))) continue;
        const double row = chart.category(claim["name"].text());
        chart.series_named(claim_verdict(claim), Mark::Dots)
            .points.push_back(
                {row, measured.number() / published, measured.low / published, measured.high / published});
    }
    return chart;
}

}  // namespace

void describe_claims(const Json& result, const ReportOptions& /*options*/, Section& section) {
    const std::vector<Json> claims = result["claims"].items();
    const auto count = [&](std::string_view verdict) { return std::ranges::count(claims, verdict, claim_verdict); };
    section.sentences.push_back(fmt::format("Of {}: {} held, {} failed and {} stayed undecided.",
                                            counted(static_cast<double>(claims.size()), "claim"), count("holds"),
                                            count("fails"), count("undecided")));
    if (count(kRecalled) > 0) {
        section.sentences.push_back(fmt::format("There is no verdict on {}, recalled and not checked against a source.",
                                                counted(static_cast<double>(count(kRecalled)), "published figure")));
    }
    if (result["config"]["quick"].is_true())
        section.sentences.emplace_back("This quick run played a part of each test.");

    Table verdicts{{"Subject", "Claim", "Published", "Measured", "95% interval", "Verdict"}};
    Table methods{{"Claim", "What is measured", "Expected", "Note"}};
    for (const Json& claim : claims) {
        const Json published = claim["published"];
        verdicts.rows.push_back({claim["subject"].text(), claim["name"].text(),
                                 published.is_number() ? readable(published.number()) : published.text(),
                                 readable(claim["measured"].number()), range_text(claim["interval"]),
                                 claim_verdict(claim)});
        methods.rows.push_back(
            {claim["name"].text(), claim["quantity"].text(), range_text(claim["expected"]), claim["note"].text()});
    }
    section.tables = {verdicts, methods};
    section.add("Measured beside published", "At 1 the two agree.", beside_published(claims));
    for (const Json& game : result["games"].items()) {
        add_groups(Record::read(game["record"]), section,
                   fmt::format(": {}, {}", game["subject"].text(), game["title"].text()));
    }
}

}  // namespace minolab::reports
