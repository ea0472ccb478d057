// Plain SVG, styled by attributes alone so that any editor or converter reads it. Ink is `currentColor`, which the page
// turns light in dark mode.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace minolab::reports {

inline constexpr std::string_view kInk = "currentColor";
inline constexpr double kLineHeight = 16;
inline constexpr double kWrappedLineHeight = 14;

struct Spot {
    double x = 0;
    double y = 0;
};

struct Box {
    double left = 0;
    double top = 0;
    double right = 0;
    double bottom = 0;

    double width() const { return right - left; }
    double height() const { return bottom - top; }
    bool touches(const Box& other) const {
        return left < other.right && other.left < right && top < other.bottom && other.top < bottom;
    }
};

struct Pen {
    std::string_view colour = kInk;
    double width = 1;
    double opacity = 1;
    std::string_view dashes = {};
};

enum class Anchor { Start, Middle, End };

/// Okabe and Ito's colours, which stay apart under colour blindness. Shapes and dashes say the same again.
/// A negative style is in ink.
inline constexpr int kColourCount = 7;
std::string_view colour_of(int style);
std::string_view dashes_of(int style);

/// A little more than common sans-serif fonts need.
double text_width(std::string_view text);
std::string fitted(std::string_view text, double width);
/// In lines, broken between words or options where it can be. Names that differ anywhere stay different, unless they
/// are so long that the last line must be cut.
std::vector<std::string> wrapped(std::string_view text, double width);

class Canvas {
public:
    explicit Canvas(double width) : width_(width) {}

    double width() const { return width_; }

    void line(const std::vector<Spot>& spots, const Pen& pen);
    void area(const std::vector<Spot>& spots, std::string_view colour, double opacity = 1);
    void box(const Box& box, std::string_view colour, double opacity = 1);
    void frame(const Box& box, const Pen& pen);
    void marker(Spot at, int style);
    /// `at.y` is the middle of the letters.
    void text(Spot at, std::string_view text, Anchor anchor = Anchor::Start, std::string_view colour = kInk);
    /// Lines of text, which have their middle at `at.y`.
    void text_lines(Spot at, const std::vector<std::string>& lines, Anchor anchor = Anchor::Start);
    /// Centred text that belongs to a point. A line through `leader`, if any, leads from the one to the other.
    void label(Spot at, std::string_view text, std::string_view colour, Spot point, const std::vector<Spot>& leader);
    /// Centred, and reading upwards.
    void upright_text(Spot at, std::string_view text);

    /// Adds a name to the legend, which flows across the top. Returns where its symbol belongs.
    Spot legend_entry(std::string_view name);
    double legend_bottom() const { return legend_.y + kLineHeight; }

    std::string svg(double height, std::string_view title, std::string_view description) const;

private:
    double width_;
    Spot legend_{4, 10};
    std::string elements_;
};

}  // namespace minolab::reports
