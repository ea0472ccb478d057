#include "experiments/live/watch/well.hpp"

#include <algorithm>
#include <utility>

#include "experiments/io/text.hpp"
#include "search/game/tiles.hpp"

namespace minolab::watch {
namespace {

constexpr int kMostWellRows = 56;

bool has_no_gap(const std::string& row) { return row.find(kEmpty) == std::string::npos; }

}  // namespace

char Well::at(Cell cell) const {
    if (cell.y < 0) return kSolid;
    return cell.y < std::ssize(rows_) ? rows_[cell.y][cell.x] : kEmpty;
}

bool Well::is_full(int y) const { return y >= 0 && y < std::ssize(rows_) && has_no_gap(rows_[y]); }

bool Well::has_full_row() const { return std::ranges::any_of(rows_, has_no_gap); }

Board Well::board() const {
    Board board;
    for (int y = 0; y < std::ssize(rows_); ++y) {
        for (int x = 0; x < width_; ++x) {
            if (rows_[y][x] != kEmpty) board.fill(x, y);
        }
    }
    return board;
}

void Well::lock(Move move) {
    if (!move.exists()) return;
    for (const Cell cell : move.cells()) put(cell, letter_of(move.piece()));
}

int Well::clear_full_rows() { return static_cast<int>(std::erase_if(rows_, has_no_gap)); }

void Well::push_up(unsigned row) {
    rows_.emplace(rows_.begin(), width_, kEmpty);
    for (int x = 0; x < width_; ++x) rows_[0][x] = (row >> x & 1U) != 0 ? kGarbage : kEmpty;
    if (rows_.size() > kMostWellRows) rows_.pop_back();
}

void Well::become(std::string_view picture) {
    const Well old = *this;
    rows_.clear();
    const std::vector<std::string_view> rows = split(picture, "/");
    for (int y = static_cast<int>(rows.size()); const std::string_view row : rows) {
        --y;
        for (int x = 0; x < std::ssize(row) && x < width_; ++x) {
            if (row[x] == kEmpty) continue;
            const char before = old.at({x, y});
            const char plain = kPieceLetters.find(before) != std::string_view::npos ? before : kGarbage;
            put({x, y}, kSpecialLetters.find(row[x]) != std::string_view::npos ? row[x] : plain);
        }
    }
}

void Well::put(Cell cell, char content) {
    if (cell.x >= width_ || cell.y >= kMostWellRows) return;
    if (cell.y >= std::ssize(rows_)) rows_.resize(cell.y + 1, std::string(width_, kEmpty));
    rows_[cell.y][cell.x] = content;
}

}  // namespace minolab::watch
