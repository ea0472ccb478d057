#include "reports/page/page.hpp"

#include <algorithm>
#include <locale>

#include "report_assets.hpp"

namespace minolab::reports {
namespace {

// The policy makes the browser itself refuse anything from outside the file.
constexpr std::string_view kHead = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,">
)";

std::string html_of(const Figure& figure, int number, const std::string& command) {
    const std::string drawing =
        figure.widget.empty()
            ? fmt::format(R"(<div class="wide">{}</div><div class="narrow">{}</div>)", figure.svg, figure.narrow_svg)
            : figure.widget;
    return fmt::format(R"(<figure data-name="{}" data-csv="{}">
{}
<figcaption><p><b>Figure {}. {}.</b> {}</p>
<code>{}</code>
<div class="tools"><button data-save="svg">Save SVG</button><button data-save="csv">Save CSV</button></div>
<details><summary>Table</summary>{}</details>
</figcaption></figure>
)",
                       file_stem(number, figure), escaped(figure.table.csv()), drawing, number, escaped(figure.title),
                       escaped(figure.note), escaped(command), figure.table.html());
}

std::string contents_of(const std::vector<Section>& sections) {
    std::string html = "<nav><ol>";
    for (int number = 0; const Section& section : sections) {
        html += fmt::format(R"(<li><a href="#section-{}">{}</a>)", ++number, escaped(section.title));
    }
    return html + "</ol></nav>\n";
}

}  // namespace

std::string file_stem(int number, const Figure& figure) {
    std::string stem = fmt::format("{:02}-", number);
    const std::locale& classic = std::locale::classic();
    for (const char letter : figure.title.substr(0, 60)) {
        const bool is_plain = std::isalnum(letter, classic);
        if (is_plain || stem.back() != '-') stem += is_plain ? std::tolower(letter, classic) : '-';
    }
    if (stem.back() == '-') stem.pop_back();
    return stem;
}

std::string page_of(const std::vector<Section>& sections) {
    const bool is_single = sections.size() == 1;
    std::string html = fmt::format(
        "{}<title>minolab: {}</title>\n<style>\n{}</style>\n<main>\n<h1>minolab report</h1>\n{}", kHead,
        is_single ? escaped(sections[0].title) : "report", kStyleSheet, is_single ? "" : contents_of(sections));
    int figures = 0;
    bool has_widget = false;
    for (int number = 0; const Section& section : sections) {
        html += fmt::format("<section id=\"section-{}\">\n<h2>{}</h2>\n<p class=\"setting\">{}</p>\n", ++number,
                            escaped(section.title), escaped(section.setting));
        for (const std::string& warning : section.warnings) {
            html += fmt::format("<p class=\"warning\"><b>Warning.</b> {}</p>\n", escaped(warning));
        }
        html += fmt::format("<p class=\"finding\">{}</p>\n", escaped(join(section.sentences, " ")));
        for (const Table& table : section.tables) html += table.html();
        for (const Figure& figure : section.figures) {
            html += html_of(figure, ++figures, section.command);
            has_widget = has_widget || !figure.widget.empty();
        }
        html += "</section>\n";
    }
    return html +
           fmt::format("</main>\n<script>\n{}{}</script>\n</html>\n", kPageScript, has_widget ? kReplayScript : "");
}

}  // namespace minolab::reports
