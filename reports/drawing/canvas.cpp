#include "reports/drawing/canvas.hpp"

#include <algorithm>
#include <array>

#include "reports/text/text.hpp"

namespace minolab::reports {
namespace {

constexpr std::array<std::string_view, kColourCount> kColours = {"#0072B2", "#D55E00", "#009E73", "#CC79A7",
                                                                 "#E69F00", "#56B4E9", "#808080"};

std::string listed(const std::vector<Spot>& spots) {
    std::string text;
    for (const Spot& spot : spots) text += fmt::format("{}{:.1f},{:.1f}", text.empty() ? "" : " ", spot.x, spot.y);
    return text;
}

std::string stroke_of(const Pen& pen) {
    return fmt::format(R"(fill="none" stroke="{}" stroke-width="{:g}"{}{})", pen.colour, pen.width,
                       pen.opacity < 1 ? fmt::format(R"( stroke-opacity="{:g}")", pen.opacity) : "",
                       pen.dashes.empty() ? "" : fmt::format(R"( stroke-dasharray="{}")", pen.dashes));
}

std::string fill_of(std::string_view colour, double opacity) {
    return fmt::format(R"(fill="{}"{})", colour, opacity < 1 ? fmt::format(R"( fill-opacity="{:g}")", opacity) : "");
}

std::string rectangle(const Box& box, std::string_view paint) {
    return fmt::format("<rect x=\"{:.1f}\" y=\"{:.1f}\" width=\"{:.1f}\" height=\"{:.1f}\" {}/>\n", box.left, box.top,
                       box.width(), box.height(), paint);
}

}  // namespace

std::string_view colour_of(int style) { return style < 0 ? kInk : kColours[style % kColourCount]; }

std::string_view dashes_of(int style) {
    constexpr std::array kDashes = {"", "7 2", "2 2", "8 2 2 2"};
    return kDashes[style % kDashes.size()];
}

double text_width(std::string_view text) {
    constexpr std::string_view kThin = " .,:;'|!()[]/ijlftrI-";
    constexpr std::string_view kBroad = "mwMW%@&<>=+#";
    double width = 0;
    for (const char letter : text) {
        if ((letter & 0x80) != 0) {
            width += 4.2;  // For each byte, which leaves room for the square letters of East Asia.
        } else if (kThin.find(letter) != std::string_view::npos) {
            width += 4.5;
        } else if (kBroad.find(letter) != std::string_view::npos) {
            width += 11.7;
        } else {
            width += letter >= 'A' && letter <= 'Z' ? 8.8 : 7.5;
        }
    }
    return width;
}

std::string fitted(std::string_view text, double width) {
    int length = std::min(length_of(text), static_cast<int>(width));
    while (length > 3 && text_width(shortened(text, length)) > width) --length;
    return shortened(text, length);
}

std::vector<std::string> wrapped(std::string_view text, double width) {
    constexpr std::size_t kMostLines = 8;
    std::vector<std::string> lines;
    while (!text.empty() && text_width(text) > width && lines.size() + 1 < kMostLines) {
        std::string_view rest = text;
        take_character(rest);
        // The longest start that fits: anyhow, ending inside an option, and ending between words or options.
        std::array<std::size_t, 3> ends = {text.size() - rest.size(), 0, 0};
        for (; !rest.empty(); take_character(rest)) {
            const std::size_t end = text.size() - rest.size();
            if (text_width(text.substr(0, end)) > width) break;
            ends[0] = end;
            if (std::string_view("=,_-:").find(text[end - 1]) != std::string_view::npos) ends[1] = end;
            if (rest[0] == ' ' || rest[0] == '@' || text[end - 1] == '/') ends[2] = end;
        }
        const std::size_t end = ends[2] > 3 ? ends[2] : ends[1] > 3 ? ends[1] : ends[0];
        lines.emplace_back(text.substr(0, end));
        text.remove_prefix(std::min(text.find_first_not_of(' ', end), text.size()));
    }
    if (lines.empty() || !text.empty()) lines.push_back(fitted(text, width));
    return lines;
}

void Canvas::line(const std::vector<Spot>& spots, const Pen& pen) {
    if (spots.size() < 2) return;
    elements_ += fmt::format("<polyline points=\"{}\" {}/>\n", listed(spots), stroke_of(pen));
}

void Canvas::area(const std::vector<Spot>& spots, std::string_view colour, double opacity) {
    if (spots.size() < 3) return;
    elements_ += fmt::format("<polygon points=\"{}\" {}/>\n", listed(spots), fill_of(colour, opacity));
}

void Canvas::box(const Box& box, std::string_view colour, double opacity) {
    elements_ += rectangle(box, fill_of(colour, opacity));
}

void Canvas::frame(const Box& box, const Pen& pen) { elements_ += rectangle(box, stroke_of(pen)); }

void Canvas::marker(Spot at, int style) {
    constexpr std::array kOutlines = {
        "m-3.6,0a3.6,3.6 0 1 0 7.2,0a3.6,3.6 0 1 0-7.2,0",  // circle
        "m-3.2-3.2h6.4v6.4h-6.4",                           // square
        "m0-4.5l4.5,4.5l-4.5,4.5l-4.5-4.5",                 // diamond
        "m0,4.4l4.2-7.4h-8.4",                              // triangle, pointing down to differ from a bound's arrow
        "m-1.4-4.2h2.8v2.8h2.8v2.8h-2.8v2.8h-2.8v-2.8h-2.8v-2.8h2.8",  // cross
    };
    elements_ += fmt::format("<path d=\"M{:.1f},{:.1f}{}z\" fill=\"{}\"/>\n", at.x, at.y,
                             kOutlines[std::max(style, 0) % kOutlines.size()], colour_of(style));
}

void Canvas::text(Spot at, std::string_view text, Anchor anchor, std::string_view colour) {
    constexpr std::array kAnchors = {"", R"( text-anchor="middle")", R"( text-anchor="end")"};
    elements_ +=
        fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\"{}{}>{}</text>\n", at.x, at.y + 4.2,
                    kAnchors[static_cast<int>(anchor)], colour == kInk ? "" : " " + fill_of(colour, 1), escaped(text));
}

void Canvas::text_lines(Spot at, const std::vector<std::string>& lines, Anchor anchor) {
    at.y -= static_cast<double>(lines.size() - 1) * kWrappedLineHeight / 2;
    if (lines.size() > 1) elements_ += "<g>";
    for (const std::string& one : lines) {
        text(at, one, anchor);
        at.y += kWrappedLineHeight;
    }
    if (lines.size() > 1) elements_ += "</g>\n";
}

void Canvas::label(Spot at, std::string_view text, std::string_view colour, Spot point,
                   const std::vector<Spot>& leader) {
    elements_ += fmt::format("<g data-point=\"{}\">", listed({point}));
    line(leader, {colour, 0.7});
    this->text(at, text, Anchor::Middle, colour);
    elements_ += "</g>\n";
}

void Canvas::upright_text(Spot at, std::string_view text) {
    elements_ +=
        fmt::format("<text transform=\"translate({:.1f},{:.1f})rotate(-90)\" text-anchor=\"middle\">{}</text>\n",
                    at.x + 4.2, at.y, escaped(text));
}

Spot Canvas::legend_entry(std::string_view name) {
    constexpr double kSymbol = 28;
    const std::vector<std::string> lines = wrapped(name, width_ - kSymbol - 8);
    const double extra = static_cast<double>(lines.size() - 1) * kWrappedLineHeight;
    if (legend_.x > 4 && legend_.x + kSymbol + text_width(name) > width_) legend_ = {4, legend_.y + kLineHeight + 2};
    const Spot symbol{legend_.x + 11, legend_.y};
    text_lines({legend_.x + kSymbol, legend_.y + extra / 2}, lines);
    legend_ = {legend_.x + kSymbol + text_width(name) + 14, legend_.y + extra};
    return symbol;
}

std::string Canvas::svg(double height, std::string_view title, std::string_view description) const {
    return fmt::format(
        R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {0:.0f} {1:.0f}" width="{0:.0f}" height="{1:.0f}" )"
        R"(role="img" font-family="Helvetica, Arial, sans-serif" font-size="12" fill="currentColor" )"
        "stroke-linejoin=\"round\">\n<title>{2}</title>\n<desc>{3}</desc>\n{4}</svg>\n",
        width_, height, escaped(title), escaped(description), elements_);
}

}  // namespace minolab::reports
