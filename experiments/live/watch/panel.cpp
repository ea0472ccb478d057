#include "experiments/live/watch/panel.hpp"

#include <fmt/format.h>

#include <cmath>

#include "experiments/io/numbers.hpp"

namespace minolab::watch {

const Shape& flat_shape(Piece piece) {
    constexpr std::array<int, kPieceCount> kFlat = {1, 2, 4, 8, 10, 11, 17};
    return kShapes[kFlat[index_of(piece)]];
}

void Panel::add_pieces(std::string_view label, const std::vector<Piece>& pieces) {
    int column = screen_.write(left_, row_, label, kLabel) + 1;
    const bool has_room = screen_.has_unicode() && column + 5 * std::ssize(pieces) <= left_ + columns_;
    for (const Piece piece : pieces) {
        const Shape& shape = flat_shape(piece);
        const auto ink = [&](int x, int y) { return shape.has(x, y) ? ink_of(piece) : Ink::Plain; };
        for (int x = 0; has_room && x < shape.width; ++x) screen_.write_halves(column + x, row_, ink(x, 1), ink(x, 0));
        if (!has_room)
            screen_.write(column, row_, std::string{letter_of(piece)}, {ink_of(piece), Ink::Plain, true},
                          left_ + columns_ - column);
        column += has_room ? shape.width + 1 : 2;
    }
    ++row_;
}

void Panel::add_figures(const std::vector<Labelled>& figures) {
    const int across = columns_ >= 34 ? 2 : 1;
    const int width = across == 1 ? std::min(columns_, 20) : (columns_ - 3) / 2;
    const int down = (static_cast<int>(figures.size()) + across - 1) / across;
    for (int i = 0; const auto& [name, value] : figures) {
        const int left = left_ + i / down * (width + 3);
        const int row = row_ + i++ % down;
        if (row >= end_) continue;
        screen_.write(left, row, name, kLabel, width);
        screen_.write_before(left + width, row, " " + value.substr(0, width - 1), kStrong);
    }
    row_ += down;
}

void Panel::add_inputs(const Path& inputs) {
    constexpr std::array<std::string_view, 10> kSigns = {"←", "→", "↻", "↺", "180", "⇊", "↓", "drop", "hold", "skip"};
    std::string text;
    for (auto run = inputs.begin(); run != inputs.end();) {
        const auto next = std::find_if(run, inputs.end(), [&](Input input) { return input != *run; });
        const std::string_view sign = kSigns[static_cast<int>(*run)];
        text += next - run > 4 ? fmt::format("{}{} ", sign, next - run) : repeated(std::string(sign) + " ", next - run);
        run = next;
    }
    while (length_of(text) > columns_ + 1) text.erase(0, text.find(' ') + 1);
    add_line(text, {Ink::Cyan});
}

void Panel::add_line(std::string_view text, Style style) {
    if (row_ < end_) screen_.write(left_, row_, text, style, columns_);
    ++row_;
}

void Panel::add_shares(std::vector<Share> shares) {
    if (shares.empty() || end_ - row_ < 3) return;
    const auto size_of = [](const Share& one) { return std::abs(one.share); };
    double score = 0;
    for (const Share& one : shares) score += one.share;
    if (const int room = end_ - row_ - 1; std::ssize(shares) > room) {
        Share others{"others", 0, 0};
        while (std::ssize(shares) >= room) {
            const auto smallest = std::ranges::min_element(shares, {}, size_of);
            others.share += smallest->share;
            shares.erase(smallest);
        }
        shares.push_back(others);
    }
    constexpr int kNameAndNumber = 28;
    const int numbers_end = left_ + std::min(columns_, kNameAndNumber);
    const int longest_bar = columns_ - kNameAndNumber - 1;
    const double largest = size_of(std::ranges::max(shares, {}, size_of));
    const auto add = [&](const std::string& name, double number, Style style) {
        screen_.write(left_, row_, name, style, numbers_end - left_);
        screen_.write_before(numbers_end, row_++, (number < 0 ? " -" : " ") + brief(std::abs(number)), style);
    };
    add("score", score, kStrong);
    for (const Share& one : shares) {
        const double part = largest > 0 && std::isfinite(largest) ? size_of(one) / largest : 0;
        const auto bar = static_cast<int>(std::ceil(part * longest_bar));
        screen_.write(numbers_end + 1, row_, repeated("■", bar), {one.share < 0 ? Ink::Red : Ink::Green});
        add(one.name, one.share, {});
    }
}

}  // namespace minolab::watch
